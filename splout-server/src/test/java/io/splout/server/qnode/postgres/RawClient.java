package io.splout.server.qnode.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.splout.server.Node;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sends any bytes of PostgreSQL's protocol, and gives the replies as a transcript such as {@code
 * T[n:23] D[1] C[SELECT 1] Z[I]}. An error shows its SQLSTATE, and then its position if it has one.
 */
public final class RawClient implements AutoCloseable {
  public static final int VERSION_3_0 = 196_608;
  public static final int CANCEL_REQUEST = 80_877_102;
  public static final int SSL_REQUEST = 80_877_103;
  public static final int GSS_REQUEST = 80_877_104;

  /** A query that runs until it is stopped, in little memory. */
  public static final String ENDLESS =
      "WITH RECURSIVE n(i) AS (SELECT 1::int8 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";

  public final Socket socket;
  private final DataInputStream in;
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private final Map<Character, String> lastError = new HashMap<>();
  private int processId;
  private int secret;

  public RawClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(30_000);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 512));
  }

  public static int portOf(Node node) {
    return URI.create(node.qnodeUrl()).getPort();
  }

  /** Connects to a database that needs no password. */
  public static RawClient open(int port, String database, String... settings) throws IOException {
    RawClient client = new RawClient(port);
    assertThat(client.startup(database, settings).untilReady()).endsWith("Z[I]");
    return client;
  }

  /**
   * Joins fields: an Integer, a Short, a Character as one byte, a String with its NUL, or bytes.
   */
  public static byte[] fields(Object... fields) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Object field : fields) {
      if (field instanceof Integer number) {
        out.writeBytes(ByteBuffer.allocate(4).putInt(number).array());
      } else if (field instanceof Short number) {
        out.writeBytes(ByteBuffer.allocate(2).putShort(number).array());
      } else if (field instanceof Character letter) {
        out.write(letter);
      } else {
        out.writeBytes(
            field instanceof String text ? (text + '\0').getBytes(UTF_8) : (byte[]) field);
      }
    }
    return out.toByteArray();
  }

  public static byte[] message(char type, Object... fields) {
    byte[] body = fields(fields);
    return fields(type, body.length + 4, body);
  }

  /** Adds bytes to those that the next read or {@link #flush} sends, in one write. */
  public RawClient raw(byte[] bytes) {
    pending.writeBytes(bytes);
    return this;
  }

  public RawClient packet(Object... fields) {
    byte[] body = fields(fields);
    return raw(fields(body.length + 4, body));
  }

  public RawClient startup(String database, String... settings) {
    return packet(
        VERSION_3_0, "user", "ann", "database", database, fields((Object[]) settings), "");
  }

  public RawClient send(char type, Object... fields) {
    return raw(message(type, fields));
  }

  public RawClient parse(String name, String sql, Integer... types) {
    return send('P', name, sql, (short) types.length, fields((Object[]) types));
  }

  /** Binds parameters as text, and asks for text. */
  public RawClient bind(String portal, String statement, String... values) {
    byte[] encoded = {};
    for (String value : values) {
      encoded = fields(encoded, value.getBytes(UTF_8).length, value.getBytes(UTF_8));
    }
    return send('B', portal, statement, (short) 0, (short) values.length, encoded, (short) 0);
  }

  public RawClient execute(String portal, int limit) {
    return send('E', portal, limit);
  }

  public String sync() throws IOException {
    return send('S').untilReady();
  }

  public String query(String sql) throws IOException {
    return send('Q', sql).untilReady();
  }

  public void flush() throws IOException {
    if (pending.size() > 0) {
      pending.writeTo(socket.getOutputStream());
      pending.reset();
    }
  }

  public int readByte() throws IOException {
    flush();
    return in.read();
  }

  /** Reads up to ReadyForQuery, or to the end of the stream, which shows as EOF. */
  public String untilReady() throws IOException {
    StringJoiner transcript = new StringJoiner(" ");
    String reply;
    do {
      reply = next();
      transcript.add(reply);
    } while (!reply.startsWith("Z") && !reply.equals("EOF"));
    return transcript.toString();
  }

  public String next() throws IOException {
    int type = readByte();
    if (type < 0) {
      return "EOF";
    }
    ByteBuffer body = ByteBuffer.wrap(in.readNBytes(in.readInt() - 4));
    String details = details((char) type, body);
    return (char) type + (details == null ? "" : "[" + details + "]");
  }

  public String errorField(char code) {
    return lastError.get(code);
  }

  /** Asks to cancel this session's query, with a secret that is off by {@code mistake}. */
  public void cancel(int mistake) throws IOException {
    try (RawClient other = new RawClient(socket.getPort())) {
      assertThat(other.packet(CANCEL_REQUEST, processId, secret + mistake).next()).isEqualTo("EOF");
    }
  }

  private String details(char type, ByteBuffer body) {
    return switch (type) {
      case 'Z' -> String.valueOf((char) body.get());
      case 'C' -> string(body);
      case 'S' -> string(body) + "=" + string(body);
      case 'R' -> String.valueOf(body.getInt());
      case 'v' -> body.getInt() + ":" + list(body.getInt(), () -> string(body));
      case 't' -> list(body.getShort(), () -> String.valueOf(body.getInt()));
      case 'T' -> list(body.getShort(), () -> column(body));
      case 'D' -> list(body.getShort(), () -> value(body));
      case 'E', 'N' -> error(body);
      case 'K' -> {
        processId = body.getInt();
        secret = body.getInt();
        yield null;
      }
      default -> null;
    };
  }

  private String error(ByteBuffer body) {
    lastError.clear();
    for (byte code = body.get(); code != 0; code = body.get()) {
      lastError.put((char) code, string(body));
    }
    return lastError.get('C') + (lastError.containsKey('P') ? "@" + lastError.get('P') : "");
  }

  private static String column(ByteBuffer body) {
    String column = string(body) + ":" + body.getInt(body.position() + 6);
    body.position(body.position() + 16);
    return body.getShort() == 1 ? column + "b" : column;
  }

  /** A value with a zero byte must be binary, and is shown in hexadecimal. */
  private static String value(ByteBuffer body) {
    int length = body.getInt();
    if (length < 0) {
      return "NULL";
    }
    byte[] bytes = new byte[length];
    body.get(bytes);
    String text = new String(bytes, UTF_8);
    return text.contains("\0") ? HexFormat.of().formatHex(bytes) : text;
  }

  private static String list(int count, Supplier<String> item) {
    return Stream.generate(item).limit(count).collect(Collectors.joining(","));
  }

  private static String string(ByteBuffer body) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (byte next = body.get(); next != 0; next = body.get()) {
      text.write(next);
    }
    return text.toString(UTF_8);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
