package io.splout.server.sql.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.server.sql.MemoryDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTextTest {
  @AutoClose private final MemoryDatabase sqlite = new MemoryDatabase();

  QueryTextTest() throws SQLException {}

  @ParameterizedTest
  @ValueSource(
      strings = {"2", "007", "999999999999999999", "''", "'it''s'", "'-- \"a\" /*'", "'\\'"})
  void aBindableLiteralHasTheValueThatSqliteReads(String literal) throws SQLException {
    QueryText query = QueryText.of("SELECT " + literal);
    assertThat(query.isBindable(1)).isTrue();
    assertThat(query.value(1)).isEqualTo(sqlite.rows(query.sql()).get(0).get(0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0", "1", "2.5", "2e3", "0x20", "2_000", "9999999999999999999", "x'20'", "'open"})
  void otherLiteralsStayInTheText(String literal) {
    assertThat(QueryText.of("SELECT " + literal).shape()).isEqualTo("SELECT " + literal);
  }

  @Test
  void aShapeIgnoresValuesButNotTheirKind() {
    String shape = QueryText.of("SELECT 22, 'a'").shape();
    assertThat(QueryText.of("SELECT 333, 'b''c'").shape()).isEqualTo(shape);
    assertThat(QueryText.of("SELECT '22', 'a'").shape()).isNotEqualTo(shape);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "';'",
        "'a'';'",
        "1 AS \"a\"\";\"",
        "1 AS [;]",
        "1 AS `;`",
        "1 /* ; */",
        "1 -- ;\n"
      })
  void aSemicolonEndsAStatementOnlyWhereItDoesInSqlite(String column) throws SQLException {
    String sql = "SELECT " + column + ", 'last'";
    assertThat(sqlite.rows(sql).get(0)).endsWith("last");
    assertThat(QueryText.of(sql + ";;").tokens())
        .last()
        .extracting(Token::text)
        .isEqualTo("'last'");
    assertThatThrownBy(() -> QueryText.of(sql + "; SELECT 2"))
        .hasMessageContaining("this one has 2");
  }
}
