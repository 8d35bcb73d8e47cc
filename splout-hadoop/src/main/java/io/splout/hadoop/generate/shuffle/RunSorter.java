package io.splout.hadoop.generate.shuffle;

import static io.splout.hadoop.generate.shuffle.RowBytes.LENGTH_BYTES;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Sorts the rows of a run, by radix from the first byte on. It keeps eight bytes of each row beside
 * the row's offset, so that most steps read only two arrays in sequence and not the rows.
 */
final class RunSorter {
  private static final int BUCKETS = 256;
  private static final int FEWEST_FOR_RADIX = 40;

  /**
   * Rows that are still to be sorted among themselves.
   *
   * @param depth how many bytes they have in common before their prefixes
   */
  private record Range(int from, int to, int depth) {}

  private final int[] ends = new int[BUCKETS];

  /** A stack takes the place of recursion, whose depth the rows would decide. */
  private final Deque<Range> unsorted = new ArrayDeque<>();

  private byte[] rows = new byte[0];
  private int[] offsets = new int[0];
  private int[] movedOffsets = new int[0];
  private long[] prefixes = new long[0];
  private long[] movedPrefixes = new long[0];

  /** Sorts a part of {@code order}, which holds the offsets of rows in {@code bytes}. */
  void sort(byte[] bytes, int[] order, int from, int to) {
    rows = bytes;
    offsets = order;
    if (prefixes.length < order.length) {
      prefixes = new long[order.length];
      movedPrefixes = new long[order.length];
      movedOffsets = new int[order.length];
    }
    unsorted.push(withPrefixes(from, to, 0));
    while (!unsorted.isEmpty()) {
      split(unsorted.pop());
    }
  }

  private Range withPrefixes(int from, int to, int depth) {
    for (int i = from; i < to; i++) {
      int left = RowBytes.lengthAt(rows, offsets[i]) - depth;
      prefixes[i] = RowBytes.prefix(rows, offsets[i] + LENGTH_BYTES + depth, left);
    }
    return new Range(from, to, depth);
  }

  private void split(Range range) {
    int from = range.from;
    int to = range.to;
    if (to - from < FEWEST_FOR_RADIX) {
      sortByInsertion(from, to, range.depth);
      return;
    }
    long differing = 0;
    for (int i = from + 1; i < to; i++) {
      differing |= prefixes[i] ^ prefixes[from];
    }
    if (differing != 0) {
      distribute(
          from, to, Math.max(0, Long.SIZE - Byte.SIZE - Long.numberOfLeadingZeros(differing)));
      int start = from;
      for (int end : ends) {
        if (end - start >= FEWEST_FOR_RADIX) {
          unsorted.push(new Range(start, end, range.depth));
        } else if (end - start > 1) {
          sortByInsertion(start, end, range.depth);
        }
        start = end;
      }
    } else if (RowBytes.lengthAt(rows, offsets[from]) > range.depth + Long.BYTES) {
      unsorted.push(withPrefixes(from, to, range.depth + Long.BYTES));
    }
  }

  /** Orders the rows by eight bits of their prefixes, and notes where each bucket ends. */
  private void distribute(int from, int to, int shift) {
    Arrays.fill(ends, 0);
    for (int i = from; i < to; i++) {
      ends[(int) (prefixes[i] >>> shift) & (BUCKETS - 1)]++;
    }
    int start = from;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      int count = ends[bucket];
      ends[bucket] = start;
      start += count;
    }
    for (int i = from; i < to; i++) {
      int target = ends[(int) (prefixes[i] >>> shift) & (BUCKETS - 1)]++;
      movedPrefixes[target] = prefixes[i];
      movedOffsets[target] = offsets[i];
    }
    System.arraycopy(movedPrefixes, from, prefixes, from, to - from);
    System.arraycopy(movedOffsets, from, offsets, from, to - from);
  }

  private void sortByInsertion(int from, int to, int depth) {
    for (int i = from + 1; i < to; i++) {
      long prefix = prefixes[i];
      int offset = offsets[i];
      int at = i;
      while (at > from
          && (prefixes[at - 1] == prefix
              ? compare(offsets[at - 1], offset, depth) > 0
              : Long.compareUnsigned(prefixes[at - 1], prefix) > 0)) {
        prefixes[at] = prefixes[at - 1];
        offsets[at] = offsets[at - 1];
        at--;
      }
      prefixes[at] = prefix;
      offsets[at] = offset;
    }
  }

  private int compare(int one, int other, int depth) {
    return Arrays.compareUnsigned(
        rows,
        one + LENGTH_BYTES + depth,
        one + LENGTH_BYTES + RowBytes.lengthAt(rows, one),
        rows,
        other + LENGTH_BYTES + depth,
        other + LENGTH_BYTES + RowBytes.lengthAt(rows, other));
  }
}
