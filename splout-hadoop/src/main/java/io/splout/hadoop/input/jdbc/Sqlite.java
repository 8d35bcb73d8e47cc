package io.splout.hadoop.input.jdbc;

import io.splout.error.SploutException;
import io.splout.hadoop.input.FileColumn;
import io.splout.schema.ColumnType;
import io.splout.schema.SqlNames;
import java.io.File;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;

/** A SQLite file, in which any column can hold values of any type. */
final class Sqlite extends Database {
  static final String SCHEME = "jdbc:sqlite:";

  private static final int LOCK_PATIENCE_MILLIS = 60_000;
  private static final char REPLACEMENT_CHARACTER = 0xFFFD;

  private static final String ORDINARY_TABLES =
      "pragma_table_list WHERE schema = 'main' AND type = 'table'";

  private static final String TABLE_SIZES =
      """
      SELECT name, (SELECT pgsize FROM dbstat WHERE aggregate = 1 AND dbstat.name = t.name)
      FROM (SELECT name FROM %s) t WHERE name NOT LIKE 'sqlite!_%%' ESCAPE '!' ORDER BY 1
      """
          .formatted(ORDINARY_TABLES);

  Sqlite(Connection connection) {
    super(connection);
  }

  static Connection open(String url) throws SQLException {
    String file = url.substring(SCHEME.length()).replaceFirst("\\?.*", "");
    // The driver would create a missing file for a moment, even in order to read it.
    if (!file.startsWith("file:") && !new File(file).isFile()) {
      throw SploutException.badInput(
          "There is no SQLite file %s. Check 'jdbcUrl'."
              .formatted(new File(file).getAbsolutePath()));
    }
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    config.setBusyTimeout(LOCK_PATIENCE_MILLIS);
    return config.createConnection(url);
  }

  @Override
  void begin() throws SQLException {
    connection.setAutoCommit(false);
  }

  @Override
  void cancel() throws SQLException {
    connection.unwrap(SQLiteConnection.class).getDatabase().interrupt();
  }

  @Override
  void requireSharedSnapshot(Relation relation) {}

  /** Only a view tells the type of a CAST, but it calls a column that has no type a BLOB. */
  @Override
  List<ResultColumn> describe(Relation relation) throws SQLException {
    List<ResultColumn> prepared = super.describe(relation);
    execute("CREATE TEMP VIEW splout_described AS " + relation.select("*"));
    List<ResultColumn> columns = new ArrayList<>();
    for (List<String> column :
        rows("SELECT name, type FROM pragma_table_info('splout_described')")) {
      String type = column.get(1).toLowerCase(Locale.ROOT);
      boolean untyped =
          type.equals("blob") && !prepared.get(columns.size()).typeName().equals(type);
      columns.add(new ResultColumn(column.get(0), Types.OTHER, untyped ? "" : type, 0, 0));
    }
    execute("DROP VIEW temp.splout_described");
    return columns;
  }

  @Override
  List<MappedColumn> map(Relation relation, List<ResultColumn> columns, boolean inferred)
      throws SQLException {
    boolean examined = inferred && isOrdinaryTable(relation);
    List<MappedColumn> mappings = new ArrayList<>();
    for (ResultColumn column : columns) {
      FileColumn typed = declared(column.name(), column.typeName());
      if (examined && leavesTypeOpen(typed, column.typeName())) {
        typed = byValues(typed, relation);
      } else if (inferred && typed.kind() == FileColumn.Kind.UNTYPED) {
        throw SploutException.badInput(
            "SQLite does not know the type of the column '%s' before the query runs. Select it as CAST(... AS INTEGER), REAL or TEXT, or declare the table's 'schema'."
                .formatted(column.name()));
      }
      mappings.add(
          MappedColumn.of(
              typed, typed.type() == ColumnType.BYTES ? ValueForm.BYTES : ValueForm.TEXT));
    }
    return mappings;
  }

  private boolean isOrdinaryTable(Relation relation) throws SQLException {
    List<String> name = relation.table();
    String sql = "SELECT 1 FROM " + ORDINARY_TABLES + " AND name = ? COLLATE NOCASE";
    return !name.isEmpty() && !rows(sql, name.get(name.size() - 1)).isEmpty();
  }

  /** The first rules are those by which SQLite gives a column its affinity. */
  private static FileColumn declared(String name, String type) {
    if (type.contains("int")) {
      return FileColumn.of(name, ColumnType.LONG);
    } else if (Stream.of("char", "clob", "text").anyMatch(type::contains)) {
      return FileColumn.of(name, ColumnType.STRING);
    } else if (type.contains("blob")) {
      return FileColumn.of(name, ColumnType.BYTES);
    } else if (Stream.of("real", "floa", "doub").anyMatch(type::contains)) {
      return FileColumn.of(name, ColumnType.DOUBLE);
    }
    return switch (type.replaceFirst("[ (].*", "")) {
      case "bool", "boolean" -> FileColumn.of(name, ColumnType.BOOLEAN);
      case "date" -> FileColumn.of(name, ColumnType.DATE);
      case "datetime", "timestamp", "timestamptz" -> FileColumn.of(name, ColumnType.TIMESTAMP);
      case "json" -> FileColumn.of(name, ColumnType.JSON);
      case "num", "numeric", "decimal" -> FileColumn.decimal(name);
      case "time", "uuid" -> FileColumn.of(name, ColumnType.STRING);
      default -> FileColumn.untyped(name);
    };
  }

  /** A time may be kept as text or as a number, and a UUID as text or as bytes. */
  private static boolean leavesTypeOpen(FileColumn column, String type) {
    return column.kind() == FileColumn.Kind.UNTYPED
        || isTime(column)
        || Set.of("num", "numeric", "decimal", "time", "uuid").contains(type);
  }

  private static boolean isTime(FileColumn column) {
    return column.type() == ColumnType.DATE || column.type() == ColumnType.TIMESTAMP;
  }

  private FileColumn byValues(FileColumn declared, Relation table) throws SQLException {
    String name = declared.name();
    List<String> held =
        rows(table.select("DISTINCT typeof(q." + SqlNames.quote(name) + ")")).stream()
            .map(row -> row.get(0))
            .filter(type -> !type.equals("null"))
            .sorted()
            .toList();
    return switch (String.join(" ", held)) {
      case "" -> declared;
      case "integer" -> FileColumn.of(name, ColumnType.LONG);
      case "real" -> FileColumn.of(name, ColumnType.DOUBLE);
      case "integer real" -> FileColumn.decimal(name);
      case "blob" -> FileColumn.of(name, ColumnType.BYTES);
      default -> isTime(declared) ? declared : FileColumn.of(name, ColumnType.STRING);
    };
  }

  @Override
  void copyValue(ResultSet row, int index, MappedColumn column, CopyWriter out)
      throws SQLException, IOException {
    Object value = row.getObject(index);
    if (value == null) {
      out.addNull();
    } else if (value instanceof byte[] bytes) {
      out.add(ValueForm.BYTES, bytes);
    } else if (value instanceof String text) {
      if (text.indexOf(REPLACEMENT_CHARACTER) < 0) {
        out.add(column.form(), text);
      } else {
        // The driver puts this character in the place of bytes that are not UTF-8.
        out.add(ValueForm.BYTES, row.getBytes(index));
      }
    } else {
      out.add(value instanceof Double ? ValueForm.DOUBLE : ValueForm.EXACT, value.toString());
    }
  }

  @Override
  Map<String, Long> tableSizes() throws SQLException {
    return sizes(TABLE_SIZES);
  }
}
