package io.splout.server.sqlite;

import io.splout.error.SploutException;
import io.splout.server.process.HeapBudget;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/**
 * A growing byte buffer for one result. It throws rather than pass its size limit or the heap's
 * budget, and hands over its array without copying it.
 */
final class BoundedBytes extends OutputStream {
  private static final int SMALLEST_CAPACITY = 128;

  private final int limit;
  private final Supplier<SploutException> tooLarge;
  private final HeapBudget.Lease lease;
  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private long temporaryBytes;

  BoundedBytes(int limit, Supplier<SploutException> tooLarge, HeapBudget.Lease lease) {
    this.limit = limit;
    this.tooLarge = tooLarge;
    this.lease = lease;
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    room(length).put(source, offset, length);
  }

  @Override
  public void write(int b) {
    room(1).put((byte) b);
  }

  /** Returns the buffer, into which the caller may now put this many bytes. */
  ByteBuffer room(int length) {
    if (length > bytes.remaining()) {
      if (length > limit - bytes.position()) {
        throw tooLarge.get();
      }
      long doubled = Math.max(SMALLEST_CAPACITY, 2L * bytes.capacity());
      int capacity = (int) Math.min(limit, Math.max(doubled, bytes.position() + length));
      lease.require(temporaryBytes + capacity);
      bytes = ByteBuffer.allocate(capacity).put(bytes.flip());
    }
    return bytes;
  }

  /**
   * Reserves heap for a temporary copy of the value that is about to be written. Call it with 0
   * once that copy is no longer needed.
   */
  void reserveTemporary(long size) {
    if (size >= HeapBudget.SMALL_BYTES || temporaryBytes > 0) {
      lease.require(size + bytes.capacity());
      temporaryBytes = size;
    }
  }

  ByteBuffer buffer() {
    return bytes.flip();
  }
}
