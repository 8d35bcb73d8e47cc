package io.splout.server.sqlite;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.rpc.ShardId;
import io.splout.settings.Keys;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the shards that are served and their SQLite connections, and limits the total number of
 * connections. Each table file that a connection has attached counts as one more. A query holds a
 * lease on its shard from its arrival to its reply, but holds a connection only while it runs.
 *
 * <p>Each shard has a lock of its own, so queries on different shards share none. The pool's lock
 * is taken only to open or close a connection. No connection is opened or closed, and no future is
 * completed, while a lock is held.
 */
final class ShardPool {
  /**
   * A shard's file, with its idle connections. Registering the same shard again makes a new one.
   */
  static final class Shard {
    private final ShardId id;
    private final Path file;
    private final List<AttachedTable> tables;
    private final List<String> initStatements;
    private final Deque<Pooled> idle = new ArrayDeque<>(2);
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private volatile CompletableFuture<Void> replacedDrained =
        CompletableFuture.completedFuture(null);

    /**
     * A reference count: one for each lease and connection, and one while the shard is served. At
     * zero, {@code drained} completes.
     */
    private final AtomicInteger holders = new AtomicInteger(1);

    private volatile boolean retired;

    /** The registration that replaced this one, which may not drain before this one has. */
    private volatile @Nullable Shard successor;

    private Shard(ShardId id, Path file, List<AttachedTable> tables, List<String> initStatements) {
      this.id = id;
      this.file = file;
      this.tables = tables;
      this.initStatements = initStatements;
    }

    /** Adds a holder, unless the shard has drained. */
    private boolean hold() {
      return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }
  }

  /** A connection of the pool. It belongs to the thread that took it from its shard's idle ones. */
  static final class Pooled {
    final ShardConnection connection;
    private final Shard shard;
    private volatile boolean isIdle;
    private volatile long lastUsedNanos;

    /** How many of its attached files the pool has counted. */
    private int attachedFiles;

    /** Whether only the parts of merges have used it. One merge may visit every shard once. */
    private volatile boolean onlyParts = true;

    private Pooled(Shard shard, ShardConnection connection) {
      this.shard = shard;
      this.connection = connection;
    }
  }

  /** A connection that has been idle for this long gives up its large cache to one that is busy. */
  private static final Duration LARGE_CACHE_GRACE = Duration.ofSeconds(1);

  private final int maxConnections;
  private final QueryLimits limits;
  private final Executor closer;
  private final PageCaches caches = new PageCaches();
  private final Map<ShardId, Shard> shards = new ConcurrentHashMap<>();
  private final Set<Pooled> open = new LinkedHashSet<>();

  /** Counts the connections that are being opened or closed too. */
  private int connections;

  private int attachedFiles;

  /**
   * The {@code closer} closes the connections of retired shards, so that no query's thread has to.
   */
  ShardPool(int maxConnections, QueryLimits limits, Executor closer) {
    this.maxConnections = maxConnections;
    this.limits = limits;
    this.closer = closer;
  }

  void register(ShardId id, Path file, List<AttachedTable> tables, List<String> initStatements) {
    Shard shard = new Shard(id, file, tables, initStatements);
    // This hold lasts until the registration that it replaces has drained. It is taken before any
    // other thread can retire the shard.
    shard.hold();
    Shard replaced = shards.put(id, shard);
    if (replaced != null && replaced.hold()) {
      replaced.successor = shard;
      shard.replacedDrained = replaced.drained;
      stopServing(replaced);
      release(replaced);
    } else {
      release(shard);
    }
  }

  /** Completes when no query uses the files that the shard had before it was last registered. */
  CompletableFuture<Void> earlierFilesUnused(ShardId id) {
    Shard shard = shards.get(id);
    return shard == null ? CompletableFuture.completedFuture(null) : shard.replacedDrained.copy();
  }

  CompletableFuture<Void> retire(ShardId id) {
    Shard shard = shards.get(id);
    if (shard == null) {
      return CompletableFuture.completedFuture(null);
    }
    stopServing(shard);
    return shard.drained.copy();
  }

  CompletableFuture<Void> retireReadersOf(Path tableFile) {
    return CompletableFuture.allOf(
        shards.values().stream()
            .filter(
                shard -> shard.tables.stream().anyMatch(table -> table.file().equals(tableFile)))
            .map(shard -> retire(shard.id))
            .toArray(CompletableFuture[]::new));
  }

  CompletableFuture<Void> retireAll() {
    return CompletableFuture.allOf(
        shards.keySet().stream().map(this::retire).toArray(CompletableFuture[]::new));
  }

  /** Keeps the shard's file in use until {@link #release}. It throws if the shard is not served. */
  Shard lease(ShardId id) {
    Shard shard = shards.get(id);
    while (shard != null && (shard.retired || !shard.hold())) {
      shard = shard.successor;
    }
    if (shard == null) {
      throw new SploutException(ErrorCode.UNAVAILABLE, "This DNode does not hold " + id + ".");
    }
    return shard;
  }

  void release(Shard shard) {
    if (shard.holders.decrementAndGet() > 0) {
      return;
    }
    shards.remove(shard.id, shard);
    closer.execute(() -> shard.drained.complete(null));
    Shard successor = shard.successor;
    if (successor != null) {
      release(successor);
    }
  }

  /** Takes the most recently used idle connection of a leased shard, or returns null. */
  @Nullable Pooled takeIdle(Shard shard) {
    synchronized (shard) {
      Pooled pooled = shard.idle.pollLast();
      if (pooled != null) {
        pooled.isIdle = false;
      }
      return pooled;
    }
  }

