package io.splout.server.dnode;

import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.DNodeReport;
import io.splout.server.cluster.DNodeReport.Holding;
import io.splout.server.cluster.Version;
import io.splout.server.dnode.store.ShardSetup;
import io.splout.server.dnode.store.StoredShard;
import io.splout.server.rpc.ShardId;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A DNode with no I/O, for simulations. It follows the real {@link Assignment}, a tick at a time.
 */
public final class ModelDNode {
  /** The default of {@code dnode.delete.delay}, at a second a tick. */
  public static final int DELETE_DELAY_TICKS = 10;

  public static final int SESSION_TICKS = 10;
  public static final int SURE_DELAY_TICKS = DELETE_DELAY_TICKS + 2 * SESSION_TICKS;

  /** The result of one tick of fetching. */
  public enum Supply {
    DONE,
    FLOWING,
    STALLED,
    FAILED
  }

  /** The rest of the simulated cluster, as a DNode sees it. */
  public interface Surroundings {
    Supply fetch(String dnode, Version version, int shard);

    void deleted(String dnode, ShardId shard);
  }

  private final String name;
  private final String zone;
  private final Map<ShardId, StoredShard> disk = new LinkedHashMap<>();
  private final Map<String, String> problems = new HashMap<>();
  private final Map<String, Set<Integer>> failing = new HashMap<>();
  private Map<ShardId, Integer> unwantedSince = Map.of();
  private Assignment assignment;
  private long workDone;
  private boolean diskFull;

  public ModelDNode(String name, String zone) {
    this.name = name;
    this.zone = zone;
  }

  /** Returns the DNode that a new process would be if it started on this DNode's data folder. */
  public ModelDNode restartedAs(String newName) {
    ModelDNode next = new ModelDNode(newName, zone);
    next.disk.putAll(disk);
    return next;
  }

  public String name() {
    return name;
  }

  public String zone() {
    return zone;
  }

  /** Returns the shards on disk. Removing one from this set simulates the loss of its file. */
  public Set<ShardId> disk() {
    return disk.keySet();
  }

  public void setDiskFull(boolean full) {
    diskFull = full;
  }

  public void follow(Catalog catalog) {
    if (assignment == null || !assignment.catalog().equals(catalog)) {
      assignment = new Assignment(catalog, name);
    }
  }

  /** Deletes and fetches. Delayed deletes wait while the DNode is cut off from ZooKeeper. */
  public void work(int tick, boolean connected, Surroundings surroundings) {
    if (assignment == null) {
      return;
    }
    Map<ShardId, Integer> stillUnwanted = new HashMap<>();
    for (StoredShard shard : List.copyOf(disk.values())) {
      Assignment.Verdict verdict = assignment.verdict(shard);
      if (verdict == Assignment.Verdict.KEEP) {
        continue;
      }
      int since = unwantedSince.getOrDefault(shard.id(), tick);
      if (verdict == Assignment.Verdict.DELETE_NOW
          || (connected
              && tick - since
                  >= (verdict == Assignment.Verdict.DELETE_WHEN_SURE
                      ? SURE_DELAY_TICKS
                      : DELETE_DELAY_TICKS))) {
        disk.remove(shard.id());
        surroundings.deleted(name, shard.id());
      } else {
        stillUnwanted.put(shard.id(), since);
      }
    }
    unwantedSince = stillUnwanted;
    problems.clear();
    failing.clear();
    assignment
        .wanted()
        .forEach(
            (id, version) -> {
              if (!disk.containsKey(id)) {
                fetch(
                    id,
                    version,
                    diskFull ? Supply.FAILED : surroundings.fetch(name, version, id.shard()));
              }
            });
  }

  private void fetch(ShardId id, Version version, Supply supply) {
    if (supply == Supply.FAILED) {
      problems.put(version.key(), "cannot get " + id);
      failing.computeIfAbsent(version.key(), key -> new HashSet<>()).add(id.shard());
    } else if (supply != Supply.STALLED) {
      workDone++;
    }
    if (supply == Supply.DONE) {
      ShardFile declared = version.contents().shard(id.shard());
      ShardFile file =
          declared.sha256() != null
              ? declared
              : new ShardFile(null, 100 + id.shard(), id.toString());
      disk.put(
          id,
          new StoredShard(
              assignment.catalog().clusterId(),
              id,
              Path.of(""),
              file.bytes(),
              file.sha256(),
              ShardSetup.NONE));
    }
  }

  public DNodeReport report() {
    Map<String, Holding> versions = new HashMap<>();
    problems.keySet().forEach(key -> holding(versions, key));
    for (StoredShard shard : disk.values()) {
      Version version = assignment == null ? null : assignment.versionOf(shard);
      if (version != null) {
        int number = shard.id().shard();
        Holding holding = holding(versions, version.key());
        holding.shards().add(number);
        if (version.contents().shard(number).sha256() == null) {
          holding.measured().put(number, new ShardFile(null, shard.bytes(), shard.sha256()));
        }
      }
    }
    return new DNodeReport(zone, workDone, versions);
  }

  private Holding holding(Map<String, Holding> versions, String key) {
    return versions.computeIfAbsent(
        key,
        unused ->
            new Holding(
                new HashSet<>(),
                0,
                new HashMap<>(),
                problems.get(key),
                failing.getOrDefault(key, Set.of()),
                Set.of(),
                null));
  }
}
