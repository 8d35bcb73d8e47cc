package io.splout.hadoop.generate;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TablespaceSpec;
import io.splout.hadoop.filesystem.Buckets;
import io.splout.hadoop.generate.job.BuildReducer;
import io.splout.hadoop.generate.job.Losses;
import io.splout.hadoop.generate.job.ReplicatedTables;
import io.splout.hadoop.generate.job.ShardJob;
import io.splout.hadoop.generate.job.WorkFolder;
import io.splout.hadoop.generate.plan.TableInput;
import io.splout.hadoop.generate.plan.TablePlan;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.generate.plan.TablespacePlanner;
import io.splout.hadoop.generate.sample.Sample;
import io.splout.hadoop.generate.sample.Sampler;
import io.splout.hadoop.generate.shard.TableTally;
import io.splout.hadoop.progress.BuildProgress;
import io.splout.hadoop.progress.Stage;
import io.splout.hadoop.sample.SamplingType;
import io.splout.json.Json;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Builds tablespaces: plan, sample, run the job, write the manifest, and only then publish. */
public final class Generator {

  private final Configuration conf;
  private final SamplingType sampling;
  private final int parallelism;
  private Function<String, Optional<PartitionMap>> reused = name -> Optional.empty();
  private BuildProgress progress = BuildProgress.silent();

  /** {@code parallelism} is how many tablespaces are built at once. */
  public Generator(Configuration conf, SamplingType sampling, int parallelism) {
    this.conf = conf;
    this.sampling = sampling;
    this.parallelism = parallelism;
  }

  /**
   * Supplies existing partition maps. A tablespace that has one is not sampled, and its {@code
   * nPartitions} is ignored.
   */
  public Generator reusing(Function<String, Optional<PartitionMap>> byTablespaceName) {
    reused = byTablespaceName;
    return this;
  }

  public Generator reportingTo(BuildProgress progress) {
    this.progress = progress;
    return this;
  }

  /**
   * Writes each tablespace to {@code output/NAME}. All specs are first checked against their
   * inputs, and nothing is built if any check fails. After that, a tablespace whose build fails
   * keeps its earlier folder and does not stop the others. The exception names every tablespace
   * that failed. An interrupt, or the end of the process, kills the jobs and removes their files.
   */
  public void generate(List<TablespaceSpec> specs, Path output, Consumer<Summary> finished)
      throws IOException, InterruptedException {
    Buckets.reach(output, conf);
    int jobs = Math.max(1, Math.min(parallelism, specs.size()));
    Set<String> names = new HashSet<>();
    Map<String, BuildPool.Build<Summary>> builds = new LinkedHashMap<>();
    TablespaceErrors errors = new TablespaceErrors();
    for (TablespaceSpec spec : specs) {
      if (!names.add(spec.name())) {
        throw SploutException.badInput(
            "Two descriptors name the tablespace '%s'. Rename one.".formatted(spec.name()));
      }
      try {
        List<TableInput> inputs = TableInput.open(spec, conf);
        TablespacePlan plan = TablespacePlanner.plan(spec, inputs);
        Path folder = new Path(output, spec.name());
        builds.put(spec.name(), stoppable -> build(spec, plan, inputs, folder, jobs, stoppable));
      } catch (SploutException | IOException e) {
        errors.add(spec.name(), e);
      }
    }
    errors.throwIfAny();
    new BuildPool(conf, output, progress).run(builds, jobs, finished);
  }

  private Summary build(
      TablespaceSpec spec,
      TablespacePlan plan,
      List<TableInput> opened,
      Path folder,
      int jobs,
      BuildProgress stoppable)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    try (WorkFolder work = new WorkFolder(conf, folder, plan.maxBadRows())) {
      Runnable copying = () -> Stage.COPYING.report(stoppable, plan.name(), 0);
      List<TableInput> inputs = TableInput.copyDatabases(opened, work.copies(), conf, copying);
      List<TableInput> partitioned = plan.inputsOf(inputs, false);
      Stage.SAMPLING.report(stoppable, plan.name(), 0);
      Optional<PartitionMap> given = reused.apply(plan.name());
      Sample sample =
          given.isPresent()
              ? new Sample(given.get(), List.of())
              : Sampler.sample(plan, partitioned, sampling, stoppable);
      PartitionMap map = sample.map();
      Map<Integer, ReplicatedTables.Written> tableFiles;
      try (ReplicatedTables tables = new ReplicatedTables(conf, plan, work)) {
        tableFiles = tables.build(plan.inputsOf(inputs, true));
      }
      List<BuildReducer.Report> reports =
          new ShardJob(conf, plan, work, stoppable).build(map, partitioned, jobs);
      Losses losses = work.losses();

      ManifestBuilder described = new ManifestBuilder(spec, plan);
      for (int table = 0; table < plan.tables().size(); table++) {
        ReplicatedTables.Written written = tableFiles.get(table);
        if (written == null) {
          described.addTable(tallyInShards(plan, table, reports), null);
        } else {
          described.addTable(written.tally(), written.file());
        }
      }
      byte[] mapJson = Json.write(map);
      List<Manifest.Snapshot> snapshots = new ArrayList<>();
      for (TableInput input : inputs) {
        String table = plan.tables().get(input.table()).name();
        input
            .source()
            .snapshot()
            .ifPresent(state -> snapshots.add(new Manifest.Snapshot(table, state)));
      }
      Manifest manifest =
          described.build(
              mapJson, reports.stream().map(BuildReducer.Report::shard).toList(), 0, snapshots);
      Stage.WRITING.report(stoppable, plan.name(), 1);
      work.publish(manifest, mapJson, Set.of());
      return new Summary(
          folder,
          manifest,
          plan.tables().stream().collect(Collectors.toMap(TablePlan::name, TablePlan::gaps)),
          plan.effects().changedTables(),
          losses.missingNumbers(),
          losses.droppedRows(),
          losses.rejectedRows(),
          sample.hotKeys().stream()
              .map(hot -> new Summary.PlacedKey(hot.key(), hot.share(), map.shardOf(hot.key())))
              .toList(),
          given.isPresent() ? OptionalInt.of(plan.partitions()) : OptionalInt.empty(),
          Duration.ofNanos(System.nanoTime() - start));
    }
  }

  /** Adds up a table over all shards. The rows of a replicated one count once. */
  private static TableTally tallyInShards(
      TablespacePlan plan, int table, List<BuildReducer.Report> reports) {
    List<TableTally> parts = reports.stream().map(report -> report.tables().get(table)).toList();
    TableTally sum = parts.stream().reduce(TableTally::plus).orElseThrow();
    TableTally first = parts.get(0);
    return plan.tables().get(table).replicated()
        ? new TableTally(first.rows(), first.nulls(), sum.timestamps())
        : sum;
  }
}
