package io.splout.server.qnode.admin;

import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.DNodeReport;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.Placement;
import io.splout.server.cluster.Reach;
import io.splout.server.cluster.Tablespace;
import io.splout.server.cluster.Version;
import io.splout.wire.ClusterStatus;
import io.splout.wire.ClusterStatus.DNodeState;
import io.splout.wire.ClusterStatus.Health;
import io.splout.wire.TablespaceDetails;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Summarises a view of the cluster for an operator: its health, its nodes, tablespaces and deploys,
 * and its problems in plain words.
 */
final class ClusterSummary {
  private ClusterSummary() {}

  /**
   * @param ownProblems the problems that only this QNode knows about, and that are not in the view
   */
  static ClusterStatus of(ClusterView view, List<String> ownProblems) {
    Members members = view.members();
    Reach reach = new Reach(members);
    List<ClusterStatus.Tablespace> tablespaces =
        view.catalog().tablespaces().values().stream().map(t -> tablespace(t, reach)).toList();
    List<ClusterStatus.DNode> dnodes = dnodes(view);
    List<String> problems = new ArrayList<>();
    view.catalog()
        .tablespaces()
        .values()
        .forEach(t -> addUnavailable(t.currentVersion(), members, reach, problems));
    boolean unavailable = !problems.isEmpty();
    view.catalog()
        .tablespaces()
        .values()
        .forEach(t -> addRepairProblems(t.currentVersion(), members, reach, problems));
    problems.addAll(ownProblems);
    problems.addAll(StorageProblems.of(view));
    if (dnodes.stream()
        .noneMatch(d -> d.state() != DNodeState.MISSING || reach.isReached(d.name()))) {
      problems.add("No DNode is running. Start one with 'splout dnode'.");
    }
    problems.addAll(
        LinkProblems.of(view, reach, dnodes.stream().map(ClusterStatus.DNode::name).toList()));
    tablespaces.stream()
        .filter(t -> t.shardsUnderReplicated() > t.shardsUnavailable())
        .forEach(
            t ->
                problems.add(
                    "%s has fewer than %d copies of %d shard(s). They are made when a DNode is free to take them."
                        .formatted(t.name(), t.replication(), t.shardsUnderReplicated())));
    members
        .dnodes()
        .forEach(
            (name, report) ->
                report.versions().values().stream()
                    .filter(holding -> holding.problem() != null)
                    .limit(1)
                    .forEach(holding -> problems.add("DNode " + name + " " + holding.problem())));

    List<ClusterStatus.Deploy> deploys = new ArrayList<>();
    view.catalog()
        .deploys()
        .forEach(
            d ->
                deploys.add(
                    0,
                    new ClusterStatus.Deploy(
                        d.origin().at(), d.origin().sources(), DeployProgress.of(d, members))));
    Health health =
        unavailable ? Health.UNAVAILABLE : problems.isEmpty() ? Health.HEALTHY : Health.DEGRADED;
    return new ClusterStatus(
        health,
        problems,
        members.qnodes().stream().map(Members.LiveQNode::name).toList(),
        dnodes,
        tablespaces,
        deploys);
  }

  private static void addUnavailable(
      Version version, Members members, Reach reach, List<String> problems) {
    int shards = version.contents().shards().size();
    List<Integer> nowhere = reach.shardsWithFewerCopies(version, 1);
    if (!nowhere.isEmpty()) {
      boolean held = nowhere.stream().anyMatch(s -> !members.holders(version, s).isEmpty());
      problems.add(
          "%s cannot answer for %d of its %d shards: no %s holds them."
              .formatted(
                  version.tablespace(),
                  nowhere.size(),
                  shards,
                  held ? "DNode that QNodes reach" : "live DNode"));
    }
    List<Integer> unavailable = reach.unavailableShards(version);
    for (Members.LiveQNode qnode : members.qnodes()) {
      long count = unavailable.stream().filter(s -> !reach.canAnswer(qnode, version, s)).count();
      if (count > nowhere.size()) {
        problems.add(
            "%s cannot answer for %d of its %d shards through QNode %s, which reaches no DNode that holds them."
                .formatted(version.tablespace(), count, shards, qnode.name()));
      }
    }
  }

