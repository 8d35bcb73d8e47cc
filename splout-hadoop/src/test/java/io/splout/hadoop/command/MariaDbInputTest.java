package io.splout.hadoop.command;

import static io.splout.hadoop.command.JdbcBench.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.splout.hadoop.input.jdbc.JdbcCatalog;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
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
class MariaDbInputTest {
  private static RealMariaDb server;
  private static Connection admin;

  private Workbench bench;
  private JdbcBench jdbc;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    server = new RealMariaDb(folder, JdbcBench.password());
    admin = server.connect();
    execute(admin, "SET time_zone = '+09:00', sql_mode = ''");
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
    execute(admin, "DROP DATABASE shop", "CREATE DATABASE shop CHARACTER SET utf8mb4", "USE shop");
    bench = new Workbench(folder);
    jdbc = new JdbcBench(bench, server.url());
  }

  @Test
  void storesEachTypeExactly() throws Exception {
    String[][] cases = {
      {"tinyint(1)", "1", "1"},
      {"tinyint unsigned", "255", "255"},
      {"smallint(5) zerofill", "42", "42"},
      {"int unsigned", "4294967295", "4294967295"},
      {"bigint unsigned", "9223372036854775807", "9223372036854775807"},
      {"decimal(10,2)", "19.90", "19.9"},
      {"decimal(19)", "9007199254740993", "9007199254740993"},
      {"float", "1234.567", "1234.567"},
      {"double", "0.1234567890123", "0.1234567890123"},
      {"bit(1)", "b'1'", "1"},
      {"bit(12)", "b'100000000001'", "2049"},
      {"year", "2026", "2026"},
      {"text", "'añ😀'", "'añ😀'"},
      {"varchar(9) character set latin1", "'ñ'", "'ñ'"},
      {"varchar(9) collate utf8mb4_bin", "'ñ'", "'ñ'"},
      {"set('a','b')", "'b,a'", "'a,b'"},
      {"blob", "x'00ff'", "X'00FF'"},
      {"binary(2)", "x'ff'", "X'FF00'"},
      {"date", "'1582-10-10'", "'1582-10-10'"},
      {"datetime(6)", "'2026-03-08 02:30:00.25'", "'2026-03-08T02:30:00.25'"},
      {"timestamp(3) null", "'2026-01-31 09:30:00.5'", "'2026-01-31T00:30:00.500Z'"},
      {"time", "'-838:59:59'", "'-838:59:59'"},
      {"uuid", "'00000000-0000-4000-8000-00000000000a'", "'00000000-0000-4000-8000-00000000000a'"},
      {"json", "'{\"a\": 1}'", "'{\"a\": 1}'"},
    };
    StringBuilder columns = new StringBuilder("k int");
    StringBuilder values = new StringBuilder("1");
    StringBuilder expected = new StringBuilder("1");
    for (int i = 0; i < cases.length; i++) {
      columns.append(", c%d %s".formatted(i, cases[i][0]));
      values.append(", ").append(cases[i][1]);
      expected.append('|').append(cases[i][2]);
    }
    execute(
        admin,
        "CREATE TABLE `order` (" + columns + ")",
        "INSERT INTO `order` VALUES (" + values + ")",
        "INSERT INTO `order` (k) VALUES (2)");

    assertThat(jdbc.rows("table", "shop.order", ""))
        .containsExactly(expected.toString(), "2" + "|NULL".repeat(cases.length));
    JdbcCatalog.Table listed =
        JdbcCatalog.tables(server.url(), JdbcBench.VARIABLE, new Configuration()).get(0);
    assertThat(listed.reference()).isEqualTo("order");
    assertThat(listed.columns())
        .map(column -> column.type().toString())
        .startsWith("int", "boolean", "int")
        .endsWith("string", "string", "json");
  }

  @Test
  void namesValuesThatCannotBeStoredAndKeepsThemAsDeclared() throws Exception {
    execute(
        admin,
        "CREATE TABLE odd (k int, day date, at datetime, flag tinyint(1), n bigint unsigned)",
        "INSERT INTO odd (k, day) VALUES (1, '0000-00-00')",
        "INSERT INTO odd (k, at) VALUES (2, '2026-00-15 00:00:00')",
        "INSERT INTO odd (k, flag) VALUES (3, 5)",
        "INSERT INTO odd (k, n) VALUES (4, 18446744073709551615)");
    List<String> problems =
        List.of("'0000-00-00'", "'2026-00-15 00:00:00'", "'5'", "'18446744073709551615'");
    for (int k = 1; k <= problems.size(); k++) {
      assertThat(jdbc.fail("query", "SELECT * FROM odd WHERE k = " + k))
          .contains("the query of a, row 1", problems.get(k - 1));
    }
    assertThat(jdbc.rows("table", "odd", "k:int, day:string, flag:int, n:string"))
        .containsExactly(
            "1|'0000-00-00'|NULL|NULL",
            "2|NULL|NULL|NULL",
            "3|NULL|5|NULL",
            "4|NULL|NULL|'18446744073709551615'");
  }

  @Test
  void runsAQueryOnceAndRefusesOneThatWrites() throws Exception {
    execute(
        admin,
        "CREATE TABLE kept AS SELECT seq k FROM seq_1_to_100",
        "CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM kept; RETURN 1; END",
        "SET GLOBAL userstat = 1");
    assertThat(jdbc.rows("query", "SELECT k, count(*) n FROM kept GROUP BY k;", "")).hasSize(100);
    assertThat(
            Workbench.rows(
                admin,
                "SELECT rows_read FROM information_schema.table_statistics WHERE table_name = 'kept'"))
        .containsExactly("100");

    assertThat(jdbc.fail("query", "DELETE FROM kept RETURNING k")).contains("only reads");
    assertThat(jdbc.fail("query", "SELECT wipe() k")).contains("READ ONLY");
    assertThat(Workbench.rows(admin, "SELECT count(*) FROM kept")).containsExactly("100");
  }

  @Test
  void readsAllTablesInOneSnapshotOrRefuses() throws Exception {
    execute(
        admin,
        "CREATE TABLE debits (PRIMARY KEY (k)) AS SELECT seq k, 0 n FROM seq_1_to_50000",
        "CREATE TABLE credits AS SELECT 1 k, 0 n");
    try (Connection writer = server.connect()) {
      jdbc.checkSnapshot(writer, 50_000);
    }

    execute(admin, "ALTER TABLE credits ENGINE = MyISAM");
    String both =
        JdbcBench.descriptor(
            1,
            0,
            List.of(
                jdbc.table("a", "table", "debits", ""), jdbc.table("b", "table", "credits", "")));
    assertThat(bench.fail(both)).contains("`credits` is stored by MyISAM");
  }

  @Test
  void endsItsQueryWhenTheBuildIsStopped() throws Exception {
    jdbc.checkStop(
        "SELECT sleep(600) k",
        admin,
        "SELECT count(*) FROM information_schema.processlist WHERE state = 'User sleep'");
  }
}
