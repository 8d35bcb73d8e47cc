package io.splout.hadoop.command;

import static io.splout.hadoop.command.JdbcBench.awaitRow;
import static io.splout.hadoop.command.JdbcBench.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.hadoop.input.jdbc.JdbcCatalog;
import io.splout.testing.RealPostgres;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@ExtendWith(FarTimeZone.class)
class PostgresInputTest {
  private static RealPostgres server;
  private static Connection admin;
  private static String url;

  private Workbench bench;
  private JdbcBench jdbc;

  @BeforeAll
  static void start() throws Exception {
    server = RealPostgres.start();
    admin = server.connect();
    url = server.url().replaceFirst("\\?.*", "?user=reader");
    execute(
        admin,
        "CREATE ROLE reader SUPERUSER LOGIN PASSWORD '" + JdbcBench.password() + "'",
        "ALTER ROLE reader SET bytea_output = 'escape'",
        "ALTER ROLE reader SET extra_float_digits = -3");
  }

  @AfterAll
  static void stop() throws Exception {
    if (server != null) {
      admin.close();
      server.close();
    }
  }

  @BeforeEach
  void empty(@TempDir File folder) throws Exception {
    execute(admin, "DROP SCHEMA public CASCADE", "CREATE SCHEMA public");
    bench = new Workbench(folder);
    jdbc = new JdbcBench(bench, url);
  }

