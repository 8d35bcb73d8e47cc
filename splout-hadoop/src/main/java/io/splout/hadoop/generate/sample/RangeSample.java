package io.splout.hadoop.generate.sample;

import io.splout.hadoop.generate.plan.RowEncoder;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.input.BadRowException;
import io.splout.hadoop.input.RowReader;
import io.splout.hadoop.input.SampleRegion;
import io.splout.hadoop.row.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Reads one range of a region, and keeps the keys of some of its rows. One key is kept at a random
 * place in each stride of bytes, so a large row is more likely to be kept than a small one.
 */
final class RangeSample {
  record WeightedKey(String key, double bytes) {}

  private final List<WeightedKey> keys = new ArrayList<>();
  private final TablespacePlan plan;
  private final double bytesForAKey;
  private long badRows;

  /**
   * @param bytesForAKey about how many bytes a key stands for. With 0, every row's key is kept.
   */
  RangeSample(TablespacePlan plan, double bytesForAKey) {
    this.plan = plan;
    this.bytesForAKey = bytesForAKey;
  }

  List<WeightedKey> keys() {
    return keys;
  }

  /** Counts only those in a range at the start of its region, where a row's start is certain. */
  long badRows() {
    return badRows;
  }

  /**
   * Bad rows are skipped here, because the job meets them again and knows which comes first.
   *
   * @param scale how many rows of the input each row that is read stands for
   */
  void read(
      RowEncoder encoder,
      StoredSize size,
      SampleRegion region,
      Probes.Range range,
      double scale,
      long seed)
      throws IOException, InterruptedException {
    // The places vary, so that they fall in step with no period of the data.
    SplittableRandom random = new SplittableRandom(seed);
    double due = bytesForAKey * random.nextDouble();
    double passed = 0;
    long strides = 0;
    Row row = encoder.row();
    try (RowReader rows =
        range.length() == region.bytes()
            ? region.open(row)
            : region.probe(range.start(), range.length(), row)) {
      while (badRows <= plan.maxBadRows()) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        try {
          if (!rows.next()) {
            return;
          }
          if (encoder.process()) {
            double bytes = scale * size.of(row);
            if (bytes >= bytesForAKey) {
              keys.add(new WeightedKey(encoder.keyText(), bytes));
            } else {
              for (passed += bytes;
                  passed >= due;
                  due = (++strides + random.nextDouble()) * bytesForAKey) {
                keys.add(new WeightedKey(encoder.keyText(), bytesForAKey));
              }
            }
          }
        } catch (BadRowException bad) {
          if (range.start() == 0 && plan.maxBadRows() == 0) {
            throw bad;
          }
          badRows += range.start() == 0 ? 1 : 0;
        }
      }
    }
  }
}
