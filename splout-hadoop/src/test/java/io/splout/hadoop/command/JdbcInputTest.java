package io.splout.hadoop.command;

import static io.splout.hadoop.command.JdbcBench.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.hadoop.descriptor.JdbcSpec;
import io.splout.hadoop.input.jdbc.JdbcCatalog;
import java.io.File;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * The JDBC inputs that need no server: SQLite, and DuckDB as a database that Splout does not know.
 */
@ExtendWith(FarTimeZone.class)
class JdbcInputTest {
  private Workbench bench;
  private JdbcBench jdbc;
  private Connection sqlite;

  @BeforeEach
  void open(@TempDir File folder) throws Exception {
    bench = new Workbench(folder);
    jdbc = new JdbcBench(bench, "jdbc:sqlite:" + bench.file("shop.sqlite"));
    sqlite = DriverManager.getConnection(jdbc.url());
    execute(sqlite, "PRAGMA journal_mode = WAL", "PRAGMA synchronous = OFF");
  }

  @AfterEach
  void close() throws Exception {
    sqlite.close();
  }

  @Test
  void typesSqlitesColumnsByDeclarationOrByValues() throws Exception {
    execute(
        sqlite,
        "CREATE TABLE loose (k INTEGER, whole, mixed, words, raw BLOB, price DECIMAL(9,2),"
            + " paid BOOLEAN, at DATETIME, unix DATETIME, name VARCHAR(9))",
        "INSERT INTO loose VALUES (1, 9007199254740993, 1, 7, x'00ff', 19.9, 1,"
            + " '2026-03-08 02:30:00', 1800000000, 'a' || char(65533))",
        "INSERT INTO loose VALUES (2, NULL, 0.5, 'x', 'ab', 20, 0, NULL, NULL, '007')");

    assertThat(jdbc.rows("table", "loose", ""))
        .containsExactly(
            "1|9007199254740993|1.0|'7'|X'00FF'|19.9|1|'2026-03-08T02:30:00'|1800000000|'a\ufffd'",
            "2|NULL|0.5|'x'|X'6162'|20.0|0|NULL|NULL|'007'");
  }

  @Test
  void namesAValueThatDoesNotFitItsColumn() throws Exception {
    execute(
        sqlite,
        "CREATE TABLE odd (k INTEGER, n INTEGER, s TEXT)",
        "INSERT INTO odd VALUES (1, 1, 'abcd'), (2, 1.5, ''), (3, 1, CAST(x'ff' AS TEXT))");

    assertThat(jdbc.fail("table", "odd")).contains("table odd, row 2, column 'n': '1.5'");
    assertThat(jdbc.fail("query", "SELECT k, s FROM odd")).contains("row 3", "is not UTF-8");
    assertThat(jdbc.rows("table", "odd", "k:int, s:bytes"))
        .containsExactly("1|X'61626364'", "2|X''", "3|X'FF'");
  }

  @Test
  void needsTheTypeOfAnExpression() throws Exception {
    execute(sqlite, "CREATE TABLE sales AS SELECT CAST(1 AS INTEGER) k");
    String counted = "SELECT k, %s n FROM sales GROUP BY k";

    assertThat(jdbc.fail("query", counted.formatted("count(*)"))).contains("'n'", "CAST");
    assertThat(jdbc.rows("query", counted.formatted("CAST(count(*) AS INTEGER)"), ""))
        .containsExactly("1|1");
  }

  @Test
  void refusesMistakesAndChangesNothing() throws Exception {
    execute(sqlite, "CREATE TABLE kept (k INTEGER)", "INSERT INTO kept VALUES (1)");

    assertThat(jdbc.fail("query", "DELETE FROM kept RETURNING k")).contains("only reads");
    assertThat(jdbc.fail("query", "SELECT k FROM kept; DELETE FROM kept")).contains("only reads");
    assertThat(jdbc.fail("query", "SELECT k, k FROM kept")).contains("Two columns are called 'k'");
    assertThat(jdbc.fail("table", "kept; DROP TABLE kept")).contains("no such table");
    assertThat(jdbc.fail("table", "kept.")).contains("is not the name of a table");
    assertThat(Workbench.rows(sqlite, "SELECT k FROM kept")).containsExactly("1");
    for (String prefix : List.of("jdbc:sqlite:", "jdbc:sqlite:file:")) {
      assertThat(new JdbcBench(bench, prefix + bench.file("absent")).fail("table", "kept"))
          .contains("absent");
      assertThat(bench.file("absent")).doesNotExist();
    }
    assertThat(new JdbcBench(bench, "jdbc:unknown:x").fail("table", "kept")).contains("-libjars");
  }