  @Test
  void storesEachTypeExactlyAndNoPassword() throws Exception {
    String[][] cases = {
      {"int2", "-32768", "-32768"},
      {"int8", "9223372036854775807", "9223372036854775807"},
      {"oid", "4294967295", "4294967295"},
      {"numeric(19)", "9007199254740993", "9007199254740993"},
      {"numeric(10,2)", "19.90", "19.9"},
      {"numeric", "0.5", "0.5"},
      {"numeric", "NaN", "NULL"},
      {"money", "1234.56", "1234.56"},
      {"float4", "5.3", "5.3"},
      {"float8", "0.1234567890123", "0.1234567890123"},
      {"boolean", "false", "0"},
      {"boolean", "true", "1"},
      {"bit(3)", "101", "'101'"},
      {"text", "añ😀\t\\N\n", "'añ😀\t\\N\n'"},
      {"text", "\\N", "'\\N'"},
      {"text", "", "''"},
      {"mood", "glad", "'glad'"},
      {"bytea", "\\x00ff5c", "X'00FF5C'"},
      {"date", "1582-10-10", "'1582-10-10'"},
      {"date", "0044-03-15 BC", "'-0043-03-15'"},
      {"timestamp", "2026-03-08 02:30:00.000001", "'2026-03-08T02:30:00.000001'"},
      {"timestamptz", "2026-01-31 09:30:00.5+05:30", "'2026-01-31T04:00:00.500Z'"},
      {"time", "24:00", "'24:00:00'"},
      {"interval", "1 month 2 days 3 seconds", "'P1M2DT3S'"},
      {"uuid", "00000000-0000-4000-8000-00000000000A", "'00000000-0000-4000-8000-00000000000a'"},
      {"jsonb", "{\"a\":12345678901234567890.5}", "'{\"a\": 12345678901234567890.5}'"},
      {"int4[]", "{{1,NULL},{3,4}}", "'[[1,null],[3,4]]'"},
      {"timestamptz[]", "{2026-01-31 09:30+01}", "'[\"2026-01-31T08:30:00+00:00\"]'"},
      {"pair", "(1,x)", "'{\"n\":1,\"s\":\"x\"}'"},
      {"inet", "10.0.0.0/8", "'10.0.0.0/8'"},
    };
    StringBuilder select = new StringBuilder("SELECT 1 k");
    StringBuilder expected = new StringBuilder("1");
    for (int i = 0; i < cases.length; i++) {
      select.append(", '%s'::%s c%d".formatted(cases[i][1], cases[i][0], i));
      expected.append('|').append(cases[i][2]);
    }
    execute(
        admin,
        "CREATE TYPE mood AS ENUM ('glad')",
        "CREATE TYPE pair AS (n int, s text)",
        "CREATE TABLE \"user\" AS " + select,
        "INSERT INTO \"user\" (k) VALUES (2)");

    assertThat(jdbc.rows("table", "public.User", ""))
        .containsExactly(expected.toString(), "2" + "|NULL".repeat(cases.length));
    try (Stream<Path> files = Files.walk(bench.root().toPath())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
            .doesNotContain(JdbcBench.password());
        assertThat(file.toString()).doesNotEndWith(".avro");
      }
    }
  }

  @Test
  void namesValuesThatCannotBeStoredAndKeepsThemAsText() throws Exception {
    execute(
        admin,
        "CREATE TABLE odd (k int, at timestamptz, n numeric)",
        "INSERT INTO odd VALUES (1, NULL, 1), (2, 'infinity', 1), (3, NULL, 0.12345678901234567891)");

    assertThat(jdbc.fail("table", "odd"))
        .contains("the database's table odd, row 2, column 'at': 'infinity'", "{\"k\":2,");
    bench.succeed(JdbcBench.descriptor(1, 2, List.of(jdbc.table("a", "table", "odd", ""))));
    assertThat(bench.query(0, "SELECT k FROM a")).containsExactly("1");
    assertThat(jdbc.rows("table", "odd", "k:int, at:string, n:string"))
        .containsExactly("1|NULL|'1'", "2|'infinity'|'1'", "3|NULL|'0.12345678901234567891'");
  }

  @Test
  void runsAQueryOnce() throws Exception {
    execute(
        admin,
        "CREATE FUNCTION counted() RETURNS SETOF int LANGUAGE plpgsql"
            + " AS 'BEGIN RETURN QUERY SELECT generate_series(1, 1000); END'",
        "ALTER ROLE reader SET track_functions = 'all'");

    String query = "SELECT k FROM counted() k WHERE '{\"a\":1}'::jsonb ? 'a' -- all\n;";
    assertThat(jdbc.rows("query", query, "")).hasSize(1000);

    // A session reports its statistics before it leaves pg_stat_activity.
    awaitRow(admin, "SELECT count(*) FROM pg_stat_activity WHERE usename = 'reader'", "0");
    awaitRow(admin, "SELECT calls FROM pg_stat_user_functions WHERE funcname = 'counted'", "1");
  }

  @Test
  void refusesQueriesThatWrite() throws Exception {
    execute(
        admin,
        "CREATE TABLE kept AS SELECT 1 k",
        "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM kept RETURNING k'");
    for (String query :
        List.of(
            "DELETE FROM kept RETURNING k",
            "WITH gone AS (DELETE FROM kept RETURNING k) SELECT k FROM gone",
            "SELECT 1 k; COMMIT; DELETE FROM kept",
            "SELECT 1 k) a; COMMIT; DELETE FROM kept; COMMIT; SELECT * FROM (SELECT 1 k")) {
      assertThat(jdbc.fail("query", query)).contains("one valid SELECT that only reads");
    }
    assertThat(jdbc.fail("query", "SELECT wipe() k")).contains("read-only transaction");
    assertThat(Workbench.rows(admin, "SELECT k FROM kept")).containsExactly("1");
  }

  @Test
  void readsAllTablesInOneSnapshot() throws Exception {
    execute(
        admin,
        "CREATE TABLE debits AS SELECT generate_series(1, 50000) k, 0 n",
        "CREATE INDEX ON debits (k)",
        "CREATE TABLE credits AS SELECT 1 k, 0 n");
    try (Connection writer = server.connect()) {
      jdbc.checkSnapshot(writer, 50_000);
    }
  }

  @Test
  void doesNotTakeATableThatIsBeingReloadedForAnEmptyOne() throws Exception {
    execute(admin, "CREATE TABLE reloaded AS SELECT 1 k", "CREATE TABLE gate AS SELECT 1 k");
    String waiting = "SELECT relation::regclass FROM pg_locks WHERE NOT granted";
    String descriptor =
        JdbcBench.descriptor(
            1,
            0,
            List.of(
                jdbc.table("a", "table", "reloaded", ""), jdbc.table("b", "table", "gate", "")));
    try (Connection gate = server.connect();
        Connection loader = server.connect()) {
      gate.setAutoCommit(false);
      loader.setAutoCommit(false);
      // The gate holds the build after it has planned the first table, and before it copies it.
      execute(gate, "LOCK TABLE gate");
      FutureTask<String> build = JdbcBench.inBackground(() -> bench.succeed(descriptor));
      awaitRow(admin, waiting, "gate");
      execute(loader, "TRUNCATE reloaded", "INSERT INTO reloaded VALUES (2)");
      gate.commit();
      awaitRow(admin, waiting, "reloaded");
      loader.commit();
      build.get();
    }
    assertThat(bench.query(0, "SELECT k FROM a")).containsExactly("2");
  }

  @Test
  void saysWhereThePasswordBelongs() throws Exception {
    assertThat(new JdbcBench(bench, url.replace("reader", "postgres")).fail("table", "any"))
        .contains("authentication failed", JdbcBench.VARIABLE + ", which is set")
        .doesNotContain(JdbcBench.password());
    assertThatThrownBy(() -> JdbcCatalog.tables(url, "NO_SUCH_PASSWORD", new Configuration()))
        .hasMessageContaining("NO_SUCH_PASSWORD, which is not set");
  }

  @Test
  void listsOrdinaryTables() throws Exception {
    execute(
        admin,
        "CREATE TABLE \"Order Lines\" AS SELECT 1 k",
        "CREATE VIEW seen AS SELECT 1 k",
        "CREATE TABLE parted (k int) PARTITION BY RANGE (k)",
        "CREATE TABLE part PARTITION OF parted DEFAULT",
        "INSERT INTO parted SELECT generate_series(1, 10000)");

    List<JdbcCatalog.Table> tables =
        JdbcCatalog.tables(url, JdbcBench.VARIABLE, new Configuration());

    assertThat(tables)
        .map(JdbcCatalog.Table::reference)
        .containsExactly("\"Order Lines\"", "parted");
    assertThat(tables.get(1).estimatedBytes()).isGreaterThan(40_000);
    assertThat(jdbc.rows("table", tables.get(0).reference(), "")).containsExactly("1");
    assertThat(jdbc.rows("table", "parted", "")).hasSize(10_000);
  }

  @Test
  void endsItsQueryWhenTheBuildIsStopped() throws Exception {
    jdbc.checkStop(
        "SELECT 1 k FROM pg_sleep(600)",
        admin,
        "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
  }
}
