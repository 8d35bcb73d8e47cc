package io.splout.server.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardRequest.Encoding;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests which connections stay open, and which of them get a large cache. */
class EnginePoolTest extends EngineFixture {
  private static final String CACHE = "SELECT * FROM pragma_cache_size";
  private static final String PEOPLE = "SELECT people FROM country WHERE code = 'JPN'";

  @Test
  void aMergeOverManyShardsLeavesOtherConnectionsOpen() throws Exception {
    restart(Map.of("dnode.max.open.connections", "8"));
    assertThat(rows(ask(PEOPLE))).isEqualTo("[[125]]");
    // Another file takes the name, so only a connection that stayed open gives the old answer.
    Path other = Files.copy(file, folder.resolve("other.db"));
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + other);
        Statement statement = sqlite.createStatement()) {
      statement.execute("UPDATE country SET people = 1");
    }
    Files.move(other, file, StandardCopyOption.REPLACE_EXISTING);
    for (int i = 0; i < 50; i++) {
      ShardId shard = new ShardId("many", 1, i);
      engine.open(shard, file, List.of());
      assertThat(start(new ShardRequest(shard, PEOPLE, List.of(), Encoding.PART, 60_000)).await())
          .isInstanceOf(ShardReply.Rows.class);
    }
    assertThat(engine.openConnections()).isEqualTo(8);
    assertThat(rows(ask(PEOPLE))).isEqualTo("[[125]]");
    assertThat(rows(ask(new ShardId("many", 1, 20), PEOPLE))).isEqualTo("[[1]]");
  }

  @Test
  void aNewVersionTakesTheLargeCachesOfAnIdleOne() {
    for (int i = 0; i < 64; i++) {
      ShardId old = new ShardId("world", 0, i);
      engine.open(old, file, List.of());
      assertThat(rows(ask(old, CACHE))).isEqualTo("[[-4096]]");
    }
    assertThat(rows(ask(CACHE))).isEqualTo("[[-128]]");
    await().pollInterval(Duration.ofMillis(2)).until(() -> rows(ask(CACHE)).equals("[[-4096]]"));
  }

  @Test
  void anInitStatementKeepsItsOwnCacheSize() {
    engine.open(SHARD, file, List.of("PRAGMA cache_size = -9000"));
    assertThat(rows(ask(CACHE))).isEqualTo("[[-9000]]");
  }
}
