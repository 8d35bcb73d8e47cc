package io.splout.server.dnode;

import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.DNodeReport;
import io.splout.server.cluster.DNodeReport.Holding;
import io.splout.server.cluster.ShardSet;
import io.splout.server.cluster.Version;
import io.splout.server.dnode.Assignment.Verdict;
import io.splout.server.dnode.store.StoredShard;
import io.splout.server.rpc.ShardId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes a DNode's reports. The constructor goes through the shards on disk once, and each report
 * then adds only the fetches that are under way.
 */
final class ReportBuilder {
  /**
   * The most checksums in one report, since they do not compress. Each version reports its lowest
   * shards first. The controller copies those into the catalog, which makes room for the next.
   */
  private static final int MOST_MEASURED = 4000;

  private final Map<String, Holding> onDisk = new TreeMap<>();
  private final Assignment assignment;
  private int foreignShards;

  ReportBuilder(Assignment assignment, Collection<StoredShard> shards) {
    this.assignment = assignment;
    IdentityHashMap<Version, List<StoredShard>> byVersion = new IdentityHashMap<>();
    for (StoredShard shard : shards) {
      Version version = assignment.versionOf(shard);
      if (version != null && assignment.verdict(shard) != Verdict.DELETE_NOW) {
        byVersion.computeIfAbsent(version, unused -> new ArrayList<>()).add(shard);
      } else if (assignment.isForeign(shard)) {
        foreignShards++;
      }
    }
    Map<String, TreeMap<Integer, ShardFile>> measured = new HashMap<>();
    byVersion.forEach(
        (version, held) -> {
          for (StoredShard shard : held) {
            if (ShardFile.UNKNOWN.equals(version.contents().shards().get(shard.id().shard()))) {
              measured
                  .computeIfAbsent(version.key(), unused -> new TreeMap<>())
                  .put(shard.id().shard(), new ShardFile(null, shard.bytes(), shard.sha256()));
            }
          }
        });
    int share = Math.max(1, MOST_MEASURED / Math.max(1, measured.size()));
    byVersion.forEach(
        (version, held) -> {
          TreeMap<Integer, ShardFile> files = measured.getOrDefault(version.key(), new TreeMap<>());
          while (files.size() > share) {
            files.pollLastEntry();
          }
          ShardSet numbers = ShardSet.copyOf(held.stream().map(s -> s.id().shard()).toList());
          onDisk.put(version.key(), new Holding(numbers, 0, files, null, Set.of(), Set.of(), null));
        });
  }

  /** Returns the versions of which the DNode holds shards, without any fetches. */
  Map<String, Holding> onDisk() {
    return onDisk;
  }

  DNodeReport build(String zone, FetchScheduler fetches) {
    Map<String, Tally> tallies = new HashMap<>();
    for (FetchState fetch : fetches.all()) {
      String key = Version.key(fetch.id.tablespace(), fetch.id.version());
      Tally tally = tallies.computeIfAbsent(key, unused -> new Tally());
      tally.bytesArriving += fetch.bytesArrived();
      if (fetch.awaitsUpload()) {
        (fetch.id.namesTableFile() ? tally.awaitedTableFiles : tally.awaited).add(fetch.id.shard());
        tally.outOfReach = fetches.whySourceFailed(key);
      }
      if (fetch.awaitsChanges()) {
        tally.awaitedChanges.add(fetch.id.shard());
        tally.outOfReach = fetches.whySourceFailed(key);
      }
      String problem = fetch.problem;
      if (problem != null) {
        if (!fetch.id.namesTableFile()) {
          tally.failing.add(fetch.id.shard());
        } else if (!tally.tableFileFails) {
          tally.tableFileFails = true;
          tally.failing.addAll(wantedShardsBeside(fetch.id));
        }
        tally.problem = tally.problem == null ? problem : tally.problem;
      }
    }
    fetches
        .received()
        .byVersion()
        .forEach(
            (key, bytes) ->
                tallies.computeIfAbsent(key, unused -> new Tally()).bytesReceived = bytes);
    Map<String, Holding> versions = new TreeMap<>(onDisk);
    tallies.forEach(
        (key, tally) -> versions.put(key, tally.addTo(onDisk.getOrDefault(key, Holding.NOTHING))));
    return new DNodeReport(zone, fetches.workDone(), versions, null, foreignShards, null);
  }

  private List<Integer> wantedShardsBeside(ShardId file) {
    return assignment.wanted().keySet().stream()
        .filter(id -> id.version() == file.version() && id.tablespace().equals(file.tablespace()))
        .map(ShardId::shard)
        .toList();
  }

  /** Collects the fetches of one version. */
  private static final class Tally {
    final List<Integer> awaited = new ArrayList<>();
    final List<Integer> awaitedTableFiles = new ArrayList<>();
    final Set<Integer> failing = new HashSet<>();
    boolean tableFileFails;
    final List<Integer> awaitedChanges = new ArrayList<>();
    long bytesArriving;
    long bytesReceived;
    @Nullable String problem;
    @Nullable String outOfReach;

    Holding addTo(Holding held) {
      return new Holding(
          held.shards(),
          bytesArriving,
          held.measured(),
          problem,
          ShardSet.copyOf(failing),
          ShardSet.copyOf(awaitedTableFiles.isEmpty() ? awaited : awaitedTableFiles),
          outOfReach,
          ShardSet.copyOf(awaitedChanges),
          bytesReceived);
    }
  }
}
