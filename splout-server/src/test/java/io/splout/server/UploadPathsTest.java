package io.splout.server;

import static io.splout.server.Node.Role.DNODE;
import static io.splout.server.Node.Role.QNODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.splout.client.Query;
import io.splout.client.ShardFiles;
import io.splout.client.SploutClient;
import io.splout.json.Json;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.server.Node.Role;
import io.splout.server.process.Resources;
import io.splout.server.rpc.ShardId;
import io.splout.testing.Ports;
import io.splout.testing.SampleTablespace;
import io.splout.wire.ClusterStatus;
import io.splout.wire.DeployRequest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Uploads over links that drop packets. Each node's name leads to a relay on 127.0.0.2. */
@Tag("slow")
@Timeout(60)
@EnabledOnOs(OS.LINUX)
class UploadPathsTest {
  private static final String UPLOAD = "POST /uploads/";

  @TempDir Path folder;
  private final Resources resources = new Resources();
  private final List<Integer> uploaded = new CopyOnWriteArrayList<>();
  private TestCluster cluster;
  private Node qnode;
  private SploutClient client;

  @BeforeEach
  void startQNode() throws Exception {
    cluster = new TestCluster(folder);
    cluster
        .set("auth.cluster.secret", "a-secret-of-these-nodes")
        .set("auth.admin.token", "the-token-of-the-admin");
    qnode = cluster.start("q", QNODE);
    cluster.set("zookeeper.connect", qnode.zookeeper());
    client = client().build();
  }

  @AfterEach
  void stop() {
    cluster.close();
    resources.close();
  }

  @Test
  void aDNodeThatIsCutFromItsPeerGetsAnUploadOfItsOwn() throws Exception {
    start("a", DNODE, sent -> sent.startsWith("GET /shards/"));
    start("b", DNODE, sent -> sent.startsWith("GET /shards/"));

    deploy(client, 2);

    assertThat(uploaded).containsExactlyInAnyOrder(0, 0, 1, 1);
    assertServed("a", "b");
  }

  @Test
  void theUploadGoesToAnotherOfTheShardsDNodes() throws Exception {
    // Only the DNode that is asked first drops uploads, whichever that is.
    List<String> asked = new CopyOnWriteArrayList<>();
    for (String name : List.of("a", "b")) {
      start(
          name,
          DNODE,
          sent -> sent.startsWith(UPLOAD) && asked.add(name) && asked.get(0).equals(name));
    }

    deploy(client, 2);

    assertThat(asked).contains("a", "b");
    assertServed("a", "b");
  }

  @Test
  void theUploadGoesThroughAQNodeThatTheClientDoesNotKnow() throws Exception {
    AtomicBoolean relayed = new AtomicBoolean();
    start(
        "r",
        QNODE,
        sent -> {
          relayed.compareAndSet(false, sent.contains("/upload/shop/"));
          return false;
        });
    start("a", DNODE, sent -> sent.startsWith(UPLOAD) && !relayed.get());

    deploy(client, 1);

    assertThat(relayed).isTrue();
    assertServed("a");
  }

  @Test
  void withNoOtherWayTheDeployFailsAndNamesTheLink() throws Exception {
    String dnode = start("a", DNODE, sent -> sent.startsWith(UPLOAD)).dnodeName();

    assertThatThrownBy(() -> deploy(client().deployPatience(Duration.ofSeconds(1)).build(), 1))
        .hasMessageContaining("changed nothing")
        .hasMessageContaining(
            "QNode at " + qnode.qnodeUrl() + " gets no answer from DNode " + dnode)
        .hasMessageNotContaining("elsewhere");
  }

  private SploutClient.Builder client() {
    return SploutClient.builder(qnode.qnodeUrl()).token("the-token-of-the-admin");
  }

  private Node start(String name, Role role, Predicate<String> drops) throws Exception {
    int port = Ports.free();
    String prefix = role.name().toLowerCase(Locale.ROOT);
    resources.add(new DroppingRelay("127.0.0.2", port, port, drops));
    cluster.set(prefix + ".port", port).set(prefix + ".advertised.host", "127.0.0.2");
    Node node = cluster.start(name, role);
    await()
        .until(
            () ->
                client
                    .get("/api/cluster", ClusterStatus.class)
                    .toString()
                    .contains("127.0.0.2:" + port));
    return node;
  }

  private void assertServed(String... dnodes) {
    for (String dnode : dnodes) {
      assertThat(cluster.shardFiles(dnode))
          .filteredOn(file -> file.toString().endsWith(".db"))
          .hasSize(2);
    }
    Query count = Query.of("shop", "SELECT count(*) FROM items WHERE label = 'laptop'");
    assertThat(client.query(count).rows().get(0).getLong(0)).isEqualTo(SampleTablespace.KEYS);
  }

  /** Deploys two shards under a path at which the DNodes find nothing. */
  private void deploy(SploutClient through, int copies) throws Exception {
    Path laptop = folder.resolve("laptop");
    SampleTablespace.write(laptop, 2, "laptop");
    PartitionMap map =
        Json.read(
            Files.readAllBytes(laptop.resolve("partition-map")), PartitionMap.class, "The map");
    Manifest manifest =
        Json.read(
            Files.readAllBytes(laptop.resolve("manifest.json")), Manifest.class, "The manifest");
    DeployRequest request =
        new DeployRequest(
            "shop",
            "file:" + folder.resolve("elsewhere/store"),
            map.partitionEntries(),
            null,
            null,
            null,
            copies,
            manifest,
            true,
            null);
    ShardFiles files =
        new ShardFiles() {
          @Override
          public long size(String tablespace, String file) throws IOException {
            return Files.size(laptop.resolve("store/" + file));
          }

          @Override
          public InputStream open(String tablespace, String file) throws IOException {
            uploaded.add(ShardId.ofFile(tablespace, 0, file).shard());
            return Files.newInputStream(laptop.resolve("store/" + file));
          }
        };
    through.awaitDeploy(through.startDeploy(List.of(request)), files, status -> {});
  }
}
