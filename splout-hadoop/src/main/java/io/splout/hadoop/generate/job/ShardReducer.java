package io.splout.hadoop.generate.job;

import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.generate.shard.ShardWriter;
import io.splout.hadoop.generate.shuffle.BlockMerger;
import io.splout.hadoop.row.sort.SortKey;
import io.splout.hadoop.task.TaskFailures;
import io.splout.json.Json;
import io.splout.manifest.TablespaceLayout;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.mozilla.javascript.Context;

/**
 * Makes one reducer's shards: shard s belongs to the reducer s modulo the number of reducers. A
 * subclass makes each shard on local disk, and stores it in the task attempt's own folder, which
 * Hadoop commits for one attempt only. A report of all its shards goes there too.
 *
 * @param <R> the report on one shard
 */
abstract class ShardReducer<R> extends Reducer<SortKey, NullWritable, NullWritable, NullWritable> {
  /** Takes part in Hadoop's commit protocol, and writes no part files. */
  static final class Output extends FileOutputFormat<NullWritable, NullWritable> {
    @Override
    public RecordWriter<NullWritable, NullWritable> getRecordWriter(TaskAttemptContext task) {
      return new NullOutputFormat<NullWritable, NullWritable>().getRecordWriter(task);
    }
  }

  /** Makes the shards of one task attempt. */
  interface Maker<R> {
    /** Returns empty if it has stored nothing for this shard. */
    Optional<R> make(int shard) throws IOException, InterruptedException, SQLException;
  }

  /** What a maker gets from the task attempt. */
  static final class Attempt {
    final ReduceContext<SortKey, NullWritable, NullWritable, NullWritable> context;
    final Heartbeat heartbeat;
    final FileSystem fileSystem;
    private final Path output;

    /** Whether the context is at a block that has yet to be used. */
    private boolean hasBlock;

    private Attempt(
        ReduceContext<SortKey, NullWritable, NullWritable, NullWritable> context,
        Heartbeat heartbeat)
        throws IOException, InterruptedException {
      this.context = context;
      this.heartbeat = heartbeat;
      output = FileOutputFormat.getWorkOutputPath(context);
      fileSystem = PlainFiles.fileSystem(output, context.getConfiguration());
      hasBlock = context.nextKeyValue();
    }

    boolean hasRows(int shard) throws IOException, InterruptedException {
      return hasBlock && BlockMerger.shardOf(context.getCurrentKey()) == shard;
    }

    /**
     * Gives the rows that the mappers sent for a shard to a writer that has begun, and finishes it.
     */
    void writeRows(int shard, ShardWriter writer)
        throws IOException, InterruptedException, SQLException {
      BlockMerger merger = new BlockMerger(writer::add);
      // Read each pair and not each group, so that blocks with equal bytes are all kept.
      while (hasRows(shard)) {
        stopIfKilled();
        merger.add(context.getCurrentKey());
        hasBlock = context.nextKeyValue();
      }
      merger.finish();
      heartbeat.during(writer::finish);
    }

    ScratchFile scratchFile() throws IOException {
      return new ScratchFile(context.getConfiguration(), context::progress);
    }

    ScratchFile.Stored store(ScratchFile file, String name)
        throws IOException, InterruptedException {
      stopIfKilled();
      return file.store(fileSystem, new Path(new Path(output, TablespaceLayout.STORE), name));
    }
  }

  abstract Maker<R> maker(Attempt attempt) throws IOException;

  /** Returns the file that lists the reports of one reducer. */
  static Path reportsFile(Path output, int reducer) {
    return new Path(output, "reports/" + reducer + ".json");
  }

  @Override
  public final void run(Context context) throws IOException, InterruptedException {
    TaskFailures.guardInput(
        context,
        TaskFailures.REDUCER,
        () -> {
          try (Heartbeat heartbeat = new Heartbeat(context)) {
            makeAll(new Attempt(context, heartbeat));
          }
        });
  }

  private void makeAll(Attempt attempt) throws IOException, InterruptedException, SQLException {
    TaskAttemptContext context = attempt.context;
    int shards = JobValues.get(context.getConfiguration(), JobValues.SHARDS, Integer.class);
    int reducer = context.getTaskAttemptID().getTaskID().getId();
    Maker<R> maker = maker(attempt);
    List<R> reports = new ArrayList<>();
    for (int shard = reducer; shard < shards; shard += context.getNumReduceTasks()) {
      maker.make(shard).ifPresent(reports::add);
    }
    PlainFiles.write(attempt.fileSystem, reportsFile(attempt.output, reducer), Json.write(reports));
  }

  /** A cluster ends a killed task's process. The local runner only interrupts its thread. */
  private static void stopIfKilled() throws InterruptedException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedException();
    }
  }
}
