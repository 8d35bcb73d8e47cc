package io.splout.server;

import static io.splout.server.Node.Role.DNODE;
import static io.splout.server.Node.Role.QNODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.splout.client.ShardFiles;
import io.splout.client.SploutClient;
import io.splout.json.Json;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.manifest.Sha256;
import io.splout.server.process.Folders;
import io.splout.server.rpc.ShardId;
import io.splout.testing.Ports;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.ClusterStatus;
import io.splout.wire.DNodeDetails;
import io.splout.wire.DeployRequest;
import io.splout.wire.DeployStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How shards reach DNodes, and come back after damage. */
class TransferTest {
  @TempDir Path folder;
  private final List<Integer> uploaded = new CopyOnWriteArrayList<>();
  private TestCluster cluster;
  private TestQNode qnode;
  private SploutClient client;
  private int dnodes;

  @BeforeEach
  void startQNode() throws Exception {
    cluster = new TestCluster(folder).set("auth.cluster.secret", "a-secret-of-these-nodes");
    Node node = cluster.set("qnode.repair.grace", 0).start("q", QNODE);
    cluster.set("zookeeper.connect", node.zookeeper());
    qnode = new TestQNode(node.qnodeUrl());
    client = SploutClient.builder(node.qnodeUrl()).build();
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void unchangedShardsAreLinkedAndNotCopied() throws Exception {
    String name = dnode("a").dnodeName();
    DeployRequest request = request("v1", 2, 1);
    qnode.deploy(request);
    Folders.delete(folder.resolve("v1/store"));
    qnode.deploy(request);

    List<Path> files = cluster.shardFiles("a");
    assertThat(files).hasSize(4);
    assertThat(Files.isSameFile(files.get(0), files.get(2))).isTrue();
    long onDisk = Files.size(files.get(0)) + Files.size(files.get(1));
    assertThat(client.get("/api/dnode/" + name, DNodeDetails.class).usedBytes()).isEqualTo(onDisk);
    assertThat(client.get("/api/cluster", ClusterStatus.class).dnodes().get(0).bytes())
        .isEqualTo(onDisk);
    qnode.assertServes("shop", "v1");
  }

  @Test
  void aDeployThatDoesNotFitIsRefusedWithTheFigures() throws Exception {
    cluster.set("dnode.port", Ports.free());
    Node first = dnode("a");
    qnode.deploy(request("v1", 2, 1));
    first.close();
    dnodes--;
    cluster.set("dnode.min.free.bytes", 1L << 60);
    dnode("a");

    DeployStatus status = qnode.awaitEnd(qnode.startDeploy(request("v2", 2, 1)));

    assertThat(status.state()).isEqualTo(DeployStatus.State.FAILED);
    assertThat(status.message())
        .contains(2 * Files.size(source("v2", 0)) + " bytes are needed", (1L << 60) + " must stay");
    assertThat(cluster.shardFiles("a")).hasSize(2);
    await().ignoreExceptions().untilAsserted(() -> qnode.assertServes("shop", "v1"));
  }

  @Test
  @Tag("slow")
  void aHungSourceFailsWithItsReasonAndFreesItsThread() throws Exception {
    cluster.close();
    cluster = new TestCluster(folder).set("qnode.deploy.stall.timeout", 1500);
    cluster.set("dnode.deploy.parallelism", 1);
    qnode = new TestQNode(cluster.start("both", QNODE, DNODE).qnodeUrl());
    DeployRequest hung = request("v1", 1, 1);
    Path pipe = source("v1", 0);
    Files.delete(pipe);
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();

    assertThat(qnode.awaitEnd(qnode.startDeploy(hung)).message()).contains("Stalled", "v1/store");
    qnode.deploy(request("v2", 1, 1));
    qnode.assertServes("shop", "v2");
    new RandomAccessFile(pipe.toFile(), "rw").close();
  }

  @Test
  @Tag("slow")
  void aThrottledDeployShowsItsProgressAndCanBeCancelled() throws Exception {
    cluster.set("fetcher.bytes.per.sec.throttle", 100);
    dnode("a");
    long version = qnode.startDeploy(request("v1", 1, 1));
    await().until(() -> bytesDone(version) > 0);

    assertThat(bytesDone(version)).isLessThan(Files.size(source("v1", 0)) / 2);
    assertThat(client.cancelDeploy(version).succeeded()).isTrue();
    await().untilAsserted(() -> assertThat(cluster.shardFiles("a")).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eachShardIsUploadedOnceThoughTheDNodesSeeAnotherFolder(boolean manifest) throws Exception {
    dnode("a");
    dnode("b");
    SampleTablespace.write(folder.resolve("elsewhere"), 3, "other");

    String message = client.awaitDeploy(startUpload(3, 2, manifest), laptop(), s -> {}).message();

    assertThat(message)
        .containsOnlyOnce("Shards of shop were uploaded")
        .contains("does not match its checksum");
    qnode.assertServes("shop", "laptop");
    assertThat(uploaded).containsExactlyInAnyOrder(0, 1, 2);
    assertThat(cluster.shardFiles("a")).hasSize(3);
    assertThat(cluster.shardFiles("b")).hasSize(3);
  }

  @Test
  @Tag("slow")
  void anUploadGoesToAnotherDNodeWhenItsOwnDies() throws Exception {
    cluster.set("fetcher.bytes.per.sec.throttle", 1000);
    AtomicReference<Node> doomed = new AtomicReference<>(dnode("a"));
    long version = startUpload(1, 1, true);
    cluster.set("fetcher.bytes.per.sec.throttle", -1);
    dnode("b");

    client.awaitDeploy(
        version,
        laptop(),
        status -> {
          if (status.dnodes().stream().anyMatch(d -> d.bytesDone() > 0) && doomed.get() != null) {
            doomed.getAndSet(null).close();
          }
        });

    qnode.assertServes("shop", "laptop");
    assertThat(uploaded.size()).isGreaterThan(1);
    assertThat(cluster.shardFiles("a")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"flipped", "cut", "deleted"})
  void aDamagedUploadFailsTheDeploy(String damage) throws Exception {
    dnode("a");
    long version = startUpload(1, 1, true);
    damage(source("laptop", 0), damage);

    assertThatThrownBy(() -> client.awaitDeploy(version, laptop(), status -> {}))
        .hasMessageContaining("changed nothing")
        .hasMessageContaining(damage.equals("deleted") ? "Cannot upload 0.db of shop" : "checksum");
    await().untilAsserted(() -> assertThat(cluster.shardFiles("a")).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(strings = {"flipped", "cut", "deleted"})
  @Tag("slow")
  void damagedTwinsComeBackFromAPeerThoughTheSourceHasChanged(String damage) throws Exception {
    cluster.set("dnode.scrub.bytes.per.sec", damage.equals("flipped") ? 1 << 30 : 0);
    dnode("a");
    dnode("b");
    DeployRequest request = request("v1", 1, 2);
    qnode.deploy(request);
    qnode.deploy(request);
    byte[] sound = Files.readAllBytes(source("v1", 0));
    SampleTablespace.write(folder.resolve("v1"), 1, "another night");
    List<Path> twins = cluster.shardFiles("a");

    damage(twins.get(1), damage);

    assertThat(twins).hasSize(2).allSatisfy(twin -> awaitBytes(twin, sound));
  }

  @Test
  void aReadErrorBringsTheShardBackWithNoBackgroundCheck() throws Exception {
    cluster.set("dnode.scrub.bytes.per.sec", 0);
    dnode("a");
    qnode.deploy(request("v1", 1, 1));
    Path file = cluster.shardFiles("a").get(0);
    try (RandomAccessFile pages = new RandomAccessFile(file.toFile(), "rw")) {
      pages.seek(4096);
      pages.write(new byte[8192]);
    }

    await().ignoreExceptions().untilAsserted(() -> qnode.assertServes("shop", "v1"));
    awaitBytes(file, Files.readAllBytes(source("v1", 0)));
  }

  @Test
  void filesThatDoNotOpenAtStartAreReplacedOrDeleted() throws Exception {
    cluster.set("dnode.delete.delay", 0);
    Node first = dnode("a");
    qnode.deploy(request("v1", 1, 1));
    first.close();
    dnodes--;
    Path file = cluster.shardFiles("a").get(0);
    Path dropped = Files.createDirectories(file.getParent().resolveSibling("1"));
    Files.write(file, new byte[(int) Files.size(file)]);
    Files.copy(file, dropped.resolve(file.getFileName()));

    dnode("a");

    awaitBytes(file, Files.readAllBytes(source("v1", 0)));
    await().untilAsserted(() -> assertThat(cluster.shardFiles("a")).containsExactly(file));
  }

  @Test
  void aSoundLastCopyThatWasUnusableServesAgainWithTheSourceGone() throws Exception {
    Node first = dnode("a");
    qnode.deploy(request("v1", 1, 1));
    first.close();
    dnodes--;
    Folders.delete(folder.resolve("v1"));
    Files.delete(cluster.shardFiles("a").get(0).resolveSibling("setup.json"));

    dnode("a");

    await().ignoreExceptions().untilAsserted(() -> qnode.assertServes("shop", "v1"));
  }

  @Test
  void statusAsksForADeployWhenTheLastCopyIsDamagedAndTheSourceGone() throws Exception {
    dnode("a");
    qnode.deploy(request("v1", 1, 1));
    Folders.delete(folder.resolve("v1"));
    damage(cluster.shardFiles("a").get(0), "cut");

    await()
        .untilAsserted(
            () ->
                assertThat(client.get("/api/cluster", ClusterStatus.class).problems())
                    .anyMatch(
                        problem ->
                            problem.matches(
                                "shop has no copy of 1 .*v1/store.* needs a new deploy\\.")));
    qnode.deploy(request("v2", 1, 1));
    qnode.assertServes("shop", "v2");
  }

  private Node dnode(String name) throws Exception {
    await().until(() -> client.get("/api/dnodelist", String[].class).length == dnodes);
    Node node = cluster.start(name, DNODE);
    dnodes++;
    await().until(() -> client.get("/api/dnodelist", String[].class).length == dnodes);
    return node;
  }

  private DeployRequest request(String label, int shards, int copies) throws Exception {
    return DeployRequest.of(
        "shop", SampleTablespace.write(folder.resolve(label), shards, label), copies);
  }

  /** Deploys the folder "laptop" under the path "elsewhere". */
  private long startUpload(int shards, int copies, boolean manifest) throws Exception {
    SampleTablespace.write(folder.resolve("laptop"), shards, "laptop");
    List<DeployRequest.Checksum> checksums = new ArrayList<>();
    for (int shard = 0; shard < shards; shard++) {
      byte[] bytes = Files.readAllBytes(source("laptop", shard));
      checksums.add(new DeployRequest.Checksum(shard, bytes.length, Sha256.of(bytes)));
    }
    return qnode.startDeploy(
        new DeployRequest(
            "shop",
            "file:" + folder.resolve("elsewhere/store"),
            read("laptop/partition-map", PartitionMap.class).partitionEntries(),
            null,
            null,
            null,
            copies,
            manifest ? read("laptop/manifest.json", Manifest.class) : null,
            true,
            manifest ? null : checksums));
  }

  private ShardFiles laptop() {
    return new ShardFiles() {
      @Override
      public long size(String tablespace, String file) throws IOException {
        return Files.size(source("laptop", 0).resolveSibling(file));
      }

      @Override
      public InputStream open(String tablespace, String file) throws IOException {
        uploaded.add(ShardId.ofFile(tablespace, 0, file).shard());
        return Files.newInputStream(source("laptop", 0).resolveSibling(file));
      }
    };
  }

  private <T> T read(String file, Class<T> type) throws IOException {
    return Json.read(Files.readAllBytes(folder.resolve(file)), type, file);
  }

  private Path source(String label, int shard) {
    return folder.resolve(label + "/store/" + shard + ".db");
  }

  private long bytesDone(long version) {
    return client.get("/api/deploy/" + version, DeployStatus.class).dnodes().stream()
        .mapToLong(DeployStatus.Progress::bytesDone)
        .sum();
  }

  private static void awaitBytes(Path file, byte[] bytes) {
    await()
        .atMost(Duration.ofSeconds(20))
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(Files.readAllBytes(file)).isEqualTo(bytes));
  }

  private static void damage(Path file, String how) throws IOException {
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      bytes.seek(bytes.length() - 1);
      int last = bytes.read();
      bytes.seek(bytes.length() - 1);
      switch (how) {
        case "flipped" -> bytes.write(last ^ 1);
        case "cut" -> bytes.setLength(5000);
        default -> Files.delete(file);
      }
    }
  }
}
