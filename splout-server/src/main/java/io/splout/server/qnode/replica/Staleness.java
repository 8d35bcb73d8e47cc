package io.splout.server.qnode.replica;

import io.splout.server.rpc.KnownCatalog;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds the tablespaces that have changed without this QNode hearing of it from ZooKeeper, by
 * comparing its catalog with those that the DNodes know. This class is not thread-safe.
 *
 * <p>A higher revision alone does not prove that a catalog is newer, because a restore takes
 * ZooKeeper back to a lower one. A later reading alone does not prove it either, because a
 * ZooKeeper server that is cut from its leader goes on answering for a while. So both are used.
 */
public final class Staleness {
  /** How long a QNode has to learn of a change by itself after a DNode has told of it. */
  static final Duration PATIENCE = Duration.ofSeconds(3);

  /** Two nodes that are both in touch with ZooKeeper have readings no further apart than this. */
  private static final Duration READING_JITTER = Duration.ofSeconds(3);

  /** A reading that is this much later wins even with a lower revision. */
  private static final Duration DECISIVE_LEAD = Duration.ofSeconds(15);

  /**
   * The catalog that each DNode last told of. It still counts after that DNode has become
   * unreachable.
   */
  private final Map<String, KnownCatalog> heard = new HashMap<>();

  private Duration behindFor = Duration.ZERO;
  private Map<String, Long> lastServed = Map.of();

  public void hear(String dnode, KnownCatalog catalog) {
    heard.put(dnode, catalog);
  }

  public void retainOnly(Set<String> dnodes) {
    heard.keySet().retainAll(dnodes);
  }

  /**
   * Returns the tablespaces whose queries must be refused.
   *
   * @param elapsed the time since the last call
   */
  public Set<String> outdated(KnownCatalog own, Duration elapsed) {
    Set<String> changed = changed(own, newest(own));
    boolean stuck = !changed.isEmpty() && own.currentVersions().equals(lastServed);
    lastServed = own.currentVersions();
    behindFor = stuck ? behindFor.plus(elapsed) : Duration.ZERO;
    return behindFor.compareTo(PATIENCE) >= 0 ? changed : Set.of();
  }

  private KnownCatalog newest(KnownCatalog own) {
    return heard.values().stream()
        .sorted(Comparator.comparingLong(KnownCatalog::revision).reversed())
        .reduce(own, (best, other) -> supersedes(other, best) ? other : best);
  }

  private static boolean supersedes(KnownCatalog one, KnownCatalog other) {
    long lead = one.confirmedNanos() - other.confirmedNanos();
    boolean higher = one.clusterId().equals(other.clusterId()) && one.revision() > other.revision();
    return lead > (higher ? -READING_JITTER.toNanos() : DECISIVE_LEAD.toNanos());
  }

  private static Set<String> changed(KnownCatalog own, KnownCatalog newest) {
    Set<String> names = new TreeSet<>(newest.currentVersions().keySet());
    // A tablespace that an emptied ZooKeeper lacks was not dropped, and is still served.
    if (own.clusterId().equals(newest.clusterId())) {
      names.addAll(own.currentVersions().keySet());
    }
    names.removeIf(
        name ->
            Objects.equals(own.currentVersions().get(name), newest.currentVersions().get(name)));
    return names;
  }
}
