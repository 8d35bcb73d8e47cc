package io.splout.dist.postgres;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.splout.dist.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A running {@code splout serve} with three tablespaces. Shop needs a token, and has every column
 * type in four shards. Stock needs another token. The third is public, and stands in for the
 * demo's.
 *
 * <p>In shop, client 7 has one order with a notable value in each column, and one with only NULLs.
 * The plain orders 1 to 300 belong to the clients 100 to 129, in turn.
 */
final class ShopServer implements AutoCloseable {
  static final Path SCRIPTS = Shell.HOME.resolve("splout-dist/src/test/clients");
  static final String TOKEN = "token-for-the-shop";
  static final String OTHER_TOKEN = "token-for-the-stock";
  static final String ADMIN_TOKEN = "token-for-everything";

  private static final String SHOP =
      """
      {"name": "shop", "nPartitions": 4,
       "partitionedTables": [{
         "name": "orders", "partitionFields": "client", "indexes": ["day, price desc"],
         "schema": "id:long, client:int, item:string, price:double, weight:float, paid:boolean, \
      photo:bytes, day:date, packed:timestamp, sent:timestamp, extra:json",
         "finalStatements":
           ["CREATE VIEW totals AS SELECT client, count(*) AS n FROM orders GROUP BY client"],
         "tableInputs": [{"inputType": "JSON", "paths": ["orders.jsonl"]}]}],
       "replicateAllTables": [{
         "name": "clients", "schema": "client:int, name:string",
         "tableInputs": [{"paths": ["clients.tsv"]}]}]}
      """;
  private static final String NOTABLE_ORDERS =
      """
      {"id": 0, "client": 7}
      {"id": 9007199254740993, "client": 7, "item": "Café 'crème' 😀", "price": 12.5, \
      "weight": 0.25, "paid": true, "photo": "AP8Q", "day": "2026-01-31", \
      "packed": "2026-01-31T09:30:00.5", "sent": "2026-01-31T09:30:00.123456+01:00", \
      "extra": {"tags":["a",1]}}
      """;
  private static final String PLAIN_ORDER =
      """
      {"id": %s, "client": %s, "item": "tea", "price": %s, "weight": 1, "paid": false, \
      "day": "2026-02-01", "packed": "2026-02-01T10:00:00", "sent": "2026-02-01T11:00:00Z"}
      """;
  private static final String SMALL_TABLESPACE =
      """
      {"name": "%s", "nPartitions": 1,
       "partitionedTables": [{
         "name": "%s", "partitionFields": "client_id",
         "schema": "client_id:int, category:string, count:long",
         "tableInputs": [{"paths": ["categories.tsv"]}]}]}
      """;

  final Shell shell;
  final Path folder;

  ShopServer(Path folder) {
    this.folder = folder;
    shell = new Shell(folder);
  }

  void start() throws Exception {
    shell.export("SPLOUT_AUTH_ADMIN_TOKEN", ADMIN_TOKEN);
    shell.export("SPLOUT_AUTH_READ_TOKENS", TOKEN + ":shop," + OTHER_TOKEN + ":stock");
    shell.export("SPLOUT_AUTH_PUBLIC_TABLESPACES", "retail_example");
    shell.export("SPLOUT_TOKEN", ADMIN_TOKEN);
    shell.export("SHOP_URL", url(TOKEN, "shop"));
    shell.export("PGCLIENTENCODING", "UTF8");
    shell.export("PYTHONDONTWRITEBYTECODE", 1);
    writeInputs();
    Shell.Running serve = shell.startSplout("serve");
    shell
        .splout("generate -tf shop.json -tf stock.json -tf retail.json -p 3 -o out".split(" ", -1))
        .succeeded();
    serve.ready();
    shell
        .splout("deploy -root out -ts shop -ts stock -ts retail_example".split(" ", -1))
        .succeeded();
  }

  private void writeInputs() throws Exception {
    write("shop.json", SHOP);
    write("stock.json", SMALL_TABLESPACE.formatted("stock", "shelves"));
    write("retail.json", SMALL_TABLESPACE.formatted("retail_example", "retail_top_categories"));
    write(
        "orders.jsonl",
        IntStream.rangeClosed(1, 300)
            .mapToObj(id -> PLAIN_ORDER.formatted(id, 100 + id % 30, 100 + id))
            .collect(Collectors.joining("", NOTABLE_ORDERS, "")));
    write("clients.tsv", "7\tAda\n101\tGrace\n");
    write("categories.tsv", "0\tSoap\t1\n0\tJuice\t5\n0\tTea\t9\n0\tCoffee\t3\n1\tSoap\t20\n");
  }

  Path write(String name, String text) throws Exception {
    return Files.writeString(folder.resolve(name), text);
  }

  int port() {
    return shell.port("QNODE");
  }

  String url(String token, String tablespace) {
    return "postgresql://app:%s@127.0.0.1:%s/%s".formatted(token, port(), tablespace);
  }

  String jdbcUrl() {
    return "jdbc:postgresql://127.0.0.1:" + port() + "/shop";
  }

  /** Skips the test unless a shell command finds the client. In CI, the test goes on and fails. */
  void require(String probe, String remedy) throws Exception {
    assumeTrue(
        "true".equals(System.getenv("CI")) || shell.run("sh", "-c", probe).exit() == 0, remedy);
  }

  void requireProgram(String name) throws Exception {
    require(name + " --version", "Install " + name + ", which is in the package postgresql.");
  }

  void requirePython(String modules) throws Exception {
    require(
        "/usr/bin/python3 -c 'import " + modules + "'",
        "Install these modules for /usr/bin/python3: " + modules + ".");
  }

  void requireNodePostgres() throws Exception {
    require(
        "node --version && test -d '" + SCRIPTS.resolve("node_modules/pg") + "'",
        "Install Node, and run 'npm ci' in " + SCRIPTS + ".");
  }

  @Override
  public void close() {
    shell.close();
  }
}
