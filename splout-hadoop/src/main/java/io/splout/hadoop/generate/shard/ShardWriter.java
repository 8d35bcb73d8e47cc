package io.splout.hadoop.generate.shard;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.Statements;
import io.splout.hadoop.generate.pages.PageFile;
import io.splout.hadoop.generate.plan.ShardScript;
import io.splout.hadoop.generate.plan.ShardScript.Step;
import io.splout.hadoop.generate.plan.StatementEffects;
import io.splout.hadoop.generate.plan.TablePlan;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.row.Row;
import io.splout.hadoop.row.sort.SortKeyCodec;
import io.splout.hadoop.row.sort.SortKeyReader;
import java.io.File;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/**
 * Builds one shard in a local file. There is no journal: a failed file is thrown away.
 *
 * <p>SQLite makes the schema, and at the end whatever else the shard needs. In between, the rows
 * are written as pages while SQLite has the file closed. They are inserted instead if a statement
 * of the descriptor runs before them, since that may have added a trigger, a constraint or other
 * rows.
 */
public final class ShardWriter implements AutoCloseable {
  private static final int CACHE_KILOBYTES = 32 << 10;
  private static final int STEPS_BETWEEN_HEARTBEATS = 1_000_000;
  private static final Set<SQLiteErrorCode> MISTAKES =
      Set.of(
          SQLiteErrorCode.SQLITE_ERROR,
          SQLiteErrorCode.SQLITE_CONSTRAINT,
          SQLiteErrorCode.SQLITE_MISMATCH,
          SQLiteErrorCode.SQLITE_TOOBIG);

  /** The table whose rows are being added. */
  private record Loading(
      int number, SortKeyCodec codec, Row row, Consumer<Row> survey, RowLoader loader) {}

  private final File file;
  private final Runnable heartbeat;
  private final List<TablePlan> tables;
  private final ShardScript script;
  private final StatementEffects effects;
  private final List<TimestampSurvey> surveys = new ArrayList<>();
  private final long[] rows;
  private final long[][] nulls;
  private final SortKeyReader reader = new SortKeyReader();
  private final Map<String, Integer> rootPages = new HashMap<>();
  private final Map<String, String> indexStatistics = new HashMap<>();
  private Connection connection;
  private @Nullable PageFile pages;
  private @Nullable Loading loading;

  /** Opens a new or empty file. {@code heartbeat} runs now and then during long statements. */
  public ShardWriter(File file, TablespacePlan plan, Runnable heartbeat) throws SQLException {
    this(file, plan, plan.script(), heartbeat);
  }

  private ShardWriter(File file, TablespacePlan plan, ShardScript script, Runnable heartbeat)
      throws SQLException {
    this.file = file;
    this.heartbeat = heartbeat;
    tables = plan.tables();
    this.script = script;
    rows = new long[tables.size()];
    nulls =
        tables.stream()
            .map(table -> new long[table.schema().columns().size()])
            .toArray(long[][]::new);
    effects = plan.effects();
    tables.forEach(table -> surveys.add(TimestampSurvey.empty(table)));
    connection = connect(file, heartbeat);
  }

  /** Opens the file that holds one shared table and nothing else. */
  public static ShardWriter ofSharedTable(File file, TablespacePlan plan, int table)
      throws SQLException {
    TablePlan shared = plan.tables().get(table);
    List<String> indexes = plan.effects().sharedTables().getOrDefault(shared.name(), List.of());
    TablePlan alone =
        shared.withStatements(new Statements(List.of(), List.of(), List.of(), indexes));
    return new ShardWriter(file, plan, new ShardScript(List.of(alone), Set.of()), () -> {});
  }

