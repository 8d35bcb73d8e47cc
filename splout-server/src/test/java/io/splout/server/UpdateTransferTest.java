package io.splout.server;

import static io.splout.server.Node.Role.DNODE;
import static io.splout.server.Node.Role.QNODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.splout.client.ShardFiles;
import io.splout.client.SploutClient;
import io.splout.json.Json;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.manifest.Sha256;
import io.splout.manifest.ShardChanges;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.DeployRequest;
import io.splout.wire.DeployStatus;
import io.splout.wire.RollbackRequest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How an update reaches two DNodes, each of which holds both shards of the earlier version. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UpdateTransferTest {
  private static final int COPIES = 2;

  private final List<String> uploaded = new CopyOnWriteArrayList<>();
  private TestCluster cluster;
  private TestQNode qnode;
  private SploutClient client;
  private int tests;

  /** Each test has its own tablespace and labels, so that none finds the files of another. */
  private String name;

  private Path folder;
  private long earlier;

  @BeforeAll
  void start(@TempDir Path nodes) throws Exception {
    cluster = new TestCluster(nodes).set("dnode.scrub.bytes.per.sec", 0);
    Node node = cluster.start("a", QNODE, DNODE);
    cluster.set("zookeeper.connect", node.zookeeper()).start("b", DNODE);
    qnode = new TestQNode(node.qnodeUrl());
    client = SploutClient.builder(node.qnodeUrl()).build();
    await().until(() -> client.get("/api/dnodelist", String[].class).length == COPIES);
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  @BeforeEach
  void deployTheEarlierVersion(@TempDir Path empty) throws Exception {
    folder = empty;
    name = "shop" + ++tests;
    SampleTablespace.write(folder, 2, name);
    DeployStatus status = deploy(false);
    earlier = status.version();
    assertThat(status.bytesSent()).isEqualTo(COPIES * (size("0.db") + size("1.db")));
    uploaded.clear();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyTheChangesTravel(boolean upload) throws Exception {
    update();
    Files.delete(store("0.db"));
    Files.delete(store("1.db"));

    assertThat(deploy(upload).bytesSent()).isEqualTo(COPIES * size("0.changes.gz"));

    assertThat(uploaded).isEqualTo(upload ? List.of("0.changes.gz", "0.changes.gz") : List.of());
    assertUpdated();
    client.post("/api/rollback", List.of(new RollbackRequest(name, earlier)), Object.class);
    qnode.assertServes(name, name);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void changesThatGiveAnotherFileMakeWayForTheWholeShard(boolean upload) throws Exception {
    Manifest.Shard right = update();
    Manifest.Changes wrong = writeChanges("wrong", right.changes().baseSha256());
    describe(new Manifest.Shard(0, right.rows(), right.bytes(), right.sha256(), wrong));

    assertThat(deploy(upload).bytesSent())
        .isGreaterThanOrEqualTo(COPIES * (wrong.bytes() + right.bytes()));
    assertUpdated();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void lostChangesMakeWayForTheWholeShard(boolean upload) throws Exception {
    update();
    Files.delete(store("0.changes.gz"));

    assertThat(deploy(upload).bytesSent()).isGreaterThanOrEqualTo(COPIES * size("0.db"));
    assertUpdated();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void damagedChangesMakeWayForTheWholeShard(boolean upload) throws Exception {
    update();
    flipLastByte(store("0.changes.gz"));

    deploy(upload);
    assertUpdated();
  }

  @Test
  void dnodesThatMissedAVersionFetchTheWholeShard() throws Exception {
    SampleTablespace.write(folder, 2, name + " skipped");
    update();

    assertThat(deploy(false).bytesSent()).isEqualTo(COPIES * (size("0.db") + size("1.db")));
    assertThat(label(0)).isEqualTo("new");
  }

  @Test
  void damageInAFileThatADeployReusesIsFoundAndRepaired() throws Exception {
    flipLastByte(filesOnA().get(0));
    byte[] sound = Files.readAllBytes(store("0.db"));

    deploy(false);

    await()
        .ignoreExceptions()
        .untilAsserted(
            () ->
                assertThat(filesOnA())
                    .filteredOn(file -> file.getFileName().toString().startsWith("0."))
                    .hasSize(2)
                    .allSatisfy(file -> assertThat(file).hasBinaryContent(sound)));
  }

  private List<Path> filesOnA() {
    return cluster.shardFiles("a").stream()
        .filter(file -> file.toString().contains("/" + name + "/"))
        .toList();
  }

  private void assertUpdated() {
    assertThat(List.of(label(0), label(1), label(99))).containsExactly("new", name, name);
  }

  private String label(int key) {
    return qnode.lookUp(name, SampleTablespace.key(key)).at("/rows/0/0").asText();
  }

  /** Gives the first row of shard 0 the label "new", in the way that an update does. */
  private Manifest.Shard update() throws Exception {
    Manifest.Shard old = manifest().shards().get(0);
    Manifest.Changes changes = writeChanges("new", old.sha256());
    try (Connection shard = DriverManager.getConnection("jdbc:sqlite:" + store("0.db"))) {
      ShardChanges.apply(shard, folder.resolve("new.db"));
    }
    Manifest.Shard next = new Manifest.Shard(0, old.rows(), size("0.db"), sha256("0.db"), changes);
    describe(next);
    return next;
  }

  private Manifest.Changes writeChanges(String label, String baseSha256) throws Exception {
    Path database = folder.resolve(label + ".db");
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + database);
        Statement statement = sqlite.createStatement()) {
      statement.executeUpdate(
          """
          PRAGMA synchronous = OFF;
          CREATE TABLE changed AS SELECT 0 AS number, 'items' AS name, 0 AS searched;
          CREATE TABLE removed_0 AS SELECT 1 AS id;
          CREATE TABLE written_0 AS SELECT 1 AS id, 'k00' AS key, '%s' AS label"""
              .formatted(label));
    }
    ShardChanges.pack(database, Files.newOutputStream(store("0.changes.gz")));
    return new Manifest.Changes(baseSha256, size("0.changes.gz"), sha256("0.changes.gz"));
  }

  private void describe(Manifest.Shard first) throws Exception {
    Manifest old = manifest();
    SampleTablespace.describe(
        folder,
        old.name(),
        map(),
        old.keyTypes(),
        old.tables(),
        List.of(first, old.shards().get(1)));
  }

  /** For an upload, the request names a folder that does not exist. */
  private DeployStatus deploy(boolean upload) throws IOException {
    String source = "file:" + folder.resolve(upload ? "elsewhere" : "store");
    DeployRequest request =
        new DeployRequest(
            name,
            source,
            map().partitionEntries(),
            null,
            null,
            null,
            COPIES,
            manifest(),
            upload,
            null);
    ShardFiles files =
        new ShardFiles() {
          @Override
          public long size(String tablespace, String file) throws IOException {
            return Files.size(store(file));
          }

          @Override
          public InputStream open(String tablespace, String file) throws IOException {
            uploaded.add(file);
            return Files.newInputStream(store(file));
          }
        };
    return client.awaitDeploy(qnode.startDeploy(request), files, status -> {});
  }

  private Manifest manifest() throws IOException {
    return Manifest.parse(Files.readAllBytes(folder.resolve("manifest.json")), "manifest");
  }

  private PartitionMap map() throws IOException {
    return Json.read(
        Files.readAllBytes(folder.resolve("partition-map")), PartitionMap.class, "map");
  }

  private Path store(String file) {
    return folder.resolve("store").resolve(file);
  }

  private long size(String file) throws IOException {
    return Files.size(store(file));
  }

  private String sha256(String file) throws IOException {
    return Sha256.of(Files.readAllBytes(store(file)));
  }

  private static void flipLastByte(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length - 1] ^= 1;
    Files.write(file, bytes, StandardOpenOption.WRITE);
  }
}
