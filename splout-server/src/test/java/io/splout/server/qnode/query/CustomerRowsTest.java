package io.splout.server.qnode.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.client.QNodeConnection;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.key.KeyType;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.manifest.SearchTable;
import io.splout.manifest.Sha256;
import io.splout.schema.Schema;
import io.splout.server.CustomerCluster;
import io.splout.server.auth.Jwts;
import io.splout.settings.Settings;
import io.splout.wire.DeployRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways around a customer's filters that generated queries do not try. */
class CustomerRowsTest {
  private static final String CUSTOMER_1 = "{'orders': {'customer': 1}, 'products': {}}";
  private static final String OF_THE_NORTH = "{'orders': {'region': 'north'}}";
  private static final List<Manifest.View> VIEWS =
      List.of(
          new Manifest.View(
              "spent",
              List.of("total"),
              "CREATE VIEW spent AS SELECT sum(total) AS total FROM orders"),
          new Manifest.View(
              "pay", List.of("salary"), "CREATE VIEW pay AS SELECT salary FROM staff"),
          new Manifest.View(
              "names", List.of("name"), "CREATE VIEW names AS SELECT name FROM sqlite_master"));

  @TempDir static Path folder;
  private static CustomerCluster cluster;

  @BeforeAll
  static void deploy() throws Exception {
    Path store = Files.createDirectories(folder.resolve("shop/store"));
    List<Manifest.Shard> shards =
        List.of(
            shard(
                store,
                0,
                "(1, 'north', 10, 'tea'), (1, 'south', 5, 'jam'), (2, 'south', -9223372036854775808, 'secret')"),
            shard(store, 1, "(7, 'north', 300, 'secret'), (8, 'south', 400, 'secret')"));
    List<Manifest.Table> tables =
        List.of(
            table(
                "orders",
                "customer:long, region:string, total:long, note:string",
                "customer",
                true,
                "note"),
            table("products", "name:string", "", true, "name"),
            table("staff", "salary:long", "", true),
            table("changed", "customer:long", "customer", false));
    byte[] map = Json.write(PartitionMap.ofBounds(List.of("5")));
    Files.write(store.resolveSibling("partition-map"), map);
    Files.write(
        store.resolveSibling("manifest.json"),
        Json.write(
            new Manifest(
                Manifest.FORMAT_VERSION,
                "shop",
                List.of(KeyType.INTEGER),
                Sha256.of(map),
                tables,
                VIEWS,
                shards)));
    cluster = new CustomerCluster(folder);
    cluster.admin.deploy(DeployRequest.of("shop", "file:" + store, 1));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT count(*), max(main.orders.total) FROM main.orders | [[2,10]]
          SELECT total FROM spent | [[15]]
          WITH orders AS (SELECT 1 AS total) SELECT * FROM spent | [[15]]
          SELECT (7, 'north', 300, 'secret') IN orders, (1, 'north', 10, 'tea') IN orders | [[0,1]]
          SELECT count(*) FROM orders WHERE customer = 7 OR 1 | [[2]]
          SELECT count(*) FROM orders WHERE customer = 7 | [[0]]
          SELECT count(*) FROM orders INDEXED BY by_total WHERE abs(total) > 0 | [[2]]
          SELECT count(*) FROM (SELECT abs(total) AS a FROM orders INDEXED BY by_total) WHERE a | [[2]]
          SELECT abs(total) AS a FROM orders INDEXED BY by_total WHERE a > 7 | [[10]]
          SELECT total FROM orders INDEXED BY by_total GROUP BY total HAVING abs(total) > 7 | [[10]]
          SELECT count(*) FROM orders o INDEXED BY by_total WHERE (SELECT sum(o.total * j.value) FROM json_each('[1, 1]') j) | [[2]]
          SELECT name FROM products_search('tea') | [["green tea"]]
          """)
  void aQuerySeesOnlyTheCustomersRows(String sql, String rows) {
    assertThat(ask(CUSTOMER_1, Map.of("sql", sql)).get("rows")).hasToString(rows);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "staff",
        "pay",
        "names",
        "dbstat",
        "sqlite_stat1",
        "sqlite_master",
        "sqlite_schema",
        "pragma_table_info('staff')",
        "pragma_page_count",
        "orders_search_data",
        "json_each",
        "products_search_data",
        "splout_stage_1"
      })
  void anyOtherTableIsAsUnknownAsOneThatDoesNotExist(String table) {
    for (String sql :
        List.of("SELECT * FROM %s", "SELECT 1 IN %s", "VALUES ((SELECT 1 FROM %s))")) {
      assertRefused(
          CUSTOMER_1,
          Map.of("sql", sql.formatted(table)),
          ErrorCode.SQL_ERROR,
          "no such table: " + table.split("\\(")[0]);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT rowid FROM orders",
        "SELECT (SELECT max(_rowid_) FROM orders) FROM products",
        "SELECT * FROM orders_search('secret')",
        "EXPLAIN SELECT * FROM orders",
        "EXPLAIN QUERY PLAN SELECT * FROM orders",
        "PRAGMA table_list",
        "SELECT total_changes()"
      })
  void whatCountsOrDescribesOtherRowsIsRefused(String sql) {
    assertRefused(
        CUSTOMER_1, Map.of("sql", sql), ErrorCode.FORBIDDEN, "A customer's token may not");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'orders': {'client': 1}} | 'client', which is not one of its columns
          {'orders': {'rowid': 1}} | 'rowid', which is not one of its columns
          {'order': {}} | 'order', which is not a table
          {'spent': {}} | 'spent', which is not a table
          {'changed': {'customer': 1}} | not known for certain
          {'orders': {'customer': '01'}} | cannot be compared with exactly
          {'orders': {'customer': true}} | cannot be compared with exactly
          """)
  void aTokenThatDoesNotFitTheTablespaceIsRefused(String rows, String reason) {
    assertRefused(rows, Map.of("sql", "SELECT 1"), ErrorCode.FORBIDDEN, reason);
    assertThatThrownBy(() -> overPostgres(rows, "SELECT 1")).hasMessageContaining(reason);
  }

