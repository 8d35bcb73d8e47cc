package io.splout.server.sqlite;

import io.splout.error.SploutException;
import io.splout.manifest.Manifest;
import io.splout.manifest.SearchTable;
import io.splout.schema.Column;
import io.splout.server.process.HeapBudget;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest.Encoding;
import io.splout.server.rpc.ValueReader;
import io.splout.server.sql.syntax.InitStatements;
import io.splout.server.sql.syntax.StageTable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteOpenMode;

/**
 * The QNode's side of one query across shards. It collects each shard's rows, called a part, loads
 * them into tables of a SQLite database in memory, and runs statements on those tables.
 *
 * <p>Any thread may add a part or stop the merge, but only one calls the methods that use SQLite. A
 * method that would pass a limit throws a {@link SploutException}.
 */
public final class Merge implements AutoCloseable {
  private final Merger merger;
  private final QueryLimits limits;
  private final long deadlineNanos;
  private final HeapBudget.Lease partsLease;
  private final HeapBudget.Lease resultLease;
  private final NavigableMap<Integer, ShardReply.Rows> parts = new TreeMap<>();
  private long partBytes;
  private long heldBytes;
  private @Nullable SQLiteConnection memory;
  private @Nullable ShardConnection reader;
  private volatile @Nullable SploutException stopReason;

  Merge(Merger merger, QueryLimits limits, HeapBudget budget, long deadlineNanos) {
    this.merger = merger;
    this.limits = limits;
    partsLease = budget.lease();
    resultLease = budget.lease();
    this.deadlineNanos = deadlineNanos;
  }

  /**
   * Keeps one shard's rows, which must be in the encoding {@link Encoding#PART}. The parts of all
   * stages count against one limit.
   */
  public synchronized void add(int shard, ShardReply.Rows part) {
    partBytes += part.rows().remaining();
    if (partBytes > limits.resultBytes()) {
      throw limits.partsTooLarge();
    }
    heldBytes += part.rows().capacity();
    partsLease.require(heldBytes);
    parts.put(shard, part);
  }

  /**
   * Returns the milliseconds until the deadline, which are at least one. It throws if the merge has
   * been stopped or its time is up.
   */
  public int millisLeft() {
    requireWanted();
    long millis = TimeUnit.NANOSECONDS.toMillis(deadlineNanos - System.nanoTime());
    return (int) Math.max(1, millis);
  }

  /**
   * Returns the names of a query's result columns, or throws the error that SQLite finds in it. The
   * query is prepared on empty copies of its tables, so no shard needs to be asked.
   */
  public List<String> columnNames(
      BoundStatement query, List<Manifest.Table> tables, List<String> initStatements) {
    return inSqlite(
        database -> {
          for (Manifest.Table table : tables) {
            List<Column> columns = table.columns();
            PartsTable.create(
                database,
                table.name(),
                columns.stream().map(Column::name).toList(),
                columns.stream().map(column -> column.type().sqliteType()).toList());
            if (!table.search().isEmpty()) {
              PartsTable.execute(database, SearchTable.create(table.name(), table.search()));
            }
          }
          return run(database, query, null, initStatements, Encoding.NAMES).columns();
        });
  }

  /**
   * Moves the parts that have been added into a new table. They go in the order of their shards, so
   * that a query gives the same answer each time.
   */
  public void load(StageTable stage) {
    inSqlite(
        database -> {
          try (PartsTable table = new PartsTable(database, stage)) {
            for (ShardReply.Rows part = takeFirst(); part != null; part = takeFirst()) {
              table.add(part, this::requireWanted);
            }
            table.index();
          }
          return stage;
        });
    synchronized (this) {
      heldBytes = 0;
      partsLease.record(0);
    }
  }

  /** Makes a new table of rows that come from the QNode itself. */
  public void load(StageTable stage, List<List<@Nullable Object>> rows) {
    inSqlite(
        database -> {
          try (PartsTable table = new PartsTable(database, stage)) {
            for (List<@Nullable Object> row : rows) {
              requireWanted();
              table.add(row);
            }
            table.index();
          }
          return stage;
        });
  }

