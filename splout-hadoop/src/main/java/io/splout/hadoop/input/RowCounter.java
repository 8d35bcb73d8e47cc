package io.splout.hadoop.input;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.Path;

/**
 * Turns a row's number in a piece into its number in the whole file. That means reading all the
 * rows before the piece, so it is done only for an error message, and only once.
 */
public final class RowCounter {
  /** Reads the file up to the piece. */
  public interface Earlier {
    long count() throws IOException;
  }

  private final Path file;
  private final String unit;
  private final Earlier earlier;
  private long before = -1;

  public RowCounter(Path file, String unit, Earlier earlier) {
    this.file = file;
    this.unit = unit;
    this.earlier = earlier;
  }

  Path file() {
    return file;
  }

  public long inFile(long inPiece) {
    if (before < 0) {
      try {
        before = earlier.count();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return before + inPiece;
  }

  public String place(long inPiece) {
    return "%s, %s %d".formatted(file, unit, inFile(inPiece));
  }
}
