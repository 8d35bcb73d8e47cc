package io.splout.hadoop.input.jdbc;

import io.splout.error.SploutException;
import io.splout.hadoop.input.Encodings;
import io.splout.hadoop.input.FileColumn;
import io.splout.schema.ColumnType;
import io.splout.schema.SqlNames;
import io.splout.schema.TimestampText;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a database, used as JDBC alone allows. The databases that Splout knows have
 * subclasses.
 */
class Database {
  private static final int FETCHED_ROWS = 256;
  private static final int GUESSED_VALUE_BYTES = 16;

  /** SQL Server's level of isolation that reads a snapshot without locking the rows. */
  private static final int TRANSACTION_SNAPSHOT = 0x1000;

  final Connection connection;

  Database(Connection connection) {
    this.connection = connection;
  }

  /** Begins a read-only transaction in which every statement sees the same rows. */
  void begin() throws SQLException {
    try {
      connection.setReadOnly(true);
    } catch (SQLFeatureNotSupportedException e) {
      // Only SELECT is ever sent, and the transaction is rolled back.
    }
    int level = isolation();
    if (level != Connection.TRANSACTION_NONE) {
      connection.setTransactionIsolation(level);
      connection.setAutoCommit(false);
    }
  }

  private int isolation() throws SQLException {
    for (int level :
        List.of(
            TRANSACTION_SNAPSHOT,
            Connection.TRANSACTION_SERIALIZABLE,
            Connection.TRANSACTION_REPEATABLE_READ)) {
      if (connection.getMetaData().supportsTransactionIsolationLevel(level)) {
        return level;
      }
    }
    return Connection.TRANSACTION_NONE;
  }

