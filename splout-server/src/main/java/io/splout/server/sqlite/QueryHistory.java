package io.splout.server.sqlite;

import java.util.concurrent.TimeUnit;

/**
 * Remembers how quick each shape of query has recently been. A shape is the query's SQL without its
 * values, given here as a hash. Quick runs raise a shape's score and slow runs lower it.
 *
 * <p>The score only decides in which {@link Lane} a query starts. Lost updates and hash collisions
 * therefore cannot change a result, and the class needs no lock.
 */
final class QueryHistory {
  /** For a query that takes longer than this, the switch to a worker thread adds little. */
  private static final long QUICK_NANOS = TimeUnit.MICROSECONDS.toNanos(250);

  private static final long PENALTY_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final int BEST = 32;
  private static final int WORST = -64;

  /**
   * A run that fits in the short lane leaves at least this score, so the next gets its full time.
   */
  private static final int WORST_IF_SHORT = -16;

  private static final int UNINTERRUPTIBLE = Byte.MIN_VALUE;
  private static final int SLOT_BITS = 16;

  private final byte[] scores = new byte[1 << SLOT_BITS];

  boolean isQuick(int shape) {
    return scores[slot(shape)] > 0;
  }

  boolean isSlow(int shape) {
    return scores[slot(shape)] <= WORST;
  }

  /**
   * Returns true if this shape has run far past its lane's time, inside a single step that SQLite
   * could not interrupt.
   */
  boolean isUninterruptible(int shape) {
    return scores[slot(shape)] == UNINTERRUPTIBLE;
  }

  void recordUninterruptible(int shape) {
    scores[slot(shape)] = UNINTERRUPTIBLE;
  }

  void record(int shape, long nanos) {
    int score = scores[slot(shape)];
    if (score == UNINTERRUPTIBLE && nanos > Lane.SHORT.budgetNanos()) {
      return;
    }
    long change = nanos <= QUICK_NANOS ? 1 : -1 - nanos / PENALTY_NANOS;
    int floor = nanos < Lane.SHORT.budgetNanos() ? WORST_IF_SHORT : WORST;
    byte updated = (byte) Math.max(floor, Math.min(BEST, score + change));
    // An unchanged score is not written, so that the cores can share its cache line.
    if (updated != score) {
      scores[slot(shape)] = updated;
    }
  }

  private static int slot(int shape) {
    return (shape * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
  }
}
