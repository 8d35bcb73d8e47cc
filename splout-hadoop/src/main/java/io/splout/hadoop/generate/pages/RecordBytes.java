package io.splout.hadoop.generate.pages;

import io.splout.hadoop.row.Row;

/**
 * Some columns of a row in SQLite's record format: the size of a header, a code for the type and
 * size of each value, and then the values. One object is used for row after row.
 */
final class RecordBytes {
  static final int LONGEST_VARINT = 9;

  private static final int NULL = 0;
  private static final int REAL = 7;
  private static final int ZERO = 8;
  private static final int EMPTY_BLOB = 12;
  private static final int EMPTY_TEXT = 13;

  /** The bytes of a value, by the code of its type, for the codes of NULL and of numbers. */
  private static final int[] WIDTHS = {0, 1, 2, 3, 4, 6, 8, 8, 0, 0};

  /** The code of an integer, by the fewest bytes that hold it. */
  private static final int[] INTEGER_CODES = {1, 1, 2, 3, 4, 5, 5, 6, 6};

  /** SQLite stores a whole real as an integer if that takes at most six bytes. */
  private static final double LARGEST_COMPACT_REAL = 0x1p47 - 1;

  private final int[] columns;
  private final long[] codes;
  private final long[] numbers;
  private byte[] bytes = new byte[256];
  private int length;

  /**
   * @param endsInRowId whether the row's number follows the columns, as it does in an index
   */
  RecordBytes(int[] columns, boolean endsInRowId) {
    this.columns = columns.clone();
    codes = new long[columns.length + (endsInRowId ? 1 : 0)];
    numbers = new long[codes.length];
  }

  byte[] bytes() {
    return bytes;
  }

  int length() {
    return length;
  }

  void encode(Row row, long rowId) {
    int header = 0;
    long body = 0;
    for (int i = 0; i < codes.length; i++) {
      long code = i < columns.length ? codeOf(row, i) : integerCode(i, rowId);
      codes[i] = code;
      header += varintLength(code);
      body += code < EMPTY_BLOB ? WIDTHS[(int) code] : (code - EMPTY_BLOB) >> 1;
    }
    // The size of the header counts its own bytes too.
    header += varintLength(header + varintLength(header));
    length = Math.toIntExact(header + body);
    if (length > bytes.length) {
      bytes = new byte[Math.max(length, 2 * bytes.length)];
    }
    int codeAt = putVarint(header, bytes, 0);
    int at = header;
    for (int i = 0; i < codes.length; i++) {
      codeAt = putVarint(codes[i], bytes, codeAt);
      if (codes[i] >= EMPTY_BLOB) {
        int column = columns[i];
        System.arraycopy(row.buffer(column), row.offset(column), bytes, at, row.length(column));
        at += row.length(column);
      } else {
        for (int shift = Byte.SIZE * (WIDTHS[(int) codes[i]] - 1); shift >= 0; shift -= Byte.SIZE) {
          bytes[at++] = (byte) (numbers[i] >> shift);
        }
      }
    }
  }

  private long codeOf(Row row, int position) {
    int column = columns[position];
    if (row.isNull(column)) {
      return NULL;
    }
    return switch (row.storage(column)) {
      case INTEGER -> integerCode(position, row.getLong(column));
      case REAL -> realCode(position, row.getDouble(column));
      case TEXT -> EMPTY_TEXT + 2L * row.length(column);
      case BLOB -> EMPTY_BLOB + 2L * row.length(column);
    };
  }

  private int integerCode(int position, long value) {
    numbers[position] = value;
    if (value == 0 || value == 1) {
      return ZERO + (int) value;
    }
    int bits = Long.SIZE + 1 - Long.numberOfLeadingZeros(value < 0 ? ~value : value);
    return INTEGER_CODES[(bits + Byte.SIZE - 1) / Byte.SIZE];
  }

  private int realCode(int position, double value) {
    if (value == Math.rint(value) && Math.abs(value) <= LARGEST_COMPACT_REAL) {
      return integerCode(position, (long) value);
    }
    numbers[position] = Double.doubleToLongBits(value);
    return Double.isNaN(value) ? NULL : REAL;
  }

  private static int varintLength(long value) {
    return value < 0x80 ? 1 : (Long.SIZE - Long.numberOfLeadingZeros(value) + 6) / 7;
  }

  /**
   * Writes a number below 2 to the 56th in groups of seven bits, with the highest group first and
   * the top bit set in all bytes but the last. It returns the offset after them.
   */
  static int putVarint(long value, byte[] target, int offset) {
    int at = offset;
    for (int shift = 7 * (varintLength(value) - 1); shift > 0; shift -= 7) {
      target[at++] = (byte) (0x80 | (value >> shift));
    }
    target[at++] = (byte) (value & 0x7F);
    return at;
  }
}