  /** Returns the exact values of a query on the loaded tables, or null if it has too many rows. */
  public @Nullable List<List<@Nullable Object>> values(
      BoundStatement query, int maxRows, List<String> initStatements) {
    return PartsTable.values(
        inSqlite(database -> run(database, query, null, initStatements, Encoding.PART)), maxRows);
  }

  /**
   * Makes the result from the loaded tables. It counts against the heap's budget until the merge is
   * closed.
   *
   * @param names what to call the result's columns
   */
  public ShardReply.Rows finish(
      BoundStatement query, List<String> names, List<String> initStatements, Encoding encoding) {
    return inSqlite(
        database -> run(database, query, ResultHeader.of(names), initStatements, encoding));
  }

  /**
   * Makes the result from the parts that have been added, one after another, without loading them.
   * That saves most of the time of a query that has nothing to sort or to combine.
   */
  public ShardReply.Rows concatenate(List<String> names, Encoding encoding) {
    try {
      RowWriter writer = RowWriter.of(encoding, ResultHeader.of(names), limits, resultLease);
      for (ShardReply.Rows part = takeFirst(); part != null; part = takeFirst()) {
        requireWanted();
        if (part.columns().size() != names.size()) {
          throw new IllegalStateException("Cannot call " + part.columns() + " " + names);
        }
        ValueReader values = new ValueReader(part.rows());
        RowValues row = new RowValues.OfPart(values);
        while (values.hasNext()) {
          writer.writeRow(row);
        }
      }
      return writer.finish();
    } catch (IOException | SQLException e) {
      throw new IllegalStateException("Cannot copy rows in memory", e);
    }
  }

  private interface Work<T> {
    T on(SQLiteConnection database) throws SQLException;
  }

  private <T> T inSqlite(Work<T> work) {
    merger.enter(this);
    try {
      if (memory == null) {
        SQLiteConfig config = new SQLiteConfig();
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        memory = (SQLiteConnection) config.createConnection("jdbc:sqlite::memory:");
      }
      return work.on(memory);
    } catch (SQLException e) {
      requireWanted();
      throw SqliteErrors.explain(e, limits);
    } finally {
      merger.leave(this);
    }
  }

  private ShardReply.Rows run(
      SQLiteConnection database,
      BoundStatement query,
      @Nullable ResultHeader renamed,
      List<String> initStatements,
      Encoding encoding)
      throws SQLException {
    return reader(database, initStatements)
        .run(query, renamed, encoding, resultLease, () -> stopReason != null);
  }

  private synchronized ShardConnection reader(
      SQLiteConnection database, List<String> initStatements) throws SQLException {
    if (reader == null) {
      reader = ShardConnection.over(database, InitStatements.split(initStatements), limits);
    }
    return reader;
  }

  private synchronized ShardReply.@Nullable Rows takeFirst() {
    Map.Entry<Integer, ShardReply.Rows> first = parts.pollFirstEntry();
    return first == null ? null : first.getValue();
  }

  /** Stops the merge. If it is stopped more than once, it fails with the first reason. */
  public synchronized void stop(SploutException reason) {
    if (stopReason == null) {
      stopReason = reason;
    }
    if (reader != null) {
      reader.interrupt();
    }
  }

  void stopIfOverdue() {
    if (System.nanoTime() - deadlineNanos >= 0) {
      stop(limits.tooSlow());
    }
  }

  long deadlineNanos() {
    return deadlineNanos;
  }

  /** Throws if the merge has been stopped, or its time is up. */
  private void requireWanted() {
    stopIfOverdue();
    SploutException reason = stopReason;
    if (reason != null) {
      throw reason;
    }
  }

  @Override
  public synchronized void close() {
    parts.clear();
    partsLease.close();
    resultLease.close();
    reader = null;
    if (memory != null) {
      ShardConnection.close(memory);
    }
  }
}
