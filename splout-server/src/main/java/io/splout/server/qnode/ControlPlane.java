package io.splout.server.qnode;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.QNodeReport;
import io.splout.server.cluster.controller.Controller;
import io.splout.server.cluster.controller.Policy;
import io.splout.server.cluster.zookeeper.CatalogStore;
import io.splout.server.cluster.zookeeper.ClusterWatcher;
import io.splout.server.cluster.zookeeper.NodeRegistration;
import io.splout.server.cluster.zookeeper.ZooKeeperSession;
import io.splout.server.process.Loop;
import io.splout.server.process.Resources;
import io.splout.server.qnode.admin.Cluster;
import io.splout.server.qnode.replica.DNodeLinks;
import io.splout.server.qnode.replica.DNodeMonitor;
import io.splout.server.qnode.replica.RoutingTable;
import io.splout.server.qnode.replica.RoutingTables;
import io.splout.server.rpc.KnownCatalog;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connects a QNode to the cluster's state in ZooKeeper. It turns each new view of the cluster into
 * a routing table, and on the QNode that joined first it also runs the controller and stores its
 * decisions. Queries read only the routing table, so they never wait for ZooKeeper.
 */
final class ControlPlane implements Cluster, AutoCloseable {
  /**
   * A view and the routing table made from it. {@code inherited} holds the routes of the
   * tablespaces that were known before ZooKeeper lost its state, each until it is deployed again.
   */
  private record Snapshot(
      ClusterView view, RoutingTable routing, Map<String, RoutingTable.Route> inherited) {}

  private static final Logger LOG = LoggerFactory.getLogger(ControlPlane.class);
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(100);

  private final String name;
  private final String url;
  private final Supplier<List<String>> processProblems;
  private final DNodeMonitor monitor;
  private final Controller controller;
  private final Resources resources = new Resources();
  private final ZooKeeperSession session;
  private final CatalogStore store;
  private final NodeRegistration registration;
  private final ClusterWatcher watcher;
  private final Loop controlLoop;
  private volatile @Nullable Snapshot snapshot;
  private volatile RoutingTable routing = RoutingTable.EMPTY;
  private @Nullable KnownCatalog knownCatalog;

  /** The last view in which the controller had nothing to do and no timeout to wait for. */
  private @Nullable ClusterView settled;

  ControlPlane(
      String name,
      String url,
      String zookeeper,
      Settings settings,
      DNodeLinks links,
      Supplier<List<String>> processProblems) {
    this.name = name;
    this.url = url;
    this.processProblems = processProblems;
    monitor = new DNodeMonitor(links);
    controller =
        new Controller(
            new Policy(
                settings.get(Keys.VERSIONS_PER_TABLESPACE),
                settings.get(Keys.REPAIR_GRACE_MILLIS),
                settings.get(Keys.DEPLOY_STALL_MILLIS)));
    session = resources.add(new ZooKeeperSession(zookeeper, settings));
    store = new CatalogStore(session);
    registration = resources.add(NodeRegistration.ofQNode(session, name));
    watcher =
        resources.add(
            new ClusterWatcher(session, store, ClusterWatcher.Coverage.QNODE, this::onView));
    controlLoop = resources.add(new Loop("controller", Duration.ofMillis(500), this::control));
  }

  void start() {
    watcher.start();
    controlLoop.start();
    resources.add(new Loop("dnode-monitor", CHECK_INTERVAL, this::checkDNodes)).start();
    resources.add(new Loop("sweeper", Duration.ofHours(1), this::sweep)).start();
  }

  Controller controller() {
    return controller;
  }

  @Override
  public boolean isConnected() {
    return session.isConnected();
  }

  boolean hasView() {
    return snapshot != null;
  }

  RoutingTable routing() {
    latest(); // This throws if there is no view yet.
    return routing;
  }

  @Override
  public String url() {
    return url;
  }

  @Override
  public ClusterView view() {
    return latest().view();
  }

  @Override
  public ClusterView freshView() throws Exception {
    watcher.refreshOrRefuse();
    return view();
  }

  @Override
  public List<String> problems() {
    List<String> problems = new ArrayList<>(processProblems.get());
    if (!session.isConnected()) {
      problems.add(
          "ZooKeeper cannot be reached. Queries go on, but nothing can be changed, and this status may be out of date.");
    }
    for (String tablespace : new TreeSet<>(routing.outdated())) {
      problems.add(
          "%s has changed since this QNode last heard from ZooKeeper, so this QNode refuses its queries. Use another QNode."
              .formatted(tablespace));
    }
    latest()
        .inherited()
        .keySet()
        .forEach(
            name ->
                problems.add(
                    "ZooKeeper no longer knows "
                        + name
                        + ". This QNode serves it until it restarts. Run 'splout recover', or deploy it again."));
    return problems;
  }

