package io.splout.hadoop.generate.sample;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Chooses the short ranges, called probes, that the sample reads from each region: one in every
 * stride of bytes. Part files are often each sorted over all keys, so the offsets differ from
 * region to region and together cover the stride evenly. The offsets depend only on the regions'
 * order and sizes, so every run gets the same sample.
 */
final class Probes {
  /** A range of a region's bytes. A range that is not the whole region is a probe. */
  record Range(long start, long length) {}

  /** This many probes are enough for input that is sorted as a whole, or not at all. */
  private static final long LEAST_FOR_A_PARTITION = 40;

  /** Input in many sorted runs needs this many, since a probe then tells no more than one key. */
  private static final long WANTED_FOR_A_PARTITION = 600;

  private static final long MOST_WANTED = 50_000;

  /** With fewer ranges than this, their differences would say little about the others. */
  private static final long FEWEST_RANGES = 12;

  static final long READ_WHOLE_BYTES = 4 << 20;

  /** Beyond the least number, probes read at most one byte in this many. */
  static final long SPARSENESS = 8;

  // Multiples of irrational numbers spread evenly, and fall in step with no period of the data.
  private static final double FILE_TURN = (Math.sqrt(5) - 1) / 2;
  static final double PROBE_TURN = Math.sqrt(2) - 1;

  private final long inputBytes;
  private final long longestStride;
  private final long shortestStride;
  private long regions;

  Probes(long inputBytes, int partitions) {
    this.inputBytes = inputBytes;
    longestStride = Math.max(1, inputBytes / Math.max(200, LEAST_FOR_A_PARTITION * partitions));
    shortestStride = inputBytes / Math.min(MOST_WANTED, WANTED_FOR_A_PARTITION * partitions);
  }

  /** Cuts a region that must be read whole into ranges, so that several cores can read it. */
  private static List<Range> inPieces(long length, long grain) {
    long pieces = Math.max(1, length / Math.max(READ_WHOLE_BYTES, SPARSENESS * grain));
    return LongStream.range(0, pieces)
        .mapToObj(
            i ->
                new Range(
                    length / pieces * i,
                    i + 1 < pieces ? length / pieces : length - length / pieces * i))
        .toList();
  }

  /** Gives the ranges to read in the next region, or the whole region if that is no more work. */
  List<Range> of(long length, long grain) {
    List<Range> whole = List.of(new Range(0, length));
    if (grain >= length || inputBytes <= READ_WHOLE_BYTES) {
      return whole;
    }
    long count = Math.max(1, length / stride(grain));
    double step = (double) length / count;
    if (grain >= step) {
      return inPieces(length, grain);
    }
    return spread(count, step, grain);
  }

  /**
   * Gives a first, sparser choice of ranges, which is enough if they turn out to be alike. It is an
   * eighth of the usual probes, or of the groups of a region that has too few to be probed. For a
   * region that is too small for that, it gives nothing.
   */
  List<Range> fewOf(long length, long grain) {
    long usual = length / Math.max(grain, stride(grain));
    long least =
        grain >= longestStride ? FEWEST_RANGES : Math.max(FEWEST_RANGES, length / longestStride);
    long count = Math.max(least, usual / SPARSENESS);
    return usual >= 3 * least ? spread(count, (double) length / count, grain) : List.of();
  }

  private long stride(long grain) {
    return Math.min(
        longestStride, Math.max(shortestStride, SPARSENESS * Math.min(grain, longestStride)));
  }

  private List<Range> spread(long count, double step, long grain) {
    double phase = FILE_TURN * ++regions;
    List<Range> ranges = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      double offset = (phase + PROBE_TURN * i) % 1 * (step - grain);
      ranges.add(new Range((long) (i * step + offset), grain));
    }
    return ranges;
  }
}
