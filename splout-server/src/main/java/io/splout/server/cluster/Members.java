package io.splout.server.cluster;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The live nodes of the cluster and their latest reports. A node's name is its {@code host:port}.
 *
 * @param qnodes the QNodes in the order in which they joined. This is a list because a change of
 *     order alone can change the controller, so it must make two values of this record differ.
 * @param connectedAt when the QNode that read these reports last connected to ZooKeeper, either at
 *     its start or after losing the connection
 */
public record Members(Map<String, DNodeReport> dnodes, List<LiveQNode> qnodes, long connectedAt) {
  public static final Members NONE = new Members(Map.of(), List.of(), 0);

  public record LiveQNode(String name, QNodeReport report) {
    public static List<LiveQNode> inOrderOf(Map<String, QNodeReport> reports) {
      return reports.entrySet().stream().map(e -> new LiveQNode(e.getKey(), e.getValue())).toList();
    }
  }

  public Members {
    dnodes = Collections.unmodifiableMap(new TreeMap<>(dnodes));
    qnodes = List.copyOf(qnodes);
  }

  /** Returns whether this QNode runs the controller, which falls to the QNode that joined first. */
  public boolean isController(String qnode) {
    return !qnodes.isEmpty() && qnodes.get(0).name().equals(qnode);
  }

  /** Returns what the DNode reports of the version. A DNode that is not live holds nothing. */
  public DNodeReport.Holding holding(String dnode, Version version) {
    DNodeReport report = dnodes.get(dnode);
    return report == null ? DNodeReport.Holding.NOTHING : report.holding(version);
  }

  /** Returns the live DNodes that the placement lists for the shard, and that report holding it. */
  public List<String> holders(Version version, int shard) {
    return version.placement().dnodes(shard).stream()
        .filter(n -> holds(n, version, shard))
        .toList();
  }

  public List<Integer> shardsWithFewerCopies(Version version, long copies) {
    return version.contents().shards().keySet().stream()
        .filter(shard -> holders(version, shard).size() < copies)
        .toList();
  }

  /** Returns the bytes that the live DNodes have received so far for a running deploy. */
  public long bytesReceived(Deploy deploy) {
    return deploy.staged().stream()
        .flatMap(version -> dnodes.values().stream().map(report -> report.holding(version)))
        .mapToLong(DNodeReport.Holding::bytesReceived)
        .sum();
  }

  public boolean holds(String dnode, Version version, int shard) {
    return holding(dnode, version).shards().contains(shard);
  }
}
