package io.splout.hadoop.input;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Files that describe their own columns. A reader gives plain values, and {@link RecordFormat} does
 * the rest. It may let any failure of its library through, to be reported with the file's name; a
 * {@code SploutException} is reported as it is.
 */
public interface RecordFiles {
  List<FileColumn> columns(Path file) throws IOException;

  /** As {@link RowFormat#grain}. */
  long grain(Path file) throws IOException;

  /** Reads some of the file's own {@link #columns}, in any order, or none, to count rows. */
  Cursor open(Piece piece, List<FileColumn> wanted) throws IOException;

  /** The rows that a piece owns. */
  interface Cursor extends Closeable {
    boolean next() throws IOException;

    /**
     * The value at a position among the wanted columns: null, Boolean, Integer, Long, BigInteger,
     * BigDecimal, Float, Double, String, {@link Utf8}, byte[], LocalDate, LocalTime, LocalDateTime,
     * Instant, UUID, or a List or Map of these. Text in a JSON column is taken as JSON. All values
     * of a row must last until {@link #next}.
     */
    @Nullable Object get(int column) throws IOException;

    /**
     * The current row's position in its whole file, from 0, or -1 if the format cannot tell. A
     * cursor that passes over deleted rows must tell, or errors would name the wrong row.
     */
    default long position() {
      return -1;
    }
  }
}
