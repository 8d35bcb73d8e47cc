package io.splout.server.cluster.controller;

import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.Members;
import java.util.Map;
import java.util.TreeMap;

/**
 * Tells the DNodes that are gone from those that may be about to rejoin. A DNode is missing if it
 * should hold shards but is not live. After an outage of ZooKeeper or a restart of the whole
 * cluster, nodes return one by one, so a DNode's absence counts only from the moment when this
 * QNode itself was connected again.
 */
public final class MissingDNodes {
  /** This is long enough to start a DNode, or to reconnect to ZooKeeper, on a busy machine. */
  public static final long REJOIN_MILLIS = 10_000;

  private final Map<String, Long> since = new TreeMap<>();
  private final long sinceConnected;
  private final long sinceLastLoss;
  private final boolean anyAwaited;
  private final long now;
  private final UnreachedDNodes unreached;

  public MissingDNodes(Catalog catalog, Members members, long now) {
    this.now = now;
    unreached = new UnreachedDNodes(catalog, members, now);
    catalog
        .versions()
        .flatMap(version -> version.placement().dnodes().stream())
        .filter(dnode -> !members.dnodes().containsKey(dnode))
        .forEach(dnode -> since.put(dnode, catalog.missingSince().getOrDefault(dnode, now)));
    sinceConnected = now - members.connectedAt();
    anyAwaited = !catalog.draining().containsAll(since.keySet());
    sinceLastLoss =
        since.keySet().stream()
            .filter(dnode -> !catalog.draining().contains(dnode))
            .mapToLong(this::millisAway)
            .reduce(sinceConnected, Math::min);
  }

  /**
   * Returns whether this QNode connected, or a DNode went missing or out of reach, so recently that
   * DNodes may still rejoin. Until that time has passed, no request should be refused for lack of a
   * DNode.
   */
  public boolean mayStillRejoin() {
    return sinceLastLoss <= REJOIN_MILLIS || unreached.anyAwaited();
  }

  /** Returns the DNodes that are live in ZooKeeper, but that the QNodes do not reach well. */
  UnreachedDNodes unreached() {
    return unreached;
  }

  /** Returns, for each missing DNode, the time since which it has been missing. */
  Map<String, Long> since() {
    return since;
  }

  /** Returns how long the DNode has been away, or a negative number if it is not missing. */
  long millisAway(String dnode) {
    Long missingAt = since.get(dnode);
    return missingAt == null ? -1 : Math.max(0, Math.min(now - missingAt, sinceConnected));
  }

  /**
   * Returns how long a deploy waits for a missing DNode before it uses the other DNodes instead.
   */
  long deployGraceMillis(Policy policy) {
    return sinceConnected <= REJOIN_MILLIS
        ? Math.min(policy.repairGraceMillis(), REJOIN_MILLIS)
        : policy.deployGraceMillis();
  }

  /**
   * Returns whether the placing of a deploy's copies should wait for missing or unreached DNodes.
   * Otherwise the DNodes that were back first would get all of them.
   */
  boolean shouldDelayPlacing(Policy policy) {
    return (anyAwaited && sinceLastLoss <= deployGraceMillis(policy)) || unreached.anyAwaited();
  }
}
