package io.splout.server.qnode.replica;

import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.Contents;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.Version;
import io.splout.server.sql.bind.TablespaceSchema;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Derives the routing table from a view of the cluster. */
public final class RoutingTables {
  private RoutingTables() {}

  public static RoutingTable of(ClusterView view) {
    Map<String, RoutingTable.Route> routes = new HashMap<>();
    view.catalog()
        .tablespaces()
        .forEach(
            (name, tablespace) ->
                routes.put(name, route(tablespace.currentVersion(), view.members())));
    return new RoutingTable(Map.copyOf(routes));
  }

  /**
   * Returns the DNodes to which a QNode keeps connections: the cluster's members, and any other on
   * which a shard is placed.
   */
  public static Set<String> dnodes(ClusterView view) {
    Set<String> names = new HashSet<>(view.dnodeNames());
    view.catalog().versions().forEach(version -> names.addAll(version.placement().dnodes()));
    return names;
  }

  public static RoutingTable.Route route(Version version, Members members) {
    Contents contents = version.contents();
    Map<Integer, List<String>> replicas = new HashMap<>();
    Map<Integer, List<String>> standbys = new HashMap<>();
    for (int shard : contents.shards().keySet()) {
      List<String> reported = members.holders(version, shard);
      List<String> placed = version.placement().dnodes(shard);
      // If no DNode reports the shard, those it was placed on are tried, because a DNode that has
      // only lost its ZooKeeper session still answers queries.
      replicas.put(shard, reported.isEmpty() ? placed : reported);
      if (!reported.isEmpty() && reported.size() < placed.size()) {
        standbys.put(shard, placed.stream().filter(name -> !reported.contains(name)).toList());
      }
    }
    return new RoutingTable.Route(
        version.id(),
        contents.keyTypes(),
        new TablespaceSchema(contents.tables(), contents.views()),
        contents.partitionMap(),
        contents.initStatements(),
        Map.copyOf(replicas),
        Map.copyOf(standbys));
  }
}
