package io.splout.server.qnode.postgres.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.server.sql.postgres.value.BinaryFormat;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.postgres.value.TextFormat;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One message from a client, whose fields are read in order. It is a view of the {@link Inbox}, so
 * it must be read before the connection receives more. A read fails with a {@link PgError} if the
 * message does not hold what is asked for.
 */
public final class Message {
  private final char type;
  private final byte[] bytes;
  private final int end;
  private int position;

  Message(char type, byte[] bytes, int start, int end) {
    this.type = type;
    this.bytes = bytes;
    this.position = start;
    this.end = end;
  }

  public char type() {
    return type;
  }

  public int remaining() {
    return end - position;
  }

  public int int8() {
    return bytes[take(1)] & 0xff;
  }

  /** Reads two bytes as a number without a sign. */
  public int int16() {
    return (int8() << 8) | int8();
  }

  public int int32() {
    return (int16() << 16) | int16();
  }

  /** Reads a text that ends with a NUL. */
  public String string() {
    int stop = position;
    while (stop < end && bytes[stop] != 0) {
      stop++;
    }
    String text = text(stop - position);
    take(1);
    return text;
  }

  /** Reads a list of format codes. */
  public Formats formats() {
    int count = int16();
    if (2 * count > remaining()) {
      throw malformed();
    }
    BitSet binary = null;
    for (int i = 0; i < count; i++) {
      int code = int16();
      if (code > 1) {
        throw new PgError(SqlState.INVALID_PARAMETER_VALUE, "unsupported format code: " + code);
      } else if (code == 1) {
        binary = binary == null ? new BitSet() : binary;
        binary.set(i);
      }
    }
    return Formats.of(count, binary);
  }

  /** Reads a parameter's length and bytes, and returns its value in the internal form. */
  public @Nullable Object value(PgType type, boolean binary, ZoneId zone) {
    int length = int32();
    if (length == -1) {
      return null;
    } else if (type == PgType.TEXT || type == PgType.VARCHAR) {
      return text(length);
    }
    return binary
        ? BinaryFormat.read(type, ByteBuffer.wrap(bytes, take(length), length).slice())
        : TextFormat.read(type, text(length), zone);
  }

  public void requireEnd() {
    if (position != end) {
      throw malformed();
    }
  }

  private String text(int length) {
    int start = take(length);
    Utf8.require(bytes, start, position);
    return length == 0 ? "" : new String(bytes, start, length, UTF_8);
  }

  /** Moves past some bytes, and returns where they start. */
  private int take(int length) {
    if (length < 0 || length > remaining()) {
      throw malformed();
    }
    position += length;
    return position - length;
  }

  private static PgError malformed() {
    return new PgError(SqlState.PROTOCOL_VIOLATION, "invalid message format");
  }
}
