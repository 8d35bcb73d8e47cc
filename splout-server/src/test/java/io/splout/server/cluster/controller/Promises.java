package io.splout.server.cluster.controller;

import io.splout.manifest.Manifest;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.Deploy;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.StagedCheck;
import io.splout.server.cluster.Version;
import io.splout.server.dnode.ModelDNode;
import io.splout.server.rpc.ShardId;
import io.splout.wire.DeployStatus.State;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Checks the invariants that must hold at every step of a simulation. It works out by itself which
 * version should be serving, from the outcomes that operators were told.
 */
final class Promises {
  private final Map<String, Long> serving = new HashMap<>();
  private final Map<Long, List<String>> begun = new HashMap<>();
  private final Map<Long, State> outcomes = new HashMap<>();
  private final Set<Long> overtaken = new HashSet<>();
  private final Set<String> passedChecks = new HashSet<>();
  private int checkedCommits;

  static void require(boolean holds, String promise, Object subject) {
    if (!holds) {
      throw new AssertionError(promise + ": " + subject);
    }
  }

  Collection<State> outcomes() {
    return outcomes.values();
  }

  /** Returns how many versions that have checks went live. */
  int checkedCommits() {
    return checkedCommits;
  }

  void checked(StagedCheck check, boolean holds) {
    if (holds) {
      passedChecks.add(check.version().key() + check.check().name());
    }
  }

  private void requireChecked(Version version) {
    for (Manifest.Check check : version.contents().checks()) {
      require(
          passedChecks.contains(version.key() + check.name()),
          "A version goes live only after each of its checks has passed",
          check);
    }
    checkedCommits += version.contents().checks().isEmpty() ? 0 : 1;
  }

  void begun(long id, List<String> tablespaces) {
    require(begun.put(id, tablespaces) == null, "A version number is given out once", id);
  }

  void cancelAnswered(long id, boolean accepted) {
    require(accepted != outcomes.containsKey(id), "A cancel wins unless the deploy has ended", id);
    if (accepted) {
      outcomes.put(id, State.CANCELLED);
    }
  }

  void rolledBack(String tablespace, long id) {
    serving.put(tablespace, id);
    overtake(tablespace, Long.MAX_VALUE);
  }

  void dropped(String tablespace) {
    serving.remove(tablespace);
    overtake(tablespace, Long.MAX_VALUE);
  }

  private void overtake(String tablespace, long by) {
    begun.forEach(
        (id, names) -> {
          if (id < by && names.contains(tablespace)) {
            overtaken.add(id);
          }
        });
  }

  /**
   * @param fetched the shards that have really been on some DNode's disk
   */
  void stepped(Catalog before, Catalog after, Members seen, Set<ShardId> fetched) {
    LinkPromises.stepped(before, after, seen);
    for (Deploy deploy : before.deploys()) {
      if (deploy.running()
          && after.deploy(deploy.version()).orElseThrow().state() == State.FINISHED) {
        require(!overtaken.contains(deploy.version()), "An overtaken deploy never commits", deploy);
        for (Version version : deploy.staged()) {
          requireHeld(version, before, seen, fetched);
          requireChecked(version);
          serving.put(version.tablespace(), version.id());
          overtake(version.tablespace(), version.id());
        }
      }
    }
    Set<String> kept = after.versions().map(Version::key).collect(Collectors.toSet());
    before
        .versions()
        .map(Version::key)
        .filter(key -> !kept.contains(key))
        .forEach(
            key ->
                require(
                    seen.qnodes().stream()
                        .noneMatch(qnode -> qnode.report().routing().contains(key)),
                    "A version in use is never dropped",
                    key));
  }

