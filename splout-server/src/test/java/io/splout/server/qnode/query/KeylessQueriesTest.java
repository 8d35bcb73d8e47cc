package io.splout.server.qnode.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.Node;
import io.splout.server.Node.Role;
import io.splout.server.TestCluster;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.DeployRequest;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** From HTTP to SQLite, with a lone QNode that reaches its DNode over RPC. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KeylessQueriesTest {
  private static final String LABELS = "SELECT label, count(*) FROM items GROUP BY label";

  private Path folder;
  private TestCluster cluster;
  private TestQNode qnode;

  @BeforeAll
  void start(@TempDir Path temporary) throws Exception {
    folder = temporary;
    // A key goes unchecked when its query's first parse takes a fifth of this.
    cluster = new TestCluster(folder).set("dnode.max.query.time", 60_000);
    qnode = startPair(cluster);
    deploy(qnode, "shop", 4, "a", 1);
  }

  private static TestQNode startPair(TestCluster nodes) throws Exception {
    Node node = nodes.start("q", Role.QNODE);
    nodes.set("zookeeper.connect", node.zookeeper()).start("d", Role.DNODE);
    return new TestQNode(node.qnodeUrl());
  }

  private long deploy(TestQNode to, String name, int shards, String label, int copies)
      throws Exception {
    String store = SampleTablespace.write(folder.resolve(name + label), shards, label);
    return to.deploy(DeployRequest.of(name, store, copies));
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  private JsonNode post(String path, Map<String, ?> body) {
    return qnode.http().post("/api/" + path, body, JsonNode.class);
  }

  private String ask(Map<String, ?> body) {
    JsonNode answer = post("sql/shop", body);
    return "%s %s %s"
        .formatted(answer.get("route").asText(), answer.get("shards"), answer.get("rows"))
        .replace('"', '\'');
  }

  private void assertRefused(Map<String, ?> body, ErrorCode code, String words) {
    assertThatThrownBy(() -> ask(body))
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(SploutException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  @Test
  void eachAnswerNamesItsRouteAndIsCounted() throws Exception {
    String point = "SELECT key FROM items WHERE key = 'k60'";
    assertThat(ask(Map.of("sql", point, "key", "k60"))).isEqualTo("key [2] [['k60']]");
    assertThat(ask(Map.of("sql", point, "partition", 1))).isEqualTo("partition [1] []");
    assertThat(ask(Map.of("sql", point, "partition", "random"))).startsWith("any");
    assertThat(ask(Map.of("sql", point))).isEqualTo("sql [2] [['k60']]");
    assertThat(ask(Map.of("sql", point.replace("60", "03")))).isEqualTo("sql [0] [['k03']]");
    assertThat(ask(Map.of("sql", "SELECT 6 * 7"))).startsWith("any").endsWith("[[42]]");
    assertThat(ask(Map.of("sql", LABELS))).isEqualTo("merged [0,1,2,3] [['a',100]]");
    String two = "SELECT key FROM items WHERE key IN (?, ?) ORDER BY key DESC";
    assertThat(ask(Map.of("sql", two, "params", List.of("k01", "k99"))))
        .isEqualTo("merged [0,3] [['k99'],['k01']]");
    try (InputStream text = URI.create(qnode.http().url() + "/metrics").toURL().openStream()) {
      String metrics = new String(text.readAllBytes(), UTF_8);
      for (String route : List.of("key", "partition", "sql", "any", "merged")) {
        assertThat(metrics)
            .containsPattern(
                "qnode_query_routes_total.route=\"" + route + "\",tablespace=\"\\w+\". [1-9]");
      }
    }
  }

  @Test
  void theClassicEndpointKeepsItsFourFields() {
    JsonNode answer = post("query/shop", Map.of("sql", LABELS));
    assertThat(answer.fieldNames())
        .toIterable()
        .containsExactly("result", "shard", "millis", "error");
    assertThat(answer.get("result")).hasToString("[{\"label\":\"a\",\"count(*)\":100}]");
    assertThat(answer.get("shard").isNull()).isTrue();
  }

  @Test
  void aKeyThatContradictsTheSqlIsAnError() {
    String sql = "SELECT count(*) FROM items WHERE key = 'k60'";
    // Once as a new shape, and once as a known one.
    for (int i = 0; i < 2; i++) {
      assertRefused(Map.of("sql", sql, "key", "k01"), ErrorCode.BAD_KEY, "Leave the key out");
    }
    assertThat(ask(Map.of("sql", sql, "key", "k61"))).isEqualTo("key [2] [[1]]");
    assertThat(ask(Map.of("sql", LABELS, "key", "k01"))).isEqualTo("key [0] [['a',26]]");
    assertThat(ask(Map.of("sql", "PRAGMA index_list(items)", "key", "k01"))).contains("items_key");
  }

  @Test
  void aLargeQueryIsPlannedAndCheckedToo() {
    String sql = "SELECT count(*) FROM items WHERE key IN (" + "'k01', ".repeat(700) + "'k99')";
    for (int i = 0; i < 2; i++) {
      assertThat(ask(Map.of("sql", sql))).isEqualTo("merged [0,3] [[2]]");
      assertRefused(Map.of("sql", sql, "key", "k01"), ErrorCode.BAD_KEY, "another key");
    }
  }

  @Test
  void explainShowsTheStagesWithTheirShards() {
    String sql =
        "SELECT count(*) FROM items WHERE key > (SELECT max(key) FROM items WHERE key IN ('k01', 'k99'))";
    assertThat(ask(Map.of("sql", "EXPLAIN QUERY PLAN " + sql)))
        .containsSubsequence(
            "Stage 1, on shards [0, 3]",
            "SEARCH main.items USING COVERING INDEX items_key",
            "Stage 2, on shards [0, 1, 2, 3], with the result of an earlier stage",
            "The QNode makes the answer");
  }

  @Test
  void sumsOverSevenHundredColumnsAreAnswered() {
    String sums =
        IntStream.range(0, 700)
            .mapToObj(i -> "sum(length(key) * " + i + ".5)")
            .collect(Collectors.joining(", "));
    assertThat(ask(Map.of("sql", "SELECT " + sums + " FROM items")))
        .startsWith("merged")
        .endsWith(",209850.0]]");
  }

  @Test
  void aSumThatOverflowsOnlyInSomeShardsIsExact() {
    // The first 50 keys give a huge number, and the last 50 give its negative plus one.
    String sql =
        "SELECT sum(CASE WHEN key < '"
            + SampleTablespace.key(50)
            + "' THEN %d ELSE %d END) FROM items";
    long huge = Long.MAX_VALUE - 7;
    assertThat(ask(Map.of("sql", sql.formatted(huge, 1 - huge)))).endsWith("[[50]]");
    assertThat(ask(Map.of("sql", sql.formatted(huge, -1 - huge)))).endsWith("[[-50]]");
    assertRefused(Map.of("sql", sql.formatted(huge, 0)), ErrorCode.SQL_ERROR, "integer overflow");
  }

  @Test
  void sqlitesOwnErrorComesBeforeARefusal() {
    String sql = "SELECT %s FROM items";
    assertRefused(Map.of("sql", sql.formatted("rowid")), ErrorCode.UNROUTABLE, "numbers its rows");
    assertRefused(
        Map.of("sql", sql.formatted("nope(rowid)")), ErrorCode.SQL_ERROR, "no such function");
    assertRefused(Map.of("sql", sql.formatted("nope")), ErrorCode.SQL_ERROR, "no such column");
    assertRefused(Map.of("sql", "SELECT FROM"), ErrorCode.SQL_ERROR, "syntax error");
    assertRefused(Map.of("sql", "DELETE FROM items"), ErrorCode.SQL_NOT_ALLOWED, "only read");
  }

  @Test
  void manyCallersOfOneNewShapeEachGetTheirOwnRows() {
    String sql = "SELECT key AS crowded FROM items WHERE key = '%s'";
    IntStream.range(0, 20)
        .mapToObj(i -> SampleTablespace.key(5 * i))
        .map(
            key ->
                CompletableFuture.runAsync(
                    () -> assertThat(ask(Map.of("sql", sql.formatted(key)))).contains(key),
                    work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  @Test
  @Tag("slow")
  void aMergeReadsOneVersionWhileDeploysChangeTheLayout() throws Exception {
    try (TestCluster own = new TestCluster(folder.resolve("deploys"))) {
      TestQNode busy =
          startPair(own.set("qnode.versions.per.tablespace", 1).set("dnode.delete.delay", 0));
      Map<Long, String> labels = new HashMap<>(Map.of(deploy(busy, "moving", 3, "v", 1), "v"));
      Map<String, Long> seen = new ConcurrentHashMap<>();
      CompletableFuture<Boolean> done = new CompletableFuture<>();
      CompletableFuture<Void> reader =
          CompletableFuture.runAsync(
              () -> {
                while (!done.isDone()) {
                  JsonNode answer =
                      busy.http().post("/api/sql/moving", Map.of("sql", LABELS), JsonNode.class);
                  long version = answer.get("version").asLong();
                  seen.put(answer.get("rows") + " " + version, version);
                }
              });
      try {
        for (int i = 0; i < 8; i++) {
          labels.put(deploy(busy, "moving", 2 + i % 3 * 4, "v" + i, 1), "v" + i);
        }
      } finally {
        done.complete(true);
      }
      reader.join();
      assertThat(seen)
          .hasSizeGreaterThan(2)
          .allSatisfy(
              (rows, version) ->
                  assertThat(rows).isEqualTo("[[\"%s\",100]] %d", labels.get(version), version));
    }
  }

  @Test
  @Tag("slow")
  void aLostDNodeFailsOnlyTheQueriesThatNeedIt() throws Exception {
    try (TestCluster own = new TestCluster(folder.resolve("loss"))) {
      Node first = own.start("first", Role.QNODE, Role.DNODE);
      Node second = own.set("zookeeper.connect", first.zookeeper()).start("second", Role.DNODE);
      TestQNode both = new TestQNode(first.qnodeUrl());
      deploy(both, "single", 4, "s", 1);
      deploy(both, "double", 4, "d", 2);
      second.close();
      Map<String, String> body = Map.of("sql", LABELS);
      assertThat(both.http().post("/api/sql/double", body, JsonNode.class).get("rows"))
          .hasToString("[[\"d\",100]]");
      JsonNode failed = both.http().post("/api/query/single", body, JsonNode.class);
      assertThat(failed.get("result").isNull()).isTrue();
      assertThat(failed.get("error").asText()).contains("DNode");
      for (int i = 0; i < 20; i++) {
        JsonNode any =
            both.http().post("/api/sql/single", Map.of("sql", "SELECT 1"), JsonNode.class);
        assertThat(any.get("rows")).hasToString("[[1]]");
      }
    }
  }
}
