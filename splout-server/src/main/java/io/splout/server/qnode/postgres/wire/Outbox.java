package io.splout.server.qnode.postgres.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.server.process.HeapBudget;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that wait to be sent to a client. Writers stop once it {@linkplain #isFull is full}, so
 * it holds at most one chunk and one message. It has no array while it is empty.
 */
public final class Outbox implements AutoCloseable {
  private static final int CHUNK_BYTES = 64 << 10;
  private static final int SMALLEST = 128;
  private static final int LARGEST_AT_FIRST = 8 << 10;
  private static final byte[] NONE = {};

  private final HeapBudget.Lease lease;
  private byte[] bytes = NONE;
  private int size;
  private int sent;

  /** The end of the last whole message. */
  private int whole;

  private boolean urgent;
  private int firstCapacity = SMALLEST;

  public Outbox(HeapBudget budget) {
    lease = budget.lease();
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public boolean isFull() {
    return size >= CHUNK_BYTES;
  }

  /** Marks what it holds as something that the client waits for. */
  public void flush() {
    urgent = size > 0;
  }

  /** Tells whether its bytes should be sent now, and not together with those that follow. */
  public boolean isDue() {
    return urgent || isFull();
  }

  /**
   * Returns the next bytes to send, or null once all have been taken, which empties the outbox. The
   * pieces are small because the JDK copies each to a direct buffer, which its thread then keeps.
   */
  public @Nullable ByteBuffer take() {
    if (sent == size) {
      firstCapacity = Math.min(LARGEST_AT_FIRST, SMALLEST + size);
      clear();
      return null;
    }
    int length = Math.min(size - sent, 2 * CHUNK_BYTES);
    sent += length;
    return ByteBuffer.wrap(bytes, sent - length, length);
  }

  /** Adds bytes that are complete as they are. */
  public void raw(byte[] message) {
    put(message);
    whole = size;
  }

  /** Starts a message. One that was started and never ended is dropped. */
  Outbox begin(char type) {
    dropUnfinished();
    return int8(type).int32(0);
  }

  void end() {
    setInt32(whole + 1, size - whole - 1);
    whole = size;
  }

  /** Ends a message, and returns a copy of it. */
  byte[] endAndCopy() {
    int start = whole;
    end();
    return Arrays.copyOfRange(bytes, start, size);
  }

  void dropUnfinished() {
    size = whole;
  }

  Outbox int8(int value) {
    int at = reserve(1);
    bytes[at] = (byte) value;
    return this;
  }

  Outbox int16(int value) {
    return int8(value >> 8).int8(value);
  }

  Outbox int32(int value) {
    setInt32(reserve(Integer.BYTES), value);
    return this;
  }

  Outbox int64(long value) {
    return int32((int) (value >> 32)).int32((int) value);
  }

  /** Adds a text and the NUL that ends it. A NUL inside it would end it early, so is replaced. */
  Outbox string(String text) {
    return put(text.replace('\0', '?').getBytes(UTF_8)).int8(0);
  }

  Outbox put(byte[] source) {
    int at = reserve(source.length);
    System.arraycopy(source, 0, bytes, at, source.length);
    return this;
  }

  /** Adds room for some bytes, and returns where that room starts in {@link #array}. */
  int reserve(int length) {
    if (length > bytes.length - size) {
      grow(size + length);
    }
    size += length;
    return size - length;
  }

  byte[] array() {
    return bytes;
  }

  private void grow(int needed) {
    int capacity = Math.max(firstCapacity, needed + Math.min(needed, CHUNK_BYTES / 2));
    if (needed > 2 * CHUNK_BYTES) {
      capacity = Math.max(capacity, bytes.length + bytes.length / 2);
      lease.require(capacity);
    } else if (capacity >= HeapBudget.SMALL_BYTES) {
      // An ordinary chunk is never refused, so there is always room to report an error.
      lease.record(capacity);
    }
    bytes = Arrays.copyOf(bytes, capacity);
  }

  private void setInt32(int at, int value) {
    bytes[at] = (byte) (value >> 24);
    bytes[at + 1] = (byte) (value >> 16);
    bytes[at + 2] = (byte) (value >> 8);
    bytes[at + 3] = (byte) value;
  }

  private void clear() {
    if (bytes.length >= HeapBudget.SMALL_BYTES) {
      lease.record(0);
    }
    bytes = NONE;
    size = 0;
    sent = 0;
    whole = 0;
    urgent = false;
  }

  @Override
  public void close() {
    clear();
    lease.close();
  }
}
