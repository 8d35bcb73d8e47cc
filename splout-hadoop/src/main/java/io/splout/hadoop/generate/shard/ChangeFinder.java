package io.splout.hadoop.generate.shard;

import static java.util.stream.Collectors.joining;

import io.splout.error.SploutException;
import io.splout.hadoop.generate.plan.TableChange;
import io.splout.hadoop.generate.plan.TablePlan;
import io.splout.hadoop.generate.plan.UpdatePlan;
import io.splout.manifest.ShardChanges;
import io.splout.schema.SqlNames;
import java.io.File;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Works out which rows an update removes from one SQLite file and which it adds, and writes them in
 * the form that {@link ShardChanges} applies. Added rows get rowids after all the file's own.
 */
public final class ChangeFinder {
  /** The rows that one table loses and gains. */
  public record Difference(int table, TableTally removed, TableTally added) {
    public long rows() {
      return removed.rows() + added.rows();
    }
  }

  private final Connection connection;
  private final UpdatePlan update;
  private final List<TableTally> incoming;

  private ChangeFinder(Connection connection, UpdatePlan update, List<TableTally> incoming) {
    this.connection = connection;
    this.update = update;
    this.incoming = incoming;
  }

  /**
   * Returns a difference for each of the tables that changes in this file.
   *
   * @param present the shard, or the file of a replicated table
   * @param incoming the finished writer of the changes' rows that belong to that file
   * @param changes a new file, which receives the result
   */
  public static List<Difference> find(
      UpdatePlan update,
      List<Integer> tables,
      File present,
      ShardWriter incoming,
      File changes,
      Runnable heartbeat)
      throws SQLException {
    try (Connection connection = ShardWriter.connect(changes, heartbeat)) {
      ChangeFinder finder = new ChangeFinder(connection, update, incoming.tallies());
      finder.run("ATTACH ? AS present", present.toPath().toUri() + "?immutable=1");
      finder.run("ATTACH ? AS incoming", incoming.file().toPath().toUri() + "?immutable=1");
      connection.setAutoCommit(false);
      finder.run("CREATE TABLE changed (number INTEGER PRIMARY KEY, name, searched)");
      List<Difference> differences = new ArrayList<>();
      for (int table : tables) {
        Difference difference = finder.differenceOf(table);
        if (difference.rows() > 0) {
          TablePlan plan = update.tablespace().tables().get(table);
          finder.run(
              "INSERT INTO changed VALUES (?, ?, ?)", table, plan.name(), !plan.search().isEmpty());
          differences.add(difference);
        }
      }
      connection.commit();
      return differences;
    }
  }

  private Difference differenceOf(int number) throws SQLException {
    TablePlan table = update.tablespace().tables().get(number);
    List<String> columns = table.schema().names();
    List<String> places = IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).toList();
    String rowId = ShardChanges.rowIdAmong(columns);
    String present = "present." + SqlNames.quote(table.name());
    run("CREATE TABLE removed_%s (id INTEGER PRIMARY KEY)".formatted(number));
    run(
        "CREATE TABLE written_%s (id INTEGER PRIMARY KEY, %s)"
            .formatted(number, SqlNames.quoteAll(places)));

    long lastId = numbers("SELECT max(%s) FROM %s".formatted(rowId, present))[0];
    TimestampSurvey timestamps = TimestampSurvey.empty(table);
    List<Integer> changes = update.changesOf(number);
    for (int i = 0; i < changes.size(); i++) {
      int change = changes.get(i);
      refuseMixedTimes(change, timestamps);
      run(
          "INSERT OR IGNORE INTO removed_%s SELECT t.%s FROM %s"
              .formatted(number, rowId, rowsMatching(change, present)));
      if (update.changes().get(change).kind() != TableChange.Kind.DELETE) {
        // A later change removes the rows of this one just as it removes the table's.
        String survives =
            changes.stream()
                .skip(i + 1L)
                .map(later -> " AND NOT " + matches(later))
                .collect(joining());
        run(
            "INSERT INTO written_%s SELECT %s + t.%s, t.* FROM %s AS t WHERE 1%s"
                .formatted(number, lastId, rowId, incomingTable(change), survives));
        lastId += incoming.get(change).rows();
        timestamps = timestamps.with(incoming.get(change).timestamps());
      }
    }
    String removed = "%s WHERE %s IN main.removed_%s".formatted(present, rowId, number);
    return new Difference(
        number,
        tally(removed, columns, TimestampSurvey.empty(table)),
        tally("main.written_" + number, places, timestamps));
  }

  /**
   * Refuses to match on a column in which only some times have an offset. The two kinds are stored
   * as different text, so equal times would not match.
   */
  private void refuseMixedTimes(int change, TimestampSurvey added) {
    TableChange what = update.changes().get(change);
    TablePlan table = update.tablespace().tables().get(what.table());
    TimestampSurvey all = added.with(incoming.get(change).timestamps());
    if (!update.replaces(what.table())) {
      all = all.with(TableTally.of(update.stored().get(what.table()), table).timestamps());
    }
    for (String column : what.by()) {
      if (all.kinds().containsKey(column) && !all.forms().containsKey(column)) {
        throw SploutException.badInput(
            "Table '%s': rows cannot be matched on '%s', since some of its times in the table and the changes have an offset and others have none. Spell them alike, or match on other columns."
                .formatted(table.name(), column));
      }
    }
  }

  /**
   * Spells the FROM clause of the present rows, called {@code t}, that a change removes. Each key's
   * rows are read once, however many of them change.
   */
  private String rowsMatching(int change, String present) {
    TableChange what = update.changes().get(change);
    List<String> key = update.tablespace().tables().get(what.table()).key();
    if (what.kind() == TableChange.Kind.REPLACE) {
      return present + " AS t";
    } else if (key.isEmpty()) {
      return "%s AS t WHERE %s".formatted(present, matches(change));
    }
    return "(SELECT DISTINCT %s FROM %s) AS k CROSS JOIN %s AS t ON %s WHERE %s"
        .formatted(
            SqlNames.quoteAll(key),
            incomingTable(change),
            present,
            same("k", key),
            key.containsAll(what.by()) ? "1" : matches(change));
  }

  /** Spells the condition that the row {@code t} matches one of a change's rows. */
  private String matches(int change) {
    return "EXISTS (SELECT 1 FROM %s AS c WHERE %s)"
        .formatted(incomingTable(change), same("c", update.changes().get(change).by()));
  }

  /** NULL matches NULL, so that applying a change twice gives what applying it once does. */
  private static String same(String other, List<String> columns) {
    return columns.stream()
        .map(column -> "t.%2$s IS %1$s.%2$s".formatted(other, SqlNames.quote(column)))
        .collect(joining(" AND "));
  }

  private String incomingTable(int change) {
    return "incoming." + SqlNames.quote(update.incoming().tables().get(change).name());
  }

  private TableTally tally(String from, List<String> columns, TimestampSurvey timestamps)
      throws SQLException {
    String counts =
        columns.stream()
            .map(column -> "count(" + SqlNames.quote(column) + ")")
            .collect(joining(", "));
    long[] found = numbers("SELECT count(*), %s FROM %s".formatted(counts, from));
    long[] nulls = Arrays.stream(found).skip(1).map(values -> found[0] - values).toArray();
    return new TableTally(found[0], nulls, timestamps);
  }

  private long[] numbers(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      long[] numbers = new long[row.getMetaData().getColumnCount()];
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = row.getLong(i + 1);
      }
      return numbers;
    }
  }

  private void run(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      statement.executeUpdate();
    }
  }
}
