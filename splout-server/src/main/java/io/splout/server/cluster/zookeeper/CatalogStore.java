package io.splout.server.cluster.zookeeper;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.zookeeper.CatalogCodec.Encoded;
import io.splout.server.cluster.zookeeper.CatalogCodec.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * Reads the catalog from ZooKeeper, and changes it by compare-and-set. A write succeeds, is refused
 * because another writer came first, or loses its answer. When the answer is lost, the store reads
 * the catalog to find out whether the write arrived, so that no change is made twice.
 */
public final class CatalogStore {
  static final String ZNODE = "catalog";
  private static final int WRITES_REMEMBERED = 100;
  private static final int SECONDS_TO_LEARN_OUTCOME = 10;

  private record Revision(Stored stored, Stat stat) {}

  private final ZooKeeperSession session;
  private final Blobs blobs;
  private final CatalogCodec codec;
  private volatile @Nullable Revision lastRead;

  public CatalogStore(ZooKeeperSession session) {
    this.session = session;
    blobs = new Blobs(session);
    codec = new CatalogCodec(blobs);
  }

  /** Returns the catalog, or nothing if no QNode has used this ZooKeeper yet. */
  public Optional<Catalog> read() throws Exception {
    return revision().map(revision -> revision.stored().catalog());
  }

  /** A catalog, and the number of changes that led to it. */
  record Numbered(Catalog catalog, long revision) {}

  Optional<Numbered> readNumbered() throws Exception {
    return revision().map(read -> new Numbered(read.stored().catalog(), read.stat().getVersion()));
  }

  /** Founds a new cluster by writing an empty catalog, unless a catalog exists already. */
  void createIfAbsent() throws Exception {
    byte[] znode =
        codec.encode(Catalog.empty(UUID.randomUUID().toString()), List.of(), Map.of()).znode();
    try {
      session.client().create().creatingParentsIfNeeded().forPath(session.path(ZNODE), znode);
    } catch (KeeperException.NodeExistsException anotherQNodeWasFirst) {
      return;
    }
  }

  /** Returns whether the catalog is still as an earlier release wrote it. */
  boolean hasOlderFormat() throws Exception {
    return revision().filter(read -> read.stored().olderFormat()).isPresent();
  }

  /**
   * Writes an earlier release's catalog again in this release's format, which nodes of that release
   * refuse. Nothing changes if another writer comes first.
   */
  void convert() throws Exception {
    Optional<Revision> older = revision().filter(read -> read.stored().olderFormat());
    if (older.isPresent()) {
      write(older.get(), older.get().stored().catalog());
    }
  }

  /**
   * Applies {@code change} to the latest catalog, stores the result and returns it. If another
   * writer stored a catalog in the meantime, {@code change} is applied again to that one.
   *
   * @throws SploutException if {@code change} refuses, or if ZooKeeper cannot be reached. In the
   *     second case the message says whether the change may have been made.
   */
  public Catalog update(UnaryOperator<Catalog> change) throws Exception {
    Optional<Catalog> stored = Optional.empty();
    while (stored.isEmpty()) {
      stored = session.withRetries(() -> attempt(change));
    }
    return stored.get();
  }

  /**
   * Tries the change once, and returns nothing if another writer came first. If this throws a
   * {@link KeeperException}, the catalog was not changed.
   */
  private Optional<Catalog> attempt(UnaryOperator<Catalog> change) throws Exception {
    Revision base = revision().orElseThrow(KeeperException.NoNodeException::new);
    Catalog next = change.apply(base.stored().catalog());
    return next.equals(base.stored().catalog()) || write(base, next)
        ? Optional.of(next)
        : Optional.empty();
  }

  public void deleteOrphans(long now) throws Exception {
    Optional<Revision> revision = revision();
    if (revision.isPresent()) {
      blobs.deleteOrphans(revision.get().stored().blobs().keySet(), now);
    }
  }

  private boolean write(Revision base, Catalog next) throws Exception {
    String id = UUID.randomUUID().toString();
    List<String> writes = new ArrayList<>(List.of(id));
    base.stored().writes().stream().limit(WRITES_REMEMBERED).forEach(writes::add);
    Encoded encoded = codec.encode(next, writes, base.stored().blobs());
    if (encoded.znode().length > ZNodeCompression.MAX_ZNODE_BYTES) {
      throw new SploutException(
          ErrorCode.REQUEST_TOO_LARGE,
          "The cluster holds more versions than one znode can list. Drop tablespaces, or lower qnode.versions.per.tablespace.");
    }
    boolean done;
    try {
      Stat stat =
          session
              .client()
              .setData()
              .withVersion(base.stat().getVersion())
              .forPath(session.path(ZNODE), encoded.znode());
      lastRead = new Revision(encoded.stored(), stat);
      done = true;
    } catch (KeeperException.BadVersionException e) {
      done = false;
    } catch (KeeperException e) {
      done = arrived(id);
    }
    Stored winner = done ? encoded.stored() : base.stored();
    for (String name : (done ? base.stored() : encoded.stored()).blobs().keySet()) {
      if (!winner.blobs().containsKey(name)) {
        blobs.deleteInBackground(name);
      }
    }
    return done;
  }

  /**
   * Finds out whether the write with this id reached ZooKeeper. It asks more than once, because the
   * client may not yet have noticed that its connection broke.
   */
  private boolean arrived(String id) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS_TO_LEARN_OUTCOME);
    while (true) {
      try {
        // ZooKeeper orders this write after the one whose answer was lost, so the read that follows
        // cannot return a catalog from before that one.
        session.client().create().orSetData().forPath(session.path("barrier"));
        return revision()
            .orElseThrow(KeeperException.NoNodeException::new)
            .stored()
            .writes()
            .contains(id);
      } catch (KeeperException e) {
        if (System.nanoTime() - deadline > 0) {
          throw new SploutException(
              ErrorCode.UNAVAILABLE,
              "ZooKeeper went away during the change, which may or may not have been made. Check the cluster's status when it is back.",
              e);
        }
        Thread.sleep(100);
      }
    }
  }

  private Optional<Revision> revision() throws Exception {
    long incomplete = -1;
    while (true) {
      Stat stat = new Stat();
      byte[] znode;
      try {
        znode = session.client().getData().storingStatIn(stat).forPath(session.path(ZNODE));
      } catch (KeeperException.NoNodeException e) {
        return Optional.empty();
      }
      Revision known = lastRead;
      if (known != null && known.stat().equals(stat)) {
        return Optional.of(known);
      }
      try {
        Revision read =
            new Revision(
                codec.decode(znode, known == null ? Map.of() : known.stored().blobs()), stat);
        lastRead = read;
        return Optional.of(read);
      } catch (KeeperException.NoNodeException blobGone) {
        // A blob is normally gone because a newer catalog has replaced this one, so read again. If
        // that gives the same catalog a second time, the blob is really lost.
        if (incomplete == stat.getMzxid()) {
          throw blobGone;
        }
        incomplete = stat.getMzxid();
      }
    }
  }
}
