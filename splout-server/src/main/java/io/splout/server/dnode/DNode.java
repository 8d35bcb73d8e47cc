package io.splout.server.dnode;

import io.splout.server.cluster.DNodeReport;
import io.splout.server.cluster.zookeeper.CatalogStore;
import io.splout.server.cluster.zookeeper.ClusterWatcher;
import io.splout.server.cluster.zookeeper.NodeRegistration;
import io.splout.server.cluster.zookeeper.ZooKeeperSession;
import io.splout.server.dnode.fetch.FetchThrottle;
import io.splout.server.dnode.fetch.ShardFetcher;
import io.splout.server.dnode.store.SavedCatalogs;
import io.splout.server.dnode.store.ShardStore;
import io.splout.server.http.Access;
import io.splout.server.http.FileSender;
import io.splout.server.http.HealthRoutes;
import io.splout.server.http.HttpServer;
import io.splout.server.http.Routes;
import io.splout.server.process.HeapBudget;
import io.splout.server.process.LockedFolder;
import io.splout.server.process.Resources;
import io.splout.server.process.metrics.Metrics;
import io.splout.server.process.metrics.QueryMeter;
import io.splout.server.rpc.DNodeStatus;
import io.splout.server.rpc.KnownCatalog;
import io.splout.server.rpc.LocalDNode;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.websocket.RpcServer;
import io.splout.server.sqlite.ShardEngine;
import io.splout.server.sqlite.UsageLimiter;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running DNode, which holds shards and runs queries on them. It answers from the shards on its
 * disk even before it has reached ZooKeeper. This class only creates the DNode's components and
 * connects them.
 */
public final class DNode implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DNode.class);

  private final Resources resources;
  private final String name;
  private final MeteredShards shards;
  private final NodeRegistration registration;
  private final String instance = UUID.randomUUID().toString();
  private volatile @Nullable KnownCatalog knownCatalog;

  public static DNode start(
      Settings settings, String zookeeper, HeapBudget budget, UsageLimiter usage) throws Exception {
    return Resources.assemble(
        resources -> new DNode(settings, zookeeper, budget, usage, resources));
  }

  private DNode(
      Settings settings,
      String zookeeper,
      HeapBudget budget,
      UsageLimiter usage,
      Resources resources)
      throws IOException {
    this.resources = resources;
    Path folder = dataFolder(settings);
    resources.add(LockedFolder.open(folder, "data.dir or dnode.data.folder"));
    ShardStore store = new ShardStore(folder.toAbsolutePath());
    Set<ShardId> suspects = ConcurrentHashMap.newKeySet();
    ShardEngine engine =
        resources.add(
            new ShardEngine(
                settings,
                store.staging(),
                budget,
                usage,
                (shard, why) -> {
                  if (suspects.add(shard)) {
                    LOG.warn("Cannot read {}: {}", shard, why);
                  }
                }));
    ServedShards served = new ServedShards(store, engine, suspects);

    Routes routes = new Routes();
    routes.adviseOnUnknownPaths(
        "This is a DNode, which only holds shards. Queries, commands and the console go to a"
            + " QNode, whose port is qnode.port (4412 by default).");
    String host = settings.get(Keys.DNODE_HOST);
    HttpServer http =
        resources.add(
            new HttpServer("dnode", host, settings.get(Keys.DNODE_PORT), settings, routes, budget));
    http.bind();
    name = http.name();

    // These are closed before the server, so that QNodes stop sending queries while the running
    // ones finish.
    ZooKeeperSession session = resources.add(new ZooKeeperSession(zookeeper, settings));
    registration = resources.add(NodeRegistration.ofDNode(session, name));
    FetchThrottle throttle =
        new FetchThrottle(Runtime.getRuntime().availableProcessors(), System::nanoTime);
    ShardFetcher fetcher = new ShardFetcher(store, engine, settings, throttle);
    Reconciler reconciler =
        resources.add(new Reconciler(name, settings, served, fetcher, this::publish));
    resources.add(
        new DamageDetector(served, settings.get(Keys.SCRUB_BYTES_PER_SECOND), reconciler::wake));
    new TransferRoutes(served, reconciler.fetches(), resources.add(new FileSender())).addTo(routes);

    Metrics metrics = new Metrics("dnode", routes, Access.CLUSTER);
    shards =
        new MeteredShards(
            engine,
            throttle,
            new QueryMeter(metrics, served::holdsAnyOf, List.of()),
            settings.get(Keys.SLOW_QUERY_MILLIS));
    metrics.gauge("queued.queries", "Queries that wait for a thread", engine::queuedQueries);
    metrics.gauge("open.connections", "SQLite connections", engine::openConnections);
    metrics.gauge("result.bytes", "Results being built or sent", budget::held);
    metrics.gauge("shards", "Shards served", () -> served.queryable().size());
    metrics.gauge("shard.bytes", "The size of the shards and table files", served::bytes);
    metrics.gauge("free.bytes", "Free space in the data folder", store::freeBytes);
    StatusReporter self =
        new StatusReporter(name, http.url(), System.currentTimeMillis(), store, served, shards);
    routes.addBlocking(
        "GET", "/status", Access.CLUSTER, exchange -> exchange.json(200, self.details()));
    RpcServer.addTo(http, shards, this::status, budget);
    HealthRoutes.addTo(routes, registration::hasJoined);
    SavedCatalogs saved = new SavedCatalogs(store);
    new InventoryRoutes(served, saved).addTo(routes);
    http.start();
    followCatalog(session, store, reconciler, resources.add(new CatalogSaver(saved)));
  }

  private void followCatalog(
      ZooKeeperSession session, ShardStore store, Reconciler reconciler, CatalogSaver saver) {
    resources
        .add(
            new ClusterWatcher(
                session,
                new CatalogStore(session),
                ClusterWatcher.Coverage.DNODE,
                (view, known) -> {
                  if (knownCatalog == null) {
                    markCurrentFormat(store);
                  }
                  knownCatalog = known;
                  reconciler.follow(view.catalog());
                  saver.follow(view.catalog(), known.revision());
                }))
        .start();
  }

  private static void markCurrentFormat(ShardStore store) {
    try {
      store.markCurrentFormat();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void publish(DNodeReport report) {
    registration.publish(report.withInstance(instance));
  }

  private DNodeStatus status() {
    return new DNodeStatus(name, instance, knownCatalog);
  }

  private static Path dataFolder(Settings settings) {
    return settings
        .get(Keys.DNODE_DATA_FOLDER)
        .map(Path::of)
        .orElse(settings.dataDir().resolve("dnode"));
  }

  /** Returns the name by which the cluster knows this DNode: {@code host:port}. */
  public String name() {
    return name;
  }

  public LocalDNode asLocal() {
    return new LocalDNode(shards, this::status);
  }

  /** Returns true if the DNode has joined the cluster at any time since it started. */
  public boolean isReady() {
    return registration.hasJoined();
  }

  @Override
  public void close() {
    resources.close();
  }
}
