package io.splout.server.cluster.zookeeper;

import io.splout.json.Json;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;

/**
 * Caches the reports of the live DNodes, or of the live QNodes. A report is read from ZooKeeper
 * again only after a watch has said that it changed.
 */
final class ReportCache<T> {
  private record Entry<T>(T report, long joined) {}

  private final ZooKeeperSession session;
  private final String folder;
  private final Class<T> type;
  private final Map<String, Entry<T>> entries = new HashMap<>();
  private final Set<String> fresh = ConcurrentHashMap.newKeySet();

  ReportCache(ZooKeeperSession session, String role, Class<T> type) {
    this.session = session;
    this.type = type;
    folder = session.path(role);
  }

  String folder() {
    return folder;
  }

  void changed(String path) {
    fresh.remove(path);
  }

  void allChanged() {
    fresh.clear();
  }

  List<String> names() throws Exception {
    try {
      return session.client().getChildren().forPath(folder);
    } catch (KeeperException.NoNodeException e) {
      return List.of();
    }
  }

  /** Returns the reports by node name, in the order in which the nodes joined. */
  Map<String, T> read() throws Exception {
    List<String> names = names();
    entries.keySet().retainAll(Set.copyOf(names));
    for (String name : names) {
      // The report is marked as fresh before it is read, so that a change during the read clears
      // the mark and is not missed.
      if (fresh.add(folder + "/" + name) || !entries.containsKey(name)) {
        load(name);
      }
    }
    Map<String, T> reports = new LinkedHashMap<>();
    entries.entrySet().stream()
        .sorted(Comparator.comparingLong(entry -> entry.getValue().joined()))
        .forEach(entry -> reports.put(entry.getKey(), entry.getValue().report()));
    return reports;
  }

  private void load(String name) throws Exception {
    entries.remove(name);
    String path = folder + "/" + name;
    Stat stat = new Stat();
    try {
      byte[] data = session.client().getData().storingStatIn(stat).forPath(path);
      entries.put(
          name,
          new Entry<>(
              Json.read(ZNodeCompression.unpack(data), type, "The znode " + path),
              stat.getCzxid()));
    } catch (KeeperException.NoNodeException leftMeanwhile) {
      fresh.remove(path);
    }
  }
}
