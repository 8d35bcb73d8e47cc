package io.splout.server.cluster.controller;

import io.splout.manifest.Manifest;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.Placement;
import io.splout.server.cluster.Reach;
import io.splout.server.cluster.Tablespace;
import io.splout.server.cluster.Version;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the DNodes that hold each shard, for one step of the controller. A copy is never simply
 * taken away from a DNode. It is first marked as leaving, and is removed once DNodes report the
 * copies that replace it, and no QNode depends on it.
 *
 * <p>Copies go to the DNodes that are {@linkplain Reach#isWellReached well reached}. A DNode that
 * only some QNodes reach gets a copy only if the shard would otherwise have too few, and a DNode
 * that no QNode reaches gets none.
 */
final class Placer {
  private final Catalog catalog;
  private final Members members;
  private final MissingDNodes missing;
  private final Policy policy;
  private final long now;
  private final Reach reach;

  /** The DNodes that may be given copies: those that are live, reached and not draining. */
  private final Set<String> eligible;

  /** The eligible DNodes that are not well reached. */
  private final List<String> partlyReached;

  /**
   * By DNode, the bytes of the current versions. When a staged version is placed, its bytes count
   * instead of those of the version that it will replace.
   */
  private final Map<String, Long> servedBytes = new HashMap<>();

  /**
   * By DNode, the bytes of the old versions that are kept for a rollback. Old versions will soon be
   * deleted, so their bytes do not count when new shards are placed.
   */
  private final Map<String, Long> oldVersionBytes = new HashMap<>();

  private final Set<String> beingReplaced = new HashSet<>();

  Placer(Catalog catalog, Members members, MissingDNodes missing, Policy policy, long now) {
    this.missing = missing;
    this.catalog = catalog;
    this.members = members;
    this.policy = policy;
    this.now = now;
    eligible = new HashSet<>(members.dnodes().keySet());
    eligible.removeAll(catalog.draining());
    reach = missing.unreached().reach();
    eligible.removeIf(dnode -> !reach.isReached(dnode));
    partlyReached = eligible.stream().filter(n -> !reach.isWellReached(n)).sorted().toList();
    for (Tablespace tablespace : catalog.tablespaces().values()) {
      for (Version version : tablespace.versions()) {
        PlacementDraft.count(
            version, 1, version.id() == tablespace.current() ? servedBytes : oldVersionBytes);
      }
    }
  }

  /**
   * Returns the version with its placement brought up to date. Call it for the kept versions first,
   * and then for the staged ones.
   */
  Version place(Version stored) {
    Tablespace tablespace = catalog.tablespaces().get(stored.tablespace());
    boolean staged = tablespace == null || tablespace.version(stored.id()).isEmpty();
    // Failing DNodes are tracked only for kept versions. When a DNode cannot get a staged version,
    // the deploy fails and tells its client why.
    Version version =
        staged
            ? stored
            : stored.withPlacement(
                stored.placement().withSetbacks(FailingDNodes.of(stored, members, policy, now)));
    long grace = staged ? missing.deployGraceMillis(policy) : policy.repairGraceMillis();
    boolean current = tablespace != null && tablespace.current() == version.id();
    if (staged) {
      PlacementDraft.count(version, 1, servedBytes);
      if (tablespace != null && beingReplaced.add(version.tablespace())) {
        PlacementDraft.count(tablespace.currentVersion(), -1, servedBytes);
      }
    }
    Set<String> able = new HashSet<>(eligible);
    able.removeIf(version.placement()::passesOver);
    Set<String> preferred = new HashSet<>(able);
    partlyReached.forEach(preferred::remove);
    PlacementDraft draft =
        new PlacementDraft(
            version, members, preferred, staged || current ? servedBytes : oldVersionBytes);
    draft.listStrays();
    for (int shard : version.contents().shards().keySet()) {
      for (String dnode : draft.staying(shard)) {
        if (catalog.draining().contains(dnode) || missing.millisAway(dnode) > grace) {
          draft.leave(shard, dnode);
        } else if (keepsFailing(version, dnode, shard) && !draft.staying(shard).containsAll(able)) {
          draft.leave(shard, dnode);
          draft.remove(shard, dnode);
        } else if (hasStayedUnreached(dnode, staged)) {
          // A copy leaves only for a better place, except that a deploy never counts a copy that
          // no QNode reaches.
          boolean reached = reach.isReached(dnode);
          if ((staged && !reached)
              || !draft.staying(shard).containsAll(reached ? preferred : able)) {
            draft.leave(shard, dnode);
          }
        }
      }
    }
    if (!staged || !missing.shouldDelayPlacing(policy)) {
      fill(version, draft, tablespace == null ? version : tablespace.currentVersion());
    }
    version.contents().shards().keySet().forEach(shard -> releaseLeaving(version, draft, shard));
    if (!staged && draft.isSettled()) {
      Balancer balancer = new Balancer(draft);
      balancer.spreadOverZones();
      if (current) {
        balancer.evenOutBytes();
      }
    }
    Placement placement = draft.toPlacement();
    return placement.equals(stored.placement()) ? stored : stored.withPlacement(placement);
  }

  private boolean hasStayedUnreached(String dnode, boolean staged) {
    long grace = staged ? 0 : policy.repairGraceMillis();
    return missing.unreached().millisUnreached(dnode)
        > Math.max(grace, MissingDNodes.REJOIN_MILLIS);
  }

  private boolean keepsFailing(Version version, String dnode, int shard) {
    return version.placement().passesOver(dnode)
        && members.holding(dnode, version).failing().contains(shard)
        && !members.holds(dnode, version, shard);
  }

  /**
   * Adds copies to the shards that have too few. Shards whose file is in the current version, or
   * can be made from one there, are placed first, because the DNodes that hold those files are the
   * best place for them. The others follow, largest first.
   */
  private void fill(Version version, PlacementDraft draft, Version current) {
    List<Integer> lacking =
        version.contents().shards().keySet().stream()
            .filter(shard -> draft.staying(shard).size() < version.replication())
            .sorted(
                Comparator.<Integer, Boolean>comparing(
                        s -> baseHolders(version, current, s).isEmpty())
                    .thenComparingLong(shard -> -draft.bytes(shard)))
            .toList();
    for (int shard : lacking) {
      List<String> baseHolders = baseHolders(version, current, shard);
      while (draft.staying(shard).size() < version.replication()) {
        Optional<String> best = bestPlace(version, draft, shard, baseHolders);
        if (best.isEmpty()) {
          break;
        }
        draft.add(shard, best.get());
      }
    }
  }

  /**
   * Chooses the DNode for one more copy of the shard. In order of importance, it prefers a DNode
   * that is able to get the file, one that is well reached, one in a new zone, one that already has
   * the file or its base, and one with a light load.
   */
  private Optional<String> bestPlace(
      Version version, PlacementDraft draft, int shard, List<String> baseHolders) {
    List<String> staying = draft.staying(shard);
    Set<String> zones = Set.copyOf(draft.zones(staying));
    Optional<String> lightest =
        draft
            .lightestInNewZone(shard)
            .or(() -> draft.lightestFirst().stream().filter(n -> !staying.contains(n)).findFirst());
    return Stream.of(
            draft.leaving(shard),
            baseHolders,
            lightest.stream().toList(),
            partlyReached,
            version.placement().setbacks().keySet())
        .flatMap(Collection::stream)
        .filter(dnode -> eligible.contains(dnode) && !staying.contains(dnode))
        .min(
            Comparator.<String, Boolean>comparing(
                    dnode ->
                        version.placement().passesOver(dnode)
                            && !members.holds(dnode, version, shard))
                .thenComparing(dnode -> !reach.isWellReached(dnode))
                .thenComparing(dnode -> zones.contains(draft.zone(dnode)))
                .thenComparing(dnode -> !members.holds(dnode, version, shard))
                .thenComparing(dnode -> !baseHolders.contains(dnode))
                .thenComparingLong(draft::load)
                .thenComparingLong(draft::total));
  }

  /**
   * Returns the DNodes whose copy of this shard in the current version is the same file, or the one
   * that an update's changes apply to.
   */
  private static List<String> baseHolders(Version version, Version current, int shard) {
    ShardFile file = version.contents().shard(shard);
    String old = current.contents().shards().getOrDefault(shard, ShardFile.UNKNOWN).sha256();
    Manifest.Changes changes = file.changes();
    boolean usable =
        old != null
            && (old.equals(file.sha256()) || (changes != null && old.equals(changes.baseSha256())));
    return usable && current.id() != version.id() ? current.placement().staying(shard) : List.of();
  }

  /**
   * Removes the shard's leaving copies once the staying ones are reported and reached. A missing
   * DNode that no other could replace stays listed, so that its copy counts again if it returns.
   */
  private void releaseLeaving(Version version, PlacementDraft draft, int shard) {
    List<String> leaving = draft.leaving(shard);
    if (leaving.isEmpty() || !draft.isConfirmed(shard)) {
      return;
    }
    boolean replaced = draft.staying(shard).size() >= version.replication();
    for (String dnode : leaving) {
      boolean unwanted =
          replaced || (catalog.draining().contains(dnode) && !missing.shouldDelayPlacing(policy));
      if (unwanted && reach.canReplace(dnode, draft.staying(shard))) {
        draft.remove(shard, dnode);
      }
    }
  }
}