  /** Opens a connection to a leased shard. If the pool is full, an idle one is closed for it. */
  Pooled connect(Shard shard) throws SQLException {
    Pooled evicted = makeRoom();
    if (evicted != null) {
      close(evicted);
      release(evicted.shard);
    }
    shard.hold();
    try {
      Pooled pooled =
          new Pooled(
              shard, ShardConnection.open(shard.file, shard.tables, shard.initStatements, limits));
      caches.offerLarge(pooled.connection);
      synchronized (this) {
        open.add(pooled);
      }
      return pooled;
    } catch (SQLException | RuntimeException | OutOfMemoryError e) {
      forgetConnection(shard);
      throw e;
    }
  }

  /** Counts one more connection, or else returns the idle one whose place it takes. */
  private synchronized @Nullable Pooled makeRoom() {
    Pooled victim = connections + attachedFiles < maxConnections ? null : withdrawVictim();
    if (victim == null) {
      if (connections >= maxConnections) {
        throw new SploutException(
            ErrorCode.OVERLOADED,
            "Every connection of the DNode is busy. Try again, or raise %s."
                .formatted(Keys.MAX_OPEN_CONNECTIONS.key()));
      }
      connections++;
    }
    return victim;
  }

  /**
   * Counts the files that a connection has just attached, and closes idle ones to make up for it.
   */
  private void countAttachedFiles(Pooled pooled) {
    List<Pooled> victims = new ArrayList<>();
    synchronized (this) {
      attachedFiles += pooled.connection.attachedFiles() - pooled.attachedFiles;
      pooled.attachedFiles = pooled.connection.attachedFiles();
      int excess = connections + attachedFiles - maxConnections;
      while (excess > 0) {
        Pooled victim = withdrawVictim();
        if (victim == null) {
          break;
        }
        victims.add(victim);
        excess -= 1 + victim.attachedFiles;
      }
    }
    // They are closed on this thread, or the next query would count them again and close others.
    for (Pooled victim : victims) {
      close(victim);
      forgetConnection(victim.shard);
    }
  }

  /** Takes away the idle connection that will be missed least, or returns null if none is idle. */
  private synchronized @Nullable Pooled withdrawVictim() {
    while (true) {
      Pooled victim = null;
      for (Pooled candidate : open) {
        if (candidate.isIdle && (victim == null || isBetterVictim(candidate, victim))) {
          victim = candidate;
        }
      }
      if (victim == null || withdraw(victim)) {
        return victim;
      }
    }
  }

  /**
   * A merge over more shards than the pool has room for must not push out what other queries use.
   * So the connections that only merges have used are closed first, starting with the newest, which
   * the merge's next run would need last.
   */
  private static boolean isBetterVictim(Pooled one, Pooled other) {
    if (one.onlyParts != other.onlyParts) {
      return one.onlyParts;
    }
    return (one.lastUsedNanos - other.lastUsedNanos > 0) == one.onlyParts;
  }

  void giveBack(Pooled pooled, long nowNanos, boolean ranPart) {
    if (!ranPart && pooled.onlyParts) {
      pooled.onlyParts = false;
    }
    if (pooled.connection.attachedFiles() != pooled.attachedFiles) {
      countAttachedFiles(pooled);
    }
    caches.noteUse(pooled.connection);
    pooled.lastUsedNanos = nowNanos;
    putIdle(pooled);
  }

  private void putIdle(Pooled pooled) {
    synchronized (pooled.shard) {
      if (!pooled.shard.retired) {
        pooled.shard.idle.addLast(pooled);
        pooled.isIdle = true;
        return;
      }
    }
    discard(pooled);
  }

  void discard(Pooled pooled) {
    closer.execute(
        () -> {
          close(pooled);
          forgetConnection(pooled.shard);
        });
  }

  /**
   * Closes the connections that have been idle for this long, so that a version kept only for a
   * rollback holds none. It also frees the large caches of idle connections, if others want them.
   */
  void sweep(Duration idleLife) {
    long now = System.nanoTime();
    boolean cachesAreWanted = caches.takeDemand();
    List<Pooled> all;
    synchronized (this) {
      all = List.copyOf(open);
    }
    for (Pooled pooled : all) {
      long idleNanos = now - pooled.lastUsedNanos;
      if (idleNanos >= idleLife.toNanos() && withdraw(pooled)) {
        discard(pooled);
      } else if (cachesAreWanted
          && pooled.connection.hasLargeCache()
          && idleNanos >= LARGE_CACHE_GRACE.toNanos()
          && withdraw(pooled)) {
        caches.takeLargeFrom(pooled.connection);
        putIdle(pooled);
      }
    }
  }

  synchronized int openConnections() {
    return connections;
  }

  private void stopServing(Shard shard) {
    List<Pooled> idle;
    synchronized (shard) {
      if (shard.retired) {
        return;
      }
      shard.retired = true;
      idle = List.copyOf(shard.idle);
      idle.forEach(ShardPool::withdraw);
    }
    idle.forEach(this::discard);
    release(shard);
  }

  /** Takes a connection away from its shard, and tells whether it was still idle. */
  private static boolean withdraw(Pooled pooled) {
    synchronized (pooled.shard) {
      pooled.isIdle = false;
      return pooled.shard.idle.remove(pooled);
    }
  }

  private void close(Pooled pooled) {
    synchronized (this) {
      open.remove(pooled);
      attachedFiles -= pooled.attachedFiles;
    }
    caches.takeLargeFrom(pooled.connection);
    pooled.connection.close();
  }

  private void forgetConnection(Shard shard) {
    synchronized (this) {
      connections--;
    }
    release(shard);
  }
}