  @Test
  void refusesAPasswordInTheUrlWithoutQuotingIt() {
    for (String url :
        List.of(
            "jdbc:postgresql://localhost/shop?user=a&password=hunter2",
            "jdbc:postgresql://localhost/shop?sslpassword=hunter2",
            "jdbc:mariadb://a:hunter2@localhost/shop",
            "jdbc:mariadb://a:1hunter2/x@localhost/shop",
            "jdbc:sqlserver://localhost;PWD=hunter2",
            "jdbc:oracle:thin:a/hunter2@localhost",
            "postgres://a:hunter2@localhost/shop")) {
      assertThatThrownBy(() -> new JdbcSpec(url, "t", null, "SECRET"))
          .hasMessageFindingMatch("holds a password|must begin with jdbc:")
          .hasMessageNotContaining("hunter2");
    }
    assertThatThrownBy(() -> new JdbcSpec("jdbc:sqlite:a", "t", null, "hunter2"))
        .hasMessageNotContaining("hunter2");
    String plain = "jdbc:postgresql://localhost:5432/shop?user=a@example.com";
    assertThat(new JdbcSpec(plain, "t", null, "SECRET").url()).isEqualTo(plain);
  }

  @Test
  void listsOrdinaryTables() throws Exception {
    execute(
        sqlite,
        "CREATE TABLE Orders (k INTEGER PRIMARY KEY AUTOINCREMENT, big)",
        "INSERT INTO Orders VALUES (1, zeroblob(100000))",
        "CREATE TABLE \"a.b\" (k)",
        "CREATE VIEW seen AS SELECT 1",
        "CREATE VIRTUAL TABLE found USING fts5(words)");

    List<JdbcCatalog.Table> tables =
        JdbcCatalog.tables(jdbc.url(), JdbcBench.VARIABLE, new Configuration());

    assertThat(tables).map(JdbcCatalog.Table::reference).containsExactly("Orders", "\"a.b\"");
    assertThat(tables.get(0).estimatedBytes()).isBetween(100_000L, 120_000L);
    assertThat(tables.get(0).columns())
        .map(c -> c.type().toString())
        .containsExactly("long", "bytes");
  }

  @Test
  @Tag("slow")
  void readsAllTablesInOneSnapshot() throws Exception {
    execute(
        sqlite,
        "CREATE TABLE debits (k INTEGER PRIMARY KEY, n INTEGER)",
        "WITH s(k) AS (SELECT 1 UNION ALL SELECT k + 1 FROM s LIMIT 400000)"
            + " INSERT INTO debits SELECT k, 0 FROM s",
        "CREATE TABLE credits AS SELECT 1 k, 0 n");
    jdbc.checkSnapshot(sqlite, 400_000);
  }

  @Test
  @Tag("slow")
  void readsAnotherDatabaseByJdbcsOwnTypes() throws Exception {
    String url = "jdbc:duckdb:" + bench.file("shop.duckdb");
    try (Connection duck = DriverManager.getConnection(url)) {
      execute(
          duck,
          "CREATE TABLE sales AS SELECT 1 k, 19.90 price, 5.3::FLOAT f, true paid, 'x' s,"
              + " DATE '2026-01-31' d, TIMESTAMP '2026-01-31 09:30:00.5' t,"
              + " TIMESTAMPTZ '2026-01-31 09:30:00+01' z, 'ab'::BLOB b",
          "INSERT INTO sales (k) VALUES (2)");
    }
    JdbcBench duck = new JdbcBench(bench, url);

    assertThat(duck.rows("table", "sales", ""))
        .containsExactly(
            "1|19.9|5.3|1|'x'|'2026-01-31'|'2026-01-31T09:30:00.5'|'2026-01-31T08:30:00Z'|X'6162'",
            "2" + "|NULL".repeat(8));
    assertThat(JdbcCatalog.tables(url, JdbcBench.VARIABLE, new Configuration()))
        .map(JdbcCatalog.Table::reference)
        .containsExactly("sales");
  }
}
