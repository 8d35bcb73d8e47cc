package io.splout.hadoop.row.sort;

import io.splout.hadoop.row.Row;

/** Decodes the values of a {@link SortKey} in the order in which they were added. */
public final class SortKeyReader {
  private byte[] bytes = new byte[0];
  private byte[] unescaped = new byte[0];
  private int position;
  private int used;
  private int inversion;

  /** Starts reading a key. This overwrites the texts and blobs read from the previous key. */
  public void reset(SortKey key) {
    reset(key.buffer(), 0, key.length());
  }

  /** Starts reading a key that lies in an array. */
  public void reset(byte[] source, int offset, int length) {
    bytes = source;
    position = offset;
    used = 0;
    inversion = 0;
    if (unescaped.length < length) {
      unescaped = new byte[Math.max(length, 2 * unescaped.length)];
    }
  }

  /** Returns the offset of the next value in the array. */
  public int position() {
    return position;
  }

  /** Reads an ascending long that is not null, such as a table's number. */
  public long takeLong() {
    inversion = 0;
    return longAfter(next());
  }

  /** Skips a long or a null. */
  void skipLong(boolean descending) {
    inversion = descending ? 0xFF : 0;
    int tag = next();
    if (tag != SortKey.NULL) {
      longAfter(tag);
    }
  }

  /** Reads the next value into a column. The column's storage class says how to decode it. */
  public void take(Row row, int column, boolean descending) {
    inversion = descending ? 0xFF : 0;
    int tag = next();
    if (tag == SortKey.NULL) {
      row.setNull(column);
      return;
    }
    switch (row.storage(column)) {
      case INTEGER -> row.setLong(column, longAfter(tag));
      case REAL -> {
        long bits = shiftIn(0, 8);
        row.setDouble(column, Double.longBitsToDouble(bits < 0 ? bits ^ Long.MIN_VALUE : ~bits));
      }
      case TEXT, BLOB -> {
        int start = used;
        for (int value = next(); value != SortKey.END; value = next()) {
          unescaped[used++] = (byte) (value == SortKey.ESCAPE ? next() - 1 : value);
        }
        row.setBytes(column, unescaped, start, used - start);
      }
    }
  }

  private long longAfter(int tag) {
    return tag >= SortKey.ZERO
        ? shiftIn(0, tag - SortKey.ZERO)
        : shiftIn(-1, SortKey.ZERO - 1 - tag);
  }

  private long shiftIn(long high, int count) {
    long value = high;
    for (int i = 0; i < count; i++) {
      value = (value << 8) | next();
    }
    return value;
  }

  private int next() {
    return (bytes[position++] & 0xFF) ^ inversion;
  }
}
