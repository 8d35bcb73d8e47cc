package io.splout.hadoop.generate.job;

import io.splout.hadoop.filesystem.FolderSwap;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.json.Json;
import io.splout.manifest.Manifest;
import io.splout.manifest.TablespaceLayout;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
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