  static Connection connect(File file, Runnable heartbeat) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.OFF);
    config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
    config.setCacheSize(-CACHE_KILOBYTES);
    config.setGetGeneratedKeys(false);
    Connection connection = config.createConnection("jdbc:sqlite:" + file.toPath().toUri());
    ProgressHandler.setHandler(
        connection,
        STEPS_BETWEEN_HEARTBEATS,
        new ProgressHandler() {
          @Override
          protected int progress() {
            heartbeat.run();
            return 0;
          }
        });
    return connection;
  }

  /** Creates the tables. */
  public void begin() throws IOException, SQLException {
    run(script.beforeRows());
    if (script.hasStatementsBeforeRows()) {
      connection.setAutoCommit(false);
      return;
    }
    try (Statement statement = connection.createStatement();
        ResultSet roots = statement.executeQuery("SELECT name, rootpage FROM sqlite_schema")) {
      while (roots.next()) {
        rootPages.put(roots.getString(1), roots.getInt(2));
      }
    }
    connection.close();
    pages = new PageFile(file.toPath());
  }

  /**
   * Adds a row as {@code RowEncoder} wrote it. All the rows of one table must come together, and in
   * order.
   */
  public void add(byte[] bytes, int offset, int length) throws IOException, SQLException {
    reader.reset(bytes, offset, length);
    int number = (int) reader.takeLong();
    Loading table = loading;
    if (table == null || table.number != number) {
      endTable();
      table = beginTable(number);
      loading = table;
    }
    table.codec.decode(reader, table.row);
    table.survey.accept(table.row);
    rows[number]++;
    long[] nullsOfTable = nulls[number];
    for (int column = 0; column < nullsOfTable.length; column++) {
      nullsOfTable[column] += table.row.isNull(column) ? 1 : 0;
    }
    try {
      table.loader.add(table.row, length);
    } catch (SQLException e) {
      throw explained(number, e);
    }
  }

  private Loading beginTable(int number) throws SQLException {
    TablePlan table = tables.get(number);
    try {
      return new Loading(
          number,
          table.codec(),
          new Row(table.schema()),
          surveys.get(number).observer(table.schema()),
          pages == null
              ? new TableInserter(connection, table)
              : new TablePages(pages, table, rootPages, indexStatistics));
    } catch (SQLException e) {
      throw explained(number, e);
    }
  }

  private void endTable() throws IOException, SQLException {
    Loading ending = loading;
    loading = null;
    if (ending != null) {
      try {
        ending.loader.finish();
      } catch (SQLException e) {
        throw explained(ending.number, e);
      }
    }
  }

  /** Builds the indexes and statistics. The file is whole once the writer is closed. */
  public void finish() throws IOException, SQLException {
    endTable();
    if (pages == null) {
      connection.setAutoCommit(true);
    } else {
      pages.finish();
      pages.close();
      connection = connect(file, heartbeat);
    }
    run(script.afterRows());
    for (int i = 0; i < tables.size(); i++) {
      if (effects.mayChange(tables.get(i))) {
        surveys.set(i, TimestampSurvey.scan(connection, tables.get(i)));
      }
      TwinIndexes.create(connection, tables.get(i).name(), surveys.get(i).forms());
    }
    Statistics.gather(
        connection, script.tables(), script.hasStatements() ? Map.of() : indexStatistics);
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate("PRAGMA journal_mode = DELETE");
    }
  }

  /** Tells what the finished shard was given of each table of the plan. */
  public List<TableTally> tallies() {
    return IntStream.range(0, rows.length)
        .mapToObj(table -> new TableTally(rows[table], nulls[table], surveys.get(table)))
        .toList();
  }

  File file() {
    return file;
  }

  private void run(List<Step> steps) throws SQLException {
    for (Step step : steps) {
      try (Statement statement = connection.createStatement()) {
        statement.executeUpdate(step.sql());
      } catch (SQLException e) {
        throw explained(step, e);
      }
    }
  }

  private SploutException explained(int table, SQLException failure) throws SQLException {
    return explained(ShardScript.insert(tables.get(table), 1), failure);
  }

  /**
   * A mistake in the descriptor ends the build. Any other failure, such as a full disk, is retried.
   */
  private static SploutException explained(Step step, SQLException failure) throws SQLException {
    if (!MISTAKES.contains(SQLiteErrorCode.getErrorCode(failure.getErrorCode()))) {
      throw failure;
    }
    return step.refusal(failure);
  }

  @Override
  public void close() throws IOException, SQLException {
    connection.close();
    if (pages != null) {
      pages.close();
    }
  }
}
