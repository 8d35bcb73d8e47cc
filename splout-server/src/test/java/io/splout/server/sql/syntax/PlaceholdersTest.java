package io.splout.server.sql.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.server.sql.MemoryDatabase;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlaceholdersTest {
  @AutoClose private final MemoryDatabase sqlite = new MemoryDatabase();

  PlaceholdersTest() throws SQLException {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT ?, ?",
        "SELECT ?3, ?, ?1",
        "SELECT :a, ?, :a, @a, $b",
        "SELECT '?', ? /* ? */ -- ?"
      })
  void valuesGoWhereSqlitePutsThem(String sql) throws SQLException {
    List<Object> values =
        List.<Object>of("a", "b", "c", "d").subList(0, sqlite.parameterCount(sql));
    assertThat(run(sql, new Parameters(List.of(), values))).isEqualTo(sqlite.rows(sql, values));
  }

  @Test
  void aDollarWithANumberIsAPositionAndNotAName() throws SQLException {
    assertThat(run("SELECT $2, $1", new Parameters(List.of(), List.of("a", "b"))))
        .containsExactly(List.of("b", "a"));
  }

  @Test
  void oneNamedValueFillsThePlaceholdersOfEveryPrefix() throws SQLException {
    Parameters named = new Parameters(List.of("b", "a"), List.of(2L, 1L));
    assertThat(run("SELECT :a, @b, $a", named)).containsExactly(List.of(1L, 2L, 1L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SELECT ?, ?   |      | takes 2 parameter(s), but the request has 1
      SELECT 1      |      | takes 0 parameter(s), but the request has 1
      SELECT $1, ?  |      | mixes placeholders
      SELECT ?0     |      | Number placeholders from ?1
      SELECT :a, :b | a    | uses :b
      SELECT :a, ?  | a    | Give the parameters as a list
      SELECT 1      | a    | no placeholder for the parameter
      """)
  void aMismatchIsRefusedAndNotTakenForNull(String sql, String name, String message) {
    Parameters one = new Parameters(name == null ? List.of() : List.of(name), List.of(1L));
    assertThatThrownBy(() -> run(sql, one)).hasMessageContaining(message);
  }

  private List<List<Object>> run(String sql, Parameters given) throws SQLException {
    Statement statement = Parser.parse(QueryText.of(sql).tokens());
    return sqlite.rows(Printer.print(statement.select()), statement.placeholders().match(given));
  }
}