  @Override
  public Catalog change(UnaryOperator<Catalog> change) throws Exception {
    Catalog changed = store.update(change);
    try {
      watcher.refresh();
    } catch (Exception e) {
      // The change has been stored, so the caller must not be told that it failed.
      LOG.warn("Could not read the cluster after changing it: {}", e.toString());
    }
    return changed;
  }

  private Snapshot latest() {
    Snapshot latest = snapshot;
    if (latest == null) {
      throw new SploutException(
          ErrorCode.UNAVAILABLE,
          watcher
              .refusal()
              .orElse(
                  "This QNode has not reached ZooKeeper since it started. Check zookeeper.connect."));
    }
    return latest;
  }

  private synchronized void onView(ClusterView view, KnownCatalog known) {
    Snapshot previous = snapshot;
    boolean changed = previous == null || !previous.view().equals(view);
    Snapshot next = previous == null || changed ? after(previous, view) : previous;
    if (changed) {
      monitor.follow(view);
    }
    knownCatalog = known;
    apply(next, known, Duration.ZERO);
    if (changed) {
      controlLoop.wake();
    }
  }

  /**
   * Counts each call as one interval, whatever the clock says, so that a pause of this process is
   * not blamed on the DNodes.
   */
  private synchronized void checkDNodes() {
    Snapshot latest = snapshot;
    if (latest != null && knownCatalog != null) {
      apply(latest, knownCatalog, CHECK_INTERVAL);
    }
  }

  /**
   * Routes by the snapshot, as far as the DNodes do not contradict it, and publishes the report.
   */
  private void apply(Snapshot next, KnownCatalog known, Duration elapsed) {
    DNodeMonitor.Findings findings = monitor.check(next.view(), known, elapsed);
    Set<String> outdated = findings.outdated();
    if (!outdated.equals(routing.outdated())) {
      if (outdated.isEmpty()) {
        LOG.info("This QNode serves the current versions again");
      } else {
        LOG.warn(
            "This QNode has missed a change in ZooKeeper, and refuses queries on {}", outdated);
      }
    }
    routing = outdated.isEmpty() ? next.routing() : next.routing().refusing(outdated);
    snapshot = next;
    registration.publish(
        new QNodeReport(
            next.view().catalog().tablespaces().values().stream()
                .map(t -> t.currentVersion().key())
                .collect(Collectors.toSet()),
            findings.reached(),
            findings.unreached()));
  }

  /**
   * Builds the snapshot for a new view. If the cluster's id has changed, ZooKeeper has lost its
   * state. The DNodes still keep the old cluster's shards, so the old routes are kept and queries
   * go on.
   */
  private static Snapshot after(@Nullable Snapshot previous, ClusterView view) {
    Map<String, RoutingTable.Route> inherited = new TreeMap<>();
    if (previous != null) {
      boolean sameCluster =
          previous.view().catalog().clusterId().equals(view.catalog().clusterId());
      inherited.putAll(sameCluster ? previous.inherited() : previous.routing().tablespaces());
      inherited.keySet().removeAll(view.catalog().tablespaces().keySet());
    }
    Map<String, RoutingTable.Route> routes = new HashMap<>(inherited);
    routes.putAll(RoutingTables.of(view).tablespaces());
    return new Snapshot(view, new RoutingTable(Map.copyOf(routes)), inherited);
  }

  /**
   * Runs one step of the controller, if this QNode is the controller. It does no harm if two QNodes
   * both believe that they are, because the compare-and-set lets only one of two racing writes
   * succeed.
   */
  private void control() throws Exception {
    if (!hasView() || !session.isConnected() || view().equals(settled)) {
      return;
    }
    watcher.refresh();
    ClusterView view = view();
    if (view.members().isController(name)) {
      Catalog next =
          store.update(c -> controller.step(c, view.members(), System.currentTimeMillis()));
      settled = next.equals(view.catalog()) && !Controller.waitsForTime(next) ? view : null;
    }
  }

  private void sweep() throws Exception {
    if (hasView() && view().members().isController(name)) {
      store.deleteOrphans(System.currentTimeMillis());
    }
  }

  @Override
  public void close() {
    resources.close();
  }
}
