package io.splout.server.dnode;

import static io.splout.server.Node.Role.QNODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.splout.json.Json;
import io.splout.key.PartitionMap;
import io.splout.manifest.Sha256;
import io.splout.server.TestCluster;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.Contents;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.DNodeReport;
import io.splout.server.cluster.DNodeReport.Holding;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.Placement;
import io.splout.server.cluster.QNodeReport;
import io.splout.server.cluster.controller.Controller;
import io.splout.server.cluster.controller.Operations;
import io.splout.server.cluster.controller.Policy;
import io.splout.server.cluster.zookeeper.CatalogStore;
import io.splout.server.cluster.zookeeper.ClusterWatcher;
import io.splout.server.cluster.zookeeper.EmbeddedZooKeeper;
import io.splout.server.cluster.zookeeper.NodeRegistration;
import io.splout.server.cluster.zookeeper.ZooKeeperSession;
import io.splout.server.dnode.store.ShardSetup;
import io.splout.server.dnode.store.StoredShard;
import io.splout.server.process.Resources;
import io.splout.server.rpc.ShardId;
import io.splout.settings.Settings;
import io.splout.testing.Ports;
import io.splout.testing.TestQNode;
import io.splout.wire.ClusterStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The reports of DNodes that hold as much as the documented limits allow, or more. */
class LargeReportTest {
  @TempDir Path folder;
  private final Random random = new Random(8);

  @Test
  void anyPatternOfShardsPassesThroughZooKeeperAndAnOversizedReportIsNamed() throws Exception {
    Map<String, Holding> versions = new HashMap<>();
    for (double share : List.of(1.0, 0.9, 0.5, 0.5, 0.5, 0.5, 0.2, 0.075, 0.027, 0.001)) {
      versions.put(
          "t/" + versions.size(),
          new Holding(some(share), 0, files(400), "x".repeat(1000), some(share), some(share), "y"));
    }
    DNodeReport largest = new DNodeReport("", 0, versions);
    // It would fit in a znode even if it did not compress at all.
    assertThat(Json.write(largest).length).isLessThan(900_000);
    DNodeReport oversized =
        new DNodeReport(
            "",
            0,
            Map.of("t/1", new Holding(Set.of(), 0, files(30_000), null, Set.of(), Set.of(), null)));

    try (Resources resources = new Resources()) {
      String address =
          resources.add(new EmbeddedZooKeeper(folder.resolve("zk"), Ports.free())).address();
      TestCluster cluster =
          resources.add(new TestCluster(folder)).set("zookeeper.connect", address);
      TestQNode qnode = new TestQNode(cluster.start("q", QNODE).qnodeUrl());
      ZooKeeperSession session =
          resources.add(new ZooKeeperSession(address, Settings.of(Map.of())));
      String fits = "127.0.0.1:" + Ports.free();
      String overflows = "127.0.0.1:" + Ports.free();
      resources.add(NodeRegistration.ofDNode(session, fits)).publish(largest);
      resources.add(NodeRegistration.ofDNode(session, overflows)).publish(oversized);
      AtomicReference<ClusterView> view = new AtomicReference<>();
      resources
          .add(
              new ClusterWatcher(
                  session,
                  new CatalogStore(session),
                  ClusterWatcher.Coverage.QNODE,
                  (latest, known) -> view.set(latest)))
          .start();

      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> view.get() != null && view.get().members().dnodes().size() == 2);
      assertThat(largest.equals(view.get().members().dnodes().get(fits))).isTrue();
      await()
          .untilAsserted(
              () ->
                  assertThat(qnode.http().get("/api/cluster", ClusterStatus.class).problems())
                      .anyMatch(p -> p.contains(overflows + " holds more than its report")));
    }
  }

  @Test
  void checksumsOfADeployWithoutManifestsArriveInBatches() {
    int shards = 3000;
    PartitionMap map =
        PartitionMap.ofBounds(IntStream.range(1, shards).mapToObj("k%05d"::formatted).toList());
    Map<Integer, ShardFile> unknown = new HashMap<>();
    map.shards().forEach(shard -> unknown.put(shard, ShardFile.UNKNOWN));
    Contents contents =
        new Contents(
            "file:/x", false, map, List.of(), List.of(), List.of(), unknown, List.of(), null,
            List.of());
    Map<String, Map<Integer, ShardFile>> real =
        Map.of("a", files(shards), "b", files(shards), "c", files(shards));
    Placement none = new Placement(Map.of(), Map.of(), Map.of());
    Catalog catalog =
        Operations.deploy(
            Catalog.empty("id"),
            real.keySet().stream()
                .map(t -> new Operations.Candidate(t, 2, contents, none))
                .toList(),
            "q",
            1000);
    List<StoredShard> disk = new ArrayList<>();
    real.forEach(
        (name, files) ->
            files.forEach(
                (shard, file) ->
                    disk.add(
                        new StoredShard(
                            "id",
                            new ShardId(name, 1, shard),
                            Path.of(""),
                            file.bytes(),
                            file.sha256(),
                            ShardSetup.NONE))));

    QNodeReport reachesBoth = new QNodeReport(Set.of(), Set.of("d1", "d2"), Map.of());
    List<Members.LiveQNode> qnodes = List.of(new Members.LiveQNode("q", reachesBoth));
    Controller controller = new Controller(new Policy(10, 1000, 60_000));
    for (int step = 0; step < 10 && catalog.tablespaces().isEmpty(); step++) {
      Map<String, Holding> held = new ReportBuilder(new Assignment(catalog, "d1"), disk).onDisk();
      assertThat(held.values().stream().mapToInt(holding -> holding.measured().size()).sum())
          .isLessThanOrEqualTo(4000);
      DNodeReport report = new DNodeReport("", 0, held);
      Members members = new Members(Map.of("d1", report, "d2", report), qnodes, 0);
      catalog = controller.step(catalog, members, 2000);
    }
    assertThat(catalog.tablespaces()).containsOnlyKeys(real.keySet());
    catalog
        .versions()
        .forEach(v -> assertThat(v.contents().shards().equals(real.get(v.tablespace()))).isTrue());
  }

  private Set<Integer> some(double share) {
    return IntStream.range(0, 50_000)
        .filter(shard -> random.nextDouble() < share)
        .boxed()
        .collect(Collectors.toSet());
  }

  private Map<Integer, ShardFile> files(int count) {
    Map<Integer, ShardFile> files = new HashMap<>();
    for (int shard = 0; shard < count; shard++) {
      files.put(
          shard,
          new ShardFile(null, random.nextInt(1 << 30), Sha256.of(Json.write(random.nextLong()))));
    }
    return files;
  }
}
