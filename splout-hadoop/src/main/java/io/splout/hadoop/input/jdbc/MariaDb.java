package io.splout.hadoop.input.jdbc;

import io.splout.error.SploutException;
import io.splout.hadoop.input.FileColumn;
import io.splout.schema.ColumnType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * MariaDB and MySQL. The server prints every value, because the driver would move times into the
 * machine's zone, and make a zero date null and any TINYINT(1) true or false.
 */
final class MariaDb extends Database {
  private static final String AS_TEXT = "CAST(%s AS CHAR)";
  private static final String AS_INTEGER = "%s + 0";

  /** The server sends all rows unasked, so a small batch costs no round trips. */
  private static final int FETCHED_ROWS = 8;

  private static final String ENGINE_WITHOUT_SNAPSHOTS =
      """
      SELECT t.engine
      FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine
      WHERE t.table_schema = coalesce(nullif(?, ''), database()) AND t.table_name = ?
        AND e.transactions <> 'YES'
      """;

  private static final String TABLE_SIZES =
      """
      SELECT table_name, coalesce(data_length, 0) FROM information_schema.tables
      WHERE table_schema = database() AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')
      ORDER BY 1
      """;

  MariaDb(Connection connection) {
    super(connection);
  }

  @Override
  void begin() throws SQLException {
    execute("SET time_zone = '+00:00', net_write_timeout = 3600");
    execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    connection.setAutoCommit(false);
    execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
  }

  @Override
  void requireSharedSnapshot(Relation relation) throws SQLException {
    List<String> name = relation.table();
    if (name.isEmpty()) {
      return;
    }
    String schema = name.size() > 1 ? name.get(0) : "";
    List<List<String>> engine = rows(ENGINE_WITHOUT_SNAPSHOTS, schema, name.get(name.size() - 1));
    if (!engine.isEmpty()) {
      throw SploutException.badInput(
          "The table %s is stored by %s, which cannot be read in one snapshot with other tables. Convert it to InnoDB or, if nothing writes to it, read it with a 'query'."
              .formatted(relation.sql(), engine.get(0).get(0)));
    }
  }

  @Override
  MappedColumn map(ResultColumn column) {
    String name = column.name();
    MappedColumn usual = super.map(column);
    if (column.typeName().equals("bit") && column.precision() > 1) {
      return MappedColumn.of(FileColumn.bigInteger(name), ValueForm.EXACT).selectedAs(AS_INTEGER);
    } else if (usual.form() == ValueForm.BOOLEAN) {
      return MappedColumn.of(usual.column(), ValueForm.EXACT).selectedAs(AS_INTEGER);
    } else if (column.typeName().equals("year")) {
      return MappedColumn.of(name, ColumnType.INT, ValueForm.EXACT).selectedAs(AS_INTEGER);
    } else if (column.typeName().equals("timestamp")) {
      return MappedColumn.of(usual.column(), ValueForm.INSTANT).selectedAs(AS_TEXT);
    }
    return switch (column.jdbcType()) {
      case Types.DATE, Types.TIME, Types.TIMESTAMP -> usual.selectedAs(AS_TEXT);
      // The server prints only six digits of a FLOAT, but all those of a DOUBLE.
      case Types.REAL -> usual.selectedAs("%s + 0e0");
      default -> usual;
    };
  }

  /** MySQL's own driver streams rows only when it is given this one negative size. */
  @Override
  int fetchedRows() throws SQLException {
    return connection.getMetaData().getDriverName().startsWith("MySQL")
        ? Integer.MIN_VALUE
        : FETCHED_ROWS;
  }

  @Override
  @Nullable String text(ResultSet row, int index, ValueForm form) throws SQLException {
    return row.getString(index);
  }

  @Override
  Map<String, Long> tableSizes() throws SQLException {
    if (rows("SELECT database()").get(0).get(0).isEmpty()) {
      throw SploutException.badInput(
          "The URL names no database. Write it as jdbc:mariadb://HOST/DATABASE?user=NAME.");
    }
    return sizes(TABLE_SIZES);
  }
}
