package io.splout.hadoop.tuplejob;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.hadoop.row.sort.SortKey;
import io.splout.hadoop.tuple.Tuple;
import io.splout.hadoop.tuple.TupleBytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/**
 * A tuple as the shuffle carries it: a sort key of its ordering fields, then the row as a tuple
 * file holds it, then where the group fields and the ordering fields end. The row breaks ties, so
 * the order does not depend on how the input was split or scheduled. Not thread-safe.
 */
final class TupleKeys {
  private static final int TRAILER = 2 * Integer.BYTES;

  private final Grouping grouping;
  private final TupleBytes rows;
  private final DataOutputBuffer tail = new DataOutputBuffer();

  TupleKeys(Grouping grouping) {
    this.grouping = grouping;
    rows = new TupleBytes(grouping.schema());
  }

  void encode(Tuple tuple, SortKey key) throws IOException {
    // The row is encoded first, because that checks the classes of its values.
    rows.write(tuple, tail.reset());
    key.clear();
    int done = 0;
    for (Grouping.Step step : grouping.order()) {
      int start = key.length();
      put(tuple.get(step.field()), key);
      if (step.descending()) {
        key.descendFrom(start);
      }
      if (++done == grouping.group().size()) {
        tail.writeInt(key.length());
      }
    }
    tail.writeInt(key.length());
    key.putTail(tail.getData(), 0, tail.getLength());
  }

  private static void put(@Nullable Object value, SortKey key) {
    if (value == null) {
      key.putNull();
    } else if (value instanceof Double || value instanceof Float) {
      // Adding zero puts -0.0 in the group of 0.0.
      key.putDouble(((Number) value).doubleValue() + 0.0);
    } else if (value instanceof Number number) {
      key.putLong(number.longValue());
    } else if (value instanceof Boolean flag) {
      key.putLong(flag ? 1 : 0);
    } else {
      byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
      key.putBytes(bytes, 0, bytes.length);
    }
  }

  Tuple decode(SortKey key) throws IOException {
    int start = ByteBuffer.wrap(key.buffer()).getInt(key.length() - Integer.BYTES);
    return rows.read(ByteBuffer.wrap(key.buffer(), start, key.length() - TRAILER - start));
  }

  static int partition(SortKey key, int partitions) {
    return Math.floorMod(WritableComparator.hashBytes(key.buffer(), groupLength(key)), partitions);
  }

  static byte[] group(SortKey key) {
    return Arrays.copyOf(key.buffer(), groupLength(key));
  }

  static boolean inGroup(SortKey key, byte[] group) {
    return Arrays.equals(key.buffer(), 0, groupLength(key), group, 0, group.length);
  }

  private static int groupLength(SortKey key) {
    return ByteBuffer.wrap(key.buffer()).getInt(key.length() - TRAILER);
  }
}
