package io.splout.hadoop.generate.shuffle;

import static io.splout.hadoop.generate.shuffle.RowBytes.LENGTH_BYTES;

import io.splout.hadoop.row.sort.SortKey;
import io.splout.hadoop.row.sort.SortKeyReader;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;

/**
 * A reducer's side of the shuffle. One shard's blocks come in the order of their first rows, so
 * when a block comes, every row up to its first one can be passed on. What is left is at most one
 * block of each run, however many rows have the same key.
 */
public final class BlockMerger {
  /** Receives each row in order. Its bytes last only for the call. */
  public interface Sink {
    void accept(byte[] bytes, int offset, int length) throws IOException, SQLException;
  }

  /** A block, and the first of its rows that has yet to be passed on. */
  private static final class Cursor {
    private final byte[] bytes;
    private final int end;
    private int offset;
    private int length;
    private long prefix;

    Cursor(SortKey block) {
      bytes = Arrays.copyOf(block.buffer(), block.length() + Long.BYTES);
      end = block.length() - LENGTH_BYTES;
      SortKeyReader shard = new SortKeyReader();
      shard.reset(bytes, 0, 0);
      shard.takeLong();
      moveTo(shard.position(), RowBytes.lengthAt(bytes, end));
    }

    private void moveTo(int start, int count) {
      offset = start;
      length = count;
      prefix = RowBytes.prefix(bytes, start, count);
    }

    boolean advance() {
      int next = offset + length;
      if (next < end) {
        moveTo(next + LENGTH_BYTES, RowBytes.lengthAt(bytes, next));
      }
      return next < end;
    }

    boolean isAfter(Cursor other) {
      return prefix != other.prefix
          ? Long.compareUnsigned(prefix, other.prefix) > 0
          : Arrays.compareUnsigned(
                  bytes,
                  offset,
                  offset + length,
                  other.bytes,
                  other.offset,
                  other.offset + other.length)
              > 0;
    }
  }

  private final Sink sink;

  /** A binary heap, with the smallest row first. Java's own cannot replace its head in one step. */
  private Cursor[] heap = new Cursor[16];

  private int size;

  public BlockMerger(Sink sink) {
    this.sink = sink;
  }

  public static int shardOf(SortKey block) {
    SortKeyReader reader = new SortKeyReader();
    reader.reset(block.buffer(), 0, 0);
    return (int) reader.takeLong();
  }

  public void add(SortKey block) throws IOException, SQLException {
    Cursor added = new Cursor(block);
    while (size > 0 && !heap[0].isAfter(added)) {
      passOn();
    }
    if (size == heap.length) {
      heap = Arrays.copyOf(heap, 2 * size);
    }
    int at = size++;
    for (; at > 0 && heap[(at - 1) / 2].isAfter(added); at = (at - 1) / 2) {
      heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = added;
  }

  /** Passes on the rows that are left after the last block. */
  public void finish() throws IOException, SQLException {
    while (size > 0) {
      passOn();
    }
  }

  private void passOn() throws IOException, SQLException {
    Cursor moved = heap[0];
    sink.accept(moved.bytes, moved.offset, moved.length);
    if (!moved.advance()) {
      moved = heap[--size];
    }
    int at = 0;
    for (int child = 1; child < size; child = 2 * at + 1) {
      child += child + 1 < size && heap[child].isAfter(heap[child + 1]) ? 1 : 0;
      if (!moved.isAfter(heap[child])) {
        break;
      }
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = moved;
  }
}
