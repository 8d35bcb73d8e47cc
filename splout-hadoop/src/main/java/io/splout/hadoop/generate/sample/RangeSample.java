package io.splout.hadoop.generate.sample;

import io.splout.hadoop.generate.plan.RowEncoder;
import io.splout.hadoop.input.BadRowException;
import io.splout.hadoop.input.RowReader;
import io.splout.hadoop.input.SampleRegion;
import io.splout.hadoop.row.Row;
import java.io.IOException;
import java.util.SplittableRandom;

/**
 * Samples the keys in one range of a region. One key is kept at a random place in each stride of
 * bytes, so a large row is more likely to be kept than a small one. How much a range weighs is not
 * known in advance, so the stride grows with the bytes that have been read.
 *
 * @param scale how many rows of the input each row of the range stands for
 * @param fewestKeys a range with no more rows than about this keeps every key
 */
record RangeSample(
    SampleRegion region, Probes.Range range, double scale, double fewestKeys, long seed) {
  /**
   * Returns the number of bad rows. They are skipped here, because the job meets them again and
   * knows which comes first. They count only at the start of a region, where a row's start is
   * certain.
   */
  long read(RowEncoder encoder, StoredSize size, int maxBadRows, RangeReaders.KeySink keys)
      throws IOException, InterruptedException {
    // The places vary, so that they fall in step with no period of the data.
    SplittableRandom random = new SplittableRandom(seed);
    double due = random.nextDouble();
    double strides = 0;
    long kept = 0;
    double bytesRead = 0;
    long badRows = 0;
    Row row = encoder.row();
    try (RowReader rows =
        range.length() == region.bytes()
            ? region.open(row)
            : region.probe(range.start(), range.length(), row)) {
      while (badRows <= maxBadRows) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        try {
          if (!rows.next()) {
            break;
          } else if (!encoder.process()) {
            continue;
          }
        } catch (BadRowException bad) {
          if (range.start() == 0 && maxBadRows == 0) {
            throw bad;
          }
          badRows += range.start() == 0 ? 1 : 0;
          continue;
        }
        double bytes = scale * size.of(row);
        bytesRead += bytes;
        double stride = bytesRead / fewestKeys;
        if (bytes >= stride) {
          keys.add(encoder.keyText(), bytes);
          continue;
        }
        for (strides += bytes / stride; strides >= due; due = ++kept + random.nextDouble()) {
          keys.add(encoder.keyText(), stride);
        }
      }
    }
    return badRows;
  }
}
