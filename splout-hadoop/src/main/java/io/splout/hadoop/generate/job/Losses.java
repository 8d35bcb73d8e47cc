package io.splout.hadoop.generate.job;

import io.splout.hadoop.filesystem.FolderSwap;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.Path;

/**
 * What became of the input besides the rows that were stored.
 *
 * @param missingNumbers empty numbers and NaNs, which were stored as null
 * @param droppedRows rows that record processors left out
 * @param rejectedRows bad rows that {@code maxBadRows} let pass
 */
public record Losses(long missingNumbers, long droppedRows, long rejectedRows) {
  /** Gives a line of a summary for each count that is not zero. */
  public List<String> describe(Path folder) {
    List<String> lines = new ArrayList<>();
    if (missingNumbers > 0) {
      lines.add(
          String.format(
              Locale.ROOT, "  %,d empty or NaN number(s) stored as NULL", missingNumbers));
    }
    if (droppedRows > 0) {
      lines.add(
          String.format(Locale.ROOT, "  %,d row(s) dropped by record processors", droppedRows));
    }
    if (rejectedRows > 0) {
      lines.add(
          String.format(
              Locale.ROOT,
              "  %,d bad row(s) left out, and listed in %s",
              rejectedRows,
              new Path(folder, FolderSwap.REJECTS)));
    }
    return lines;
  }
}
