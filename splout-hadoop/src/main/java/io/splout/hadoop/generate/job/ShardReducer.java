package io.splout.hadoop.generate.job;

import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.generate.shard.ShardWriter;
import io.splout.hadoop.generate.shard.TimestampSurvey;
import io.splout.hadoop.generate.shuffle.BlockMerger;
import io.splout.hadoop.row.sort.SortKey;
import io.splout.hadoop.task.TaskFailures;
import io.splout.json.Json;
import io.splout.manifest.Manifest;
import io.splout.manifest.Sha256;
import io.splout.manifest.TablespaceLayout;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalDirAllocator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/**
 * Builds every shard whose number, divided by the number of reducers, leaves this reducer's number.
 * It streams each shard's rows into a SQLite file on local disk, and copies that to the task
 * attempt's own folder, which Hadoop commits for one attempt only. A report of all its shards goes
 * there too.
 */
final class ShardReducer extends Reducer<SortKey, NullWritable, NullWritable, NullWritable> {
  private static final int COPY_BUFFER = 1 << 20;

  /**
   * What a shard holds of each table of the plan.
   *
   * @param tableRows does not count the rows of replicated tables
   */
  record Contents(long[] tableRows, List<TimestampSurvey> timestamps) {}

  /** A finished shard, and what it holds. */
  record Report(Manifest.Shard shard, Contents contents) {
    /** Returns the file that lists the reports of one reducer. */
    static Path file(Path output, int reducer) {
      return new Path(output, "reports/" + reducer + ".json");
    }
  }

  /** Takes part in Hadoop's commit protocol, and writes no part files. */
  static final class Output extends FileOutputFormat<NullWritable, NullWritable> {
    @Override
    public RecordWriter<NullWritable, NullWritable> getRecordWriter(TaskAttemptContext task) {
      return new NullOutputFormat<NullWritable, NullWritable>().getRecordWriter(task);
    }
  }

  /** Whether the context is at a block that has yet to be used. */
  private boolean hasBlock;

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    TaskFailures.guardInput(
        context,
        TaskFailures.REDUCER,
        () -> {
          try (Heartbeat heartbeat = new Heartbeat(context)) {
            buildAll(context, heartbeat);
          }
        });
  }

  private void buildAll(Context context, Heartbeat heartbeat)
      throws IOException, InterruptedException, SQLException {
    Configuration conf = context.getConfiguration();
    TablespacePlan plan = JobValues.get(conf, JobValues.PLAN, TablespacePlan.class);
    int shards = JobValues.get(conf, JobValues.SHARDS, Integer.class);
    int reducer = context.getTaskAttemptID().getTaskID().getId();
    Path output = FileOutputFormat.getWorkOutputPath(context);
    FileSystem fileSystem = PlainFiles.fileSystem(output, conf);
    Path store = new Path(output, TablespaceLayout.STORE);
    List<Report> reports = new ArrayList<>();
    File local =
        new LocalDirAllocator(MRConfig.LOCAL_DIR)
            .createTmpFileForWrite("shard", LocalDirAllocator.SIZE_UNKNOWN, conf);
    hasBlock = context.nextKeyValue();
    for (int shard = reducer; shard < shards; shard += context.getNumReduceTasks()) {
      try {
        Contents contents = build(context, plan, shard, local, heartbeat);
        Path target = new Path(store, TablespaceLayout.shardFile(shard));
        String sha256 = upload(context, local, fileSystem, target);
        long rows = Arrays.stream(contents.tableRows()).sum();
        reports.add(new Report(new Manifest.Shard(shard, rows, local.length(), sha256), contents));
      } finally {
        Files.deleteIfExists(local.toPath());
      }
    }
    PlainFiles.write(fileSystem, Report.file(output, reducer), Json.write(reports));
  }

  private Contents build(
      Context context, TablespacePlan plan, int number, File local, Heartbeat heartbeat)
      throws IOException, InterruptedException, SQLException {
    long[] tableRows = new long[plan.tables().size()];
    try (ShardWriter shard = new ShardWriter(local, plan, context::progress)) {
      heartbeat.during(shard::begin);
      ReplicatedRows.copy(context, shard);
      BlockMerger merger =
          new BlockMerger((bytes, offset, length) -> tableRows[shard.add(bytes, offset, length)]++);
      // Read each pair and not each group, so that blocks with equal bytes are all kept.
      while (hasBlock && BlockMerger.shardOf(context.getCurrentKey()) == number) {
        stopIfKilled();
        merger.add(context.getCurrentKey());
        hasBlock = context.nextKeyValue();
      }
      merger.finish();
      heartbeat.during(shard::finish);
      return new Contents(tableRows, shard.timestamps());
    }
  }

  /** A cluster ends a killed task's process. The local runner only interrupts its thread. */
  private static void stopIfKilled() throws InterruptedException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedException();
    }
  }

  /** Copies a shard, and returns its checksum. */
  private String upload(Context context, File local, FileSystem fileSystem, Path target)
      throws IOException, InterruptedException {
    stopIfKilled();
    MessageDigest digest = Sha256.newDigest();
    try (InputStream source = Files.newInputStream(local.toPath());
        OutputStream copy = new DigestOutputStream(fileSystem.create(target), digest)) {
      byte[] buffer = new byte[(int) Math.min(COPY_BUFFER, local.length())];
      for (int count = source.read(buffer); count > 0; count = source.read(buffer)) {
        copy.write(buffer, 0, count);
        context.progress();
      }
    }
    return Sha256.finish(digest);
  }
}
