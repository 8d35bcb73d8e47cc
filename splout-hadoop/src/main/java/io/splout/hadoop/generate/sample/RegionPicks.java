package io.splout.hadoop.generate.sample;

import io.splout.key.PartitionMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Saves reading most of an input that consists of many small regions which cannot be probed, such
 * as small Parquet files. One region is picked in every stride of bytes, and stands for that whole
 * stride. This is sound only if neighbouring regions are alike, which {@link #areReliable} checks
 * afterwards.
 */
final class RegionPicks {
  private static final long PICKS_FOR_A_PARTITION = 25;
  private static final long FEWEST_PICKS = 75;
  private static final int KEYS_KEPT = 256;

  /** The standard error allowed in a shard's size. */
  private static final double ERROR = Sample.TOLERANCE / 3;

  private final double stride;
  private final List<Pick> picks = new ArrayList<>();
  private final Random random = new Random(0);
  private long passed;
  private int inStrides;

  RegionPicks(long inputBytes, int partitions) {
    stride = (double) inputBytes / Math.max(FEWEST_PICKS, PICKS_FOR_A_PARTITION * partitions);
  }

  boolean applyTo(long length, long grain) {
    return length <= stride / 2 && grain >= length / Probes.SPARSENESS;
  }

  /** How many bytes a picked region stands for. */
  double stride() {
    return stride;
  }

  /** Gives the picks that fall in the next region. There is usually none, and seldom two. */
  List<Pick> next(long length) {
    int before = picks.size();
    passed += length;
    while (stride * (inStrides + Probes.PROBE_TURN * (inStrides + 1) % 1) < passed) {
      inStrides++;
      add();
    }
    return List.copyOf(picks.subList(before, picks.size()));
  }

  /** Adds a pick that the caller has chosen, such as one row group of a file. */
  Pick add() {
    Pick pick = new Pick();
    picks.add(pick);
    return pick;
  }

  /**
   * Tells whether other picks would have given much the same ranges of keys. The sample's variance
   * is estimated from the differences between neighbouring picks.
   */
  boolean areReliable(PartitionMap map, double meanShard) {
    double[] bytes = new double[map.shards().size()];
    double[] variance = new double[bytes.length];
    for (int i = 1; i < picks.size(); i++) {
      Map<Integer, Double> change = picks.get(i).byShard(map);
      change.forEach((shard, weight) -> bytes[shard] += weight);
      picks.get(i - 1).byShard(map).forEach((shard, old) -> change.merge(shard, -old, Double::sum));
      change.forEach((shard, by) -> variance[shard] += by * by / 2);
    }
    return IntStream.range(0, bytes.length)
        .allMatch(shard -> Math.sqrt(variance[shard]) <= ERROR * Math.max(meanShard, bytes[shard]));
  }

  /** A picked region's weight, and a few of its keys at random. */
  final class Pick {
    private final List<String> keys = new ArrayList<>();
    private long rows;
    private double weight;

    void add(String key, double bytes) {
      weight += bytes;
      long place = random.nextLong(++rows);
      if (keys.size() < KEYS_KEPT) {
        keys.add(key);
      } else if (place < KEYS_KEPT) {
        keys.set((int) place, key);
      }
    }

    private Map<Integer, Double> byShard(PartitionMap map) {
      Map<Integer, Double> shares = new HashMap<>();
      keys.forEach(key -> shares.merge(map.shardOf(key), weight / keys.size(), Double::sum));
      return shares;
    }
  }
}
