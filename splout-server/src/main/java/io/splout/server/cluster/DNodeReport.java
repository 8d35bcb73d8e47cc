package io.splout.server.cluster;

import io.splout.server.cluster.Contents.ShardFile;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a live DNode publishes about itself in ZooKeeper. The controller decides from these reports,
 * and QNodes route by them.
 *
 * @param zone the DNode's zone, or an empty string if it has none
 * @param workDone the bytes that the DNode has fetched or checksummed for fetches since it started.
 *     While this number grows, a deploy that waits for the DNode has not stalled.
 * @param versions what the DNode holds of each version, by {@link Version#key}
 * @param instance a random id that the DNode makes at each start, by which a QNode checks that the
 *     DNode's name leads to this DNode. A DNode of release 1.0 has none.
 * @param foreignShards how many shards the DNode holds that another cluster gave it
 * @param problem why the report leaves out the versions that the DNode holds, or null
 */
public record DNodeReport(
    String zone,
    long workDone,
    Map<String, Holding> versions,
    @Nullable String instance,
    int foreignShards,
    @Nullable String problem) {
  public DNodeReport(String zone, long workDone, Map<String, Holding> versions) {
    this(zone, workDone, versions, null, 0, null);
  }

  public DNodeReport withInstance(String id) {
    return new DNodeReport(zone, workDone, versions, id, foreignShards, problem);
  }

  /**
   * What one DNode holds of one version, and what it is still trying to get.
   *
   * @param shards the shards that it has verified and can query
   * @param bytesArriving the bytes that it has so far of the shards that it is fetching
   * @param measured the size and checksum that it found for shards whose checksum the catalog does
   *     not know. If there are thousands, it has only the lowest of them.
   * @param problem why it cannot get a shard that it should hold, or null
   * @param failing the shards that it should hold, and whose last fetch failed, or that of a table
   *     file
   * @param awaited the shards that it can get from neither the source nor a peer, and that it waits
   *     for the deploying client to upload. While it waits for table files, it lists only those.
   * @param outOfReach why it cannot get the awaited shards itself, or null
   * @param awaitedChanges the shards of which it needs only an update's changes uploaded. A DNode
   *     of release 1.0 leaves this out.
   * @param bytesReceived the bytes that have reached it in the version's deploy, while that runs
   */
  public record Holding(
      @ShardNumbers Set<Integer> shards,
      long bytesArriving,
      Map<Integer, ShardFile> measured,
      @Nullable String problem,
      @ShardNumbers Set<Integer> failing,
      @ShardNumbers Set<Integer> awaited,
      @Nullable String outOfReach,
      @ShardNumbers Set<Integer> awaitedChanges,
      long bytesReceived) {
    public static final Holding NOTHING =
        new Holding(Set.of(), 0, Map.of(), null, Set.of(), Set.of(), null);

    public Holding {
      awaitedChanges = awaitedChanges == null ? Set.of() : awaitedChanges;
    }

    /** Describes a DNode that has received nothing, and that awaits no changes. */
    public Holding(
        Set<Integer> shards,
        long bytesArriving,
        Map<Integer, ShardFile> measured,
        @Nullable String problem,
        Set<Integer> failing,
        Set<Integer> awaited,
        @Nullable String outOfReach) {
      this(shards, bytesArriving, measured, problem, failing, awaited, outOfReach, Set.of(), 0);
    }
  }

  /** Returns a small report that stands in for this one, and says why. */
  public DNodeReport withoutVersions(String why) {
    return new DNodeReport(zone, workDone, Map.of(), instance, foreignShards, why);
  }

  public Holding holding(Version version) {
    return versions.getOrDefault(version.key(), Holding.NOTHING);
  }
}
