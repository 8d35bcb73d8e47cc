package io.splout.server.sql.postgres.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.splout.manifest.Manifest;
import io.splout.schema.Schema;
import io.splout.server.sql.MemoryDatabase;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.postgres.syntax.PgTokenizer;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SessionState;
import io.splout.server.sql.postgres.value.TextFormat;
import io.splout.testing.RealPostgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each translation in SQLite, and the original query in a real PostgreSQL. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TranslatorTest {
  private static final String ROWS =
      """
      INSERT INTO items VALUES
        (1, 'tea', 2.5, '2026-01-31'), (2, 'Tea', 4, '2026-02-01'),
        (3, NULL, 4, NULL), (4, 'a*b', NULL, '2025-12-31')
      """;
  private static final TablespaceSchema SCHEMA =
      new TablespaceSchema(
          List.of(
              new Manifest.Table(
                  "items",
                  Schema.parse("id:long, name:string, price:double, sold:date").columns(),
                  true,
                  List.of(),
                  true,
                  List.of(),
                  0)));
  private static final SessionState SESSION =
      new Session(ZoneOffset.UTC, Instant.EPOCH, Map.of(), 1);

  private record Session(
      ZoneId zone, Instant transactionStart, Map<String, String> settings, int processId)
      implements SessionState {
    @Override
    public String setting(String name) {
      return settings.get(name);
    }
  }

  @AutoClose private RealPostgres server;
  @AutoClose private MemoryDatabase sqlite;
  private Connection postgres;

  @BeforeAll
  void start() throws Exception {
    server = RealPostgres.start();
    postgres = server.connect();
    try (Statement statement = postgres.createStatement()) {
      statement.execute("CREATE TABLE items (id int8, name text, price float8, sold date)");
      statement.execute(ROWS);
    }
    sqlite =
        new MemoryDatabase(
            "CREATE TABLE items (id INTEGER, name TEXT, price REAL, sold TEXT)", ROWS);
  }

  @AfterAll
  void disconnect() throws SQLException {
    if (postgres != null) {
      postgres.close();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT -2 ^ 2, 2 + 3 * 4 % 5, 7 / 2, 'a' || 1 + 2, NOT 1 = 2 IS TRUE, 1<-1",
        "SELECT E'a\\tb', $x$it's$x$, 'a'\n'b' /* outer /* inner */ */, 1 AS \"Mixed\", 2 AS Folded",
        "SELECT 1.50 * 2, round(10 / 4.0, 3), '5' + 1, 3000000000, 2.5::int, '1'::text::bool",
        "SELECT * FROM items ORDER BY name",
        "SELECT id FROM items ORDER BY price DESC, id LIMIT 3 - 1 OFFSET 2 - 1",
        "SELECT id FROM items ORDER BY id LIMIT nullif(1, 1)",
        "SELECT name LIKE 't_a', name ILIKE 'T%', name LIKE '%*%' FROM items ORDER BY id",
        "SELECT DISTINCT ON (price) price, id FROM items ORDER BY price, id DESC",
        "SELECT 1 AS n UNION SELECT 2 INTERSECT SELECT 3 ORDER BY n",
        "SELECT count(*), sum(id), max(sold), string_agg(name, '+' ORDER BY id DESC) FROM items",
        "SELECT id = ANY ('{1,3}'), price >= ALL (SELECT price FROM items) FROM items ORDER BY id",
        "SELECT sold + 1, sold - DATE '2026-01-01', greatest(price, 3) FROM items ORDER BY id",
        "SELECT * FROM items FULL JOIN (VALUES (4), (5)) AS other (id) USING (id) ORDER BY id",
        "SELECT extract(ms FROM t), extract(mseconds FROM t), extract(secs FROM t) FROM (SELECT TIMESTAMP '2026-01-31 09:30:01.234567' AS t) AS one"
      })
  void columnsAndRowsAreThoseOfPostgres(String sql) throws SQLException {
    assertThat(askSplout(sql)).isEqualTo(askPostgres(sql));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1 < 2 < 3",
        "SELECT nothing FROM items",
        "SELECT id FROM items a, items b",
        "SELECT 1 FROM items, items",
        "SELECT name, count(*) FROM items",
        "SELECT * FROM items WHERE name = 1",
        "SELECT * FROM items WHERE id",
        "SELECT 'x'::int",
        "SELECT 1 / (id - 1) FROM items",
        "SELECT (SELECT id FROM items)",
        "SELECT id FROM items LIMIT -1",
        "SELECT id FROM items LIMIT 1 - 2"
      })
  void aMistakeHasTheErrorCodeOfPostgres(String sql) {
    SQLException expected = (SQLException) catchThrowable(() -> askPostgres(sql));
    Throwable actual = catchThrowable(() -> askSplout(sql));
    assertThat(actual).isNotNull();
    String message = actual instanceof PgError error ? error.tagged() : actual.getMessage();
    assertThat(message).contains("SQLSTATE " + expected.getSQLState());
  }

  /** Returns a line with the name and type of each column, and then the text of each row. */
  private List<List<String>> askSplout(String sql) throws SQLException {
    Translation translation =
        Translator.translate(PgTokenizer.statements(sql).get(0), List.of(), "shop", SCHEMA);
    List<List<String>> lines = new ArrayList<>();
    lines.add(
        translation.columns().stream().map(c -> c.name() + " " + c.type().typeName()).toList());
    for (List<Object> row :
        sqlite.rows(translation.sql(), translation.values(List.of(), SESSION))) {
      List<String> line = new ArrayList<>();
      for (PgColumn column : translation.columns()) {
        Object value = row.get(line.size());
        line.add(
            value == null
                ? null
                : TextFormat.write(column.type(), column.scale(), value, SESSION.zone()));
      }
      lines.add(line);
    }
    return lines;
  }

  private List<List<String>> askPostgres(String sql) throws SQLException {
    try (Statement statement = postgres.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      ResultSetMetaData columns = rows.getMetaData();
      List<String> header = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        header.add(columns.getColumnLabel(i) + " " + columns.getColumnTypeName(i));
      }
      List<List<String>> lines = new ArrayList<>(List.of(header));
      while (rows.next()) {
        List<String> line = new ArrayList<>();
        for (int i = 1; i <= header.size(); i++) {
          line.add(rows.getString(i));
        }
        lines.add(line);
      }
      return lines;
    }
  }
}
