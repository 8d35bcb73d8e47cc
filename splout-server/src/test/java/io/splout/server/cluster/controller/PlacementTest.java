package io.splout.server.cluster.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.manifest.Manifest;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.Placement;
import io.splout.server.cluster.controller.Operations.Candidate;
import io.splout.server.dnode.ModelDNode;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests which DNodes get the copies of shards, and when those copies move. */
class PlacementTest {
  private static Candidate shop(int replication, int shards) {
    return Candidates.of("shop", replication, shards, shard -> 100);
  }

  @Test
  void spreadsBytesRatherThanShards() {
    CalmCluster cluster = new CalmCluster("a", "b");
    cluster.deploy(Candidates.of("shop", 1, 5, shard -> shard == 3 ? 400 : 100));
    assertThat(cluster.shardCounts()).containsExactlyInAnyOrder(1, 4);
  }

  @Test
  void putsACopyInEachZoneEvenIfOneIsSmall() {
    CalmCluster cluster = new CalmCluster("a@east", "b@east", "c@east", "d@west");
    cluster.deploy(shop(2, 6));
    cluster.settle();
    assertThat(cluster.shardCounts()).containsExactly(2, 2, 2, 6);
  }

  @Test
  void saysThatCopiesAreMissingAndTopsUp() {
    CalmCluster cluster = new CalmCluster("a");
    long id = cluster.deploy(shop(2, 4));
    assertThat(cluster.status(id).outcome()).contains("1 of 2 copies");
    cluster.join("b");
    cluster.settle();
    assertThat(cluster.shardCounts()).containsExactly(4, 4);
  }

  @Test
  void saysWhenARedeployAsksForFewerCopies() {
    CalmCluster cluster = new CalmCluster("a", "b");
    cluster.deploy(shop(2, 4));
    assertThat(cluster.status(cluster.deploy(shop(2, 4))).outcome()).isEmpty();
    assertThat(cluster.status(cluster.deploy(shop(1, 4))).outcome())
        .contains("from 2 to 1", "-r 2");
  }

  @Test
  void leavesUnchangedShardsWhereTheyAre() {
    CalmCluster cluster = new CalmCluster("a", "b", "c", "d", "e");
    cluster.deploy(shop(2, 20));
    Placement before = cluster.current("shop").placement();
    long id = cluster.deploy(Candidates.of("shop", 2, 20, shard -> shard % 7 == 0 ? 101 : 100));
    cluster.settle();
    assertThat(cluster.current("shop").id()).isEqualTo(id);
    IntStream.range(0, 20)
        .filter(shard -> shard % 7 != 0)
        .forEach(
            shard ->
                assertThat(cluster.current("shop").placement().dnodes(shard))
                    .containsExactlyInAnyOrderElementsOf(before.dnodes(shard)));
  }

  @Test
  void givesUpdatedShardsToTheDNodesThatHoldTheirBase() {
    CalmCluster cluster = new CalmCluster("a", "b", "c", "d", "e");
    Candidate first = shop(2, 20);
    cluster.deploy(first);
    Placement before = cluster.current("shop").placement();
    // The sizes now rise with the shard's number, so a placement by size alone would differ.
    Map<Integer, ShardFile> updated = new HashMap<>(first.contents().shards());
    updated.replaceAll(
        (shard, old) ->
            new ShardFile(
                1L,
                1000 + shard * shard / 9,
                "new-" + shard,
                new Manifest.Changes(old.sha256(), 1, "changes")));
    long id =
        cluster.deploy(
            new Candidate(
                "shop",
                2,
                first.contents().withShards(updated),
                new Placement(Map.of(), Map.of(), Map.of())));
    assertThat(cluster.current("shop").id()).isEqualTo(id);
    for (int shard : updated.keySet()) {
      assertThat(cluster.current("shop").placement().dnodes(shard))
          .containsExactlyInAnyOrderElementsOf(before.dnodes(shard));
    }
  }

  @Test
  void givesANewDNodeItsShareOfTablespacesOfOneShard() {
    CalmCluster cluster = new CalmCluster("a", "b");
    IntStream.range(0, 12).forEach(n -> cluster.deploy(Candidates.of("t" + n, 1, 1, shard -> 100)));
    assertThat(cluster.shardCounts()).containsExactly(6, 6);
    cluster.join("c");
    cluster.settle();
    assertThat(cluster.shardCounts()).containsExactly(4, 4, 4);
    assertThat(cluster.fetches).isEqualTo(16);
  }

