package io.splout.server.command;

import static io.splout.server.Node.Role.DNODE;
import static io.splout.server.Node.Role.QNODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.cli.CommandRunner;
import io.splout.json.Json;
import io.splout.server.Node;
import io.splout.server.TestCluster;
import io.splout.server.cluster.CatalogOutline;
import io.splout.server.cluster.zookeeper.EmbeddedZooKeeper;
import io.splout.server.process.Folders;
import io.splout.testing.Ports;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.ClusterStatus;
import io.splout.wire.DeployRequest;
import io.splout.wire.Outcome;
import io.splout.wire.RecoveryPlan;
import io.splout.wire.RollbackRequest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real nodes lose their ZooKeeper's state. Every source folder is deleted after its deploy. */
class RecoverCommandTest {
  private static final ConditionFactory SOON =
      await().atMost(Duration.ofSeconds(30)).pollInterval(Duration.ofMillis(20)).ignoreExceptions();

  @TempDir Path folder;
  private final Map<String, Node> nodes = new HashMap<>();
  private final Map<String, Integer> ports = new HashMap<>();
  private final int zookeeperPort = Ports.free();
  private EmbeddedZooKeeper zookeeper;
  private TestCluster cluster;
  private TestQNode qnode;
  private int chroots;
  private String output = "";

  @BeforeEach
  void startZooKeeper() throws Exception {
    zookeeper = new EmbeddedZooKeeper(folder.resolve("zookeeper"), zookeeperPort);
    cluster = new TestCluster(folder).set("dnode.delete.delay", 0);
  }

  @AfterEach
  void stopAll() throws Exception {
    cluster.close();
    zookeeper.close();
  }

  @Test
  void theNewestKnowledgeWinsAndNoFileIsCopied() throws Exception {
    startEmptyCluster("d1", "d2");
    long first = deploy("t", "v1", 2);
    long second = deploy("t", "v2", 2);
    deploy("dropped", "x", 2);
    awaitSaved("d1", outline -> outline.tablespaces().containsKey("dropped"));
    nodes.remove("d1").close();
    rollBack(null);
    qnode.http().post("/api/tablespace/dropped/drop", Map.of(), Outcome.class);
    awaitSaved("d2", outline -> !outline.tablespaces().containsKey("dropped"));
    SOON.until(() -> cluster.shardFiles("d2").size() == 4);
    Set<Object> before = inodes("d1", "d2");

    startEmptyCluster("d1", "d2");
    assertThat(status().problems().toString()).contains("10 shard file(s)", "'splout recover'");
    assertThat(recover()).isOne();
    assertThat(output).contains("t, version " + first + ": all 2", "--yes");
    assertThat(output).doesNotContain("dropped");
    assertThat(status().tablespaces()).isEmpty();
    RecoveryPlan.Request rejected =
        new RecoveryPlan.Request(plan().clusters().get(0).id(), Map.of("t", second), false);
    assertThatThrownBy(() -> qnode.http().post("/api/recovery", rejected, Outcome.class))
        .hasMessageContaining("was not last at version");

    assertThat(recover("--yes")).as(output).isZero();
    qnode.assertServes("t", "v1");
    SOON.until(() -> status().health() == ClusterStatus.Health.HEALTHY);
    assertThat(status().tablespaces())
        .map(ClusterStatus.Tablespace::replication)
        .containsExactly(2);
    SOON.until(() -> rollBack(second).succeeded());
    qnode.assertServes("t", "v2");
    SOON.untilAsserted(() -> assertThat(inodes("d1", "d2")).isEqualTo(before));

    // The recovered versions are this cluster's own now. What was not recovered stays.
    qnode.http().post("/api/tablespace/t/drop", Map.of(), Outcome.class);
    SOON.until(() -> cluster.shardFiles("d2").isEmpty() && cluster.shardFiles("d1").size() == 2);
    assertThat(cluster.shardFiles("d1")).allMatch(file -> file.toString().contains("/dropped/"));
  }

  @Test
  void aReplicatedTableIsRecoveredWithItsShards() throws Exception {
    startEmptyCluster("d1");
    String source = SampleTablespace.write(folder.resolve("source"), 2, "v1");
    SampleTablespace.addNotes(folder.resolve("source"), "kept");
    qnode.deploy(DeployRequest.of("t", source, 1));
    Folders.delete(folder.resolve("source"));
    awaitSaved("d1", outline -> outline.tablespaces().containsKey("t"));
    Set<Object> before = inodes("d1");

    startEmptyCluster("d1");
    assertThat(recover("--yes")).as(output).isZero();

    Map<String, String> query = Map.of("sql", "SELECT DISTINCT note FROM items, notes");
    assertThat(qnode.http().post("/api/sql/t", query, JsonNode.class).get("rows"))
        .hasToString("[[\"kept\"]]");
    SOON.until(() -> cluster.shardFiles("d1").size() == 3);
    assertThat(inodes("d1")).isEqualTo(before);
  }

