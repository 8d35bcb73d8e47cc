package io.splout.server.qnode.postgres.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.server.qnode.postgres.command.Command;
import io.splout.server.rpc.ValueReader;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A whole result in the encoding VALUES, and a cursor's place in it. */
final class ResultRows {
  private final ByteBuffer bytes;
  private final ValueReader reader;
  private final int first;
  private final int width;

  /**
   * The number of the row that was read last. It is 0 before the first, and one past the last at
   * the end.
   */
  private int place;

  private boolean pastEnd;

  /** Where each row starts, and then where the last one ends. Only FETCH and MOVE need it. */
  private int @Nullable [] starts;

  /** The rows that a FETCH or a MOVE has passed. */
  record Fetched(ByteBuffer rows, int count) {}

  ResultRows(ByteBuffer bytes, int width) {
    this.bytes = bytes;
    this.width = width;
    reader = new ValueReader(bytes);
    first = bytes.position();
  }

  /** Makes rows of texts, which are given row after row. */
  static ResultRows ofTexts(List<String> texts, int width) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (String text : texts) {
      byte[] utf8 = text.getBytes(UTF_8);
      out.writeBytes(ByteBuffer.allocate(5).put(ValueReader.TEXT).putInt(utf8.length).array());
      out.writeBytes(utf8);
    }
    return new ResultRows(ByteBuffer.wrap(out.toByteArray()), width);
  }

  @SuppressWarnings("ByteBufferBackingArray") // A slice keeps its whole array alive.
  long heapBytes() {
    return bytes.hasArray() ? bytes.array().length : bytes.capacity();
  }

  /** Returns the most that {@link #fetch} adds to {@link #heapBytes}. */
  long indexBytes() {
    return (long) Integer.BYTES * starts().length;
  }

  /** Moves to the next row and returns a reader that must read all of it, or null at the end. */
  @Nullable ValueReader next() {
    place += pastEnd ? 0 : 1;
    pastEnd = !reader.hasNext();
    return pastEnd ? null : reader;
  }

  /** Moves as the command says, and copies the rows that it asks for. */
  Fetched fetch(Command.Fetch fetch, boolean forwardOnly) {
    int[] index = starts();
    int total = index.length - 1;
    long count = fetch.count();
    boolean many = fetch.motion() == Command.Motion.ROWS && count != 0;
    long to = place + count;
    if (fetch.motion() == Command.Motion.ABSOLUTE) {
      to = count < 0 ? total + 1 + count : count;
    }
    if (forwardOnly && (to < place || (to == place && place > 0 && !fetch.move()))) {
      throw new PgError(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "cursor can only scan forward");
    }
    int step = many && count < 0 ? -1 : 1;
    long from = many ? place + step : to;
    int lowest = (int) Math.min(total + 1, Math.max(1, step > 0 ? from : to));
    int highest = (int) Math.max(lowest - 1, Math.min(total, step > 0 ? to : from));
    int rows = highest - lowest + 1;

    ByteBuffer copy = ByteBuffer.allocate(fetch.move() ? 0 : index[highest] - index[lowest - 1]);
    for (int i = 0; i < rows && !fetch.move(); i++) {
      int row = step > 0 ? lowest + i : highest - i;
      copy.put(bytes.slice(index[row - 1], index[row] - index[row - 1]));
    }
    place = (int) Math.max(0, Math.min(total + 1, to));
    pastEnd = place > total;
    bytes.position(index[Math.min(place, total)]);
    return new Fetched(copy.flip(), rows);
  }

  private int[] starts() {
    if (starts == null) {
      ByteBuffer all = bytes.duplicate().position(first);
      ValueReader values = new ValueReader(all);
      IntStream.Builder found = IntStream.builder().add(first);
      while (values.hasNext()) {
        for (int i = 0; i < width; i++) {
          values.skip();
        }
        found.add(all.position());
      }
      starts = found.build().toArray();
    }
    return starts;
  }
}
