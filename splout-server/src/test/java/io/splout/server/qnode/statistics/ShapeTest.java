package io.splout.server.qnode.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.manifest.Manifest;
import io.splout.schema.Schema;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.postgres.syntax.PgTokenizer;
import io.splout.server.sql.syntax.QueryText;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapeTest {
  private static final TablespaceSchema SCHEMA =
      new TablespaceSchema(
          List.of(
              new Manifest.Table(
                  "t", Schema.parse("a:long").columns(), true, List.of(), true, List.of(), 1)));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      SELECT 'x', 1, 0, 2.5e-3, 0xFF, x'AB', TRUE, NULL   | SELECT ?, ?, ?, ?, ?, ?, ?, ?
      SELECT a /* secret */ FROM t -- secret              | SELECT a FROM t
      SELECT a - 1, -2 WHERE a>-3 AND a IS NOT NULL       | SELECT a - ?, ? WHERE a>? AND a IS NOT NULL
      SELECT a LIKE '%s%' ESCAPE '!', :n, $a(secret), ?7  | SELECT a LIKE ? ESCAPE ?, ?, ?, ?
      SELECT a IN (1, -2, 'x', ?), max(1, 2)              | SELECT a IN (?), max(?, ?)
      SELECT (a, a) IN (VALUES (1, 2), (3, 4), (5, 6))    | SELECT (a, a) IN (VALUES (?, ?))
      SELECT a IN (a, 1, 2, a), a IN (SELECT 1, 2, 3)     | SELECT a IN (a, ?, a), a IN (SELECT ?, ?, ?)
      SELECT "A" AS "n" FROM "t" WHERE "n" = "secret"     | SELECT "A" AS "n" FROM "t" WHERE "n" = ?
      """)
  void sqliteKeepsNoValue(String sql, String shape) {
    assertThat(sqlite(sql).text()).isEqualTo(shape);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      SELECT $q$secret$q$, E'a', interval '1 day', $1::int | SELECT ?, ?, interval ?, ?::int
      SELECT "X" /* a /* nested */ secret */ <> -1.5       | SELECT "X" <> ?
      SELECT a = ANY(ARRAY[1, 2]), a IN ($1::int, $2::int) | SELECT a = ANY(ARRAY[?]), a IN (?::int)
      """)
  void postgresKeepsNoValue(String sql, String shape) {
    assertThat(Shape.of(PgTokenizer.statements(sql).get(0)).text()).isEqualTo(shape);
  }

  @Test
  void spacesCaseAndTheLengthOfAListMakeNoNewShape() {
    assertThat(sqlite("select a from t where a in(1)"))
        .isEqualTo(sqlite("SELECT a\nFROM t WHERE a IN (" + "7, ".repeat(5000) + "?)"))
        .isNotEqualTo(sqlite("select a from t where a not in(1)"));
  }

  @Test
  void longQueriesAreCutAndStillToldApart() {
    String start = "SELECT " + "a, ".repeat(5000);
    assertThat(sqlite(start + "b")).isNotEqualTo(sqlite(start + "c"));
    assertThat(sqlite(start + "b").text()).hasSize(2002).endsWith("…");
  }

  static Shape sqlite(String sql) {
    return Shape.of(QueryText.of(sql), SCHEMA);
  }
}