  @Test
  void aQueryWithNoConditionGoesToTheCustomersShardAlone() {
    JsonNode answer = ask("{'orders': {'customer': 8}}", Map.of("sql", "SELECT total FROM orders"));
    assertThat(answer.get("rows")).hasToString("[[400]]");
    assertThat(answer.get("shards")).hasToString("[1]");
  }

  @Test
  void aKeyChangesNothingAndAPartitionIsRefused() {
    String sql = "SELECT sum(total) FROM orders";
    assertThat(ask(CUSTOMER_1, Map.of("sql", sql, "key", 7)).get("rows")).hasToString("[[15]]");
    assertRefused(CUSTOMER_1, Map.of("sql", sql, "partition", 1), ErrorCode.FORBIDDEN, "partition");
  }

  @Test
  void aTokenThatCanAskForAnyKeyDoesNotLearnWhereTheShardsEnd() {
    for (String keys : List.of("1, 4", "1, 5")) {
      String sql = "SELECT total FROM orders WHERE customer IN (" + keys + ")";
      JsonNode answer = ask(OF_THE_NORTH, Map.of("sql", sql));
      assertThat(answer.get("rows")).hasToString("[[10]]");
      assertThat(answer.get("shards")).isEmpty();
      assertThat(answer.get("route").asText()).isEqualTo("sql");
      assertRefused(
          OF_THE_NORTH,
          Map.of("sql", sql + " AND (SELECT random())"),
          ErrorCode.UNROUTABLE,
          "random()");
    }
  }

