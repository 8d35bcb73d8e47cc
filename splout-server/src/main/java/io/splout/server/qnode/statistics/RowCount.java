package io.splout.server.qnode.statistics;

import io.splout.server.rpc.ShardRequest.Encoding;
import io.splout.server.rpc.ValueReader;
import java.nio.ByteBuffer;

/** Counts the rows of an encoded result, without decoding them or moving the buffer's position. */
public final class RowCount {
  private RowCount() {}

  /** The buffer must be backed by an array, as that of every result is. */
  public static int of(ByteBuffer rows, Encoding encoding, int columns) {
    int start = rows.arrayOffset() + rows.position();
    int end = start + rows.remaining();
    return switch (encoding) {
      case OBJECTS, ARRAYS, NAMES -> ofJson(rows.array(), start, end);
      case CSV -> ofCsv(rows.array(), start, end);
      case VALUES, PART -> ofValues(rows, columns);
    };
  }

  /** Counts the lists or objects that stand directly in the outer list. */
  private static int ofJson(byte[] json, int start, int end) {
    int rows = 0;
    int depth = 0;
    int position = start;
    while (position < end) {
      byte next = json[position++];
      if (next == '"') {
        position = afterString(json, position, end);
      } else if (next == '[' || next == '{') {
        rows += ++depth == 2 ? 1 : 0;
      } else if (next == ']' || next == '}') {
        depth--;
      }
    }
    return rows;
  }

  private static int afterString(byte[] json, int start, int end) {
    int position = start;
    while (position < end && json[position] != '"') {
      position += json[position] == '\\' ? 2 : 1;
    }
    return position + 1;
  }

  /** Counts the line ends outside of quotes, apart from that of the line of column names. */
  private static int ofCsv(byte[] csv, int start, int end) {
    int lines = 0;
    boolean quoted = false;
    for (int position = start; position < end; position++) {
      byte next = csv[position];
      quoted ^= next == '"';
      lines += next == '\n' && !quoted ? 1 : 0;
    }
    return Math.max(0, lines - 1);
  }

  private static int ofValues(ByteBuffer rows, int columns) {
    int values = 0;
    for (ValueReader reader = new ValueReader(rows.duplicate()); reader.hasNext(); reader.skip()) {
      values++;
    }
    return values / Math.max(1, columns);
  }
}
