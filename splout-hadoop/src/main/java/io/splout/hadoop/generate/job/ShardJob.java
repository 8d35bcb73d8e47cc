package io.splout.hadoop.generate.job;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.hadoop.filesystem.Buckets;
import io.splout.hadoop.filesystem.FullDisk;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.generate.plan.TableInput;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.generate.plan.UpdatePlan;
import io.splout.hadoop.progress.BuildProgress;
import io.splout.hadoop.progress.Stage;
import io.splout.hadoop.row.sort.SortKey;
import io.splout.hadoop.shipping.JobJars;
import io.splout.hadoop.task.LocalShuffle;
import io.splout.hadoop.task.TaskFailures;
import io.splout.json.Json;
import io.splout.key.PartitionMap;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Submits the one MapReduce job of a tablespace, waits for it, and collects what it committed. */
public final class ShardJob {
  private static final long LOCAL_POLL_MILLIS = 20;
  private static final long CLUSTER_POLL_MILLIS = 500;

  /** How long mappers of earlier input may look for an earlier mistake than the one found. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  enum Count {
    MISSING_NUMBERS,
    DROPPED_ROWS
  }

  private final Job job;
  private final TablespacePlan plan;
  private final WorkFolder folder;
  private final Path work;
  private final Path output;
  private final BuildProgress progress;
  private final TaskFailures failures;
  private final Rejects rejects;

  /** The mappers read the tables of {@code plan}. */
  public ShardJob(
      Configuration conf, TablespacePlan plan, WorkFolder folder, BuildProgress progress)
      throws IOException {
    this.folder = folder;
    work = folder.path();
    this.progress = progress;
    this.plan = plan;
    output = folder.output();
    job = Job.getInstance(conf, "splout generate " + plan.name());

    job.setInputFormatClass(SplitBatches.class);
    job.setMapperClass(RowMapper.class);
    job.setMapOutputKeyClass(SortKey.class);
    job.setMapOutputValueClass(NullWritable.class);
    job.setPartitionerClass(SortKey.Router.class);
    job.setSortComparatorClass(SortKey.RawOrder.class);

    job.setOutputFormatClass(ShardReducer.Output.class);
    FileOutputFormat.setOutputPath(job, output);
    if (Buckets.isS3a(output, conf)) {
      // A task's commit is then the job's only copy of a shard. A failed job's output is not used.
      job.getConfiguration().set("fs.s3a.committer.name", "file");
      job.getConfiguration().setInt("mapreduce.fileoutputcommitter.algorithm.version", 2);
    }
    JobValues.put(job.getConfiguration(), JobValues.PLAN, plan);
    JobValues.put(job.getConfiguration(), JobValues.WORK_FOLDER, work.toString());
    TaskFailures.keepIn(new Path(work, "failures"), job.getConfiguration());
    failures = new TaskFailures(job.getConfiguration());
    rejects = folder.rejects;
  }

  /** Builds every shard, as one of {@code jobs} that share this process. */
  public List<BuildReducer.Report> build(PartitionMap map, List<TableInput> partitioned, int jobs)
      throws IOException, InterruptedException {
    job.setReducerClass(BuildReducer.class);
    ShippedRows.addTo(job);
    return run(map, partitioned, jobs, 0, BuildReducer.Report[].class);
  }

  /** Changes the shards that an update's rows belong to, and reports on those alone. */
  public List<UpdateReducer.Report> update(
      UpdatePlan update, PartitionMap map, List<TableInput> partitioned, long storedBytes)
      throws IOException, InterruptedException {
    job.setJobName("splout update " + plan.name());
    job.setReducerClass(UpdateReducer.class);
    JobValues.put(job.getConfiguration(), JobValues.UPDATE, update);
    return run(map, partitioned, 1, storedBytes, UpdateReducer.Report[].class);
  }

