package io.splout.hadoop.generate.job;

import io.splout.hadoop.filesystem.HadoopDefaults;
import io.splout.hadoop.generate.shuffle.BlockWriter;
import io.splout.hadoop.task.LocalShuffle;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Replaces Hadoop's defaults with ones that suit this job, and keeps whatever a user or a cluster
 * has set. The local runner needs the most changes, because by default it uses one core and each of
 * its tasks assumes that it has the whole heap.
 */
final class JobTuning {
  private static final String SPLIT_BYTES = "mapreduce.input.fileinputformat.split.maxsize";
  private static final String MAP_SLOTS = "mapreduce.local.map.tasks.maximum";
  private static final String REDUCE_SLOTS = "mapreduce.local.reduce.tasks.maximum";
  private static final long MEGABYTE = 1 << 20;

  /** Short rows take up to this many times their text in the sort buffer. */
  private static final int SORT_EXPANSION = 2;

  private static final long LONGEST_RUN = 48 * MEGABYTE;

  /** A reducer holds one block of each run, and these should take about this much memory. */
  private static final long MERGED_BYTES = 16 * MEGABYTE;

  private static final long SMALLEST_BLOCK = 256;
  private static final long LARGEST_BLOCK = 32 << 10;

  /** On a cluster, shards share a reducer only if there are more than this, and they are small. */
  private static final int ALWAYS_OWN_REDUCERS = 200;

  private static final long INPUT_OF_A_REDUCER = 128 * MEGABYTE;
  private static final int REDUCERS_FOR_A_SLOT = 4;

  private JobTuning() {}

  /** Tunes one of {@code jobs} that run at once, and returns the bytes of input for a mapper. */
  static long apply(Configuration conf, long inputBytes, int jobs) {
    suggest(conf, "io.file.buffer.size", 64 << 10);
    suggest(conf, MRJobConfig.IO_SORT_FACTOR, 64);
    suggest(conf, MRJobConfig.MAP_SORT_SPILL_PERCENT, 0.95);
    suggest(conf, "mapreduce.fileoutputcommitter.algorithm.version", 1);
    if (!LocalShuffle.isLocal(conf)) {
      return conf.getLongBytes(SPLIT_BYTES, 128 * MEGABYTE);
    }
    long heap = Runtime.getRuntime().maxMemory() / jobs;
    long slots =
        Math.max(
            1, Math.min(Runtime.getRuntime().availableProcessors() / jobs, heap / (64 * MEGABYTE)));
    suggest(conf, MAP_SLOTS, slots);
    suggest(conf, REDUCE_SLOTS, slots);
    long buffer = Math.min(256 * MEGABYTE, heap / 3 / conf.getInt(MAP_SLOTS, 1));
    // Size the splits so that every slot stays busy and each mapper sorts its rows without a spill.
    long waves = inputBytes * SORT_EXPANSION / (buffer * slots) + 1;
    long split =
        conf.getLongBytes(SPLIT_BYTES, Math.max(4 * MEGABYTE, inputBytes / (waves * slots) + 1));
    long needed = Math.min(split, inputBytes) * SORT_EXPANSION + 8 * MEGABYTE;
    suggest(conf, MRJobConfig.IO_SORT_MB, Math.max(1, Math.min(buffer, needed) / MEGABYTE));
    suggest(conf, MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, heap / 2 / conf.getInt(REDUCE_SLOTS, 1));
    suggest(conf, MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL, 250);
    return split;
  }

  static BlockWriter.Sizes blockSizes(Configuration conf, long inputBytes, int jobs) {
    long run = LONGEST_RUN;
    if (LocalShuffle.isLocal(conf)) {
      run = Math.min(run, Runtime.getRuntime().maxMemory() / jobs / conf.getInt(MAP_SLOTS, 1) / 8);
    }
    long runs = inputBytes * SORT_EXPANSION / run + 1;
    return new BlockWriter.Sizes(
        (int) run, (int) Math.max(SMALLEST_BLOCK, Math.min(LARGEST_BLOCK, MERGED_BYTES / runs)));
  }

  /** A task costs far more to start than a small shard does to build. */
  static int reducers(Configuration conf, int shards, long inputBytes) {
    long most =
        LocalShuffle.isLocal(conf)
            ? (long) REDUCERS_FOR_A_SLOT * conf.getInt(REDUCE_SLOTS, 1)
            : Math.max(ALWAYS_OWN_REDUCERS, inputBytes / INPUT_OF_A_REDUCER);
    return (int) Math.min(shards, most);
  }

  /** Sets a key, unless the user or the site has set it. */
  private static void suggest(Configuration conf, String key, Object value) {
    if (!HadoopDefaults.isOverridden(conf, key)) {
      conf.set(key, value.toString());
    }
  }
}