  @Test
  void spreadsTheRepairOfSmallTablespaces() {
    CalmCluster cluster = new CalmCluster("a", "b", "c");
    IntStream.range(0, 12).forEach(n -> cluster.deploy(Candidates.of("t" + n, 1, 1, shard -> 100)));
    cluster.dnodes.remove("c");
    cluster.settle();
    assertThat(cluster.shardCounts()).containsExactly(6, 6);
    assertThat(cluster.fetches).isEqualTo(16);
  }

  @Test
  void copiesNothingForADNodeThatReturnsInTimeOrUnderANewName() {
    CalmCluster cluster = new CalmCluster("a", "b", "c");
    cluster.deploy(shop(2, 6));
    ModelDNode away = cluster.dnodes.remove("c");
    cluster.run(4);
    cluster.dnodes.put("c", away.restartedAs("c"));
    cluster.settle();
    cluster.dnodes.put("z", cluster.dnodes.remove("c").restartedAs("z"));
    cluster.settle();
    assertThat(cluster.fetches).isEqualTo(12);
  }

  @Test
  void aRepairThatKeepsFailingGoesElsewhere() {
    CalmCluster cluster = new CalmCluster("a", "b", "c", "d");
    cluster.deploy(shop(2, 8));
    cluster.dnodes.get("a").setDiskFull(true);
    cluster.dnodes.remove("d");
    cluster.run(18);
    assertThat(cluster.members().shardsWithFewerCopies(cluster.current("shop"), 2)).isEmpty();
  }

  @Test
  void aMoveThatKeepsFailingIsGivenUpForAWhile() {
    CalmCluster cluster = new CalmCluster("a");
    cluster.deploy(shop(1, 6));
    cluster.join("full");
    cluster.dnodes.get("full").setDiskFull(true);
    cluster.run(10);
    assertThat(cluster.current("shop").placement().dnodes()).containsExactly("a");

    cluster.join("b");
    cluster.run(40);
    assertThat(cluster.shardCounts()).containsExactly(3, 3, 0);

    cluster.dnodes.get("full").setDiskFull(false);
    cluster.run(10);
    cluster.settle();
    assertThat(cluster.shardCounts()).containsExactly(2, 2, 2);
  }

  @Test
  void aCopyWithNowhereElseToGoIsMadeAsSoonAsItCanBe() {
    CalmCluster cluster = new CalmCluster("a");
    cluster.deploy(shop(2, 4));
    cluster.join("b");
    cluster.dnodes.get("b").setDiskFull(true);
    cluster.run(15);
    cluster.dnodes.get("b").setDiskFull(false);
    cluster.run(1);
    assertThat(cluster.shardCounts()).containsExactly(4, 4);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 60})
  void anEmptyDNodeThatJoinsUnderTheNameOfADeadDrainedOneTakesShards(int ticksLater) {
    CalmCluster cluster = new CalmCluster("a", "b");
    cluster.deploy(shop(1, 4));
    cluster.dnodes.remove("a");
    cluster.catalog = Operations.drain(cluster.catalog, "a", true, cluster.members());
    cluster.run(ticksLater);
    cluster.join("a");
    cluster.settle();
    assertThat(cluster.shardCounts()).containsExactly(2, 2);
  }

  @Test
  void aDrainOutlastsARestartDuringItAndAfterIt() {
    CalmCluster cluster = new CalmCluster("a", "b");
    cluster.deploy(shop(1, 4));
    cluster.catalog = Operations.drain(cluster.catalog, "a", true, cluster.members());
    for (int restart = 0; restart < 2; restart++) {
      var stopped = cluster.dnodes.remove("a");
      cluster.run(20);
      cluster.dnodes.put("a", stopped);
      cluster.settle();
      assertThat(cluster.shardCounts()).containsExactly(0, 4);
    }
  }

  @Test
  void drainsADNodeButNotTheLastOrAStranger() {
    CalmCluster cluster = new CalmCluster("a", "b");
    cluster.deploy(shop(1, 4));
    cluster.catalog = Operations.drain(cluster.catalog, "a", true, cluster.members());
    cluster.settle();
    assertThat(cluster.shardCounts()).containsExactly(0, 4);
    assertThatThrownBy(() -> Operations.drain(cluster.catalog, "b", true, cluster.members()))
        .hasMessageContaining("last DNode");
    assertThatThrownBy(() -> Operations.drain(cluster.catalog, "x", true, cluster.members()))
        .hasMessageContaining("No DNode is named 'x'");
    cluster.catalog = Operations.drain(cluster.catalog, "a", false, cluster.members());
    cluster.settle();
    assertThat(cluster.shardCounts()).containsExactly(2, 2);
  }
}
