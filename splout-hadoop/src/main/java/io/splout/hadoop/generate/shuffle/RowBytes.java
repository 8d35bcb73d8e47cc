package io.splout.hadoop.generate.shuffle;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Reads rows that lie in an array, each after four bytes with its length. Rows compare as their
 * bytes do, and none is the start of another, since each of its values marks its own end.
 */
final class RowBytes {
  static final int LENGTH_BYTES = Integer.BYTES;

  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private RowBytes() {}

  static int lengthAt(byte[] bytes, int offset) {
    return (int) INT.get(bytes, offset);
  }

  static void putLength(byte[] bytes, int offset, int length) {
    INT.set(bytes, offset, length);
  }

  /**
   * Returns the next eight of {@code count} bytes as a number, with zeros for any that are missing.
   * The array must have eight bytes to spare at its end.
   */
  static long prefix(byte[] bytes, int offset, int count) {
    long prefix = (long) LONG.get(bytes, offset);
    return count >= Long.BYTES ? prefix : prefix & ~(-1L >>> (Byte.SIZE * count));
  }
}
