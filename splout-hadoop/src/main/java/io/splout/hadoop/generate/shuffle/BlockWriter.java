package io.splout.hadoop.generate.shuffle;

import static io.splout.hadoop.generate.shuffle.RowBytes.LENGTH_BYTES;

import io.splout.hadoop.row.sort.SortKey;
import java.io.IOException;
import java.util.Arrays;

/**
 * A mapper's side of the shuffle. It collects rows until it has a run, sorts them, and sends each
 * shard's share as blocks.
 *
 * <p>A block is one {@link SortKey}: the shard's number, the first row, each further row after its
 * length, and last the first row's length. So blocks sort by their shard and then by their first
 * row.
 */
public final class BlockWriter {
  /** What a row takes in memory besides its bytes, while it waits and while it is sorted. */
  private static final int BYTES_FOR_SORTING = 32;

  /** Receives each block, which lasts only for the call. */
  public interface Sink {
    void send(int shard, SortKey block) throws IOException, InterruptedException;
  }

  /**
   * @param runBytes the memory for one run
   * @param blockBytes the most that a block of several rows may take. A reducer holds one block of
   *     each run.
   */
  public record Sizes(int runBytes, int blockBytes) {}

  private final Sizes sizes;
  private final Sink sink;
  private final RunSorter sorter = new RunSorter();
  private final SortKey block = new SortKey();
  private final int[] rowsOfShard;
  private byte[] rows = new byte[1 << 16];
  private int[] shards = new int[1 << 10];
  private int[] order = new int[0];
  private int used;
  private int count;

  public BlockWriter(int shardCount, Sizes sizes, Sink sink) {
    this.sizes = sizes;
    this.sink = sink;
    rowsOfShard = new int[shardCount];
  }

  public void add(int shard, SortKey row) throws IOException, InterruptedException {
    int needed = LENGTH_BYTES + row.length() + Long.BYTES;
    if (used + needed + (long) BYTES_FOR_SORTING * count > sizes.runBytes) {
      flush();
    }
    if (needed > rows.length - used) {
      rows =
          Arrays.copyOf(
              rows, Math.max(used + needed, (int) Math.min(sizes.runBytes, 4L * rows.length)));
    }
    if (count == shards.length) {
      shards = Arrays.copyOf(shards, 2 * count);
    }
    RowBytes.putLength(rows, used, row.length());
    System.arraycopy(row.buffer(), 0, rows, used + LENGTH_BYTES, row.length());
    used += LENGTH_BYTES + row.length();
    shards[count++] = shard;
    rowsOfShard[shard]++;
  }

  /** Sends the rows that have been added since the last run. */
  public void flush() throws IOException, InterruptedException {
    int[] ends = groupByShard();
    int start = 0;
    for (int shard = 0; shard < ends.length; shard++) {
      if (ends[shard] > start) {
        sorter.sort(rows, order, start, ends[shard]);
        while (start < ends[shard]) {
          start = sendBlock(shard, start, ends[shard]);
        }
      }
    }
    Arrays.fill(rowsOfShard, 0);
    used = 0;
    count = 0;
  }

  /** Fills {@code order} with the rows' offsets, and returns where each shard's end in it. */
  private int[] groupByShard() {
    if (order.length < count) {
      order = new int[count + count / 16];
    }
    int[] next = new int[rowsOfShard.length];
    for (int shard = 1; shard < next.length; shard++) {
      next[shard] = next[shard - 1] + rowsOfShard[shard - 1];
    }
    int offset = 0;
    for (int i = 0; i < count; i++) {
      order[next[shards[i]]++] = offset;
      offset += LENGTH_BYTES + RowBytes.lengthAt(rows, offset);
    }
    return next;
  }

  /** Sends one block, and returns the position of the first row that it does not hold. */
  private int sendBlock(int shard, int from, int to) throws IOException, InterruptedException {
    int first = order[from];
    block.clear();
    block.putLong(shard);
    block.putTail(rows, first + LENGTH_BYTES, RowBytes.lengthAt(rows, first));
    int next = from + 1;
    for (; next < to; next++) {
      int bytes = LENGTH_BYTES + RowBytes.lengthAt(rows, order[next]);
      // A long row starts a block of its own, which a reducer need not hold for long.
      if (bytes > sizes.blockBytes - block.length()) {
        break;
      }
      block.putTail(rows, order[next], bytes);
    }
    block.putTail(rows, first, LENGTH_BYTES);
    sink.send(shard, block);
    return next;
  }
}
