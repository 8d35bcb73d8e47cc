package io.splout.server.qnode.postgres.session;

import io.splout.server.process.HeapBudget;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;

/**
 * Counts all that one session keeps as one lease of the heap's budget. Many small things then add
 * up, whereas a lease for each would be too small to count.
 */
final class SessionMemory implements AutoCloseable {
  private final HeapBudget.Lease lease;
  private long total;

  SessionMemory(HeapBudget budget) {
    lease = budget.lease();
  }

  /** Counts bytes that the client wants kept, or throws if the budget has no room for them. */
  void require(long bytes) {
    if (total + bytes >= HeapBudget.SMALL_BYTES) {
      lease.require(total + bytes);
    }
    total += bytes;
  }

  /** Counts bytes that are already allocated, even past the budget. */
  void record(long bytes) {
    if (Math.max(total, total + bytes) >= HeapBudget.SMALL_BYTES) {
      lease.record(total + bytes);
    }
    total += bytes;
  }

  void release(long bytes) {
    record(-bytes);
  }

  static PgError tooMany(int limit, String things, String remedy) {
    return new PgError(
        SqlState.PROGRAM_LIMIT_EXCEEDED,
        "A session may have %d %s at once. %s".formatted(limit, things, remedy));
  }

  @Override
  public void close() {
    lease.close();
  }
}
