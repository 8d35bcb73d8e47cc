package io.splout.server;

import static io.splout.server.Node.Role.DNODE;
import static io.splout.server.Node.Role.QNODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.splout.client.Query;
import io.splout.client.ShardFiles;
import io.splout.client.SploutClient;
import io.splout.json.Json;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.server.process.Folders;
import io.splout.testing.Ports;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.ClusterStatus;
import io.splout.wire.DNodeDetails;
import io.splout.wire.DeployRequest;
import io.splout.wire.DeployStatus;
import io.splout.wire.Outcome;
import io.splout.wire.RollbackRequest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the files of replicated tables reach DNodes, stay there, and come back after damage. */
class TableFilesTest {
  private static final int SHARDS = 4;

  @TempDir Path folder;
  private TestCluster cluster;
  private TestQNode qnode;
  private SploutClient client;

  @BeforeEach
  void startQNode() throws Exception {
    cluster = new TestCluster(folder).set("qnode.repair.grace", 0).set("dnode.delete.delay", 0);
    Node node = cluster.start("q", QNODE);
    cluster.set("zookeeper.connect", node.zookeeper());
    qnode = new TestQNode(node.qnodeUrl());
    client = SploutClient.builder(node.qnodeUrl()).build();
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void aTableIsKeptOnceForEachVersionAndLinkedWhileItIsUnchanged() throws Exception {
    startDNodes("a");
    qnode.deploy(request("v1", "first", 1));
    assertNotes("first");
    DeployRequest sameNotes = request("v2", "first", 1);
    Files.delete(folder.resolve("v2/store/table-0.db"));
    qnode.deploy(sameNotes);

    assertNotes("first");
    List<Path> tables = tableFiles("a");
    assertThat(tables).hasSize(2);
    assertThat(Files.isSameFile(tables.get(0), tables.get(1))).isTrue();
    long bytes =
        Files.size(tables.get(0)) + 2 * SHARDS * Files.size(folder.resolve("v1/store/0.db"));
    ClusterStatus.DNode dnode = client.get("/api/cluster", ClusterStatus.class).dnodes().get(0);
    assertThat(dnode.bytes()).isEqualTo(bytes);
    assertThat(client.get("/api/dnode/" + dnode.name(), DNodeDetails.class).usedBytes())
        .isEqualTo(bytes);

    qnode.deploy(request("v3", "second", 1));
    assertNotes("second");
    client.post("/api/rollback", List.of(new RollbackRequest("shop", null)), Outcome.class);
    assertNotes("first");
  }

  @Test
  void aDeployFailsOnATableFileThatIsNotTheManifests() throws Exception {
    startDNodes("a");
    DeployRequest request = request("v1", "first", 1);
    Files.writeString(folder.resolve("v1/store/table-0.db"), "other", StandardOpenOption.APPEND);

    DeployStatus status = qnode.awaitEnd(qnode.startDeploy(request));

    assertThat(status.state()).isEqualTo(DeployStatus.State.FAILED);
    assertThat(status.message()).contains("table-0.db", "does not match its checksum");
    await().until(() -> cluster.shardFiles("a").isEmpty());
  }

  @Test
  void twoTablesCannotShareAFile() throws Exception {
    DeployRequest request = request("v1", "first", 1);
    ObjectNode manifest = read("v1/manifest.json", ObjectNode.class);
    ObjectNode twin = manifest.at("/tables/1").deepCopy();
    manifest.withArray("tables").add(twin.put("name", "twin"));
    Files.write(folder.resolve("v1/manifest.json"), Json.write(manifest));

    assertThatThrownBy(() -> qnode.startDeploy(request))
        .hasMessageContaining("the table twin a file");
  }

  @Test
  void aTableIsUploadedOnceAndRepairedFromAPeer() throws Exception {
    startDNodes("a", "b");
    request("laptop", "first", 2);
    List<String> uploaded = new CopyOnWriteArrayList<>();
    ShardFiles files =
        new ShardFiles() {
          @Override
          public long size(String tablespace, String file) throws IOException {
            return Files.size(folder.resolve("laptop/store/" + file));
          }

          @Override
          public InputStream open(String tablespace, String file) throws IOException {
            uploaded.add(file);
            return Files.newInputStream(folder.resolve("laptop/store/" + file));
          }
        };
    DeployRequest request =
        new DeployRequest(
            "shop",
            "file:" + folder.resolve("elsewhere/store"),
            read("laptop/partition-map", PartitionMap.class).partitionEntries(),
            null,
            null,
            null,
            2,
            read("laptop/manifest.json", Manifest.class),
            true,
            null);
    client.awaitDeploy(qnode.startDeploy(request), files, status -> {});
    assertThat(uploaded).containsOnlyOnce("table-0.db");
    assertNotes("first");

    Path copy = tableFiles("a").get(0);
    Files.write(copy, new byte[100]);

    assertNotes("first");
    await().ignoreExceptions().until(() -> Files.mismatch(copy, tableFiles("b").get(0)) < 0);
  }

  @Test
  @Tag("slow")
  void aDNodeReportsNoShardUntilItHasTheTableAgain() throws Exception {
    cluster.set("dnode.port", Ports.free());
    Node first = cluster.start("a", DNODE);
    qnode.deploy(request("v1", "first", 1));
    first.close();
    Files.delete(tableFiles("a").get(0));
    Path source = folder.resolve("v1/store/table-0.db");
    Path away = Files.move(source, folder.resolve("away"));
    startDNodes("a");

    await()
        .until(
            () ->
                client
                    .get("/api/cluster", JsonNode.class)
                    .toString()
                    .contains("has no copy of 4 shard(s)"));
    assertThat(
            client
                .get("/api/cluster", ClusterStatus.class)
                .tablespaces()
                .get(0)
                .shardsUnavailable())
        .isEqualTo(SHARDS);
    assertThat(cluster.shardFiles("a")).hasSize(SHARDS);

    Files.move(away, source);
    await()
        .atMost(Duration.ofSeconds(20))
        .ignoreExceptions()
        .untilAsserted(() -> assertNotes("first"));
  }

  @Test
  @Tag("slow")
  void aTableFollowsItsShardsToAnotherDNode() throws Exception {
    cluster.set("zookeeper.session.timeout", 2000);
    String leaving = cluster.start("a", DNODE).dnodeName();
    qnode.deploy(request("v1", "first", 1));
    Folders.delete(folder.resolve("v1"));
    cluster.start("b", DNODE);
    client.post("/api/dnode/" + leaving + "/drain", Map.of(), Outcome.class);

    await().atMost(Duration.ofSeconds(40)).until(() -> cluster.shardFiles("a").isEmpty());
    assertNotes("first");
    assertThat(tableFiles("b")).hasSize(1);
  }

  private void assertNotes(String note) {
    for (int shard = 0; shard < SHARDS; shard++) {
      String key = SampleTablespace.key(shard * SampleTablespace.KEYS / SHARDS + 1);
      assertThat(
              client
                  .query(
                      Query.of("shop", "SELECT note FROM items, notes WHERE key = ?").params(key))
                  .rows()
                  .get(0)
                  .getString("note"))
          .isEqualTo(note);
    }
    assertThat(
            client
                .query(
                    Query.of("shop", "SELECT count(*) AS n FROM items, notes WHERE note = ?")
                        .params(note))
                .rows()
                .get(0)
                .getLong("n"))
        .isEqualTo(SampleTablespace.KEYS);
  }

  private void startDNodes(String... names) throws Exception {
    for (String name : names) {
      cluster.start(name, DNODE);
    }
    await().until(() -> client.get("/api/dnodelist", String[].class).length == names.length);
  }

  private DeployRequest request(String label, String note, int copies) throws Exception {
    String store = SampleTablespace.write(folder.resolve(label), SHARDS, label);
    SampleTablespace.addNotes(folder.resolve(label), note);
    return DeployRequest.of("shop", store, copies);
  }

  private List<Path> tableFiles(String dnode) {
    return cluster.shardFiles(dnode).stream()
        .filter(file -> file.getFileName().toString().startsWith("table-"))
        .toList();
  }

  private <T> T read(String file, Class<T> type) throws IOException {
    return Json.read(Files.readAllBytes(folder.resolve(file)), type, file);
  }
}
