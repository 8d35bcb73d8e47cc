package io.splout.server.qnode.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.splout.json.Json;
import io.splout.key.PartitionMap;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.Contents;
import io.splout.server.cluster.DNodeReport;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.Members.LiveQNode;
import io.splout.server.cluster.Placement;
import io.splout.server.cluster.QNodeReport;
import io.splout.server.cluster.Tablespace;
import io.splout.server.cluster.Version;
import io.splout.server.cluster.controller.Controller;
import io.splout.server.cluster.controller.Policy;
import io.splout.wire.ClusterStatus;
import io.splout.wire.ClusterStatus.Health;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Tests the status of a cluster in which one DNode holds two versions of the same one shard. */
class ClusterSummaryTest {
  private static final QNodeReport REACHES = new QNodeReport(Set.of(), Set.of("d:1"), Map.of());
  private static final QNodeReport FAILS =
      new QNodeReport(Set.of(), Set.of(), Map.of("d:1", "connection refused"));
  private static final DNodeReport.Holding HELD =
      new DNodeReport.Holding(Set.of(0), 0, Map.of(), null, Set.of(), Set.of(), null);
  private static final Map<String, DNodeReport> LIVE =
      Map.of("d:1", new DNodeReport("", 0, Map.of("t/1", HELD, "t/2", HELD)));

  private Catalog catalog =
      Catalog.empty("cluster")
          .withTablespace("t", new Tablespace(2, List.of(version(1), version(2)), List.of()));
  private long now;

  private static Version version(long id) {
    Map<Integer, Contents.ShardFile> files = Map.of(0, new Contents.ShardFile(1L, 4096, "same"));
    PartitionMap map = PartitionMap.ofBounds(List.of());
    return new Version(
        "t",
        id,
        0,
        1,
        new Contents(
            "file:/t", false, map, List.of(), List.of(), List.of(), files, List.of(), null,
            List.of()),
        new Placement(Map.of(0, List.of(new Placement.Copy("d:1", false))), Map.of(), Map.of()));
  }

  private ClusterStatus status(Map<String, DNodeReport> dnodes, LiveQNode... qnodes) {
    Members members = new Members(dnodes, List.of(qnodes), 0);
    catalog = new Controller(new Policy(2, 60_000, 60_000)).step(catalog, members, now);
    return ClusterSummary.of(new ClusterView(catalog, members), List.of());
  }

  private static LiveQNode sound(String name) {
    return new LiveQNode(name, REACHES);
  }

  @Test
  void linkedFilesCountOnce() {
    assertThat(status(LIVE, sound("a:1")).dnodes())
        .containsExactly(
            new ClusterStatus.DNode("d:1", "", ClusterStatus.DNodeState.LIVE, 2, 4096));
  }

  @Test
  void aLiveDNodeThatNoQNodeReachesCannotAnswer() {
    ClusterStatus status = status(LIVE, new LiveQNode("a:1", FAILS));
    assertThat(status.health()).isEqualTo(Health.UNAVAILABLE);
    assertThat(status.tablespaces().get(0).shardsUnavailable()).isEqualTo(1);
    assertThat(status.problems()).hasSize(2);
    assertThat(status.problems().get(1))
        .contains("DNode d:1", "QNode a:1", "connection refused", "dnode.host", "certificate");
  }

  @Test
  void oneQNodeThatCannotAnswerIsNamed() {
    ClusterStatus status = status(LIVE, sound("a:1"), new LiveQNode("b:1", FAILS));
    assertThat(status.health()).isEqualTo(Health.UNAVAILABLE);
    assertThat(status.problems()).hasSize(2).allMatch(p -> p.contains("b:1") && !p.contains("a:1"));
  }

  @Test
  void aDNodeThatIsCutOnlyFromZooKeeperStillAnswers() {
    ClusterStatus status = status(Map.of(), sound("a:1"));
    assertThat(status.health()).isEqualTo(Health.DEGRADED);
    assertThat(status.problems()).singleElement().asString().contains("d:1", "still answers");
    assertThat(status(Map.of(), new LiveQNode("a:1", FAILS)).health())
        .isEqualTo(Health.UNAVAILABLE);
  }

  @Test
  void aMissingQNodeIsNamedForAQuarterOfAnHour() {
    assertThat(status(LIVE, sound("a:1"), sound("a:2")).health()).isEqualTo(Health.HEALTHY);
    status(LIVE, sound("a:1"));
    now += 14 * 60_000;
    assertThat(status(LIVE, sound("a:1")).problems())
        .singleElement()
        .asString()
        .contains("QNode a:2 is missing");
    assertThat(Controller.waitsForTime(catalog)).isTrue();
    now += 2 * 60_000;
    assertThat(status(LIVE, sound("a:1")).health()).isEqualTo(Health.HEALTHY);
  }

  @Test
  void aQNodeThatRestartsOnAnotherPortIsNotMissing() {
    status(LIVE, sound("a:1"));
    assertThat(status(LIVE, sound("a:2")).health()).isEqualTo(Health.HEALTHY);
    assertThat(status(LIVE, sound("b:2")).problems().toString()).contains("a:2 is missing");
  }

  @Test
  void theCatalogAndQNodeReportOfRelease1StillOpen() {
    String stored =
        """
        {"clusterId": "c", "lastVersion": 0, "tablespaces": {}, "deploys": [],
         "missingSince": {}, "draining": []}""";
    assertThat(Json.read(stored.getBytes(UTF_8), Catalog.class, "catalog"))
        .isEqualTo(Catalog.empty("c"));
    assertThat(Json.read("{\"routing\": [\"t/1\"]}".getBytes(UTF_8), QNodeReport.class, "report"))
        .isEqualTo(new QNodeReport(Set.of("t/1"), Set.of(), Map.of()));
  }
}
