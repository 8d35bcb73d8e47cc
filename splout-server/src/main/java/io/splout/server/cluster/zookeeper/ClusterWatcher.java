package io.splout.server.cluster.zookeeper;

import io.splout.error.NothingChangedException;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.DNodeReport;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.QNodeReport;
import io.splout.server.process.Loop;
import io.splout.server.rpc.KnownCatalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.curator.framework.recipes.watch.PersistentWatcher;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a node informed about the cluster. It passes a new view to its listener after each change
 * in ZooKeeper, and also once a second. While ZooKeeper cannot be reached it passes nothing, and
 * the node carries on with the view that it has.
 */
public final class ClusterWatcher implements AutoCloseable {
  /** How much of the cluster a node follows. */
  public enum Coverage {
    /**
     * A QNode follows the catalog and every node's report, and founds the cluster if there is none.
     */
    QNODE,
    /** A DNode follows only the catalog, so its views have no members. */
    DNODE
  }

  private final ZooKeeperSession session;
  private final CatalogStore store;
  private final Coverage coverage;
  private final BiConsumer<ClusterView, KnownCatalog> listener;
  private final ReportCache<DNodeReport> dnodes;
  private final ReportCache<QNodeReport> qnodes;
  private final List<PersistentWatcher> watchers = new ArrayList<>();
  private final Loop loop;
  private boolean admitted;
  private volatile @Nullable String refusal;

  public ClusterWatcher(
      ZooKeeperSession session,
      CatalogStore store,
      Coverage coverage,
      BiConsumer<ClusterView, KnownCatalog> listener) {
    this.session = session;
    this.store = store;
    this.coverage = coverage;
    this.listener = listener;
    dnodes = new ReportCache<>(session, NodeRegistration.DNODES, DNodeReport.class);
    qnodes = new ReportCache<>(session, NodeRegistration.QNODES, QNodeReport.class);
    loop = new Loop("cluster-watcher", Duration.ofSeconds(1), this::refresh);
  }

  public void start() {
    watch(session.path(CatalogStore.ZNODE), path -> {}, () -> {});
    if (coverage == Coverage.QNODE) {
      watch(dnodes.folder(), dnodes::changed, dnodes::allChanged);
      watch(qnodes.folder(), qnodes::changed, qnodes::allChanged);
    }
    loop.start();
  }

  /**
   * Reads the cluster on the calling thread, so that a caller sees a change that it has just made.
   * It does nothing while ZooKeeper cannot be reached.
   */
  public void refresh() throws Exception {
    if (session.isConnected()) {
      read();
    }
  }

  /**
   * Reads the cluster like {@link #refresh}, but waits briefly for ZooKeeper, and throws if it
   * still cannot be reached.
   */
  public void refreshOrRefuse() throws Exception {
    session.withRetries(this::read);
  }

  /** Returns why this node does not join the cluster that it has found, if that is so. */
  public Optional<String> refusal() {
    return Optional.ofNullable(refusal);
  }

  /** Passes the present view to the listener, and returns false if there was no cluster to join. */
  private synchronized boolean read() throws Exception {
    if (!admitted && store.hasOlderFormat()) {
      requireEarlierReleaseStopped();
      if (coverage == Coverage.DNODE) {
        return false;
      }
      store.convert();
      if (store.hasOlderFormat()) {
        return false;
      }
    }
    refusal = null;
    long startNanos = System.nanoTime();
    Optional<CatalogStore.Numbered> catalog = store.readNumbered();
    if (catalog.isPresent()) {
      admitted = true;
      Members members =
          coverage == Coverage.QNODE
              ? new Members(
                  dnodes.read(), Members.LiveQNode.inOrderOf(qnodes.read()), session.connectedAt())
              : Members.NONE;
      Catalog read = catalog.get().catalog();
      Map<String, Long> current = new HashMap<>();
      read.tablespaces().forEach((name, tablespace) -> current.put(name, tablespace.current()));
      listener.accept(
          new ClusterView(read, members),
          new KnownCatalog(read.clusterId(), catalog.get().revision(), current, startNanos));
    } else if (coverage == Coverage.QNODE) {
      store.createIfAbsent();
      loop.wake();
    }
    return catalog.isPresent();
  }

  /**
   * Nodes of different releases cannot query each other. A node joins only with its first view, and
   * gets none until a QNode has converted the catalog, so any member before then is an older one.
   */
  private void requireEarlierReleaseStopped() throws Exception {
    List<String> members = new ArrayList<>();
    qnodes.names().forEach(name -> members.add("QNode " + name));
    dnodes.names().forEach(name -> members.add("DNode " + name));
    // These may be this release's own nodes, if the catalog was converted a moment ago.
    if (!members.isEmpty() && store.hasOlderFormat()) {
      String reason =
          "This node does not join the cluster while an earlier release of Splout runs on %s. Stop every node of that release, as CHANGELOG.md says."
              .formatted(String.join(", ", members));
      refusal = reason;
      throw new NothingChangedException(reason);
    }
  }

  /**
   * Watches a znode and those below it. {@code onReset} runs whenever the watch is set again,
   * because events may have been lost while it was not set.
   */
  private void watch(String path, Consumer<String> onChange, Runnable onReset) {
    PersistentWatcher watcher = new PersistentWatcher(session.client(), path, true);
    watcher
        .getListenable()
        .addListener(
            event -> {
              if (event.getPath() != null) {
                onChange.accept(event.getPath());
                loop.wake();
              }
            });
    watcher
        .getResetListenable()
        .addListener(
            () -> {
              onReset.run();
              loop.wake();
            });
    watcher.start();
    watchers.add(watcher);
  }

  @Override
  public void close() {
    watchers.forEach(PersistentWatcher::close);
    loop.close();
  }
}
