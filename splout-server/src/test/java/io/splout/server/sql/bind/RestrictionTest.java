package io.splout.server.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.manifest.Manifest;
import io.splout.schema.Schema;
import io.splout.server.sql.MemoryDatabase;
import io.splout.server.sql.syntax.Printer;
import io.splout.server.sql.syntax.QueryText;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A customer must get the answer that SQLite gives once all other customers' rows are deleted. */
class RestrictionTest {
  private static final TablespaceSchema SCHEMA =
      new TablespaceSchema(List.of(table("orders"), table("notes")));

  @AutoClose
  private final MemoryDatabase sqlite =
      new MemoryDatabase(
          "CREATE TABLE orders (customer INTEGER, amount INTEGER)",
          "CREATE INDEX by_amount ON orders (amount)",
          "INSERT INTO orders VALUES (7, 5), (7, -2), (8, 5), (8, -9223372036854775808), (NULL, 1)");

  RestrictionTest() throws SQLException {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM orders WHERE customer = 8 OR amount = 5",
        "SELECT count(*), min(amount) FROM main.orders",
        "SELECT a.amount, b.amount FROM orders a FULL JOIN orders b ON a.amount < b.amount",
        "SELECT 8 IN (SELECT customer FROM orders)",
        "WITH orders AS (SELECT * FROM main.orders) SELECT * FROM orders",
        // abs() fails on a hidden row's amount, and that error would give the row away.
        "SELECT * FROM orders INDEXED BY by_amount WHERE amount < 9 AND abs(amount) > 2"
      })
  void hiddenRowsDoNotAffectTheAnswer(String sql) throws SQLException {
    List<List<Object>> actual = runAs(7L, sql);
    sqlite.execute("DELETE FROM orders WHERE customer IS NOT 7");
    assertThat(actual).isNotEmpty().containsExactlyInAnyOrderElementsOf(sqlite.rows(sql));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SELECT * FROM notes         | no such table: notes
      SELECT * FROM sqlite_schema | no such table: sqlite_schema
      SELECT rowid FROM orders    | may not use rowid
      """)
  void nothingElseOfTheShardCanBeRead(String sql, String message) {
    assertThatThrownBy(() -> runAs(7L, sql)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"007", "7e0", "7.0", " 7", "+7"})
  void anotherSpellingOfANumberIsNotThatCustomer(String customer) {
    assertThatThrownBy(() -> runAs(customer, "SELECT * FROM orders"))
        .hasMessageContaining("cannot be compared with exactly");
  }

  private List<List<Object>> runAs(Object customer, String sql) throws SQLException {
    Restriction token =
        Restriction.of(Map.of("orders", Map.of("customer", List.of(customer))), SCHEMA);
    QueryText text = QueryText.of(sql);
    BoundQuery bound =
        Binder.bind(
            text, SCHEMA.restrictedTo(token.filters()), Dialect.SQLITE, WorkLimit.MAX_GROWTH);
    return sqlite.rows(
        Printer.print(bound.relation().select()),
        bound.slots().fill(text, List.of(), token.values()));
  }

  private static Manifest.Table table(String name) {
    return new Manifest.Table(
        name,
        Schema.parse("customer:long, amount:long").columns(),
        false,
        List.of("customer"),
        true,
        List.of(),
        0);
  }
}