  private static void requireHeld(
      Version version, Catalog catalog, Members seen, Set<ShardId> fetched) {
    Predicate<String> reached =
        dnode -> seen.qnodes().stream().anyMatch(q -> q.report().reached().contains(dnode));
    long eligible =
        seen.dnodes().keySet().stream()
            .filter(n -> !catalog.draining().contains(n))
            .filter(reached)
            .count();
    for (int shard : version.contents().shards().keySet()) {
      long copies =
          seen.dnodes().keySet().stream()
              .filter(reached)
              .filter(n -> seen.holds(n, version, shard))
              .count();
      require(
          fetched.contains(version.shardId(shard))
              && copies >= Math.max(1, Math.min(eligible, version.replication())),
          "A deploy commits only when every shard is held and reached",
          version.shardId(shard));
    }
  }

  void check(Catalog catalog) {
    for (Deploy deploy : catalog.deploys()) {
      State told =
          deploy.running()
              ? outcomes.get(deploy.version())
              : outcomes.putIfAbsent(deploy.version(), deploy.state());
      require(told == null || told == deploy.state(), "A deploy ends once", deploy);
    }
    Map<String, Long> current = new HashMap<>();
    catalog
        .tablespaces()
        .forEach(
            (name, tablespace) -> {
              current.put(name, tablespace.current());
              require(
                  tablespace.version(tablespace.current()).isPresent(),
                  "The current version is kept",
                  name);
              for (Version version : tablespace.versions()) {
                require(
                    outcomes.get(version.id()) == State.FINISHED,
                    "Only finished deploys leave versions",
                    version);
              }
            });
    require(current.equals(serving), "A deploy is all or nothing", List.of(current, serving));
    catalog
        .versions()
        .forEach(
            version -> {
              for (int shard : version.placement().copies().keySet()) {
                List<String> dnodes = version.placement().dnodes(shard);
                require(
                    Set.copyOf(dnodes).size() == dnodes.size(),
                    "Copies are on distinct DNodes",
                    version);
              }
            });
  }

  /** Checks what the disks of the running DNodes hold once nothing changes any more. */
  static void requireRepaired(Catalog catalog, Collection<ModelDNode> running) {
    require(catalog.deploys().stream().noneMatch(Deploy::running), "No deploy hangs", catalog);
    List<ModelDNode> eligible =
        running.stream().filter(dnode -> !catalog.draining().contains(dnode.name())).toList();
    long copies = 0;
    for (Version version : catalog.versions().toList()) {
      int expected = Math.min(version.replication(), eligible.size());
      for (int shard : version.contents().shards().keySet()) {
        ShardId id = version.shardId(shard);
        List<ModelDNode> holders = eligible.stream().filter(n -> n.disk().contains(id)).toList();
        require(holders.size() == expected, "Replication is full", id);
        require(zones(holders) == Math.min(expected, zones(eligible)), "Zones are spread", id);
        copies += expected;
      }
    }
    require(
        running.stream().mapToLong(dnode -> dnode.disk().size()).sum() == copies,
        "Drained DNodes are empty, and nothing is surplus",
        catalog);
    catalog.tablespaces().values().forEach(t -> requireEven(t.currentVersion(), eligible));
  }

  private static long zones(List<ModelDNode> dnodes) {
    return dnodes.stream().map(n -> n.zone().isEmpty() ? n.name() : n.zone()).distinct().count();
  }

  /**
   * Checks that the loads within a zone differ by at most a tenth, or by little more than one
   * shard.
   */
  private static void requireEven(Version version, List<ModelDNode> eligible) {
    Map<Integer, ShardFile> files = version.contents().shards();
    long largest = files.values().stream().mapToLong(ShardFile::bytes).max().orElseThrow();
    Map<String, LongSummaryStatistics> zones = new HashMap<>();
    for (ModelDNode dnode : eligible) {
      zones
          .computeIfAbsent(dnode.zone(), zone -> new LongSummaryStatistics())
          .accept(
              dnode.disk().stream()
                  .filter(id -> id.equals(version.shardId(id.shard())))
                  .mapToLong(id -> files.get(id.shard()).bytes())
                  .sum());
    }
    for (LongSummaryStatistics loads : zones.values()) {
      require(
          loads.getMax() - loads.getMin() <= Math.max(loads.getMax() / 10, largest * 10 / 9 + 1),
          "Bytes are even",
          loads);
    }
  }
}