  /** {@code storedBytes} is how much the reducers may read besides the mappers' rows. */
  private <R> List<R> run(
      PartitionMap map,
      List<TableInput> partitioned,
      int jobs,
      long storedBytes,
      Class<R[]> reportsType)
      throws IOException, InterruptedException {
    Configuration conf = job.getConfiguration();
    JobJars.addTo(
        job,
        partitioned.stream().flatMap(input -> input.source().taskLibraries().stream()).toList(),
        plan.userClasses());
    JobValues.put(conf, JobValues.PARTITION_MAP, map);
    int partitions = Collections.max(map.shards()) + 1;
    long inputBytes = TableInput.bytes(partitioned);
    SplitBatches.assign(conf, partitioned, JobTuning.apply(conf, inputBytes, jobs));
    JobValues.put(conf, JobValues.SHARDS, partitions);
    JobValues.put(conf, JobValues.BLOCK_SIZES, JobTuning.blockSizes(conf, inputBytes, jobs));
    job.setNumReduceTasks(JobTuning.reducers(conf, partitions, inputBytes + storedBytes));
    try (job) {
      execute();
      Counters counters = job.getCounters();
      folder.count(
          counters.findCounter(Count.MISSING_NUMBERS).getValue(),
          counters.findCounter(Count.DROPPED_ROWS).getValue());
    }
    List<R> reports = new ArrayList<>();
    for (int reducer = 0; reducer < job.getNumReduceTasks(); reducer++) {
      Path file = ShardReducer.reportsFile(output, reducer);
      Collections.addAll(
          reports,
          Json.read(PlainFiles.read(folder.fileSystem, file), reportsType, file.toString()));
    }
    return reports;
  }

  private void execute() throws IOException, InterruptedException {
    failures.prepare();
    if (LocalShuffle.isLocal(job.getConfiguration())) {
      LocalRun local = new LocalRun(job.getConfiguration(), work, plan.name());
      try {
        local.submit(job);
        await(true);
      } finally {
        local.end();
      }
      return;
    }
    try {
      job.submit();
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
    await(false);
  }

  /** Returns only if the job succeeded. However else it ends, the job does not run on. */
  private void await(boolean local) throws IOException, InterruptedException {
    try {
      if (!watch(local) || failures.refused()) {
        rejects.check();
        throw explainFailure(local);
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      // Hadoop's remote calls fail at once on a thread that is marked as interrupted.
      Thread.interrupted();
      try {
        if (!job.isComplete()) {
          job.killJob();
        }
      } catch (IOException unkilled) {
        e.addSuppressed(unkilled);
      }
      throw e;
    }
  }

  /** Explains a failed job by its earliest refusal, or else by the fault that no retry mended. */
  private SploutException explainFailure(boolean local) throws IOException, InterruptedException {
    Optional<String> refusal = failures.firstRefusal();
    if (refusal.isPresent()) {
      return SploutException.badInput(refusal.get());
    }
    if (local && failures.diskWasFull()) {
      return FullDisk.error(job.getConfiguration(), work.getParent());
    }
    String reason = failures.lastFault().orElse(job.getStatus().getFailureInfo());
    return new SploutException(
        ErrorCode.INTERNAL,
        "The job %s failed: %s (--verbose shows Hadoop's log)".formatted(job.getJobID(), reason));
  }

  /** Reports progress until the job has succeeded, or can no longer succeed. */
  private boolean watch(boolean local) throws IOException, InterruptedException {
    boolean allRead = false;
    long unrefusedAt = System.nanoTime();
    while (!job.isComplete()) {
      JobStatus status = job.getStatus();
      if (!allRead && status.getMapProgress() >= 1) {
        allRead = true;
        rejects.check();
      }
      if (!failures.refused()) {
        unrefusedAt = System.nanoTime();
      } else if (allRead || System.nanoTime() - unrefusedAt > GRACE.toNanos()) {
        return false;
      }
      // The local runner retries nothing, yet runs all other tasks before it gives up.
      if (local && failures.faulted()) {
        return false;
      }
      if (allRead) {
        Stage.WRITING.report(progress, plan.name(), status.getReduceProgress());
      } else {
        Stage.READING.report(progress, plan.name(), status.getMapProgress());
      }
      // Each look at the tasks' notes on S3 is a paid request.
      boolean cheap = local && !Buckets.isS3a(work, job.getConfiguration());
      Thread.sleep(cheap ? LOCAL_POLL_MILLIS : CLUSTER_POLL_MILLIS);
    }
    return job.isSuccessful();
  }
}
