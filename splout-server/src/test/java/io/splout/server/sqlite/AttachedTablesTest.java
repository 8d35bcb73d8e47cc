package io.splout.server.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.error.ErrorCode;
import io.splout.manifest.Manifest;
import io.splout.manifest.SearchTable;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.ShardReply;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares a shard that attaches its replicated tables with one that holds them itself. */
class AttachedTablesTest extends EngineFixture {
  private static final ShardId WHOLE = new ShardId("whole", 1, 0);
  private static final ShardId SPLIT = new ShardId("split", 1, 0);
  private static final String ORDERS =
      """
      CREATE TABLE orders(id INTEGER, coupon TEXT, shop INTEGER);
      INSERT INTO orders VALUES (1, 'A', 7), (2, 'B', 7), (3, NULL, 8);
      CREATE TABLE shop_search(x);
      CREATE VIEW priced AS SELECT id, percent FROM orders JOIN coupon ON code = coupon;
      CREATE VIEW "best one" AS SELECT max(percent) AS most FROM main.priced, main.shop;
      """;
  private static final String COUPON =
      """
      CREATE TABLE coupon(code TEXT, percent INTEGER, note TEXT);
      INSERT INTO coupon VALUES ('A', 10, 'spring sale'), ('B', 20, 'winter sale');
      CREATE INDEX coupon_code ON coupon(code);
      %s; %s;
      """
          .formatted(SearchTable.create("coupon", List.of("note")), SearchTable.fill("coupon"));
  private static final String SHOP = "CREATE TABLE shop(id INTEGER); INSERT INTO shop VALUES (7);";

  private List<AttachedTable> tables;

  @BeforeEach
  void openBoth() throws SQLException {
    engine.open(WHOLE, write("whole.db", ORDERS + COUPON + SHOP), List.of());
    tables =
        List.of(
            new AttachedTable("coupon", true, write("it's #1?.db", COUPON)),
            new AttachedTable("shop", false, write("shop.db", SHOP)));
    engine.open(SPLIT, write("split.db", ORDERS), tables, List.of());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, percent FROM orders JOIN coupon ON code = coupon ORDER BY id",
        "SELECT * FROM main.orders AS o, MAIN . \"Coupon\" INDEXED BY coupon_code WHERE code = coupon",
        "SELECT main.coupon.percent + 1, (SELECT count(*) FROM main.shop) FROM'main'.coupon",
        "SELECT main.c.code FROM coupon AS c",
        "SELECT main.coupon, 1 IS DISTINCT FROM main.shop FROM orders AS main ORDER BY 1, main.shop",
        "SELECT id FROM orders AS main WHERE 7 IN (main.shop, main.coupon) AND shop IN main.shop",
        "SELECT count(*) FROM (main.shop JOIN main.coupon ON 1, main.orders), main.shop_search",
        "WITH coupon AS (SELECT 1) SELECT * FROM coupon, main.coupon AS stored",
        "SELECT * FROM priced ORDER BY id",
        "SELECT * FROM main.[best one]",
        "SELECT rowid, note FROM main.coupon_search WHERE coupon_search MATCH 'winter'",
        "SELECT note FROM coupon_search('spring')",
        "SELECT type, name, tbl_name, sql FROM sqlite_master ORDER BY name",
        "SELECT sqlite_schema.name FROM main.sqlite_schema WHERE type = 'table' ORDER BY rowid",
        "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c ORDER BY 1, 2",
        "SELECT name FROM pragma_table_info('coupon', 'main')",
        "SELECT * FROM pragma_table_list WHERE type <> 'view' ORDER BY name",
        "SELECT schema, name FROM pragma_table_list WHERE type = 'view' ORDER BY name",
        "WITH sqlite_master AS (SELECT 1 AS one) SELECT * FROM sqlite_master",
        "PRAGMA table_info(coupon)",
        "PRAGMA main.table_info(priced)",
        "PRAGMA main.index_info(coupon_code)"
      })
  void answersAsIfTheShardHeldTheTables(String sql) {
    ShardReply expected = ask(WHOLE, sql);
    for (int run = 0; run < 3; run++) {
      ShardReply reply = ask(SPLIT, sql);
      assertThat(rows(reply)).isEqualTo(rows(expected)).isNotEqualTo("[]");
      assertThat(columns(reply)).isEqualTo(columns(expected));
    }
  }

  @Test
  void doesNotNeedAFileThatTheQueryDoesNotName() throws IOException {
    Files.delete(tables.get(0).file());

    assertThat(rows(ask(SPLIT, "SELECT * FROM shop"))).isEqualTo("[[7]]");
    ShardReply reply = ask(SPLIT, "SELECT * FROM coupon");
    assertFailure(reply, ErrorCode.UNAVAILABLE, "the table coupon cannot be opened");
    assertThat(reply.toString()).doesNotContain(folder.toString());
    assertThat(damaged).containsExactly(SPLIT);
  }

  @Test
  void noticesATableFileThatWasCutShort() throws IOException {
    assertThat(rows(ask(SPLIT, "SELECT * FROM shop"))).isEqualTo("[[7]]");
    try (RandomAccessFile shop = new RandomAccessFile(tables.get(1).file().toFile(), "rw")) {
      shop.setLength(shop.length() - 1);
    }

    assertFailure(ask(SPLIT, "SELECT * FROM shop"), ErrorCode.UNAVAILABLE, "cut short");
  }

  @Test
  void countsAttachedFilesAsConnections() {
    restart(Map.of("dnode.max.open.connections", "6"));
    for (int shard = 0; shard < 6; shard++) {
      ShardId id = new ShardId("split", 1, shard);
      engine.open(id, folder.resolve("split.db"), tables, List.of());
      assertThat(rows(ask(id, "SELECT count(*) FROM coupon, shop"))).isEqualTo("[[2]]");
    }

    assertThat(engine.openConnections()).isEqualTo(2);
  }

  @Test
  void attachesAHundredTables() throws SQLException {
    List<AttachedTable> many = new ArrayList<>();
    for (int i = 0; i < Manifest.TableFile.MAX_FILES; i++) {
      many.add(new AttachedTable("t" + i, false, write("t" + i, "CREATE TABLE t" + i + "(x)")));
    }
    engine.open(SPLIT, file, many, List.of());

    assertThat(rows(ask(SPLIT, "SELECT count(*) FROM sqlite_master"))).isEqualTo("[[102]]");
  }

  private Path write(String name, String sql) throws SQLException {
    Path path = folder.resolve(name);
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + path.toUri());
        Statement statement = connection.createStatement()) {
      statement.executeUpdate("PRAGMA synchronous = OFF;" + sql);
    }
    return path;
  }
}
