package io.splout.hadoop.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests {@code splout describe} on a folder of tables and on a database. */
class SeveralTablesTest {
  private Workbench bench;

  @BeforeEach
  void writeTables(@TempDir File folder) throws IOException {
    bench = new Workbench(folder);
    bench.write("shop/orders.csv", "Customer ID,item,zip\n1,tea,10115\n2,jam,20095\n");
    bench.write("shop/visits/part-0.jsonl", "{\"customer_id\":1,\"page\":\"/\"}\n");
    bench.write("shop/customers.csv", "id;name\n1;Ann\n2;Bo\n");
    bench.write("shop/products.tsv", "item\tprice\ntea\t2.5\njam\t3\n");
    bench.write("shop/README.txt", "These files are exported each night.\n");
  }

  @Test
  void tablesWithTheKeyArePartitionedAndTheOthersReplicated() throws Exception {
    build("shop", "--key", "customer_id", "--key", "customers.id", "--type", "zip=string");
    assertThat(layout())
        .containsExactly(
            "customers[id]", "orders[Customer ID]", "visits[customer_id]", "products[]");
    assertThat(
            bench.query(
                0,
                "SELECT name, price, typeof(zip) FROM orders JOIN customers ON id = `Customer ID` JOIN products USING (item) ORDER BY 1"))
        .containsExactly("Ann|2.5|text", "Bo|3.0|text");
  }

  @Test
  void filesWithTheSameColumnsAreOneTable() throws Exception {
    bench.write("sales/north.csv", "k,total\n1,5\n");
    bench.write("sales/south.csv", "k,total\n2,6\n");
    build("sales", "--key", "k");
    assertThat(bench.query(0, "SELECT * FROM sales")).containsExactly("1|5", "2|6");
  }

  @Test
  void aSqliteFileGivesAllItsTables() throws Exception {
    try (Connection shop = DriverManager.getConnection("jdbc:sqlite:" + bench.file("my shop.db"));
        Statement statement = shop.createStatement()) {
      statement.executeUpdate(
          """
          CREATE TABLE "order" (customer_id INTEGER, item TEXT); INSERT INTO "order" VALUES (7, 'tea');
          CREATE TABLE products (item TEXT, price REAL); INSERT INTO products VALUES ('tea', 2.5);
          CREATE TABLE logs (line TEXT)""");
    }
    build("my shop.db", "--key", "customer_id", "--without", "logs", "--type", "price=string");
    assertThat(layout()).containsExactly("order[customer_id]", "products[]");
    assertThat(
            bench.query(
                0, "SELECT customer_id, quote(price) FROM `order` JOIN products USING (item)"))
        .containsExactly("7|'2.5'");
  }

  @Test
  void whatCannotBeDecidedIsNamedWithTheChoices() throws Exception {
    assertThat(describe("shop").err()).contains("Give --key", "products: item, price");
    assertThat(describe("shop", "--key", "client").err()).contains("No table has the key 'client'");
    assertThat(describe("shop", "--key", "item", "--without", "prodcts").err())
        .contains("no table 'prodcts'");
    assertThat(describe("shop", "--key", "item", "--type", "zipp=string").err())
        .contains("'zipp=string'");
    bench.write("shop/logs.csv", "at,line\n" + ("1," + "x".repeat(1000) + "\n").repeat(70_000));
    assertThat(describe("shop", "--key", "customer_id").err())
        .contains("'logs' lacks the key", "--key logs.COLUMN", "--without logs", "at, line");
  }

  private Workbench.Outcome describe(String input, String... flags) {
    return Workbench.run(
        Stream.concat(
                Stream.of("describe", bench.file(input).toString(), "--tablespace", "t"),
                Stream.of(flags))
            .toArray(String[]::new));
  }

  private void build(String input, String... flags) throws IOException {
    Workbench.Outcome described = describe(input, flags);
    assertThat(described.exit()).as(described.err()).isZero();
    bench.succeed(described.out());
  }

  private List<String> layout() throws IOException {
    return bench.manifest().tables().stream()
        .map(table -> table.name() + table.partitionFields())
        .toList();
  }
}
