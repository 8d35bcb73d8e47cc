package io.splout.server.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.manifest.Manifest;
import io.splout.manifest.TimestampForm;
import io.splout.schema.Schema;
import io.splout.server.sql.MemoryDatabase;
import io.splout.server.sql.syntax.Printer;
import io.splout.server.sql.syntax.QueryText;
import io.splout.server.sql.syntax.SqlError;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinderTest {
  private static final TablespaceSchema SCHEMA =
      new TablespaceSchema(
          List.of(
              new Manifest.Table(
                  "events",
                  Schema.parse("id:int, day:date, at:timestamp, wall:timestamp, vip:boolean")
                      .columns(),
                  true,
                  List.of(),
                  true,
                  List.of(),
                  0,
                  Map.of("at", TimestampForm.UTC, "wall", TimestampForm.LOCAL),
                  List.of())));

  @AutoClose
  private final MemoryDatabase sqlite =
      new MemoryDatabase(
          "CREATE TABLE events (id INTEGER, day TEXT, at TEXT, wall TEXT, vip INTEGER)",
          """
      INSERT INTO events VALUES
        (1, '2026-01-30', '2026-01-31T09:30:00.500Z', '2026-01-30T00:00:00', 1),
        (2, '2026-01-31', '2026-01-31T09:30:00Z', '2026-01-31T09:30:00.5', 0),
        (3, '2026-02-01', '2026-01-31T08:00:00Z', '2026-01-31T08:00:00', NULL)
      """);

  BinderTest() throws SQLException {}

  /** Each clause is written twice: as a caller would, and through SQLite's own date functions. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      WHERE at > '2026-01-31 09:30:00'          | WHERE julianday(at) > julianday('2026-01-31 09:30:00')
      WHERE at = '2026-01-31 10:30:00.5+01:00'  | WHERE julianday(at) = julianday('2026-01-31 10:30:00.5+01:00')
      WHERE at <= datetime('2026-01-31 09:30')  | WHERE julianday(at) <= julianday('2026-01-31 09:30')
      WHERE (at, id) > ('2026-01-31 09:30', 2)  | WHERE (julianday(at), id) > (julianday('2026-01-31 09:30'), 2)
      WHERE wall < '2026-01-31 09:00'           | WHERE julianday(wall) < julianday('2026-01-31 09:00')
      WHERE day >= '2026-01-31 00:00:00'        | WHERE julianday(day) >= julianday('2026-01-31 00:00:00')
      WHERE day = wall                          | WHERE julianday(day) = julianday(wall)
      WHERE day IN (SELECT wall FROM events)    | WHERE julianday(day) IN (SELECT julianday(wall) FROM events)
      WHERE at = (SELECT max(at) FROM events)   | WHERE julianday(at) = (SELECT max(julianday(at)) FROM events)
      WHERE strftime('%m', day) = 2             | WHERE strftime('%m', day) = '02'
      WHERE vip = 'false'                       | WHERE vip = 0
      ORDER BY at                               | ORDER BY julianday(at)
      """)
  void timesAndBooleansCompareByTheirMeaning(String written, String meant) throws SQLException {
    String select = "SELECT id FROM events ";
    List<List<Object>> expected = sqlite.rows(select + meant);
    assertThat(sqlite.rows(select + written))
        .as("the answer without the binder")
        .isNotEqualTo(expected);
    assertThat(run(select + written, Dialect.SQLITE)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      SELECT day + 1 FROM events             | would use only its year
      SELECT CAST(at AS DATE) FROM events    | SQLite has no type DATE
      SELECT * FROM events WHERE day > id    | compared with a number
      SELECT * FROM events WHERE at > wall   | compared with one that has none
      SELECT walls FROM events               | no such column: walls (at character 8)
      """)
  void aMistakeIsRefusedWithItsCause(String sql, String message) {
    assertThatThrownBy(() -> run(sql, Dialect.SQLITE))
        .isInstanceOf(SqlError.class)
        .hasMessageContaining(message);
  }

  @Test
  void onlyTheOldDialectTakesDoubleQuotesForAString() throws SQLException {
    String sql = "SELECT id FROM events WHERE day = \"2026-01-31\"";
    assertThat(run(sql, Dialect.SPLOUT_0_3)).containsExactly(List.of(2L));
    assertThatThrownBy(() -> run(sql, Dialect.SQLITE))
        .hasMessageContaining("single quotes make a string");
  }

  private List<List<Object>> run(String sql, Dialect dialect) throws SQLException {
    QueryText text = QueryText.of(sql);
    BoundQuery bound = Binder.bind(text, SCHEMA, dialect, WorkLimit.MAX_GROWTH);
    return sqlite.rows(
        Printer.print(bound.relation().select()), bound.slots().fill(text, List.of(), List.of()));
  }
}