  @Test
  void oneTextGivesEachCallerItsOwnRowsOnBothProtocols() throws SQLException {
    String sql = "SELECT count(*) || ' ' || max(total) FROM orders";
    Map<String, String> expected =
        Map.of(
            CUSTOMER_1,
            "2 10",
            OF_THE_NORTH,
            "2 300",
            "{'orders': {'customer': 7}, 'products': {}}",
            "1 300",
            "{'orders': {'total': 5}, 'products': {}}",
            "1 5",
            "{'ORDERS': {'Customer': [1, '8']}}",
            "3 400",
            "{'orders': {}}",
            "5 400");
    for (int round = 0; round < 2; round++) {
      for (String rows : expected.keySet()) {
        assertThat(ask(rows, Map.of("sql", sql)).at("/rows/0/0").asText())
            .isEqualTo(expected.get(rows));
        assertThat(overPostgres(rows, sql)).containsExactly(expected.get(rows));
      }
    }
  }

  @Test
  void theCatalogShowsOnlyTheTokensTablesAndNoCounts() throws SQLException {
    assertThat(
            overPostgres(
                CUSTOMER_1,
                "SELECT relname || ' ' || reltuples FROM pg_class WHERE relnamespace = 2200 AND relkind <> 'i'"))
        .containsExactlyInAnyOrder("orders -1", "products -1", "spent -1");
    assertThat(overPostgres(CUSTOMER_1, "SELECT max(n_live_tup) FROM pg_stat_user_tables"))
        .containsExactly("0");
    assertThatThrownBy(() -> overPostgres(CUSTOMER_1, "SELECT * FROM staf"))
        .hasMessageContaining("does not exist")
        .hasMessageNotContaining("staff");
  }

  private static void assertRefused(
      String rows, Map<String, ?> request, ErrorCode code, String reason) {
    assertThatThrownBy(() -> ask(rows, request))
        .isInstanceOfSatisfying(SploutException.class, e -> assertThat(e.code()).isEqualTo(code))
        .hasMessageContaining(reason);
  }

  private static JsonNode ask(String rows, Map<String, ?> request) {
    String token = Jwts.sign(Jwts.claims("shop", rows));
    return QNodeConnection.of(cluster.url, token, Settings.of(Map.of()), Duration.ofMinutes(1))
        .post("/api/sql/shop", request, JsonNode.class);
  }

  private static List<String> overPostgres(String rows, String sql) throws SQLException {
    String url = cluster.jdbcUrl("shop", Jwts.sign(Jwts.claims("shop", rows)));
    try (Connection connection = DriverManager.getConnection(url);
        ResultSet result = connection.createStatement().executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (result.next()) {
        values.add(result.getString(1));
      }
      return values;
    }
  }

  private static Manifest.Table table(
      String name, String columns, String key, boolean proven, String... search) {
    List<String> fields = key.isEmpty() ? List.of() : List.of(key);
    return new Manifest.Table(
        name,
        Schema.parse(columns).columns(),
        key.isEmpty(),
        fields,
        proven,
        fields,
        5,
        Map.of(),
        List.of(search));
  }

  private static Manifest.Shard shard(Path store, int number, String orders) throws Exception {
    Path file = store.resolve(number + ".db");
    List<String> script =
        new ArrayList<>(
            List.of(
                "CREATE TABLE orders (customer INTEGER, region TEXT, total INTEGER, note TEXT)",
                "INSERT INTO orders VALUES " + orders,
                "CREATE INDEX by_total ON orders (total)",
                "CREATE TABLE products (name TEXT); INSERT INTO products VALUES ('green tea'), ('jam')",
                "CREATE TABLE staff (salary INTEGER); INSERT INTO staff VALUES (1000)",
                "CREATE TABLE changed (customer INTEGER)",
                SearchTable.create("orders", List.of("note")),
                SearchTable.fill("orders"),
                SearchTable.create("products", List.of("name")),
                SearchTable.fill("products"),
                "ANALYZE"));
    VIEWS.forEach(view -> script.add(view.sql()));
    try (Connection sqlite =
            DriverManager.getConnection("jdbc:sqlite:" + file + "?synchronous=OFF");
        Statement statement = sqlite.createStatement()) {
      statement.executeUpdate(String.join(";", script));
    }
    return new Manifest.Shard(number, 3, Files.size(file), Sha256.of(Files.readAllBytes(file)));
  }
}
