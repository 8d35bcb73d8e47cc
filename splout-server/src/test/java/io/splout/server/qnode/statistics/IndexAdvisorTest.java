package io.splout.server.qnode.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.server.process.HeapBudget;
import io.splout.server.sql.syntax.ReadOnlySql;
import io.splout.server.sqlite.BoundStatement;
import io.splout.server.sqlite.Merger;
import io.splout.server.sqlite.PlanningDatabase;
import io.splout.server.sqlite.UsageLimiter;
import io.splout.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexAdvisorTest {
  private static final List<String> SCHEMA =
      List.of(
          "CREATE TABLE orders (id INTEGER, day TEXT, product INTEGER, state TEXT, note TEXT)",
          "CREATE INDEX orders_id ON orders (id)",
          "CREATE TABLE products (id INTEGER, name TEXT)",
          "CREATE VIRTUAL TABLE products_search USING fts5(name, content=products)",
          "CREATE TABLE 'products_search_data'(id INTEGER PRIMARY KEY, block BLOB)");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      SELECT * FROM orders WHERE id = 7                                  | ~~       | ~~
      SELECT 1                                                           | ~~       | ~~
      SELECT note FROM orders AS o WHERE state = 'a'                     | orders   | orders(state)
      SELECT note FROM main.orders WHERE day > 'x' AND state = 'a'       | orders   | orders(state, day)
      SELECT * FROM orders WHERE state = 'a' OR product = 7              | orders   | orders(product) orders(state)
      SELECT max(day) FROM orders                                        | orders   | orders(day)
      SELECT * FROM orders WHERE note LIKE '%a%'                         | orders   | ~~
      SELECT * FROM orders WHERE lower(state) = 'a'                      | orders   | ~~
      SELECT state, count(*) FROM orders GROUP BY state                  | orders   | ~~
      SELECT * FROM products_search WHERE products_search MATCH 'a'      | ~~       | ~~
      SELECT * FROM (SELECT * FROM orders WHERE id = 7 LIMIT 9) AS orders WHERE note > 'a' | ~~ | ~~
      SELECT name FROM orders AS o LEFT JOIN products AS p ON p.id = o.product WHERE o.id = 7 | products | products(id)
      """)
  void findsScansAndTheIndexesThatEndThem(String sql, String scans, String indexes) {
    Settings settings = Settings.of(Map.of());
    try (Merger merger =
            new Merger(settings, null, HeapBudget.quarterOfHeap(), new UsageLimiter(settings));
        PlanningDatabase database = new PlanningDatabase(merger, SCHEMA, List.of())) {
      BoundStatement query = new BoundStatement(ReadOnlySql.of(sql), List.of());
      Advice advice = IndexAdvisor.advise(database, query);
      assertThat(String.join(" ", advice.scans())).isEqualTo(scans);
      assertThat(
              advice.indexes().stream()
                  .map(index -> index.table() + "(" + index.entry() + ")")
                  .collect(Collectors.joining(" ")))
          .isEqualTo(indexes);
      assertThat(IndexAdvisor.advise(database, query)).as("no candidate stays").isEqualTo(advice);
    }
  }
}
