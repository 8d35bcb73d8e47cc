package io.splout.server.sqlite;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Decides which connections have a large page cache. Only a few may, which limits the memory of all
 * caches together. They go to the connections that are in use, so after a deploy they move from the
 * old version's to the new one's.
 */
final class PageCaches {
  private static final int MOST_LARGE = 64;

  /**
   * A connection with a small cache asks for a large one each time it has run this many queries.
   */
  private static final int USES_BETWEEN_REQUESTS = 32;

  private final Semaphore free = new Semaphore(MOST_LARGE);
  private final AtomicBoolean wanted = new AtomicBoolean();

  /** Gives the connection a large cache if one is free, and tells whether one was. */
  boolean offerLarge(ShardConnection connection) {
    boolean granted = free.tryAcquire();
    if (granted) {
      connection.setLargeCache(true);
    }
    return granted;
  }

  void noteUse(ShardConnection connection) {
    if (!connection.hasLargeCache()
        && connection.queries() % USES_BETWEEN_REQUESTS == 0
        && !offerLarge(connection)) {
      wanted.set(true);
    }
  }

  void takeLargeFrom(ShardConnection connection) {
    if (connection.hasLargeCache()) {
      connection.setLargeCache(false);
      free.release();
    }
  }

  /** Tells whether a connection has been refused a large cache since the last call. */
  boolean takeDemand() {
    return wanted.getAndSet(false);
  }
}
