package io.splout.server.dnode.fetch;

import io.splout.server.cluster.Version;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Counts, for each version that is being deployed, the bytes that reach this DNode from the source,
 * from peers and by upload. Files that it links or makes from its own add nothing.
 */
public final class ReceivedBytes {
  private final Map<String, Long> byVersion = new ConcurrentHashMap<>();

  public void add(FetchTask task, long bytes) {
    if (task.deploying()) {
      byVersion.merge(task.version().key(), bytes, Long::sum);
    }
  }

  /** Returns the counts by {@link Version#key}. */
  public Map<String, Long> byVersion() {
    return Map.copyOf(byVersion);
  }

  public void keepOnly(Set<String> versionKeys) {
    byVersion.keySet().retainAll(versionKeys);
  }
}
