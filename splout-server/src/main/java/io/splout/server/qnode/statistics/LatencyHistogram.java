package io.splout.server.qnode.statistics;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Counts latencies in a fixed amount of memory, without a lock. Each doubling of the time is cut
 * into eight buckets, so a percentile is too high by at most an eighth.
 */
final class LatencyHistogram {
  private static final int BITS = 3;
  private static final int PARTS = 1 << BITS;

  /** About 71 minutes. Anything longer counts as this. */
  private static final long MAX_MICROS = (1L << 32) - 1;

  private final AtomicLongArray counts = new AtomicLongArray(bucketOf(MAX_MICROS) + 1);

  void add(long nanos) {
    counts.incrementAndGet(bucketOf(Math.max(0, Math.min(nanos / 1000, MAX_MICROS))));
  }

  long count() {
    long count = 0;
    for (int bucket = 0; bucket < counts.length(); bucket++) {
      count += counts.get(bucket);
    }
    return count;
  }

  /** Returns the upper bound of the bucket that holds a percentile. */
  long percentileNanos(int percent) {
    long left = (count() * percent + 99) / 100;
    int bucket = 0;
    while ((left -= counts.get(bucket)) > 0) {
      bucket++;
    }
    int shift = Math.max(0, bucket / PARTS - 1);
    return 1000 * ((long) (bucket - shift * PARTS + 1) << shift);
  }

  private static int bucketOf(long micros) {
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(micros) - BITS - 1);
    return shift * PARTS + (int) (micros >> shift);
  }
}