  private static void addRepairProblems(
      Version version, Members members, Reach reach, List<String> problems) {
    Placement placement = version.placement();
    List<Integer> lost =
        reach.shardsWithFewerCopies(version, 1).stream()
            .filter(shard -> members.holders(version, shard).isEmpty())
            .filter(
                shard ->
                    placement.dnodes(shard).stream()
                        .anyMatch(n -> members.holding(n, version).failing().contains(shard)))
            .toList();
    if (!lost.isEmpty()) {
      boolean mayReturn =
          lost.stream()
              .anyMatch(shard -> !members.dnodes().keySet().containsAll(placement.dnodes(shard)));
      problems.add(
          "%s has no copy of %d shard(s), and fetching them from %s failed. It needs a new deploy%s."
              .formatted(
                  version.tablespace(),
                  lost.size(),
                  version.contents().source(),
                  mayReturn ? ", unless a missing DNode returns" : ""));
      return;
    }
    members.dnodes().keySet().stream()
        .filter(placement::passesOver)
        .forEach(
            dnode ->
                problems.add(
                    "DNode %s kept failing to get shards of %s, so for now they go to others where they can. Check its disk and its log."
                        .formatted(dnode, version.tablespace())));
  }

  private static ClusterStatus.Tablespace tablespace(Tablespace tablespace, Reach reach) {
    Version version = tablespace.currentVersion();
    TablespaceDetails.KeptVersion current = TablespaceSummary.kept(version, reach);
    return new ClusterStatus.Tablespace(
        version.tablespace(),
        version.id(),
        version.createdAt(),
        tablespace.versions().stream().map(Version::id).toList(),
        current.shards(),
        current.bytes(),
        current.rows(),
        version.replication(),
        current.shardsUnavailable(),
        reach.shardsWithFewerCopies(version, version.replication()).size());
  }

  private static List<ClusterStatus.DNode> dnodes(ClusterView view) {
    Catalog catalog = view.catalog();
    Map<String, List<ShardFile>> placed = new HashMap<>();
    Map<String, List<ShardFile>> tableFiles = new HashMap<>();
    for (Version version : catalog.versions().toList()) {
      Collection<ShardFile> tables = version.contents().tableFiles().values();
      for (String dnode : version.placement().dnodes()) {
        tableFiles.computeIfAbsent(dnode, n -> new ArrayList<>()).addAll(tables);
      }
      for (int shard : version.contents().shards().keySet()) {
        for (String dnode : version.placement().dnodes(shard)) {
          placed
              .computeIfAbsent(dnode, n -> new ArrayList<>())
              .add(version.contents().shard(shard));
        }
      }
    }
    Set<String> names = new TreeSet<>(view.members().dnodes().keySet());
    names.addAll(placed.keySet());
    List<ClusterStatus.DNode> dnodes = new ArrayList<>();
    for (String name : names) {
      DNodeReport report = view.members().dnodes().get(name);
      List<ShardFile> shards = placed.getOrDefault(name, List.of());
      DNodeState state = report == null ? DNodeState.MISSING : DNodeState.LIVE;
      if (report != null && catalog.draining().contains(name)) {
        state = shards.isEmpty() ? DNodeState.DRAINED : DNodeState.DRAINING;
      }
      dnodes.add(
          new ClusterStatus.DNode(
              name,
              report == null ? "" : report.zone(),
              state,
              shards.size(),
              bytesOnDisk(shards) + bytesOnDisk(tableFiles.getOrDefault(name, List.of()))));
    }
    return dnodes;
  }

  /** Counts files with the same checksum once, because a DNode keeps them as links to one file. */
  private static long bytesOnDisk(List<ShardFile> files) {
    Set<String> seen = new HashSet<>();
    long bytes = 0;
    for (ShardFile file : files) {
      if (file.sha256() == null || seen.add(file.sha256())) {
        bytes += file.bytes();
      }
    }
    return bytes;
  }
}
