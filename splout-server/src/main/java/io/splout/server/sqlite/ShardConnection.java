package io.splout.server.sqlite;

import io.splout.server.process.HeapBudget;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest.Encoding;
import io.splout.server.sql.syntax.SchemaRedirect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteLimits;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.DB;

/**
 * A read-only SQLite connection to one shard, or to the rows of a merge. Only one thread may use it
 * at a time. It calls the driver's low-level API, because a JDBC ResultSet would read the column
 * names again for every query.
 *
 * <p>The file is not memory-mapped. If a mapped file is cut short, or its disk fails, the next read
 * raises SIGBUS inside SQLite, which ends the process and which Java cannot catch.
 */
final class ShardConnection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ShardConnection.class);

  /** The most columns and aggregates in a merge's statement. SQLite's usual limit is 2,000. */
  private static final int MERGE_COLUMNS = 10_000;

  private static final int STEPS_BETWEEN_CHECKS = 1000;
  private static final int ROWS_BETWEEN_CHECKS = 8;
  private static final int LARGE_CACHE_KIBIBYTES = 4096;
  private static final int SMALL_CACHE_KIBIBYTES = 128;

  private final SQLiteConnection connection;
  private final DB database;
  private final StatementCache statements;
  private final QueryLimits limits;

  /** Null for the rows of a merge. */
  private @Nullable ShardFile file;

  /** Null unless the shard's version keeps replicated tables in files of their own. */
  private @Nullable Attachments attachments;

  private boolean utf8;
  private volatile boolean hasLargeCache;
  private long queries;

  /** Whether an init statement has set the size of the cache, which then stays. */
  private boolean hasOwnCacheSize;

  private BooleanSupplier shouldStop = () -> false;

  private ShardConnection(SQLiteConnection connection, QueryLimits limits) {
    this.connection = connection;
    this.database = connection.getDatabase();
    this.statements = new StatementCache(this::prepare);
    this.limits = limits;
  }

  /**
   * Opens the file and reads its schema. The caller must have checked that the init statements are
   * allowed.
   */
  static ShardConnection open(
      Path file, List<AttachedTable> tables, List<String> initStatements, QueryLimits limits)
      throws SQLException {

    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    config.setOpenMode(SQLiteOpenMode.NOMUTEX);
    String url = "jdbc:sqlite:" + ShardFile.uri(file);
    ShardConnection opened =
        new ShardConnection((SQLiteConnection) config.createConnection(url), limits);
    try {
      opened.inspect(file);
      if (!tables.isEmpty()) {
        opened.attachments = new Attachments(opened.connection, tables);
      }
      opened.restrict(initStatements);
      opened.hasOwnCacheSize =
          !initStatements.isEmpty()
              && !pragma(opened.connection, "cache_size").equals("-" + SMALL_CACHE_KIBIBYTES);
      opened.requireWhole();
      return opened;
    } catch (SQLException | RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  /** Wraps an in-memory database that a merge fills. The caller must still close that database. */
  static ShardConnection over(
      SQLiteConnection filled, List<String> initStatements, QueryLimits limits)
      throws SQLException {
    ShardConnection reader = new ShardConnection(filled, limits);
    reader.utf8 = true;
    reader.restrict(initStatements);
    return reader;
  }

  private void inspect(Path path) throws SQLException {
    database.exec("PRAGMA cache_size = -" + SMALL_CACHE_KIBIBYTES, false);
    utf8 = pragma(connection, "encoding").equals("UTF-8");
    file = ShardFile.of(path, connection, "main");
  }

  static String pragma(Connection connection, String name) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("PRAGMA " + name)) {
      return row.next() ? row.getString(1) : "";
    }
  }

  /** Gives a busy connection more memory and a quicker check of its file, or takes those back. */
  void setLargeCache(boolean large) {
    hasLargeCache = large;
    Objects.requireNonNull(file).keepOpen(large);
    try {
      fitAttachments();
      if (!hasOwnCacheSize) {
        database.exec(
            "PRAGMA cache_size = -" + (large ? LARGE_CACHE_KIBIBYTES : SMALL_CACHE_KIBIBYTES),
            false);
      }
    } catch (SQLException e) {
      LOG.debug("Cannot resize the cache of {}", connection.getUrl(), e);
    }
  }

  /** The attached files of a busy connection share as much cache again as the shard has. */
  private void fitAttachments() throws SQLException {
    if (attachments != null && attachments.count() > 0) {
      attachments.keepOpen(hasLargeCache);
      int share = hasLargeCache ? LARGE_CACHE_KIBIBYTES / attachments.count() : 0;
      attachments.setCacheSize(
          hasOwnCacheSize
              ? Long.parseLong(pragma(connection, "cache_size"))
              : -Math.max(SMALL_CACHE_KIBIBYTES, share));
    }
  }

  /** Returns how many files of replicated tables it has open. */
  int attachedFiles() {
    return attachments == null ? 0 : attachments.count();
  }

  boolean hasLargeCache() {
    return hasLargeCache;
  }

  /** Returns how many queries it has run. */
  long queries() {
    return queries;
  }

  private void restrict(List<String> initStatements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      // A merge goes on filling its database between the statements that read it.
      statement.execute("PRAGMA query_only = " + (file != null));
      for (String initStatement : initStatements) {
        statement.execute(initStatement);
      }
    }
    ConversionFunction.addTo(connection);
    PgFunctionBridge.addTo(connection);
    // The file never changes, so one read transaction stays open and no query has to begin its own.
    connection.setAutoCommit(false);
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
    if (file == null) {
      // A merge needs several aggregates to finish each one that the query has.
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_COLUMN, MERGE_COLUMNS);
    }
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, limits.valueBytes());
    ProgressHandler.setHandler(
        connection,
        STEPS_BETWEEN_CHECKS,
        new ProgressHandler() {
          @Override
          protected int progress() {
            return shouldStop.getAsBoolean() ? 1 : 0;
          }
        });
  }

  /**
   * Runs the query to its end and returns its whole result.
   *
   * @param renamed names that replace the query's own column names, or null
   * @param stop is polled while the query runs. Soon after it returns true, the query fails with
   *     SQLITE_INTERRUPT.
   */
  ShardReply.Rows run(
      BoundStatement query,
      @Nullable ResultHeader renamed,
      Encoding encoding,
      HeapBudget.Lease lease,
      BooleanSupplier stop)
      throws SQLException {
    queries++;
    ShardReply.Rows rows;
    try {
      rows = execute(query, renamed, encoding, lease, stop);
    } catch (SQLException | RuntimeException e) {
      requireWhole();
      if (attachments != null) {
        attachments.requireWhole();
      }
      throw e;
    }
    requireWhole();
    return rows;
  }

  private ShardReply.Rows execute(
      BoundStatement query,
      @Nullable ResultHeader renamed,
      Encoding encoding,
      HeapBudget.Lease lease,
      BooleanSupplier stop)
      throws SQLException {
    shouldStop = stop;
    try {
      StatementCache.Prepared prepared = statements.take(query);
      int values = Math.max(query.sql().valuesAtOnce(), prepared.columns().names().size());
      boolean shared = limits.valueBytesAmong(values) < limits.valueBytes();
      try {
        if (shared) {
          connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, limits.valueBytesAmong(values));
        }
        RowWriter writer = writer(prepared.columns(), renamed, encoding, lease);
        ShardReply.Rows rows =
            encoding == Encoding.NAMES ? writer.finish() : read(prepared, query, writer);
        for (ShardFile table : prepared.tableFiles()) {
          table.requireWhole();
        }
        return rows;
      } catch (SQLException e) {
        if (shared && e.getErrorCode() == SQLiteErrorCode.SQLITE_TOOBIG.code) {
          throw limits.tooLargeAmong(values);
        }
        throw e;
      } finally {
        if (shared) {
          connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, limits.valueBytes());
        }
        statements.giveBack(query, prepared);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      shouldStop = () -> false;
    }
  }

  private StatementCache.Prepared prepare(String sql, boolean worthKeeping) throws SQLException {
    String text = sql;
    UnaryOperator<String> asWritten = UnaryOperator.identity();
    List<ShardFile> tableFiles = List.of();
    if (attachments != null) {
      SchemaRedirect.Redirected redirected = attachments.redirect(sql);
      text = redirected.sql();
      asWritten = redirected::asWritten;
      // An ATTACH that was interrupted would count as damage.
      BooleanSupplier stop = shouldStop;
      shouldStop = () -> false;
      int before = attachments.count();
      tableFiles = attachments.attach(redirected.databases());
      if (attachments.count() > before) {
        fitAttachments();
      }
      shouldStop = stop;
    }
    CoreStatement statement = (CoreStatement) connection.prepareStatement(text);
    String[] names = statement.pointer.safeRun((db, pointer) -> db.column_names(pointer));
    ResultHeader columns = ResultHeader.of(Stream.of(names).map(asWritten).toList());
    return new StatementCache.Prepared(statement, columns, tableFiles, worthKeeping);
  }

  private RowWriter writer(
      ResultHeader own, @Nullable ResultHeader renamed, Encoding encoding, HeapBudget.Lease lease)
      throws IOException {
    if (renamed != null && renamed.names().size() != own.names().size()) {
      throw new IllegalStateException("Cannot call " + own.names() + " " + renamed.names());
    }
    ResultHeader columns = renamed == null ? own : renamed;
    return RowWriter.of(encoding, columns, limits, lease);
  }

  private void requireWhole() throws SQLException {
    if (file != null) {
      file.requireWhole();
    }
  }

  private ShardReply.Rows read(
      StatementCache.Prepared prepared, BoundStatement query, RowWriter writer)
      throws SQLException, IOException {
    if (database.execute(prepared.statement(), query.values().toArray())) {
      long statement = prepared.statement().pointer.safeRunLong((db, pointer) -> pointer);
      RowValues row = new RowValues.OfStatement(database, statement, utf8);
      int status;
      int rows = 0;
      do {
        writer.writeRow(row);
        if (rows++ % ROWS_BETWEEN_CHECKS == 0 && shouldStop.getAsBoolean()) {
          throw DB.newSQLException(SQLiteErrorCode.SQLITE_INTERRUPT.code, "interrupted");
        }
        status = database.step(statement);
      } while (status == Codes.SQLITE_ROW);
      if (status != Codes.SQLITE_DONE) {
        database.throwex(status);
      }
    }
    return writer.finish();
  }

  /**
   * Stops the running query, even inside a long step such as counting a table. Any thread may call
   * it, but must make sure that the connection is not closed or given to another query meanwhile.
   */
  void interrupt() {
    try {
      database.interrupt();
    } catch (SQLException e) {
      LOG.warn("Cannot interrupt a query", e);
    }
  }

  @Override
  public void close() {
    close(connection);
  }

  static void close(SQLiteConnection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.warn("Cannot close {}", connection.getUrl(), e);
    }
  }
}
