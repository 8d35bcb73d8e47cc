package io.splout.hadoop.generate.job;

import io.splout.hadoop.generate.plan.RowEncoder;
import io.splout.hadoop.input.BadRowException;
import io.splout.hadoop.input.RowReader;
import io.splout.hadoop.input.Split;
import io.splout.hadoop.input.SplitReader;
import java.io.Closeable;
import java.io.IOException;

/** Reads the rows of a split that belong in the tablespace, and sends bad rows to the rejects. */
final class AcceptedRows implements Closeable {
  private final RowEncoder encoder;
  private final RowReader rows;
  private final Rejects.Part rejects;
  private final Runnable progress;
  private long missingNumbers;

  AcceptedRows(
      SplitReader reader, Split split, RowEncoder encoder, Rejects.Part rejects, Runnable progress)
      throws IOException {
    this.encoder = encoder;
    this.rejects = rejects;
    this.progress = progress;
    rows = reader.open(split, encoder.row());
  }

  /** Fills the encoder's row, or returns false at the end. */
  boolean next() throws IOException, InterruptedException {
    while (!Thread.currentThread().isInterrupted()) {
      progress.run();
      long before = encoder.row().missingNumbers();
      try {
        if (!rows.next()) {
          return false;
        }
        if (encoder.process()) {
          missingNumbers += encoder.row().missingNumbers() - before;
          return true;
        }
      } catch (BadRowException bad) {
        rejects.add(bad);
      }
    }
    throw new InterruptedException();
  }

  /** How many empty numbers and NaNs the good rows had. */
  long missingNumbers() {
    return missingNumbers;
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
