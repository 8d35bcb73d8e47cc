package io.splout.server.rpc;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows in the encoding {@link ShardRequest.Encoding#VALUES}, one value after another. Nothing
 * marks the end of a row, so the caller counts the columns.
 *
 * <p>Each value starts with SQLite's code for its type. A NULL has nothing more, a number has eight
 * bytes, and a text or blob has a length and then that many bytes. Text keeps the bytes that SQLite
 * holds, even if they are not valid UTF-8.
 */
public final class ValueReader {
  public static final byte INTEGER = 1;
  public static final byte REAL = 2;
  public static final byte TEXT = 3;
  public static final byte BLOB = 4;
  public static final byte NULL = 5;

  private final ByteBuffer in;

  /** Reads from the buffer's position, and moves that position as it goes. */
  public ValueReader(ByteBuffer rows) {
    in = rows;
  }

  public boolean hasNext() {
    return in.hasRemaining();
  }

  /** Returns the type of the next value, without moving past it. */
  public byte nextType() {
    return in.get(in.position());
  }

  /** Reads the next value as null, a Long, a Double, a String or a byte array. */
  public @Nullable Object next() throws CharacterCodingException {
    return switch (nextType()) {
      case INTEGER -> nextInteger();
      case REAL -> nextReal();
      case TEXT ->
          StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(nextBytes())).toString();
      case BLOB -> nextBytes();
      default -> {
        skip();
        yield null;
      }
    };
  }

  public long nextInteger() {
    in.get();
    return in.getLong();
  }

  public double nextReal() {
    in.get();
    return in.getDouble();
  }

  /** Returns the length in bytes of the text or blob that comes next. */
  public int nextLength() {
    return in.getInt(in.position() + 1);
  }

  /** Copies the bytes of the text or blob that comes next. */
  public void copyNext(byte[] target, int offset) {
    in.get();
    in.get(target, offset, in.getInt());
  }

  public void skip() {
    int bytes =
        switch (nextType()) {
          case INTEGER, REAL -> Long.BYTES;
          case TEXT, BLOB -> Integer.BYTES + nextLength();
          default -> 0;
        };
    in.position(in.position() + 1 + bytes);
  }

  /** Reads the bytes of the text or blob that comes next. */
  public byte[] nextBytes() {
    byte[] bytes = new byte[nextLength()];
    copyNext(bytes, 0);
    return bytes;
  }
}
