package io.splout.server.sql;

import io.splout.server.sql.syntax.Printer;
import io.splout.server.sqlite.ConversionFunction;
import io.splout.server.sqlite.PgFunctionBridge;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A real SQLite in memory, with the functions that Splout adds to it. */
public final class MemoryDatabase implements AutoCloseable {
  private final Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");

  public MemoryDatabase(String... statements) throws SQLException {
    ConversionFunction.addTo(sqlite);
    PgFunctionBridge.addTo(sqlite);
    for (String sql : statements) {
      execute(sql);
    }
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = sqlite.createStatement()) {
      statement.execute(sql);
    }
  }

  public int parameterCount(String sql) throws SQLException {
    try (PreparedStatement statement = sqlite.prepareStatement(sql)) {
      return statement.getParameterMetaData().getParameterCount();
    }
  }

  public List<List<Object>> rows(String sql) throws SQLException {
    return rows(sql, List.of());
  }

  /** Runs a printed syntax tree, given the value of each parameter number in that tree. */
  public List<List<Object>> rows(Printer.Printed printed, List<Object> values) throws SQLException {
    return rows(printed.sql(), printed.parameters().stream().map(n -> values.get(n - 1)).toList());
  }

  /** Returns a query's rows, in which every integer is a Long. */
  public List<List<Object>> rows(String sql, List<Object> values) throws SQLException {
    try (PreparedStatement statement = sqlite.prepareStatement(sql)) {
      for (int i = 0; i < values.size(); i++) {
        statement.setObject(i + 1, values.get(i));
      }
      List<List<Object>> rows = new ArrayList<>();
      try (ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          List<Object> row = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            Object value = result.getObject(i);
            row.add(value instanceof Integer small ? (Object) small.longValue() : value);
          }
          rows.add(row);
        }
      }
      return rows;
    }
  }

  @Override
  public void close() throws SQLException {
    sqlite.close();
  }
}
