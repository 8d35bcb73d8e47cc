package io.splout.server;

import static io.splout.server.Node.Role.DNODE;
import static io.splout.server.Node.Role.QNODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.splout.client.SploutClient;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.server.cluster.zookeeper.EmbeddedZooKeeper;
import io.splout.testing.Ports;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.DeployRequest;
import io.splout.wire.DeployStatus;
import io.splout.wire.DeployStatus.State;
import io.splout.wire.Outcome;
import io.splout.wire.RollbackRequest;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What stands between a new version and its callers: the comparison, and the checks. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DeployChecksTest {
  private static final String ENDLESS =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) > 0 FROM n";

  private Path folder;
  private TestCluster cluster;
  private TestQNode qnode;
  private SploutClient client;
  private int folders;

  @BeforeAll
  void start(@TempDir Path temporary) throws Exception {
    folder = temporary;
    cluster = new TestCluster(folder);
    Node node = cluster.start("q", QNODE);
    cluster.set("zookeeper.connect", node.zookeeper()).start("d", DNODE);
    qnode = new TestQNode(node.qnodeUrl());
    client = SploutClient.builder(node.qnodeUrl()).build();
    qnode.deploy(checked("kept", "good"));
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  @Test
  void checksReadAllShardsOfTheNewVersionAndLeaveNoStatistics() throws Exception {
    qnode.deploy(checked("fresh", "old", "SELECT count(*) = 100 FROM items"));
    qnode.deploy(
        checked(
            "fresh",
            "new",
            "SELECT count(DISTINCT key) = 100 FROM items WHERE label = 'new'",
            "SELECT label = 'new' FROM items WHERE key = 'k99'"));
    assertThat(client.get("/api/tablespace/fresh/queries", JsonNode.class).get("shapes")).isEmpty();
    qnode.assertServes("fresh", "new");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT min(label) = 'good' FROM items    | gave false (0).
          SELECT max(NULL) FROM items              | gave NULL.
          SELECT 1 FROM items WHERE label = 'none' | gave no row.
          SELECT 1 FROM items                      | gave 100 rows.
          SELECT 1, 1                              | gave 2 columns.
          SELECT count(*) FROM items               | gave 100.
          SELECT min(label) FROM items             | gave the text 'bad'.
          SELECT sum(total) > 0 FROM items         | could not run: no such column: total
          DELETE FROM items                        | could not run:
          ""                                       | could not run:
          """)
  void aCheckThatIsNotTrueFailsEvenAForcedDeployWhole(String sql, String gave) throws Exception {
    DeployRequest sound = checked("beside", "sound", "SELECT 1");
    DeployRequest bad = checked("kept", "bad", "SELECT 1", sql).forced();
    DeployStatus status = qnode.awaitEnd(qnode.startDeploy(sound, bad));
    assertThat(status.state()).isEqualTo(State.FAILED);
    assertThat(status.message()).startsWith("The check 'number 2' of kept " + gave);
    assertThat(qnode.lookUp("kept", "k00").at("/rows/0/0").asText()).isEqualTo("good");
    assertThat(client.get("/api/tablespaces", String[].class)).doesNotContain("beside");
  }

  @Test
  void aVersionUnderCheckIsOutOfReachAndCanBeCancelled() throws Exception {
    long version = qnode.startDeploy(checked("kept", "unseen", "SELECT 1", ENDLESS));
    assertThat(awaitCheck(qnode, version, 2))
        .isEqualTo(new DeployStatus.Checking("kept", "number 2", 2, 2));
    qnode.assertServes("kept", "good");
    assertThat(rollBack("kept", version).succeeded()).isFalse();
    assertThat(client.cancelDeploy(version).succeeded()).isTrue();
    assertThat(qnode.status(version).checking()).isNull();
    qnode.assertServes("kept", "good");
  }

  @Test
  void aRefusedDeployNeverStartsAndAForcedOneSaysWhatChanged() throws Exception {
    long live = qnode.deploy(request("shrinking", "full", manifest -> setRows(manifest, 4000)));
    DeployRequest half = request("shrinking", "half", manifest -> setRows(manifest, 2000));
    assertThatThrownBy(() -> client.startDeploy(List.of(half)))
        .hasMessageContainingAll("shrinking: items goes from 4,000 to 2,000 rows", "--force")
        .isInstanceOfSatisfying(
            SploutException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.DEPLOY_REFUSED));
    assertThat(client.get("/api/cluster", JsonNode.class).at("/deploys/0/status/version").asLong())
        .isEqualTo(live);

    assertThat(client.deploy(List.of(half.forced()), status -> {}).changes())
        .containsExactly(
            "shrinking: items goes from 4,000 to 2,000 rows, a loss of 50.0%, and its maxShrink is 0.33 (forced).");
    qnode.assertServes("shrinking", "half");
  }

  /** Only the second QNode's limit can end the check, and it is longer than the DNode's own. */
  @Test
  @Tag("slow")
  void anotherQNodeTakesOverAndACheckHasItsOwnTimeLimit() throws Exception {
    try (EmbeddedZooKeeper zookeeper = new EmbeddedZooKeeper(folder.resolve("zk"), Ports.free());
        TestCluster nodes = new TestCluster(folder.resolve("pair"))) {
      nodes.set("zookeeper.connect", zookeeper.address()).set("dnode.max.query.time", 500);
      Node first = nodes.start("q1", QNODE);
      TestQNode second =
          new TestQNode(
              nodes.set("qnode.deploy.check.timeout", 2000).start("q2", QNODE).qnodeUrl());
      nodes.start("d", DNODE);
      long version = second.startDeploy(checked("t", "unseen", "SELECT 1", ENDLESS));
      awaitCheck(second, version, 2);

      long stoppedAt = System.nanoTime();
      first.close();
      assertThat(second.awaitEnd(version).message())
          .startsWith("The check 'number 2' of t did not end in 2000 ms.");
      assertThat(Duration.ofNanos(System.nanoTime() - stoppedAt))
          .isGreaterThan(Duration.ofSeconds(1));
      second.deploy(checked("t", "seen", "SELECT count(*) = 100 FROM items"));
    }
  }

  private Outcome rollBack(String tablespace, long version) {
    return client.post(
        "/api/rollback", List.of(new RollbackRequest(tablespace, version)), Outcome.class);
  }

  private static DeployStatus.Checking awaitCheck(TestQNode asked, long version, int number) {
    return await()
        .atMost(Duration.ofSeconds(60))
        .pollInterval(Duration.ofMillis(10))
        .until(() -> asked.status(version).checking(), c -> c != null && c.number() == number);
  }

  private static void setRows(ObjectNode manifest, long rows) {
    ((ObjectNode) manifest.at("/tables/0")).put("rows", rows);
  }

  private DeployRequest checked(String tablespace, String label, String... checks)
      throws Exception {
    return request(
        tablespace,
        label,
        manifest -> {
          ArrayNode list = manifest.putArray("checks");
          for (String sql : checks) {
            list.addObject().put("name", "number " + list.size()).put("sql", sql);
          }
        });
  }

  private DeployRequest request(String tablespace, String label, Consumer<ObjectNode> edit)
      throws Exception {
    Path written = folder.resolve("folder" + ++folders);
    String store = SampleTablespace.write(written, 3, label);
    File file = written.resolve("manifest.json").toFile();
    ObjectNode manifest = (ObjectNode) Json.MAPPER.readTree(file);
    edit.accept(manifest);
    Json.MAPPER.writeValue(file, manifest);
    return DeployRequest.of(tablespace, store, 1);
  }
}
