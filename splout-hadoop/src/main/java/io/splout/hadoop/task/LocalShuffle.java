package io.splout.hadoop.task;

import io.splout.hadoop.row.sort.SortKey;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.mozilla.javascript.Context;

/**
 * The sort and shuffle of a job on Hadoop's local runner. It is a {@link LocalMerge} that reports
 * its failures, such as a full disk, to {@link TaskFailures}. They happen outside the mapper and
 * the reducer, and the local runner tells its client nothing about them.
 */
public final class LocalShuffle {
  private LocalShuffle() {}

  /** Tells whether a job runs in this process and not on a cluster. */
  public static boolean isLocal(Configuration conf) {
    return conf.get(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME)
        .equals(MRConfig.LOCAL_FRAMEWORK_NAME);
  }

  /** Sets up a local job whose mappers write a {@link SortKey} with no value. */
  public static void install(Configuration conf) {
    conf.set(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, Sending.class.getName());
    LocalMerge.settings(Receiving.class).forEach(conf::set);
  }

  /** Hadoop's sort buffer, whose last spill and merge happen after the mapper has returned. */
  static final class Sending extends MapTask.MapOutputBuffer<SortKey, NullWritable> {
    private Optional<TaskFailures> failures = Optional.empty();
    private String attempt = "";

    @Override
    public void init(MapOutputCollector.Context context)
        throws IOException, ClassNotFoundException {
      failures = Optional.of(new TaskFailures(context.getJobConf()));
      attempt = context.getMapTask().getTaskID().toString();
      super.init(context);
    }

    @Override
    public void flush() throws IOException, ClassNotFoundException, InterruptedException {
      try {
        super.flush();
      } catch (IOException | FSError | OutOfMemoryError e) {
        failures.orElseThrow().noteFault(attempt, e, e.toString());
        throw e;
      }
    }
  }

  /** The merge of the mappers' files, which happens before the reducer is called. */
  static final class Receiving extends LocalMerge<SortKey, NullWritable> {

    @Override
    public RawKeyValueIterator run() throws IOException {
      Context<SortKey, NullWritable> context = context();
      TaskFailures failures = new TaskFailures(context.getJobConf());
      if (failures.refused()) {
        throw new IOException("A mapper refused a row, so there is nothing to shuffle.");
      }
      try {
        return super.run();
      } catch (IOException | FSError | OutOfMemoryError e) {
        failures.noteFault(context.getReduceId().toString(), e, e.toString());
        throw e;
      }
    }
  }
}