  @Test
  void missingShardsNeedAFlagAndANewDeployStays() throws Exception {
    startEmptyCluster("d1", "d2");
    deploy("t", "v1", 1);
    deploy("u", "old", 2);
    awaitSaved("d1", outline -> outline.tablespaces().size() == 2);
    String absent = nodes.get("d2").dnodeName();
    Set<Object> before = inodes("d1", "d2");

    startEmptyCluster("d1");
    deploy("u", "new", 1);
    assertThat(recover("--yes")).isOne();
    assertThat(output).contains("1 of 2 shards", "already has", "Not heard from: " + absent);
    assertThat(status().tablespaces()).hasSize(1);

    assertThat(recover("--yes", "--allow-missing")).as(output).isZero();
    start("d2");
    SOON.until(() -> status().tablespaces().stream().allMatch(t -> t.shardsUnavailable() == 0));
    qnode.assertServes("t", "v1");
    qnode.assertServes("u", "new");
    assertThat(inodes("d1", "d2")).containsAll(before);
  }

  @Test
  void anUndescribedFolderIsDescribedAndSeveralClustersNeedAChoice() throws Exception {
    startEmptyCluster("d1");
    deploy("t", "first", 1);
    nodes.remove("d1").close();
    // Without these two files, the folder is as Splout 1.0 left it.
    for (String name : List.of("catalog.json", "description.json")) {
      for (Path file : find("d1", name)) {
        Files.delete(file);
      }
    }
    start("d1");
    awaitSaved("d1", outline -> outline.tablespaces().containsKey("t"));
    String firstId = find("d1", "catalog.json").get(0).getParent().getFileName().toString();

    startEmptyCluster("d1");
    deploy("u", "second", 1);
    awaitSaved("d1", outline -> outline.tablespaces().containsKey("u"));
    startEmptyCluster("d1");
    assertThat(recover("--yes")).isOne();
    assertThat(output).contains(firstId, "t, version", "u, version", "--cluster ID");
    assertThat(recover("--yes", "--cluster", firstId)).as(output).isZero();
    qnode.assertServes("t", "first");
    assertThat(status().tablespaces()).hasSize(1);

    // The first ZooKeeper turns out to be intact, and its cluster finds the moved files.
    SOON.until(() -> status().health() == ClusterStatus.Health.HEALTHY);
    chroots = 0;
    startEmptyCluster("d1");
    SOON.until(() -> status().health() == ClusterStatus.Health.HEALTHY);
    qnode.assertServes("t", "first");
  }

  @Test
  void nodesThatOutliveTheLossRecoverWithoutARestart() throws Exception {
    cluster.set("zookeeper.session.timeout", 2000);
    startEmptyCluster("d1");
    deploy("t", "v1", 1);
    awaitSaved("d1", outline -> outline.tablespaces().containsKey("t"));
    zookeeper.close();
    zookeeper = new EmbeddedZooKeeper(folder.resolve("empty"), zookeeperPort);
    SOON.until(() -> status().problems().toString().contains("hold 2 shard file(s)"));

    assertThat(recover("--yes")).as(output).isZero();
    SOON.until(() -> status().problems().isEmpty());
    qnode.assertServes("t", "v1");
  }

  /** Stops every node, and starts a QNode and these DNodes under the next chroot. */
  private void startEmptyCluster(String... dnodes) throws Exception {
    nodes.values().forEach(Node::close);
    nodes.clear();
    cluster.set("zookeeper.connect", zookeeper.address() + "/chroot" + chroots++);
    nodes.put("q", cluster.start("q", QNODE));
    qnode = new TestQNode(nodes.get("q").qnodeUrl());
    for (String name : dnodes) {
      start(name);
    }
    SOON.until(() -> status().dnodes().size() == dnodes.length);
  }

  private void start(String dnode) throws Exception {
    cluster.set("dnode.port", ports.computeIfAbsent(dnode, unused -> Ports.free()));
    nodes.put(dnode, cluster.start(dnode, DNODE));
  }

  private long deploy(String tablespace, String label, int replication) throws Exception {
    String source = SampleTablespace.write(folder.resolve("source"), 2, label);
    long version = qnode.deploy(DeployRequest.of(tablespace, source, replication));
    Folders.delete(folder.resolve("source"));
    return version;
  }

  private Outcome rollBack(Long version) {
    return qnode
        .http()
        .post("/api/rollback", List.of(new RollbackRequest("t", version)), Outcome.class);
  }

  private int recover(String... flags) {
    StringWriter text = new StringWriter();
    List<String> arguments = new ArrayList<>(List.of(flags));
    arguments.addAll(List.of("-q", qnode.http().url()));
    int code =
        CommandRunner.commandLine(new RecoverCommand())
            .setOut(new PrintWriter(text))
            .setErr(new PrintWriter(text))
            .execute(arguments.toArray(String[]::new));
    output = text.toString();
    return code;
  }

  private ClusterStatus status() {
    return qnode.http().get("/api/cluster", ClusterStatus.class);
  }

  private RecoveryPlan plan() {
    return qnode.http().get("/api/recovery", RecoveryPlan.class);
  }

  private void awaitSaved(String dnode, Predicate<CatalogOutline> condition) {
    SOON.until(
        () -> {
          for (Path file : find(dnode, "catalog.json")) {
            if (condition.test(Json.read(Files.readAllBytes(file), CatalogOutline.class, ""))) {
              return true;
            }
          }
          return false;
        });
  }

  private List<Path> find(String dnode, String name) throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve(dnode))) {
      return files.filter(file -> file.endsWith(name)).toList();
    }
  }

  private Set<Object> inodes(String... dnodes) throws IOException {
    Set<Object> inodes = new HashSet<>();
    for (String dnode : dnodes) {
      for (Path file : cluster.shardFiles(dnode)) {
        inodes.add(Files.getAttribute(file, "fileKey"));
      }
    }
    return inodes;
  }
}
