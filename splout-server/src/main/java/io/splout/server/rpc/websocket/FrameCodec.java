package io.splout.server.rpc.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.error.ErrorCode;
import io.splout.server.rpc.DNodeStatus;
import io.splout.server.rpc.KnownCatalog;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes a {@link Frame}. A frame is one byte for its type, and then its fields in
 * order, big-endian. A text, a byte array or a list starts with its length. Enum constants are sent
 * by name, so reordering an enum does not change the protocol.
 */
final class FrameCodec {
  /**
   * The path holds the protocol's version. Any change to the bytes of a frame needs a new version.
   */
  static final String PATH = "/rpc/v3";

  /** The largest size of one encoded query, with its SQL and parameters. */
  static final int MAX_QUERY_BYTES = 32 << 20;

  private static final byte PULSE = 0;
  private static final byte QUERY = 1;
  private static final byte CANCEL = 2;
  private static final byte ROWS = 3;
  private static final byte FAILURE = 4;
  private static final byte STATUS = 5;
  private static final byte CATALOG_AGE = 6;

  private static final byte NULL = 0;
  private static final byte INTEGER = 1;
  private static final byte REAL = 2;
  private static final byte TEXT = 3;
  private static final byte BLOB = 4;

  private FrameCodec() {}

  static ByteBuffer encode(Frame frame) {
    if (frame instanceof Frame.Query query) {
      return encodeQuery(query.id(), query.request());
    }
    if (frame instanceof Frame.Cancel cancel) {
      return ByteBuffer.allocate(5).put(CANCEL).putInt(cancel.id()).flip();
    }
    if (frame instanceof Frame.Reply reply) {
      if (reply.reply() instanceof ShardReply.Rows rows) {
        return encodeRows(reply.id(), rows);
      }
      ShardReply.Failure failure = (ShardReply.Failure) reply.reply();
      return encodeFailure(reply.id(), failure);
    }
    if (frame instanceof Frame.Status status) {
      return encodeStatus(status.status());
    }
    if (frame instanceof Frame.CatalogAge age) {
      return ByteBuffer.allocate(9).put(CATALOG_AGE).putLong(age.nanos()).flip();
    }
    return ByteBuffer.allocate(1).put(PULSE).flip();
  }

  /**
   * Reads the next frame, and throws if it is malformed. The frame shares no memory with the
   * message.
   */
  static Frame decode(ByteBuffer in) {
    byte type = in.get();
    return switch (type) {
      case PULSE -> new Frame.Pulse();
      case QUERY -> new Frame.Query(in.getInt(), request(in));
      case CANCEL -> new Frame.Cancel(in.getInt());
      case ROWS ->
          new Frame.Reply(in.getInt(), new ShardReply.Rows(texts(in), ByteBuffer.wrap(bytes(in))));
      case FAILURE ->
          new Frame.Reply(in.getInt(), new ShardReply.Failure(errorCode(text(in)), text(in)));
      case STATUS -> new Frame.Status(new DNodeStatus(text(in), text(in), catalog(in)));
      case CATALOG_AGE -> new Frame.CatalogAge(in.getLong());
      default -> throw new IllegalArgumentException("Unknown frame type " + type);
    };
  }

  private static ByteBuffer encodeStatus(DNodeStatus status) {
    ByteBuffer out = ByteBuffer.allocate(256).put(STATUS);
    out = withRoom(put(put(out, utf8(status.name())), utf8(status.instance())), 1);
    KnownCatalog catalog = status.catalog();
    if (catalog == null) {
      return out.put((byte) 0).flip();
    }
    out = withRoom(put(out.put((byte) 1), utf8(catalog.clusterId())), 12);
    out.putLong(catalog.revision()).putInt(catalog.currentVersions().size());
    for (Map.Entry<String, Long> current : catalog.currentVersions().entrySet()) {
      out = withRoom(put(out, utf8(current.getKey())), 8).putLong(current.getValue());
    }
    return withRoom(out, 8).putLong(System.nanoTime() - catalog.confirmedNanos()).flip();
  }

  private static @Nullable KnownCatalog catalog(ByteBuffer in) {
    if (in.get() == 0) {
      return null;
    }
    String clusterId = text(in);
    long revision = in.getLong();
    Map<String, Long> current = new HashMap<>();
    for (int left = length(in); left > 0; left--) {
      current.put(text(in), in.getLong());
    }
    return new KnownCatalog(clusterId, revision, current, System.nanoTime() - in.getLong());
  }

