package io.splout.hadoop.row;

import io.splout.schema.Schema;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One row that is filled again and again, so that reading makes no object for each value. A column
 * holds a long (integers, booleans), a double, or a slice of someone else's bytes (UTF-8 or a
 * blob), which lasts until the next row is read.
 */
public final class Row {
  /** How a column's values are held. */
  public enum Storage {
    INTEGER,
    REAL,
    TEXT,
    BLOB
  }

  private final Schema schema;
  private final Storage[] storage;
  private final boolean[] present;
  private final long[] numbers;
  private final byte[][] buffers;
  private final int[] offsets;
  private final int[] lengths;
  private long missingNumbers;

  public Row(Schema schema) {
    this.schema = schema;
    storage =
        schema.columns().stream()
            .map(column -> Storage.valueOf(column.type().sqliteType()))
            .toArray(Storage[]::new);
    present = new boolean[storage.length];
    numbers = new long[storage.length];
    buffers = new byte[storage.length][0];
    offsets = new int[storage.length];
    lengths = new int[storage.length];
  }

  public Schema schema() {
    return schema;
  }

  public int size() {
    return storage.length;
  }

  public Storage storage(int column) {
    return storage[column];
  }

  public void setNull(int column) {
    present[column] = false;
  }

  /** Stores null for an empty number or NaN, and counts it. */
  public void setMissingNumber(int column) {
    present[column] = false;
    missingNumbers++;
  }

  /** How many empty numbers and NaNs became null, over all the rows that this object has held. */
  public long missingNumbers() {
    return missingNumbers;
  }

  public void setLong(int column, long value) {
    present[column] = true;
    numbers[column] = value;
  }

  public void setDouble(int column, double value) {
    setLong(column, Double.doubleToLongBits(value));
  }

  public void setBytes(int column, byte[] buffer, int offset, int length) {
    present[column] = true;
    buffers[column] = buffer;
    offsets[column] = offset;
    lengths[column] = length;
  }

  public void setBytes(int column, byte[] value) {
    setBytes(column, value, 0, value.length);
  }

  public void setString(int column, String value) {
    setBytes(column, value.getBytes(StandardCharsets.UTF_8));
  }

  /** Takes a value of the column's storage, as {@link #get} or SQLite gives it. */
  public void set(int column, @Nullable Object value) {
    if (value == null) {
      setNull(column);
      return;
    }
    switch (storage[column]) {
      case INTEGER -> setLong(column, ((Number) value).longValue());
      case REAL -> setDouble(column, ((Number) value).doubleValue());
      case TEXT -> setString(column, (String) value);
      case BLOB -> setBytes(column, (byte[]) value);
    }
  }

  /** Takes a value of the same type from another row. */
  public void copy(int column, Row from, int fromColumn) {
    setBytes(column, from.buffers[fromColumn], from.offsets[fromColumn], from.lengths[fromColumn]);
    numbers[column] = from.numbers[fromColumn];
    present[column] = from.present[fromColumn];
  }

  /**
   * Adds to {@link #missingNumbers} those of another row, whose values were copied into this one.
   */
  public void countMissingNumbers(long count) {
    missingNumbers += count;
  }

  public boolean isNull(int column) {
    return !present[column];
  }

  public long getLong(int column) {
    return numbers[column];
  }

  public double getDouble(int column) {
    return Double.longBitsToDouble(numbers[column]);
  }

  public byte[] buffer(int column) {
    return buffers[column];
  }

  public int offset(int column) {
    return offsets[column];
  }

  public int length(int column) {
    return lengths[column];
  }

  /** A copy that outlives the row: a Long, a Double, a String, a byte array or null. */
  public @Nullable Object get(int column) {
    if (!present[column]) {
      return null;
    }
    int start = offsets[column];
    return switch (storage[column]) {
      case INTEGER -> Long.valueOf(getLong(column));
      case REAL -> Double.valueOf(getDouble(column));
      case TEXT -> new String(buffers[column], start, lengths[column], StandardCharsets.UTF_8);
      case BLOB -> Arrays.copyOfRange(buffers[column], start, start + lengths[column]);
    };
  }
}
