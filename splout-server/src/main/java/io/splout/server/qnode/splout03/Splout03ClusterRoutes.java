package io.splout.server.qnode.splout03;

import io.splout.error.SploutException;
import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.Tablespace;
import io.splout.server.http.Access;
import io.splout.server.http.Exchange;
import io.splout.server.http.Routes;
import io.splout.server.qnode.admin.Cluster;
import io.splout.server.qnode.admin.ClusterRoutes;
import io.splout.server.qnode.admin.DNodeDetailsSource;
import io.splout.wire.DNodeDetails;
import io.splout.wire.TablespaceInfo;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves the routes by which Splout 0.3's clients read the state of the cluster. */
public final class Splout03ClusterRoutes {
  private static final int DNODES_ASKED_AT_ONCE = 32;

  private final Cluster cluster;
  private final DNodeDetailsSource detailsSource;

  private Splout03ClusterRoutes(Cluster cluster, DNodeDetailsSource detailsSource) {
    this.cluster = cluster;
    this.detailsSource = detailsSource;
  }

  public static void addTo(Routes routes, Cluster cluster, DNodeDetailsSource detailsSource) {
    Splout03ClusterRoutes self = new Splout03ClusterRoutes(cluster, detailsSource);
    routes.addBlocking("GET", "/api/tablespace/{tablespace}", Access.READ, self::tablespace);
    routes.addBlocking("GET", "/api/tablespace/{tablespace}/versions", Access.READ, self::versions);
    routes.addBlocking("GET", "/api/overview", Access.ADMIN, self::overview);
    routes.add(
        "GET",
        "/api/dnodelist",
        Access.ADMIN,
        e -> e.json(200, cluster.view().members().dnodes().keySet()));
    routes.addBlocking("GET", "/api/dnode/{dnode}/status", Access.ADMIN, self::dnodeStatus);
    routes.addBlocking(
        "GET",
        "/api/deployments",
        Access.ADMIN,
        e -> e.json(200, Splout03Shapes.deployments(cluster.view())));
  }

  private void tablespace(Exchange exchange) {
    ClusterView view = cluster.view();
    Tablespace tablespace = view.catalog().tablespaces().get(exchange.path("tablespace"));
    exchange.json(
        200,
        tablespace == null
            ? null
            : Splout03Shapes.tablespace(tablespace.currentVersion(), view.members()));
  }

  private void versions(Exchange exchange) {
    ClusterView view = cluster.view();
    Tablespace tablespace = view.catalog().tablespaces().get(exchange.path("tablespace"));
    Map<Long, TablespaceInfo> versions = new TreeMap<>();
    if (tablespace != null) {
      tablespace
          .versions()
          .forEach(v -> versions.put(v.id(), Splout03Shapes.tablespace(v, view.members())));
    }
    exchange.json(200, versions);
  }

  private void dnodeStatus(Exchange exchange) {
    DNodeDetails details = ClusterRoutes.dnodeDetails(exchange, cluster, detailsSource);
    boolean strict = Splout03Shapes.isStrictClient(exchange);
    exchange.json(200, Splout03Shapes.dnode(details, cluster.view(), strict));
  }

  private void overview(Exchange exchange) throws InterruptedException {
    ClusterView view = cluster.view();
    Map<String, TablespaceInfo> tablespaces = new TreeMap<>();
    view.catalog()
        .tablespaces()
        .forEach(
            (name, t) ->
                tablespaces.put(
                    name, Splout03Shapes.tablespace(t.currentVersion(), view.members())));
    boolean strict = Splout03Shapes.isStrictClient(exchange);
    Map<String, Object> dnodes = new ConcurrentSkipListMap<>();
    ExecutorService pool = Executors.newFixedThreadPool(DNODES_ASKED_AT_ONCE);
    try {
      pool.invokeAll(
          view.members().dnodes().keySet().stream()
              .<Callable<Object>>map(name -> () -> dnodes.put(name, statusOf(name, view, strict)))
              .toList());
    } finally {
      pool.shutdown();
    }
    int size = view.members().dnodes().size() + view.members().qnodes().size();
    exchange.json(200, Map.of("dNodes", dnodes, "tablespaceMap", tablespaces, "clusterSize", size));
  }

  /**
   * Returns an error as the DNode's status, so that one DNode that does not answer does not fail
   * the whole overview.
   */
  private Map<String, Object> statusOf(String dnode, ClusterView view, boolean strict) {
    try {
      return Splout03Shapes.dnode(detailsSource.details(dnode), view, strict);
    } catch (SploutException e) {
      return Map.of("systemStatus", e.getMessage());
    }
  }
}
