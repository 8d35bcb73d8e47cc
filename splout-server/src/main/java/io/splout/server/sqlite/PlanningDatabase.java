package io.splout.server.sqlite;

import io.splout.server.sql.syntax.InitStatements;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/**
 * A SQLite database in memory that has a shard's schema and no rows. It shows how SQLite would run
 * a query, and how it would with other indexes. Only one thread may use it.
 */
public final class PlanningDatabase implements AutoCloseable {
  /** One row of {@code EXPLAIN QUERY PLAN}. */
  public record PlanRow(int parent, String detail) {}

  private final Connection sqlite;
  private final Map<String, List<String>> columns = new LinkedHashMap<>();

  /**
   * @param schema the CREATE statements in a shard's {@code sqlite_schema}. One that fails is left
   *     out, as are those of the tables that a virtual table has already made for itself.
   */
  public PlanningDatabase(Merger merger, List<String> schema, List<String> initStatements) {
    merger.loadSqlite();
    try {
      sqlite = new SQLiteConfig().createConnection("jdbc:sqlite::memory:");
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot open a database in memory", e);
    }
    try {
      ConversionFunction.addTo(sqlite);
      PgFunctionBridge.addTo(sqlite);
      InitStatements.split(initStatements).forEach(this::tryExecute);
      schema.stream().filter(sql -> sql.startsWith("CREATE ")).forEach(this::tryExecute);
      readColumns();
    } catch (SQLException | RuntimeException e) {
      close();
      throw new IllegalStateException("Cannot copy a shard's schema", e);
    }
  }

  private void readColumns() throws SQLException {
    try (PreparedStatement select =
            sqlite.prepareStatement(
                """
                SELECT t.name, c.name FROM pragma_table_list AS t, pragma_table_info(t.name) AS c
                WHERE t.type = 'table' AND substr(t.name, 1, 7) <> 'sqlite_'
                ORDER BY t.name, c.cid""");
        ResultSet rows = select.executeQuery()) {
      while (rows.next()) {
        columns.computeIfAbsent(rows.getString(1), t -> new ArrayList<>()).add(rows.getString(2));
      }
    }
  }

  /** Returns the columns of each ordinary table. */
  public Map<String, List<String>> columns() {
    return columns;
  }

  /** Runs one statement, and tells whether SQLite accepted it. */
  public boolean tryExecute(String sql) {
    try (PreparedStatement statement = sqlite.prepareStatement(sql)) {
      statement.execute();
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  /**
   * Returns the plan of a query without running it, or null if SQLite refuses the query. The values
   * are bound, because a pattern's value decides whether it can use an index.
   */
  public @Nullable List<PlanRow> explain(BoundStatement query) {
    try (PreparedStatement explain =
        sqlite.prepareStatement("EXPLAIN QUERY PLAN " + query.sql().text())) {
      for (int i = 0; i < query.values().size(); i++) {
        explain.setObject(i + 1, query.values().get(i));
      }
      List<PlanRow> plan = new ArrayList<>();
      try (ResultSet rows = explain.executeQuery()) {
        while (rows.next()) {
          plan.add(new PlanRow(rows.getInt("parent"), rows.getString("detail")));
        }
      }
      return plan;
    } catch (SQLException e) {
      return null;
    }
  }

  @Override
  public void close() {
    try {
      sqlite.close();
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot close a database in memory", e);
    }
  }
}
