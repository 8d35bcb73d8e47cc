package io.splout.hadoop.generate.sample;

import io.splout.hadoop.generate.plan.RowEncoder;
import io.splout.hadoop.generate.plan.TableInput;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.SampleRegion;
import io.splout.hadoop.progress.BuildProgress;
import io.splout.hadoop.progress.Stage;
import io.splout.hadoop.sample.SamplingType;
import io.splout.key.PartitionMap;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the partition map from a sample of keys. Batch output is often sorted, so the first rows
 * of a file would mislead. The sample therefore comes from offsets spread over all the input, and
 * each sampled row is weighted by the share of the input that it stands for.
 */
public final class Sampler {
  /**
   * The sample has at least this many keys for each shard, whose size is then known to about 2%.
   */
  private static final long KEYS_FOR_A_PARTITION = 2000;

  private static final long FEWEST_KEYS = 20_000;

  private final TablespacePlan plan;
  private final SamplingType type;
  private final BuildProgress progress;
  private final long inputBytes;
  private final Probes probes;
  private final KeyWeights weights;
  private final double keysForAByte;
  private final RangeReaders readers;

  private final ThreadLocal<Map<Integer, RowEncoder>> encoders =
      ThreadLocal.withInitial(HashMap::new);
  private long ranges;
  private double done;
  private long badRows;

  private Sampler(
      TablespacePlan plan,
      SamplingType type,
      long inputBytes,
      BuildProgress progress,
      RangeReaders readers) {
    this.readers = readers;
    this.plan = plan;
    this.type = type;
    this.inputBytes = inputBytes;
    this.progress = progress;
    probes = new Probes(inputBytes, plan.partitions());
    weights = new KeyWeights(plan.partitions());
    long keys = Math.max(FEWEST_KEYS, KEYS_FOR_A_PARTITION * plan.partitions());
    boolean keepsAll = type == SamplingType.FULL_SCAN || inputBytes <= Probes.READ_WHOLE_BYTES;
    keysForAByte = keepsAll ? Double.POSITIVE_INFINITY : (double) keys / inputBytes;
  }

  /** Samples {@code inputs}, which must be the inputs of the partitioned tables. */
  public static Sample sample(
      TablespacePlan plan, List<TableInput> inputs, SamplingType type, BuildProgress progress)
      throws IOException, InterruptedException {
    if (plan.partitions() == 1) {
      return new Sample(PartitionMap.ofBounds(List.of()), List.of());
    }
    long inputBytes = TableInput.bytes(inputs);
    try (RangeReaders readers = new RangeReaders()) {
      if (type == SamplingType.RANDOM && inputBytes > Probes.READ_WHOLE_BYTES) {
        RegionPicks picks = new RegionPicks(inputBytes, plan.partitions());
        Sampler sparing = new Sampler(plan, type, inputBytes, progress, readers);
        Sample sample = sparing.read(inputs, picks);
        if (picks.areReliable(sample.map(), sparing.weights.meanShard())) {
          return sample;
        }
      }
      return new Sampler(plan, type, inputBytes, progress, readers).read(inputs, null);
    }
  }

  /** Samples the picked regions, or every region if {@code picks} is null. */
  private Sample read(List<TableInput> inputs, @Nullable RegionPicks picks)
      throws IOException, InterruptedException {
    for (TableInput input : inputs) {
      for (SampleRegion region : input.source().sampleRegions()) {
        long length = region.bytes();
        long grain = type == SamplingType.FULL_SCAN ? RowFormat.UNSPLITTABLE : region.grain();
        List<Probes.Range> few = picks == null ? List.of() : probes.fewOf(length, grain);
        if (picks != null && picks.applyTo(length, grain)) {
          for (RegionPicks.Pick pick : picks.next(length)) {
            weigh(input.table(), region, new Probes.Range(0, length), picks.stride(), pick);
          }
        } else if (picks != null && !few.isEmpty()) {
          for (Probes.Range range : few) {
            weigh(input.table(), region, range, (double) length / few.size(), picks.add());
          }
        } else {
          weigh(input.table(), region, probes.of(length, grain), (double) length, weights::add);
        }
      }
    }
    readers.finishAll();
    return new Sample(weights.ranges(), weights.hotKeys());
  }

  private void weigh(
      int table, SampleRegion region, Probes.Range range, double bytes, RegionPicks.Pick pick)
      throws IOException, InterruptedException {
    weigh(
        table,
        region,
        List.of(range),
        bytes,
        (key, weight) -> {
          weights.add(key, weight);
          pick.add(key, weight);
        });
  }

  /** Adds the keys of the ranges, weighted so that together they stand for {@code bytes}. */
  private void weigh(
      int table,
      SampleRegion region,
      List<Probes.Range> chosen,
      double bytes,
      ObjDoubleConsumer<String> keys)
      throws IOException, InterruptedException {
    double scale = (bytes + 1) / (chosen.stream().mapToLong(Probes.Range::length).sum() + 1.0);
    for (Probes.Range range : chosen) {
      // Past the limit of bad rows the job is sure to fail, and the ranges no longer matter.
      if (badRows <= plan.maxBadRows()) {
        double fewestKeys = 1 + keysForAByte * scale * (range.length() + 1);
        RangeSample sample = new RangeSample(region, range, scale, fewestKeys, ranges++);
        Stage.SAMPLING.report(progress, plan.name(), done / (inputBytes + 1));
        readers.start(
            range.length(),
            sink -> read(table, sample, sink),
            keys,
            bad -> {
              badRows += bad;
              done += scale * range.length();
            });
      }
    }
  }

  /** Runs on one of the readers' threads, each of which has encoders of its own. */
  private long read(int table, RangeSample sample, RangeReaders.KeySink keys)
      throws IOException, InterruptedException {
    RowEncoder encoder =
        encoders.get().computeIfAbsent(table, unseen -> new RowEncoder(plan, table));
    return sample.read(encoder, new StoredSize(plan.tables().get(table)), plan.maxBadRows(), keys);
  }
}
