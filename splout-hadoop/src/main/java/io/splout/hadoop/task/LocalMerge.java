package io.splout.hadoop.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.Merger;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapred.TaskStatus;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.mozilla.javascript.Context;

/**
 * Gives a reducer on Hadoop's local runner its partition of every mapper's output, merged where the
 * files lie. Hadoop's own shuffle would first copy them, with code that cannot open a path with a
 * space, and that needs Hadoop's native library whenever Kerberos is on.
 */
public class LocalMerge<K, V> implements ShuffleConsumerPlugin<K, V> {
  private Optional<Context<K, V>> started = Optional.empty();

  /** Gives the settings that make a local job use a merge of this class. */
  public static Map<String, String> settings(Class<?> merge) {
    return Map.of(
        MRConfig.SHUFFLE_CONSUMER_PLUGIN,
        merge.getName(),
        // Past this limit a mapper would reread its spills' indexes from disk, with that same code.
        MRJobConfig.INDEX_CACHE_MEMORY_LIMIT,
        String.valueOf(Integer.MAX_VALUE));
  }

  @Override
  public void init(Context<K, V> context) {
    started = Optional.of(context);
  }

  Context<K, V> context() {
    return started.orElseThrow();
  }

  @Override
  @SuppressWarnings("unchecked") // Hadoop gives the job's classes and comparator as raw types.
  public RawKeyValueIterator run() throws IOException {
    Context<K, V> context = context();
    JobConf conf = context.getJobConf();
    FileSystem disk = FileSystem.getLocal(conf).getRaw();
    int partition = context.getReduceId().getTaskID().getId();
    List<Merger.Segment<K, V>> segments = new ArrayList<>();
    for (MapOutputFile output : context.getLocalMapFiles().values()) {
      // The index has three longs for each partition: its offset, raw length and stored length.
      try (FSDataInputStream index = disk.open(output.getOutputIndexFile())) {
        index.seek(3L * Long.BYTES * partition);
        long offset = index.readLong();
        index.skipNBytes(Long.BYTES);
        long length = index.readLong();
        segments.add(
            new Merger.Segment<>(
                conf, disk, output.getOutputFile(), offset, length, context.getCodec(), true));
      }
    }
    context.getCopyPhase().complete();
    context.getStatus().setPhase(TaskStatus.Phase.SORT);
    return Merger.merge(
        conf,
        disk,
        (Class<K>) conf.getMapOutputKeyClass(),
        (Class<V>) conf.getMapOutputValueClass(),
        context.getCodec(),
        segments,
        conf.getInt(MRJobConfig.IO_SORT_FACTOR, MRJobConfig.DEFAULT_IO_SORT_FACTOR),
        new Path(context.getReduceId().toString()),
        (RawComparator<K>) conf.getOutputKeyComparator(),
        context.getReporter(),
        true,
        null,
        context.getSpilledRecordsCounter(),
        null,
        TaskType.REDUCE);
  }

  @Override
  public void close() {}
}