  private static ByteBuffer encodeRows(int id, ShardReply.Rows rows) {
    // A char takes at most three bytes, so this size is enough and the rows are copied only once.
    int size = 13 + rows.rows().remaining();
    for (String name : rows.columns()) {
      size += 4 + 3 * name.length();
    }
    ByteBuffer out = ByteBuffer.allocate(size).put(ROWS).putInt(id);
    return put(putTexts(out, rows.columns()), rows.rows()).flip();
  }

  private static ByteBuffer encodeFailure(int id, ShardReply.Failure failure) {
    ByteBuffer out = ByteBuffer.allocate(64 + failure.message().length()).put(FAILURE).putInt(id);
    return put(put(out, utf8(failure.code().name())), utf8(failure.message())).flip();
  }

  private static ByteBuffer encodeQuery(int id, ShardRequest request) {
    ShardId shard = request.shard();

    ByteBuffer out = ByteBuffer.allocate(192 + request.sql().length()).put(QUERY).putInt(id);
    out =
        withRoom(put(out, utf8(shard.tablespace())), 12)
            .putLong(shard.version())
            .putInt(shard.shard());
    out = put(out, utf8(request.sql()));
    out = withRoom(out, 4).putInt(request.values().size());
    for (Object value : request.values()) {
      out = putValue(withRoom(out, 9), value);
    }
    out = put(put(out, utf8(request.encoding().name())), utf8(request.caller()));
    return withRoom(out, 4).putInt(request.timeoutMillis()).flip();
  }

  private static ShardRequest request(ByteBuffer in) {
    ShardId shard = new ShardId(text(in), in.getLong(), in.getInt());
    String sql = text(in);
    List<@Nullable Object> values = new ArrayList<>();
    for (int left = length(in); left > 0; left--) {
      values.add(value(in));
    }
    ShardRequest.Encoding encoding = ShardRequest.Encoding.valueOf(text(in));
    String caller = text(in);
    return new ShardRequest(shard, sql, values, encoding, in.getInt(), caller, null);
  }

  private static ByteBuffer putValue(ByteBuffer out, @Nullable Object value) {
    if (value == null) {
      return out.put(NULL);
    }
    if (value instanceof Long integer) {
      return out.put(INTEGER).putLong(integer);
    }
    if (value instanceof Double real) {
      return out.put(REAL).putDouble(real);
    }
    return value instanceof String text
        ? put(out.put(TEXT), utf8(text))
        : put(out.put(BLOB), ByteBuffer.wrap((byte[]) value));
  }

  private static @Nullable Object value(ByteBuffer in) {
    byte type = in.get();
    return switch (type) {
      case NULL -> null;
      case INTEGER -> in.getLong();
      case REAL -> in.getDouble();
      case TEXT -> text(in);
      case BLOB -> bytes(in);
      default -> throw new IllegalArgumentException("Unknown value type " + type);
    };
  }

  /** A newer DNode may know codes that this QNode does not. */
  private static ErrorCode errorCode(String name) {
    return Arrays.stream(ErrorCode.values())
        .filter(code -> code.name().equals(name))
        .findAny()
        .orElse(ErrorCode.INTERNAL);
  }

  private static ByteBuffer put(ByteBuffer out, ByteBuffer bytes) {
    return withRoom(out, 4 + bytes.remaining()).putInt(bytes.remaining()).put(bytes.slice());
  }

  private static ByteBuffer putTexts(ByteBuffer start, List<String> texts) {
    ByteBuffer out = withRoom(start, 4).putInt(texts.size());
    for (String text : texts) {
      out = put(out, utf8(text));
    }
    return out;
  }

  private static ByteBuffer withRoom(ByteBuffer out, int needed) {
    return out.remaining() >= needed
        ? out
        : ByteBuffer.allocate(2 * out.position() + needed).put(out.flip());
  }

  private static ByteBuffer utf8(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }

  private static String text(ByteBuffer in) {
    return new String(bytes(in), UTF_8);
  }

  private static List<String> texts(ByteBuffer in) {
    List<String> texts = new ArrayList<>();
    for (int left = length(in); left > 0; left--) {
      texts.add(text(in));
    }
    return texts;
  }

  private static byte[] bytes(ByteBuffer in) {
    byte[] bytes = new byte[length(in)];
    in.get(bytes);
    return bytes;
  }

  private static int length(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0 || length > in.remaining()) {
      throw new IllegalArgumentException("A length of " + length + " overruns the message");
    }
    return length;
  }
}
