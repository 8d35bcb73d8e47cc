package io.splout.hadoop.input.jdbc;

import io.splout.hadoop.input.FileColumn;
import io.splout.schema.ColumnType;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.Parser;

/** PostgreSQL. Its rows come through COPY, which sends them one at a time with no round trips. */
final class PostgreSql extends Database {
  /** These fix how values are printed, whatever the server's and this machine's settings are. */
  private static final List<String> SETTINGS =
      List.of(
          "TimeZone = 'UTC'",
          "IntervalStyle = 'iso_8601'",
          "bytea_output = 'hex'",
          "extra_float_digits = 3",
          "synchronize_seqscans = off");

  /**
   * A table that is truncated, rewritten or created after a snapshot began looks empty in it. The
   * snapshot's pg_class then names another file than the table has, or lacks the table.
   */
  private static final String REPLACED_TABLES =
      """
      SELECT l.relation::regclass::text
      FROM pg_catalog.pg_locks l LEFT JOIN pg_catalog.pg_class c ON c.oid = l.relation
      WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation'
        AND pg_get_indexdef(l.relation) IS NULL
        AND (c.oid IS NULL OR c.relfilenode NOT IN (0, pg_relation_filenode(c.oid)))
      """;

  private static final String TABLE_SIZES =
      """
      WITH RECURSIVE family(name, member) AS (
        SELECT relname, oid FROM pg_catalog.pg_class
        WHERE relkind IN ('r', 'p') AND has_table_privilege(oid, 'SELECT')
          AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
          AND oid NOT IN (SELECT inhrelid FROM pg_inherits)
          AND oid NOT IN (
            SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e')
        UNION
        SELECT name, inhrelid FROM family JOIN pg_inherits ON inhparent = member)
      SELECT name, coalesce(sum(pg_table_size(member)), 0) FROM family GROUP BY 1 ORDER BY 1
      """;

  PostgreSql(Connection connection) {
    super(connection);
  }

  @Override
  void begin() throws SQLException {
    connection.setAutoCommit(false);
    execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    for (String setting : SETTINGS) {
      execute("SET LOCAL " + setting);
    }
  }

  @Override
  void cancel() throws SQLException {
    connection.unwrap(PGConnection.class).cancelQuery();
  }

  @Override
  void requireSharedSnapshot(Relation relation) {}

  @Override
  @Nullable String replacedTable() throws SQLException {
    List<List<String>> tables = rows(REPLACED_TABLES);
    return tables.isEmpty() ? null : tables.get(0).get(0);
  }

  /**
   * A prepared statement would take JSON's operator ? for a parameter. LIMIT 0 reads nothing, but
   * locks the tables against TRUNCATE and ALTER until the transaction ends.
   */
  @Override
  List<ResultColumn> describe(Relation relation) throws SQLException {
    String select = relation.select("*") + " LIMIT 0";
    // The driver would run each of several statements, and one of them could end the transaction.
    if (Parser.parseJdbcSql(select, true, false, true, false, false).size() > 1) {
      throw new SQLException("It has several statements");
    }
    return columnsOf(select);
  }

  @Override
  MappedColumn map(ResultColumn column) {
    String name = column.name();
    if (column.jdbcType() == Types.ARRAY || column.jdbcType() == Types.STRUCT) {
      return asJson(name);
    }
    return switch (column.typeName()) {
      case "record" -> asJson(name);
      case "bit" -> MappedColumn.of(name, ColumnType.STRING, ValueForm.TEXT);
      case "bytea" -> MappedColumn.of(name, ColumnType.BYTES, ValueForm.HEX);
      case "float4" -> MappedColumn.of(name, ColumnType.FLOAT, ValueForm.DOUBLE);
      case "money" ->
          MappedColumn.of(FileColumn.decimal(name), ValueForm.EXACT).selectedAs("%s::numeric");
      case "timestamptz" -> MappedColumn.of(name, ColumnType.TIMESTAMP, ValueForm.INSTANT);
      default -> super.map(column);
    };
  }

  private static MappedColumn asJson(String name) {
    return MappedColumn.of(name, ColumnType.JSON, ValueForm.TEXT).selectedAs("to_json(%s)");
  }

  @Override
  void copy(String select, List<MappedColumn> columns, CopyWriter out)
      throws SQLException, IOException {
    CopyOut rows =
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyOut("COPY (" + select + ") TO STDOUT");
    for (byte[] line = rows.readFromCopy(); line != null; line = rows.readFromCopy()) {
      int next = 0;
      for (int i = 0; i < columns.size(); i++) {
        next = copyField(line, next, columns.get(i).form(), out);
      }
      out.endRow();
    }
  }

  /** Undoes the escapes of one field in place, and gives the start of the next field. */
  private static int copyField(byte[] line, int start, ValueForm form, CopyWriter out)
      throws IOException {
    if (line[start] == '\\' && line[start + 1] == 'N') {
      out.addNull();
      return start + "\\N\t".length();
    }
    int read = start;
    int end = start;
    for (byte next = line[read++]; next != '\t' && next != '\n'; next = line[read++]) {
      line[end++] = next == '\\' ? unescaped(line[read++]) : next;
    }
    out.add(form, line, start, end - start);
    return read;
  }

  private static byte unescaped(byte letter) {
    return switch (letter) {
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'v' -> 0x0b;
      default -> letter;
    };
  }

  @Override
  Map<String, Long> tableSizes() throws SQLException {
    return sizes(TABLE_SIZES);
  }
}
