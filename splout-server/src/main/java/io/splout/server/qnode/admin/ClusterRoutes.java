package io.splout.server.qnode.admin;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.auth.Caller;
import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.Tablespace;
import io.splout.server.http.Access;
import io.splout.server.http.Exchange;
import io.splout.server.http.Routes;
import io.splout.wire.DNodeDetails;

/**
 * The read-only routes that describe the cluster, its tablespaces and its DNodes. They answer from
 * the view that this QNode already has, so they work while ZooKeeper cannot be reached.
 */
public final class ClusterRoutes {
  private final Cluster cluster;

  private ClusterRoutes(Cluster cluster) {
    this.cluster = cluster;
  }

  public static void addTo(Routes routes, Cluster cluster, DNodeDetailsSource detailsSource) {
    ClusterRoutes self = new ClusterRoutes(cluster);
    routes.add("GET", "/api/tablespaces", Access.READ, self::names);
    routes.addBlocking("GET", "/api/tablespace/{tablespace}/details", Access.READ, self::details);
    routes.addBlocking(
        "GET",
        "/api/cluster",
        Access.ADMIN,
        e -> e.json(200, ClusterSummary.of(cluster.viewFor(e), cluster.problems())));
    routes.addBlocking(
        "GET",
        "/api/dnode/{dnode}",
        Access.ADMIN,
        e -> e.json(200, dnodeDetails(e, cluster, detailsSource)));
  }

  private void names(Exchange exchange) {
    Caller caller = Caller.of(exchange.request());
    exchange.json(
        200,
        cluster.view().catalog().tablespaces().keySet().stream().filter(caller::mayRead).toList());
  }

  private void details(Exchange exchange) {
    ClusterView view = cluster.view();
    String name = exchange.path("tablespace");
    Tablespace tablespace = view.catalog().tablespaces().get(name);
    if (tablespace == null) {
      throw new SploutException(
          ErrorCode.UNKNOWN_TABLESPACE,
          "No tablespace is named '%.200s'. It was never deployed, or has been dropped."
              .formatted(name));
    }
    exchange.json(200, TablespaceSummary.of(tablespace, view.members()));
  }

  /**
   * Asks the DNode that the path names for its details. Only a member of the cluster is asked, so a
   * caller cannot make this QNode connect to any other address.
   */
  public static DNodeDetails dnodeDetails(
      Exchange exchange, Cluster cluster, DNodeDetailsSource detailsSource) {
    String dnode = exchange.path("dnode");
    ClusterView view = cluster.view();
    if (!view.members().dnodes().containsKey(dnode)) {
      String message =
          view.dnodeNames().contains(dnode)
              ? "DNode %.200s is down, or cut off from ZooKeeper. Check that it runs, and read its log."
              : "No live DNode is named '%.200s'. The console's overview and 'splout status' list the DNodes.";
      throw new SploutException(ErrorCode.NOT_FOUND, message.formatted(dnode));
    }
    return detailsSource.details(dnode);
  }
}
