package io.splout.server.qnode;

import io.splout.server.http.Access;
import io.splout.server.http.HealthRoutes;
import io.splout.server.http.HttpServer;
import io.splout.server.http.RoleRoute;
import io.splout.server.http.Routes;
import io.splout.server.http.WebFiles;
import io.splout.server.process.HeapBudget;
import io.splout.server.process.Resources;
import io.splout.server.process.metrics.Metrics;
import io.splout.server.qnode.admin.ChangeRoutes;
import io.splout.server.qnode.admin.ClusterRoutes;
import io.splout.server.qnode.admin.DeployRoutes;
import io.splout.server.qnode.admin.OpenApi;
import io.splout.server.qnode.admin.RecoveryRoutes;
import io.splout.server.qnode.check.CheckRunner;
import io.splout.server.qnode.http.QueryRoutes;
import io.splout.server.qnode.postgres.PgServer;
import io.splout.server.qnode.query.CatalogQueries;
import io.splout.server.qnode.query.PgQueries;
import io.splout.server.qnode.query.QueryService;
import io.splout.server.qnode.replica.DNodeLinks;
import io.splout.server.qnode.replica.Hedger;
import io.splout.server.qnode.replica.Replicas;
import io.splout.server.qnode.replica.RoutingTable;
import io.splout.server.qnode.splout03.Splout03ClusterRoutes;
import io.splout.server.qnode.splout03.Splout03QueryRoutes;
import io.splout.server.qnode.splout03.Splout03Shapes;
import io.splout.server.qnode.statistics.SlowQueryLog;
import io.splout.server.qnode.statistics.StatisticsReporter;
import io.splout.server.rpc.LocalDNode;
import io.splout.server.rpc.websocket.RpcClient;
import io.splout.server.sqlite.Merger;
import io.splout.server.sqlite.UsageLimiter;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A running QNode, which routes queries to DNodes and serves the cluster's API. This class only
 * creates the QNode's components and connects them.
 */
public final class QNode implements AutoCloseable {
  private final Resources resources;
  private final Set<String> localNames;
  private final Routes routes = new Routes();
  private final ControlPlane control;
  private final HttpServer http;

  /**
   * Starts a QNode, and returns once its port answers.
   *
   * @param localDNodes the DNodes in this process, by name. They are called directly, without RPC.
   * @param processProblems gives a sentence for each problem of the ZooKeeper in this process
   */
  public static QNode start(
      Settings settings,
      String zookeeper,
      Map<String, LocalDNode> localDNodes,
      HeapBudget budget,
      UsageLimiter usage,
      Supplier<List<String>> processProblems)
      throws Exception {
    return Resources.assemble(
        resources ->
            new QNode(settings, zookeeper, localDNodes, budget, usage, processProblems, resources));
  }

  private QNode(
      Settings settings,
      String zookeeper,
      Map<String, LocalDNode> localDNodes,
      HeapBudget budget,
      UsageLimiter usage,
      Supplier<List<String>> processProblems,
      Resources resources) {
    this.resources = resources;
    localNames = localDNodes.keySet();
    DNodeLinks links = new DNodeLinks(localDNodes, resources.add(new RpcClient(settings, budget)));
    // The hedger is added before the server, so it is closed after it. Queries that finish during
    // shutdown can then still move to another replica.
    Hedger hedger = resources.add(new Hedger(settings));
    // The folder's name has the port, because several QNodes may share a data folder.
    Path scratch = settings.dataDir().resolve("qnode/.scratch-" + settings.get(Keys.QNODE_PORT));
    Merger merger =
        resources.add(new Merger(settings, localDNodes.isEmpty() ? scratch : null, budget, usage));
    Metrics metrics = new Metrics("qnode", routes, Access.ADMIN);
    Replicas replicas = new Replicas(links, hedger);
    SlowQueryLog slowLog =
        resources.add(
            new SlowQueryLog(settings.get(Keys.SLOW_QUERY_MILLIS), () -> slowLogFile(settings)));
    QueryService queries =
        resources.add(
            new QueryService(this::routing, replicas, merger, metrics, slowLog, settings, budget));
    CatalogQueries catalog = resources.add(new CatalogQueries(merger, this::routing, settings));
    PgQueries pgQueries = resources.add(new PgQueries(queries, catalog, budget));

    http =
        resources.add(
            new HttpServer(
                "qnode",
                settings.get(Keys.QNODE_HOST),
                settings.get(Keys.QNODE_PORT),
                settings,
                routes,
                budget));
    http.bind();
    control =
        resources.add(
            new ControlPlane(http.name(), http.url(), zookeeper, settings, links, processProblems));

    ClusterGauges.addTo(metrics, control);
    QueryRoutes.addTo(routes, queries);
    PgServer.addTo(http, pgQueries, control::hasView, metrics, settings, budget);
    NodeConnections connections = new NodeConnections(settings);
    DNodeHttpClient dnodes = new DNodeHttpClient(connections);
    DeployRoutes.addTo(routes, control, dnodes, Splout03Shapes::isStrictClient);
    ClusterRoutes.addTo(routes, control, dnodes);
    StatisticsReporter statistics =
        new StatisticsReporter(http.name(), queries.monitor(), this::routing, replicas, merger);
    routes.addBlocking(
        "GET",
        "/api/tablespace/{tablespace}/queries",
        Access.ADMIN,
        exchange -> exchange.json(200, statistics.report(exchange.path("tablespace"))));
    ChangeRoutes.addTo(routes, control, control.controller());
    new RecoveryRoutes(control, new InventoryClient(connections)).addTo(routes);
    Splout03QueryRoutes.addTo(routes, queries);
    Splout03ClusterRoutes.addTo(routes, control, dnodes);
    OpenApi.addTo(routes);
    HealthRoutes.addTo(routes, this::isReady, processProblems);
    RoleRoute.addTo(routes);
    WebFiles.addTo(routes);
    control.start();
    resources
        .add(new CheckRunner(http.name(), control, control::hasView, queries, settings))
        .start();
    http.start();
  }

  private Path slowLogFile(Settings settings) {
    Path folder =
        settings.get(Keys.LOG_DIR).map(Path::of).orElse(settings.dataDir().resolve("qnode"));
    return folder.resolve("slow-queries-" + http.port() + ".log");
  }

  private RoutingTable routing() {
    return control.routing();
  }

  public Routes routes() {
    return routes;
  }

  public String url() {
    return control.url();
  }

  /**
   * Returns true once the QNode has read the cluster's state, and has seen the DNodes of its own
   * process join. It is false again while the QNode is known to have missed a change of version.
   */
  public boolean isReady() {
    return control.hasView()
        && routing().outdated().isEmpty()
        && control.view().members().dnodes().keySet().containsAll(localNames);
  }

  @Override
  public void close() {
    resources.close();
  }
}
