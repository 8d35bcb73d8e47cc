package io.splout.hadoop.row.sort;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.Partitioner;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of values, encoded so that comparing the bytes gives the order that SQLite would: null
 * first, numbers by value, and text by its UTF-8 bytes. Hadoop can thus sort keys without decoding
 * them. Each value marks its own end, so inverting its bytes makes it sort in descending order.
 *
 * <p>The encodings, with bytes in hexadecimal, are:
 *
 * <ul>
 *   <li>Null is 00.
 *   <li>A long with n significant bytes is a tag and then those bytes. The tag is 80 + n, or 7F - n
 *       for a negative number.
 *   <li>A double is 01 and then its 64 bits. The sign bit is flipped for a positive number, and all
 *       bits for a negative one.
 *   <li>A text or a blob is 01, its bytes, and 00. Within the bytes, 00 is written as 01 01, and 01
 *       as 01 02.
 * </ul>
 */
public final class SortKey implements WritableComparable<SortKey> {
  static final int NULL = 0;
  static final int PRESENT = 1;
  static final int END = 0;
  static final int ESCAPE = 1;
  static final int ZERO = 0x80;

  private byte[] bytes = new byte[64];
  private int length;
  private int partition;

  public byte[] buffer() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public void clear() {
    length = 0;
  }

  /** Chooses the reducer that {@link Router} sends this key to. The choice is not serialized. */
  public void setPartition(int partition) {
    this.partition = partition;
  }

  public void putNull() {
    reserve(1);
    bytes[length++] = NULL;
  }

  public void putLong(long value) {
    reserve(9);
    int count = (71 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) >>> 3;
    bytes[length++] = (byte) (value < 0 ? ZERO - 1 - count : ZERO + count);
    putLowBytes(value, count);
  }

  public void putDouble(double value) {
    reserve(9);
    long bits = Double.doubleToLongBits(value);
    bytes[length++] = PRESENT;
    putLowBytes(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE, 8);
  }

  public void putBytes(byte[] source, int offset, int count) {
    reserve(2 * count + 2);
    byte[] target = bytes;
    int at = length;
    target[at++] = PRESENT;
    for (int i = offset; i < offset + count; i++) {
      byte value = source[i];
      if (value == END || value == ESCAPE) {
        target[at++] = ESCAPE;
        value++;
      }
      target[at++] = value;
    }
    target[at++] = END;
    length = at;
  }

  /** Appends bytes without encoding them. Nothing marks their end, so no value may follow. */
  public void putTail(byte[] source, int offset, int count) {
    reserve(count);
    System.arraycopy(source, offset, bytes, length, count);
    length += count;
  }

  /** Makes the values from the byte offset {@code start} onwards sort in descending order. */
  public void descendFrom(int start) {
    for (int i = start; i < length; i++) {
      bytes[i] = (byte) ~bytes[i];
    }
  }

  private void putLowBytes(long value, int count) {
    for (int shift = 8 * (count - 1); shift >= 0; shift -= 8) {
      bytes[length++] = (byte) (value >>> shift);
    }
  }

  private void reserve(int count) {
    if (count > bytes.length - length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, length + count));
    }
  }

  @Override
  public void write(DataOutput output) throws IOException {
    WritableUtils.writeVInt(output, length);
    output.write(bytes, 0, length);
  }

  @Override
  public void readFields(DataInput input) throws IOException {
    int count = WritableUtils.readVInt(input);
    length = 0;
    reserve(count);
    input.readFully(bytes, 0, count);
    length = count;
  }

  @Override
  public int compareTo(SortKey other) {
    return Arrays.compareUnsigned(bytes, 0, length, other.bytes, 0, other.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SortKey key && compareTo(key) == 0;
  }

  @Override
  public int hashCode() {
    return WritableComparator.hashBytes(bytes, length);
  }

  /** Compares serialized keys without deserializing them. */
  public static final class RawOrder extends WritableComparator {
    @Override
    public int compare(
        byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
      int leftSkip = WritableUtils.decodeVIntSize(left[leftStart]);
      int rightSkip = WritableUtils.decodeVIntSize(right[rightStart]);
      return compareBytes(
          left,
          leftStart + leftSkip,
          leftLength - leftSkip,
          right,
          rightStart + rightSkip,
          rightLength - rightSkip);
    }
  }

  /** Sends each key to the reducer that its mapper chose. */
  public static final class Router extends Partitioner<SortKey, Object> {
    @Override
    public int getPartition(SortKey key, Object value, int partitions) {
      return key.partition;
    }
  }
}
