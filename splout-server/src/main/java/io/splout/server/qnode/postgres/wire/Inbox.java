package io.splout.server.qnode.postgres.wire;

import io.splout.server.process.HeapBudget;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that a client has sent and that are not yet handled. Its array grows only as bytes
 * arrive, whatever length a message declares, and it has none while the client is silent.
 */
public final class Inbox implements AutoCloseable {
  private static final byte[] NONE = {};
  private static final int SMALLEST = 256;
  private static final int LARGEST_AT_FIRST = 8 << 10;

  /** The JDK reads through a direct buffer as large as the room, which its thread then keeps. */
  private static final int LARGEST_READ = 64 << 10;

  private final HeapBudget.Lease lease;
  private byte[] bytes = NONE;
  private int start;
  private int end;

  /** A client's batches tend to be alike, so the next array is sized for the last batch. */
  private int firstCapacity = SMALLEST;

  public Inbox(HeapBudget budget) {
    lease = budget.lease();
  }

  public int size() {
    return end - start;
  }

  /** Returns free room to read into. Call {@link #received} with the count of bytes put there. */
  public ByteBuffer room() {
    if (end == bytes.length) {
      int capacity = Math.max(firstCapacity, 2 * size());
      lease.require(capacity);
      bytes = Arrays.copyOfRange(bytes, start, start + capacity);
      end -= start;
      start = 0;
    }
    return ByteBuffer.wrap(bytes, end, Math.min(LARGEST_READ, bytes.length - end)).slice();
  }

  public void received(int count) {
    end += count;
    firstCapacity = Math.min(LARGEST_AT_FIRST, SMALLEST + size());
  }

  /** Takes the next of the packets that open a connection, which have no type. */
  public @Nullable Message nextUntyped(int limit) {
    return next(0, limit, "");
  }

  /**
   * Takes the next message, or returns null if it has not all arrived.
   *
   * @param remedy ends the error for a message that is over the limit
   * @throws PgError if its length is impossible or over the limit. No more can be read after that.
   */
  public @Nullable Message next(int limit, String remedy) {
    return next(1, limit, remedy);
  }

  private @Nullable Message next(int typeBytes, int limit, String remedy) {
    int body = start + typeBytes + Integer.BYTES;
    if (body > end) {
      return null;
    }
    int length = ByteBuffer.wrap(bytes).getInt(start + typeBytes);
    if (length < Integer.BYTES) {
      throw new PgError(SqlState.PROTOCOL_VIOLATION, "invalid message length");
    } else if (length > limit) {
      throw new PgError(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "A message of %d bytes is over the limit of %d.%s".formatted(length, limit, remedy));
    } else if (length > size() - typeBytes) {
      return null;
    }
    char type = typeBytes == 0 ? 0 : (char) (bytes[start] & 0xff);
    start += typeBytes + length;
    return new Message(type, bytes, body, start);
  }

  /** Drops the array if all its bytes have been handled. */
  public void trim() {
    if (start == end) {
      clear();
    }
  }

  public void clear() {
    if (bytes.length >= HeapBudget.SMALL_BYTES) {
      lease.record(0);
    }
    bytes = NONE;
    start = 0;
    end = 0;
  }

  @Override
  public void close() {
    clear();
    lease.close();
  }
}
