package io.splout.dist.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.dist.Shell;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL's own programs, psql and pgbench. */
abstract class PsqlChecks {
  /** A wrong sum makes the script name a column that does not exist, which fails the run. */
  private static final String PGBENCH_SCRIPT =
      """
      \\set first random(1, 29)
      \\set client 100 + :first
      SELECT sum(id) AS total FROM orders WHERE client = :client \\gset
      \\if :total != 10 * :first + 1350
      SELECT wrong_sum;
      \\endif
      """;

  private final ShopServer server;

  PsqlChecks(ShopServer server) {
    this.server = server;
  }

  @BeforeEach
  void requirePsql() throws Exception {
    server.requireProgram("psql");
  }

  @Test
  void printsEveryType() throws Exception {
    assertThat(lines("SET TIME ZONE 'UTC'; SELECT * FROM orders WHERE client = 7 ORDER BY id"))
        .containsExactly(
            "0|7|||||||||",
            "9007199254740993|7|Café 'crème' 😀|12.5|0.25|t|\\x00ff10|2026-01-31"
                + "|2026-01-31 09:30:00.5|2026-01-31 08:30:00.123456+00|{\"tags\":[\"a\",1]}");
  }

  @Test
  void listsSchemasTablesViewsAndIndexes() throws Exception {
    assertThat(lines("\\dn")).containsExactly("public|app");
    assertThat(lines("\\dt"))
        .containsExactly("public|clients|table|app", "public|orders|table|app");
    assertThat(lines("\\dv")).containsExactly("public|totals|view|app");
    assertThat(lines("\\di"))
        .containsExactly(
            "public|clients_client_name_idx|index|app|clients",
            "public|orders_client_idx|index|app|orders",
            "public|orders_day_price_idx|index|app|orders");
  }

  @Test
  void describesATableAViewAndAnIndex() throws Exception {
    assertThat(psql(ShopServer.TOKEN, "shop", "-qA", "\\d orders").succeeded())
        .isEqualTo(
            """
            Table "public.orders"
            Column|Type|Collation|Nullable|Default
            id|bigint|||
            client|bigint|||
            item|text|||
            price|double precision|||
            weight|double precision|||
            paid|boolean|||
            photo|bytea|||
            day|date|||
            packed|timestamp without time zone|||
            sent|timestamp with time zone|||
            extra|json|||
            Indexes:
                "orders_client_idx" btree (client)
                "orders_day_price_idx" btree (day, price DESC)
            """);
    assertThat(lines("\\d totals")).containsExactly("client|bigint|||", "n|bigint|||");
    assertThat(lines("\\d orders_day_price_idx"))
        .containsExactly("day|date|yes|day", "price|double precision|yes|price");
  }

  @Test
  void theLongListingsWorkAndGiveNoSizes() throws Exception {
    assertThat(lines("\\dt+"))
        .containsExactly(
            "public|clients|table|app|permanent|heap||",
            "public|orders|table|app|permanent|heap||");
    assertThat(lines("\\l+ shop")).containsExactly("shop|app|UTF8|C|C||libc|||pg_default|");
    assertThat(lines("\\d+ clients"))
        .containsExactly("client|bigint||||plain|||", "name|text||||extended|||");
    assertThat(lines("\\d+ totals"))
        .containsExactly("client|bigint||||plain|", "n|bigint||||plain|");
  }

  @Test
  void aTableThatTheCatalogLacksIsNamed() throws Exception {
    assertThat(psql(ShopServer.TOKEN, "shop", "-vVERBOSITY=verbose", "\\do").err())
        .contains("0A000: the catalog's table pg_operator is not supported");
  }

  /** The expected texts are PostgreSQL 15's. */
  @Test
  void printsSizesAsPostgresDoes() throws Exception {
    String sizes =
        "ARRAY[10239, 10240, -10752, 10485247, 10485248, 10736893952, 9223372036854775807]";
    assertThat(lines("SELECT pg_size_pretty(n) FROM unnest(" + sizes + ") n"))
        .containsExactly("10239 bytes", "10 kB", "-11 kB", "10239 kB", "10 MB", "10 GB", "8192 PB");
  }

  @Test
  void theCatalogShowsOnlyWhatATokenMayRead() throws Exception {
    assertThat(databases(ShopServer.ADMIN_TOKEN, "shop"))
        .containsExactly("retail_example", "shop", "stock");
    assertThat(databases(ShopServer.TOKEN, "shop")).containsExactly("retail_example", "shop");
    assertThat(databases(ShopServer.OTHER_TOKEN, "stock"))
        .containsExactly("retail_example", "stock");
    assertThat(databases("", "retail_example")).containsExactly("retail_example");

    String names =
        """
        SELECT relname FROM pg_class UNION ALL SELECT attname FROM pg_attribute
        UNION ALL SELECT table_name FROM information_schema.columns
        UNION ALL SELECT to_regclass('orders')::text
        """;
    assertThat(psql(ShopServer.OTHER_TOKEN, "stock", "-qAt", names).succeeded())
        .contains("shelves", "client_id")
        .doesNotContain("orders", "totals", "photo");

    Shell.Result refused = psql(ShopServer.OTHER_TOKEN, "shop", "-qAt", "\\dt");
    assertThat(refused.exit()).as("psql's code for a failed connection").isEqualTo(2);
    assertThat(refused.out()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"simple", "extended", "prepared"})
  void pgbenchGetsRightSums(String mode) throws Exception {
    server.requireProgram("pgbench");
    String script = server.write("sums.sql", PGBENCH_SCRIPT).toString();
    String url = server.url(ShopServer.TOKEN, "shop");
    Shell.Result run =
        server.shell.run("pgbench", "-n", "-c4", "-t25", "-M", mode, "-f", script, url);
    assertThat(run.succeeded()).contains("transactions actually processed: 100/100");
  }

  private List<String> databases(String token, String tablespace) throws Exception {
    String listing = psql(token, tablespace, "-qAt", "\\l").succeeded();
    return listing.lines().map(line -> line.substring(0, line.indexOf('|'))).toList();
  }

  private List<String> lines(String command) throws Exception {
    return psql(ShopServer.TOKEN, "shop", "-qAt", command).succeeded().lines().toList();
  }

  private Shell.Result psql(String token, String tablespace, String options, String command)
      throws Exception {
    return server.shell.run("psql", "-Xw", options, "-c", command, server.url(token, tablespace));
  }
}
