package io.splout.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.splout.server.Node.Role;
import io.splout.server.TestCluster;
import io.splout.server.postgres.generator.Dataset;
import io.splout.server.postgres.generator.Grammar;
import io.splout.testing.RealPostgres;
import io.splout.testing.TestQNode;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Tests what a client is told of a query beyond its values: mistakes, parameters and digits. */
class DescriptionsTest {
  @TempDir static Path folder;
  @AutoClose private static RealPostgres server;
  @AutoClose private static TestCluster cluster;
  private static Connection postgres;
  private static Connection splout;

  @BeforeAll
  static void serve() throws Exception {
    Dataset data = new Dataset(Grammar.load(), 1);
    server = RealPostgres.start();
    postgres = server.connect();
    data.load(postgres);
    cluster = new TestCluster(folder);
    String qnode = cluster.start("node", Role.QNODE, Role.DNODE).qnodeUrl();
    new TestQNode(qnode).deploy(data.write(folder.resolve("built")));
    splout =
        DriverManager.getConnection(
            "jdbc:postgresql://127.0.0.1:%d/%s?user=reader"
                .formatted(URI.create(qnode).getPort(), Dataset.TABLESPACE));
  }

  @AfterAll
  static void disconnect() throws SQLException {
    if (splout != null) {
      postgres.close();
      splout.close();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'é😀', nope FROM orders",
        "SELECT * FROM nope",
        "SELECT b.id FROM orders a",
        "SELECT id FROM orders, items",
        "SELECT id FROM orders WHERE",
        "SELECT id FROM orders WHERE n = = 1",
        "SELECT id FROM orders WHERE n = 'many'",
        "SELECT id FROM orders WHERE d < '2026-02-30'",
        "SELECT id FROM orders WHERE s = 5",
        "SELECT id FROM orders WHERE n",
        "SELECT id FROM orders WHERE count(*) > 1",
        "SELECT id FROM orders ORDER BY 2",
        "SELECT d::int FROM orders",
        "SELECT 'unfinished"
      })
  void aMistakeHasTheStateAndThePositionThatPostgresGives(String sql) {
    ServerErrorMessage expected = error(postgres, sql);
    ServerErrorMessage actual = error(splout, sql);
    assertThat(actual.getSQLState()).isEqualTo(expected.getSQLState());
    assertThat(actual.getPosition()).isEqualTo(expected.getPosition());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT s, count(*) FROM orders",
        "SELECT (SELECT id FROM orders)",
        "SELECT (SELECT id FROM items WHERE items.k = orders.k) FROM orders",
        "SELECT id / (id - id) FROM orders",
        "SELECT x / 0 FROM orders",
        "SELECT id + 9223372036854775807 FROM orders",
        "SELECT s::int FROM orders",
        "SELECT id FROM orders LIMIT -1",
        "SELECT DISTINCT s FROM orders ORDER BY id",
        "SELECT id FROM orders UNION SELECT s FROM items"
      })
  void whatSqliteWouldAnswerFailsAsInPostgres(String sql) {
    assertThat(error(splout, sql).getSQLState()).isEqualTo(error(postgres, sql).getSQLState());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT k FROM orders GROUP BY ROLLUP (k) | ROLLUP
          SELECT * FROM orders, LATERAL (SELECT k) x | LATERAL
          SELECT s SIMILAR TO 'a' FROM orders | SIMILAR TO
          SELECT ts::time FROM orders | the type time
          SELECT corr(n, m) FROM orders | corr
          SELECT to_char(x, '9.99') FROM orders | to_char(double precision
          SELECT s FROM orders ORDER BY s COLLATE en_US | collation
          SELECT orders FROM orders | whole row
          SELECT (n / 3.0)::text FROM orders | round(..., 2)
          SELECT 1 FROM orders, pg_class | catalog
          """)
  void aMissingConstructIsNamed(String sql, String construct) {
    ServerErrorMessage error = error(splout, sql);
    assertThat(error.getSQLState()).isEqualTo("0A000");
    assertThat(error.getMessage()).contains(construct);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(m::int) / count(*) FROM orders WHERE id < 0",
        "SELECT coalesce(round(x::numeric, 2), 0) FROM orders ORDER BY id",
        "SELECT '$' || CASE WHEN m > 1 THEN round(x::numeric, 2) ELSE 0 END FROM orders ORDER BY id",
        "SELECT sum(CASE WHEN m > 1 THEN n * 1.50 ELSE 0 END) FROM visits GROUP BY k ORDER BY k"
      })
  void numbersAreSpeltAsPostgresSpellsThem(String sql) throws SQLException {
    assertThat(texts(splout, sql)).isEqualTo(texts(postgres, sql));
  }

  private static List<String> texts(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> texts = new ArrayList<>();
      while (rows.next()) {
        texts.add(rows.getString(1));
      }
      return texts;
    }
  }

  @Test
  void aQueryThatWouldGrowWithoutBoundIsRefused() {
    for (String sql :
        List.of(
            "SELECT " + "(".repeat(5000) + "1" + ")".repeat(5000),
            "SELECT " + "greatest(n, m, ".repeat(60) + "n" + ")".repeat(60) + " FROM orders")) {
      assertThat(error(splout, sql).getSQLState()).isEqualTo("54001");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT ? FROM orders WHERE k = ? AND x < ? AND s LIKE ? AND flag = ? LIMIT ? OFFSET ?",
        "SELECT id FROM orders WHERE d BETWEEN ? AND ? AND ts > ? AND tz < ? AND bin = ?",
        "SELECT id FROM orders WHERE k = ANY(?) AND s <> ALL(?) AND n IN (?, ?)",
        "SELECT ?::int, coalesce(x, ?), tz + ?, substring(s, 1, ?), j ->> ? FROM orders"
      })
  void parametersGetTheTypesThatPostgresInfers(String sql) throws SQLException {
    assertThat(parameterTypes(splout, sql)).isEqualTo(parameterTypes(postgres, sql));
  }

  private static List<String> parameterTypes(Connection connection, String sql)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      ParameterMetaData parameters = statement.getParameterMetaData();
      List<String> types = new ArrayList<>();
      while (types.size() < parameters.getParameterCount()) {
        types.add(parameters.getParameterTypeName(types.size() + 1));
      }
      return types;
    }
  }

  private static ServerErrorMessage error(Connection connection, String sql) {
    return assertThrows(
            PSQLException.class,
            () -> {
              try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.execute(sql);
              }
            })
        .getServerErrorMessage();
  }
}
