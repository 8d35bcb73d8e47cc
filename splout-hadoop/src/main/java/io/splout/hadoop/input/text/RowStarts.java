package io.splout.hadoop.input.text;

import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.input.text.Records.BrokenException;
import io.splout.hadoop.input.text.Records.LineStart;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * Finds where a row starts in the middle of a file, without reading the text before it. A line may
 * begin a row, or may continue a quoted or escaped field. Each of these readings is followed until
 * only one is still valid syntax, or until all of them reach the start of the same row. In a valid
 * file the true reading is never ruled out, so the result is right.
 *
 * <p>The tasks on both sides of an offset compute the same cut. If a broken file puts the cut
 * inside a quoted field, the earlier task ends with its quote open, and fails.
 */
record RowStarts(FSDataInputStream file, long length, TextSpec spec, boolean probe) {
  /** Sampling assumes that no quoted field is longer than this, and looks no further ahead. */
  private static final int PROBE_REACH = 64 << 10;

  private record Scan(LineStart start, Records records) {
    long consumed() {
      return records.consumed();
    }
  }

  long after(long offset) throws IOException {
    if (offset == 0 || offset >= length) {
      return Math.min(offset, length);
    }
    long top = skippedBytes();
    if (offset < top) {
      return top;
    }
    Records lines = new Records(TextStreams.range(file, offset, length), TextSpec.DEFAULT);
    lines.next();
    long line = offset + lines.consumed();
    return line + firstRow(line);
  }

  /** The lines that are skipped all go to the first piece, however short it is. */
  private long skippedBytes() throws IOException {
    Records lines = new Records(TextStreams.range(file, 0, length), TextSpec.DEFAULT);
    int left = spec.skipLines();
    while (left > 0 && lines.next()) {
      left--;
    }
    return lines.consumed();
  }

  private long firstRow(long line) throws IOException {
    List<LineStart> possible = new ArrayList<>(List.of(LineStart.RECORD));
    if (spec.quotes() != TextSpec.NONE) {
      possible.add(LineStart.REST_OF_QUOTED_FIELD);
    }
    if (spec.escape() != TextSpec.NONE) {
      possible.add(LineStart.REST_OF_PLAIN_FIELD);
    }
    return firstAgreement(line, possible);
  }

  /**
   * Returns the first offset at which all the readings start a row. When a reading is ruled out,
   * the others begin again, so that their earliest agreement is found. A later agreement might lie
   * past the next task's cut, and the two tasks would then overlap.
   */
  private long firstAgreement(long line, List<LineStart> possible) throws IOException {
    List<Scan> scans = new ArrayList<>();
    for (LineStart start : possible) {
      Records records = new Records(TextStreams.range(file, line, length), spec);
      if (start == LineStart.RECORD
          || survives(records, start, probe ? PROBE_REACH : Records.LONGEST)) {
        scans.add(new Scan(start, records));
      }
    }
    while (true) {
      Scan last = Collections.min(scans, Comparator.comparingLong(Scan::consumed));
      if (scans.stream().allMatch(other -> other.consumed() == last.consumed())
          || (probe && last.consumed() > PROBE_REACH)) {
        return last.consumed();
      }
      if (!survives(last.records, LineStart.RECORD, Records.LONGEST)) {
        scans.remove(last);
        return firstAgreement(line, scans.stream().map(Scan::start).toList());
      }
    }
  }

  private static boolean survives(Records records, LineStart start, int longest)
      throws IOException {
    try {
      records.next(start, longest);
      return true;
    } catch (BrokenException e) {
      return false;
    }
  }
}
