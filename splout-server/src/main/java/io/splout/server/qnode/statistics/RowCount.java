package io.splout.server.qnode.statistics;

import io.splout.server.rpc.ShardRequest.Encoding;
import io.splout.server.rpc.ValueReader;
import java.nio.ByteBuffer;

/** Counts the rows of an encoded result, without decoding them or moving the buffer's position. */
public final class RowCount {
  private RowCount() {}

  public static int of(ByteBuffer rows, Encoding encoding, int columns) {
    return switch (encoding) {
      case OBJECTS, ARRAYS, NAMES -> ofJson(rows);
      case CSV -> ofCsv(rows);
      case VALUES, PART -> ofValues(rows, columns);
    };
  }

  /** Counts the lists or objects that stand directly in the outer list. */
  private static int ofJson(ByteBuffer json) {
    int rows = 0;
    int depth = 0;
    int position = json.position();
    while (position < json.limit()) {
      byte next = json.get(position++);
      if (next == '"') {
        position = afterString(json, position);
      } else if (next == '[' || next == '{') {
        rows += ++depth == 2 ? 1 : 0;
      } else if (next == ']' || next == '}') {
        depth--;
      }
    }
    return rows;
  }

  private static int afterString(ByteBuffer json, int start) {
    int position = start;
    while (position < json.limit()) {
      byte next = json.get(position++);
      if (next == '"') {
        break;
      }
      if (next == '\\') {
        position++;
      }
    }
    return position;
  }

  /** Counts the line ends outside of quotes, apart from that of the line of column names. */
  private static int ofCsv(ByteBuffer csv) {
    int lines = 0;
    boolean quoted = false;
    for (int position = csv.position(); position < csv.limit(); position++) {
      byte next = csv.get(position);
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
