package io.splout.server.qnode.postgres.session;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A session's portals and cursors by name. The unnamed portal has the empty name. */
final class Portals {
  private static final int MAX = 1000;
  private static final int BYTES_OF_A_PORTAL = 200;

  private final Map<String, Portal> named = new HashMap<>();
  private final List<Portal> inUse = new ArrayList<>(2);
  private final SessionMemory memory;
  private @Nullable Portal unnamed;
  private long opened;

  Portals(SessionMemory memory) {
    this.memory = memory;
  }

  /** Returns how many portals the session has ever opened. */
  long opened() {
    return opened;
  }

  /**
   * @param bytes the heap that its statement and its parameters hold
   */
  void open(String name, Portal portal, long bytes) {
    if (name.isEmpty()) {
      close(name);
    } else if (named.containsKey(name)) {
      throw new PgError(
          SqlState.DUPLICATE_CURSOR, "cursor \"%.100s\" already exists".formatted(name));
    } else if (named.size() == MAX) {
      throw SessionMemory.tooMany(MAX, "cursors and portals", "CLOSE some.");
    }
    portal.ownBytes = BYTES_OF_A_PORTAL + 2L * name.length() + bytes;
    portal.serial = ++opened;
    if (name.isEmpty()) {
      // There is only one, and a small query must still run when the budget is used up.
      memory.record(portal.ownBytes);
      unnamed = portal;
    } else {
      memory.require(portal.ownBytes);
      named.put(name, portal);
    }
  }

  /**
   * Gives a portal its result.
   *
   * @param kept whether the client may leave it unread. Such a result needs room in the budget.
   */
  void fill(Portal portal, ResultRows rows, boolean kept) {
    long bytes = rows.heapBytes() + (kept ? rows.indexBytes() : 0);
    if (kept) {
      memory.require(bytes);
    } else {
      memory.record(bytes);
    }
    portal.rows = rows;
    portal.rowBytes = bytes;
  }

  void dropRows(Portal portal) {
    memory.release(portal.rowBytes);
    portal.rows = null;
    portal.rowBytes = 0;
  }

  Portal get(String name) {
    Portal portal = name.isEmpty() ? unnamed : named.get(name);
    if (portal == null) {
      throw new PgError(
          SqlState.INVALID_CURSOR_NAME, "cursor \"%.100s\" does not exist".formatted(name));
    }
    return portal;
  }

  /** Does nothing if there is no such portal. */
  void close(String name) {
    Portal portal = name.isEmpty() ? unnamed : named.remove(name);
    if (name.isEmpty()) {
      unnamed = null;
    }
    if (portal != null) {
      dropRows(portal);
      memory.release(portal.ownBytes);
    }
  }

  /** Notes that the session works on this portal, until {@link #settle} is called. */
  void use(Portal portal) {
    inUse.add(portal);
  }

  /** Notes that the statement in hand has ended well. */
  void settle() {
    inUse.clear();
  }

  /**
   * Closes the portals that a failed statement was working on. Their rows are incomplete, and must
   * not pass for a whole result after a rollback to a savepoint.
   */
  void closeInUse() {
    close("");
    closeNamedIf(inUse::contains);
    settle();
  }

  void closeNamed() {
    closeNamedIf(portal -> true);
  }

  void closeOpenedAfter(long count) {
    closeNamedIf(portal -> portal.serial > count);
    if (unnamed != null && unnamed.serial > count) {
      close("");
    }
  }

  void endTransaction() {
    close("");
    closeNamedIf(portal -> !portal.hold);
  }

  private void closeNamedIf(Predicate<Portal> condition) {
    if (!named.isEmpty()) {
      named.entrySet().stream()
          .filter(entry -> condition.test(entry.getValue()))
          .map(Map.Entry::getKey)
          .toList()
          .forEach(this::close);
    }
  }
}
