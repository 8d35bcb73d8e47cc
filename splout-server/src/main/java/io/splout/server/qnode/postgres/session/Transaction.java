package io.splout.server.qnode.postgres.session;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A session's transaction. Nothing is ever written, so a transaction has only settings and portals
 * to undo, and a version to keep to. Outside a block that BEGIN opens, an implicit transaction
 * lasts for one simple query, or until the next Sync.
 */
final class Transaction {
  private static final int MAX_SAVEPOINTS = 10_000;
  private static final int BYTES_OF_A_SAVEPOINT = 100;
  private static final long NO_VERSION = Long.MIN_VALUE;

  /** What a rollback goes back to. */
  private record Savepoint(
      String name, PgSettings current, PgSettings lasting, long portalsOpened, long bytes) {}

  private final PgSettings initial;
  private final Portals portals;
  private final SessionMemory memory;
  private final List<Savepoint> savepoints = new ArrayList<>();

  private PgSettings current;

  /** The settings that a commit leaves, which lack those that were set only locally. */
  private PgSettings lasting;

  private long settingsBytes;

  /** The state at the start of the open transaction, or null if none is open. */
  private @Nullable Savepoint beginning;

  private Instant startTime = Instant.EPOCH;
  private boolean inBlock;
  private boolean failed;
  private long version = NO_VERSION;

  Transaction(PgSettings initial, Portals portals, SessionMemory memory) {
    this.initial = initial;
    this.portals = portals;
    this.memory = memory;
    current = initial;
    lasting = initial;
    memory.require(initial.heapBytes());
  }

  PgSettings settings() {
    return current;
  }

  Instant startTime() {
    return startTime;
  }

  boolean inBlock() {
    return inBlock;
  }

  boolean hasFailed() {
    return failed;
  }

  /** Returns the letter by which ReadyForQuery tells the state. */
  char status() {
    return failed ? 'E' : inBlock ? 'T' : 'I';
  }

  /** Starts an implicit transaction, unless a transaction is open. */
  void ensureStarted() {
    if (beginning == null) {
      beginning = new Savepoint("", current, lasting, portals.opened(), 0);
      startTime = Instant.now().truncatedTo(ChronoUnit.MICROS);
    }
  }

  /** Makes the open transaction a block, which lasts until it is told to end. */
  void beginBlock() {
    ensureStarted();
    inBlock = true;
  }

  void commitIfImplicit() {
    if (!inBlock) {
      end(true);
    }
  }

  /** Takes note of an error. A block then refuses statements until it is rolled back. */
  void fail() {
    if (inBlock) {
      failed = true;
    } else {
      end(false);
    }
  }

  void end(boolean commit) {
    if (!commit && beginning != null) {
      restore(beginning);
    }
    if (current != lasting) {
      change(lasting, lasting);
    }
    portals.endTransaction();
    dropSavepointsFrom(0);
    beginning = null;
    inBlock = false;
    failed = false;
    version = NO_VERSION;
  }

  /** Ends the block, and begins another with the same modes. */
  void chain(boolean commit) {
    PgSettings modes = current;
    end(commit);
    beginBlock();
    change(withModesOf(modes, current), lasting);
  }

  void savepoint(String name) {
    if (savepoints.size() == MAX_SAVEPOINTS) {
      throw SessionMemory.tooMany(MAX_SAVEPOINTS, "savepoints", "RELEASE some.");
    }
    long bytes = BYTES_OF_A_SAVEPOINT + 2L * name.length() + settingsBytes;
    memory.require(bytes);
    savepoints.add(new Savepoint(name, current, lasting, portals.opened(), bytes));
  }

  void release(String name) {
    dropSavepointsFrom(indexOf(name));
  }

  void rollbackTo(String name) {
    int index = indexOf(name);
    restore(savepoints.get(index));
    dropSavepointsFrom(index + 1);
    failed = false;
  }

  /**
   * Changes a setting.
   *
   * @param value null for the value that the session began with
   * @param local whether the change ends with the transaction
   */
  void set(String name, @Nullable String value, boolean local) {
    boolean isMode = PgSettings.TRANSACTION_MODES.contains(name);
    // A new default is for later transactions, so this one keeps the modes that it has.
    PgSettings base =
        name.startsWith("default_transaction_") ? withModesOf(current, current) : current;
    PgSettings next = value == null ? base.withValueOf(name, initial) : base.with(name, value);
    if ((version != NO_VERSION || !savepoints.isEmpty())
        && !next.require(PgSettings.ISOLATION).equals(current.require(PgSettings.ISOLATION))) {
      throw new PgError(
          SqlState.ACTIVE_SQL_TRANSACTION,
          "SET TRANSACTION ISOLATION LEVEL must be called before any query or savepoint");
    }
    PgSettings nextLasting = local || isMode ? lasting : lasting.withValueOf(name, next);
    long growth = Math.max(0, next.heapBytes() + nextLasting.heapBytes() - settingsBytes);
    memory.require(growth);
    settingsBytes += growth;
    change(next, nextLasting);
  }

  void resetAll() {
    change(withModesOf(current, initial), initial);
  }

  /**
   * Takes note of the version that answered a query. The first query fixes the version for a
   * transaction whose reads must be repeatable.
   *
   * @param matters whether another version might have given another answer
   */
  void saw(long answered, boolean matters) {
    if (version == NO_VERSION) {
      version = answered;
    } else if (matters && answered != version && current.isRepeatable()) {
      throw new PgError(
          SqlState.SERIALIZATION_FAILURE,
          ("could not serialize access: the transaction began on version %d, and the tablespace is"
                  + " now at version %d. Run the transaction again.")
              .formatted(version, answered));
    }
  }

  private static PgSettings withModesOf(PgSettings modes, PgSettings others) {
    PgSettings merged = others;
    for (String mode : PgSettings.TRANSACTION_MODES) {
      merged = merged.withValueOf(mode, modes);
    }
    return merged;
  }

  private void restore(Savepoint savepoint) {
    change(savepoint.current, savepoint.lasting);
    portals.closeOpenedAfter(savepoint.portalsOpened);
  }

  private void change(PgSettings nextCurrent, PgSettings nextLasting) {
    current = nextCurrent;
    lasting = nextLasting;
    long bytes = current.heapBytes() + lasting.heapBytes();
    memory.record(bytes - settingsBytes);
    settingsBytes = bytes;
  }

  private int indexOf(String name) {
    for (int i = savepoints.size() - 1; i >= 0; i--) {
      if (savepoints.get(i).name.equals(name)) {
        return i;
      }
    }
    throw new PgError(
        SqlState.INVALID_SAVEPOINT_SPECIFICATION,
        "savepoint \"%.100s\" does not exist".formatted(name));
  }

  private void dropSavepointsFrom(int index) {
    while (savepoints.size() > index) {
      memory.release(savepoints.remove(savepoints.size() - 1).bytes);
    }
  }
}
