package io.splout.server.sqlite;

import java.sql.SQLException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.sqlite.core.CoreStatement;

/**
 * Caches one connection's prepared statements by their SQL. A statement is kept only when its SQL
 * comes a second time, so that a stream of one-off queries does not evict those that repeat.
 */
final class StatementCache {
  private static final int CAPACITY = 32;
  private static final int LONGEST_KEPT = 16 << 10;

  /**
   * @param tableFiles the attached files that the statement may read
   */
  record Prepared(
      CoreStatement statement,
      ResultHeader columns,
      List<ShardFile> tableFiles,
      boolean worthKeeping) {}

  interface Preparer {
    Prepared prepare(String sql, boolean worthKeeping) throws SQLException;
  }

  private final Preparer preparer;
  private final Map<String, Prepared> kept = new LinkedHashMap<>();
  private final int[] recentHashes = new int[128];

  StatementCache(Preparer preparer) {
    this.preparer = preparer;
  }

  /** Returns a cached statement, or prepares one. The caller must hand it to {@link #giveBack}. */
  Prepared take(BoundStatement query) throws SQLException {
    String sql = query.sql().text();
    Prepared cached = kept.remove(sql);
    if (cached != null) {
      return cached;
    }
    return preparer.prepare(sql, sql.length() <= LONGEST_KEPT && seenBefore(sql));
  }

  void giveBack(BoundStatement query, Prepared prepared) throws SQLException {
    // The driver finalizes a statement whose first step fails.
    if (prepared.statement().pointer.isClosed()) {
      return;
    }
    if (!prepared.worthKeeping()) {
      prepared.statement().pointer.close();
      return;
    }
    prepared
        .statement()
        .pointer
        .safeRunConsume(
            (db, pointer) -> {
              db.reset(pointer);
              // Clearing the bindings can make SQLite plan the statement again, so small values
              // stay bound until the next query replaces them.
              if (query.isLarge()) {
                db.clear_bindings(pointer);
              }
            });
    kept.put(query.sql().text(), prepared);
    if (kept.size() > CAPACITY) {
      Iterator<Prepared> leastRecent = kept.values().iterator();
      Prepared evicted = leastRecent.next();
      leastRecent.remove();
      evicted.statement().pointer.close();
    }
  }

  private boolean seenBefore(String sql) {
    int slot = Math.floorMod(sql.hashCode(), recentHashes.length);
    boolean seen = recentHashes[slot] == sql.hashCode();
    recentHashes[slot] = sql.hashCode();
    return seen;
  }
}