  void rollBack() throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
    }
  }

  /** Ends the statement that another thread is running. */
  void cancel() throws SQLException {
    connection.abort(Runnable::run);
  }

  /** Refuses a relation that cannot be read in one snapshot together with others. */
  void requireSharedSnapshot(Relation relation) throws SQLException {
    if (isolation() == Connection.TRANSACTION_NONE) {
      throw SploutException.badInput(
          "This database cannot read several inputs in one snapshot. Export them to files first.");
    }
  }

  /** Names a table in use that has been replaced in a way that the snapshot does not hide. */
  @Nullable String replacedTable() throws SQLException {
    return null;
  }

  Relation table(List<String> name) throws SQLException {
    List<String> quoted = new ArrayList<>();
    for (String part : name) {
      quoted.add(quote(part));
    }
    return new Relation(String.join(".", quoted), name);
  }

  String quote(String name) throws SQLException {
    String mark = connection.getMetaData().getIdentifierQuoteString();
    return mark.isBlank() ? SqlNames.quote(name) : mark + name.replace(mark, mark + mark) + mark;
  }

  /** Gives a relation's columns without reading its rows. */
  List<ResultColumn> describe(Relation relation) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(relation.select("*"))) {
      ResultSetMetaData result = statement.getMetaData();
      if (result != null) {
        return ResultColumn.allOf(result);
      }
    }
    return columnsOf(relation.select("*") + " WHERE 1 = 0");
  }

  final List<ResultColumn> columnsOf(String select) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet none = statement.executeQuery(select)) {
        return ResultColumn.allOf(none.getMetaData());
      }
    }
  }

  /** Chooses the columns' types. {@code inferred} says that the table declares no schema. */
  List<MappedColumn> map(Relation relation, List<ResultColumn> columns, boolean inferred)
      throws SQLException {
    return columns.stream().map(this::map).collect(Collectors.toList());
  }

  MappedColumn map(ResultColumn column) {
    String name = column.name();
    if (column.typeName().equals("json") || column.typeName().equals("jsonb")) {
      return MappedColumn.of(name, ColumnType.JSON, ValueForm.TEXT);
    }
    boolean unsigned = column.typeName().contains("unsigned");
    return switch (column.jdbcType()) {
      case Types.BOOLEAN, Types.BIT -> MappedColumn.of(name, ColumnType.BOOLEAN, ValueForm.BOOLEAN);
      case Types.TINYINT, Types.SMALLINT -> MappedColumn.of(name, ColumnType.INT, ValueForm.EXACT);
      case Types.INTEGER ->
          MappedColumn.of(name, unsigned ? ColumnType.LONG : ColumnType.INT, ValueForm.EXACT);
      case Types.BIGINT -> MappedColumn.of(name, ColumnType.LONG, ValueForm.EXACT);
      case Types.NUMERIC, Types.DECIMAL ->
          MappedColumn.of(
              column.precision() == 0
                  ? FileColumn.decimal(name)
                  : Encodings.decimalColumn(name, column.scale()),
              ValueForm.EXACT);
      case Types.REAL -> MappedColumn.of(name, ColumnType.FLOAT, ValueForm.FLOAT);
      case Types.FLOAT, Types.DOUBLE -> MappedColumn.of(name, ColumnType.DOUBLE, ValueForm.DOUBLE);
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          MappedColumn.of(name, ColumnType.BYTES, ValueForm.BYTES);
      case Types.DATE -> MappedColumn.of(name, ColumnType.DATE, ValueForm.DATE);
      case Types.TIMESTAMP ->
          MappedColumn.of(name, ColumnType.TIMESTAMP, ValueForm.LOCAL_TIMESTAMP);
      case Types.TIMESTAMP_WITH_TIMEZONE ->
          MappedColumn.of(name, ColumnType.TIMESTAMP, ValueForm.INSTANT);
      default -> MappedColumn.of(name, ColumnType.STRING, ValueForm.TEXT);
    };
  }

  /** Runs a SELECT, and writes its rows as they arrive. */
  void copy(String select, List<MappedColumn> columns, CopyWriter out)
      throws SQLException, IOException {
    // After a failure the statement is left to close with its connection, since some drivers would
    // first read all of its other rows.
    Statement statement = connection.createStatement();
    statement.setFetchSize(fetchedRows());
    ResultSet rows = statement.executeQuery(select);
    while (rows.next()) {
      for (int i = 0; i < columns.size(); i++) {
        copyValue(rows, i + 1, columns.get(i), out);
      }
      out.endRow();
    }
    statement.close();
  }

  int fetchedRows() throws SQLException {
    return FETCHED_ROWS;
  }

  void copyValue(ResultSet row, int index, MappedColumn column, CopyWriter out)
      throws SQLException, IOException {
    if (column.form() == ValueForm.BYTES) {
      out.add(ValueForm.BYTES, row.getBytes(index));
    } else {
      String text = text(row, index, column.form());
      out.add(column.form(), row.wasNull() ? null : text);
    }
  }

  @Nullable String text(ResultSet row, int index, ValueForm form) throws SQLException {
    return switch (form) {
      case BOOLEAN -> row.getBoolean(index) ? "t" : "f";
      case EXACT -> spelt(row.getBigDecimal(index), BigDecimal::toString);
      // JDBC's FLOAT has 64 bits, but some drivers use it for 32, and widening 5.3 adds digits.
      case FLOAT, DOUBLE ->
          row.getObject(index) instanceof Float narrow
              ? narrow.toString()
              : Double.toString(row.getDouble(index));
      case DATE -> Objects.toString(row.getObject(index, LocalDate.class), null);
      case LOCAL_TIMESTAMP -> spelt(row.getObject(index, LocalDateTime.class), TimestampText::of);
      case INSTANT ->
          spelt(
              row.getObject(index, OffsetDateTime.class),
              time -> TimestampText.of(time.toInstant()));
      case TEXT, BYTES, HEX -> row.getString(index);
    };
  }

  private static <T> @Nullable String spelt(@Nullable T value, Function<T, String> spelling) {
    return value == null ? null : spelling.apply(value);
  }

  /** Gives the user's ordinary tables in the default schema, each with a guess at its bytes. */
  Map<String, Long> tableSizes() throws SQLException {
    Map<String, Long> sizes = new LinkedHashMap<>();
    DatabaseMetaData database = connection.getMetaData();
    String schema = connection.getSchema();
    String[] kinds = {"TABLE", "BASE TABLE"};
    try (ResultSet tables = database.getTables(connection.getCatalog(), schema, "%", kinds)) {
      while (tables.next()) {
        if (schema == null || schema.equals(tables.getString("TABLE_SCHEM"))) {
          sizes.put(tables.getString("TABLE_NAME"), 0L);
        }
      }
    }
    for (Map.Entry<String, Long> size : sizes.entrySet()) {
      Relation table = table(List.of(size.getKey()));
      long rows = Long.parseLong(rows(table.select("count(*)")).get(0).get(0));
      size.setValue(rows * describe(table).size() * GUESSED_VALUE_BYTES);
    }
    return sizes;
  }

  /** Runs a query whose columns are a table's name and its size. */
  final Map<String, Long> sizes(String sql) throws SQLException {
    Map<String, Long> sizes = new LinkedHashMap<>();
    rows(sql).forEach(row -> sizes.put(row.get(0), Long.parseLong(row.get(1))));
    return sizes;
  }

  /** Runs a query of a few rows. A null is given as an empty string. */
  final List<List<String>> rows(String sql, String... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      List<List<String>> rows = new ArrayList<>();
      try (ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          List<String> row = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.add(Objects.toString(result.getString(i), ""));
          }
          rows.add(row);
        }
      }
      return rows;
    }
  }

  /** Runs one statement. Unlike a plain statement, a prepared one never runs a second. */
  final void execute(String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.execute();
    }
  }
}
