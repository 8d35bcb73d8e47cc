package io.splout.hadoop.generate.shard;

import io.splout.hadoop.generate.plan.ShardScript;
import io.splout.hadoop.generate.plan.TablePlan;
import io.splout.schema.SqlNames;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs ANALYZE, then steadies its results so that a key lookup or join has the same plan in a shard
 * of one client as in a shard of millions.
 */
final class Statistics {
  /**
   * The statistics claim that a table is at least this many times larger than what one lookup
   * finds.
   */
  private static final int LOOKUPS_IN_A_TABLE = 50;

  private Statistics() {}

  /**
   * @param known by name, the statistics of the indexes that ANALYZE need not read
   */
  static void gather(Connection connection, List<TablePlan> tables, Map<String, String> known)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (known.isEmpty()) {
        statement.executeUpdate("ANALYZE");
      } else {
        analyzeTheRest(connection, statement, known);
      }
      // With samples of values, SQLite plans a cached statement again for each value bound to it.
      statement.executeUpdate("DELETE FROM sqlite_stat4");
    }
    for (TablePlan table : tables) {
      long least = 0;
      for (int i = 0; i < table.indexes().size(); i++) {
        int columns = table.indexes().get(i).lookupColumns();
        if (columns > 0) {
          least =
              Math.max(
                  least,
                  LOOKUPS_IN_A_TABLE
                      * rowsFound(connection, ShardScript.indexName(table, i), columns));
        }
      }
      try (PreparedStatement raise =
          connection.prepareStatement(
              "UPDATE sqlite_stat1 SET stat = ?1 || ltrim(stat, '0123456789') WHERE tbl = ?2 AND CAST(stat AS INTEGER) < ?1")) {
        raise.setLong(1, least);
        raise.setString(2, table.name());
        raise.executeUpdate();
      }
    }
  }

  private static void analyzeTheRest(
      Connection connection, Statement statement, Map<String, String> known) throws SQLException {
    // ANALYZE reads each index, and each table that has none.
    Map<String, String> tableOf = new LinkedHashMap<>();
    try (ResultSet found =
        statement.executeQuery(
            """
            SELECT name, tbl_name FROM sqlite_schema WHERE type = 'index' OR (rootpage > 0
              AND name NOT IN (SELECT tbl_name FROM sqlite_schema WHERE type = 'index'))""")) {
      while (found.next()) {
        tableOf.put(found.getString(1), found.getString(2));
      }
    }
    // This makes the tables of statistics, and reads nothing.
    statement.executeUpdate("ANALYZE sqlite_schema");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO sqlite_stat1 VALUES (?, ?, ?)")) {
      for (Map.Entry<String, String> each : tableOf.entrySet()) {
        if (known.containsKey(each.getKey())) {
          insert.setString(1, each.getValue());
          insert.setString(2, each.getKey());
          insert.setString(3, known.get(each.getKey()));
          insert.executeUpdate();
        } else {
          statement.executeUpdate("ANALYZE main." + SqlNames.quote(each.getKey()));
        }
      }
    }
  }

  /**
   * A {@code stat} is the table's rows, then the rows for one value of each prefix of the index.
   */
  private static long rowsFound(Connection connection, String index, int columns)
      throws SQLException {
    try (PreparedStatement select =
        connection.prepareStatement("SELECT stat FROM sqlite_stat1 WHERE idx = ?")) {
      select.setString(1, index);
      try (ResultSet stat = select.executeQuery()) {
        return stat.next() ? Long.parseLong(stat.getString(1).split(" ", -1)[columns]) : 0;
      }
    }
  }
}
