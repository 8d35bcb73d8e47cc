package io.splout.hadoop.update;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TablespaceSpec;
import io.splout.hadoop.filesystem.FolderSwap;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.filesystem.StoreFile;
import io.splout.hadoop.filesystem.Tablespaces;
import io.splout.hadoop.generate.BuildPool;
import io.splout.hadoop.generate.ManifestBuilder;
import io.splout.hadoop.generate.job.Losses;
import io.splout.hadoop.generate.job.ReplicatedTables;
import io.splout.hadoop.generate.job.ShardJob;
import io.splout.hadoop.generate.job.UpdateReducer;
import io.splout.hadoop.generate.job.WorkFolder;
import io.splout.hadoop.generate.plan.TablePlan;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.generate.plan.UpdatePlan;
import io.splout.hadoop.generate.shard.ChangeFinder;
import io.splout.hadoop.generate.shard.TableTally;
import io.splout.hadoop.progress.BuildProgress;
import io.splout.hadoop.progress.Stage;
import io.splout.json.Json;
import io.splout.manifest.Manifest;
import io.splout.manifest.TablespaceFolder;
import io.splout.manifest.TablespaceLayout;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Makes the next version of a tablespace folder from the present one and some changes. Files that
 * do not change are neither read nor copied.
 */
public final class Updater {
  private final Configuration conf;
  private final TablespaceSpec spec;
  private final Path folder;

  /** The tablespace is the one in {@code output/NAME}. */
  public Updater(Configuration conf, TablespaceSpec spec, Path output) throws IOException {
    this.conf = conf;
    this.spec = spec;
    folder = PlainFiles.fileSystem(output, conf).makeQualified(new Path(output, spec.name()));
  }

  /** Applies the changes in their order. If this fails, the folder stays as it was. */
  public void update(List<Change> changes, BuildProgress progress, Consumer<UpdateSummary> finished)
      throws IOException, InterruptedException {
    new BuildPool(conf, folder.getParent(), progress)
        .run(Map.of(spec.name(), stoppable -> run(changes, stoppable)), 1, finished);
  }

  private UpdateSummary run(List<Change> changes, BuildProgress progress)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    FolderSwap.finishInterrupted(conf, folder);
    TablespaceFolder stored = read();
    Manifest present = Objects.requireNonNull(stored.manifest());
    UpdatePlanner.Planned planned = UpdatePlanner.plan(spec, folder, present, changes, conf);
    UpdatePlan update = planned.plan();
    TablespacePlan plan = update.tablespace();
    List<ChangeFinder.Difference> differences = new ArrayList<>();
    try (WorkFolder work = new WorkFolder(conf, folder, spec.maxBadRows())) {
      Map<Integer, ReplicatedTables.Written> tableFiles;
      try (ReplicatedTables tables = new ReplicatedTables(conf, plan, work)) {
        tableFiles =
            tables.update(
                update,
                update.incoming().inputsOf(planned.inputs(), true),
                present,
                differences::add);
      }
      Map<Integer, Manifest.Shard> shards = new HashMap<>();
      present.shards().forEach(shard -> shards.put(shard.shard(), shard));
      List<UpdateReducer.Report> reports = List.of();
      if (!update.changedTables(false).isEmpty()) {
        reports =
            new ShardJob(conf, update.incoming(), work, progress)
                .update(
                    update,
                    stored.partitionMap(),
                    update.incoming().inputsOf(planned.inputs(), false),
                    present.shards().stream().mapToLong(Manifest.Shard::bytes).sum());
      }
      long updatedRows = present.updatedRows();
      for (UpdateReducer.Report report : reports) {
        shards.put(report.shard().shard(), report.shard());
        differences.addAll(report.differences());
        updatedRows += report.differences().stream().mapToLong(ChangeFinder.Difference::rows).sum();
      }

      ManifestBuilder described = new ManifestBuilder(spec, plan);
      for (int table = 0; table < plan.tables().size(); table++) {
        ReplicatedTables.Written written = tableFiles.get(table);
        if (written == null) {
          described.addTable(
              tallyAfter(update, present, table, differences), present.tables().get(table).file());
        } else {
          described.addTable(written.tally(), written.file());
        }
      }
      byte[] mapJson = Json.write(stored.partitionMap());
      Set<String> changed =
          update.changes().stream()
              .map(change -> plan.tables().get(change.table()).name())
              .collect(Collectors.toSet());
      List<Manifest.Snapshot> stillTrue =
          present.snapshots().stream()
              .filter(snapshot -> !changed.contains(snapshot.table()))
              .toList();
      Manifest next =
          described.build(mapJson, List.copyOf(shards.values()), updatedRows, stillTrue);
      Losses losses = work.losses();
      Stage.WRITING.report(progress, spec.name(), 1);
      if (!present.equals(read().manifest())) {
        throw SploutException.badInput(
            folder + " was replaced while the update ran. Run the update again.");
      }
      work.publish(next, mapJson, keptFiles(present, next));
      return new UpdateSummary(
          folder,
          next,
          update.changes(),
          differences,
          reports.size(),
          losses,
          Duration.ofNanos(System.nanoTime() - start));
    }
  }

  private TablespaceFolder read() throws IOException {
    TablespaceFolder stored =
        Tablespaces.read(PlainFiles.fileSystem(folder, conf), folder)
            .orElseThrow(
                () ->
                    SploutException.badInput(
                        "There is no tablespace at %s to update. Run generate first."
                            .formatted(folder)));
    Manifest manifest = stored.manifest();
    if (manifest == null || manifest.definitionSha256() == null) {
      throw SploutException.badInput(
          folder
              + " was built by an earlier release, which did not record what an update needs. Run generate once.");
    }
    return stored;
  }

  private static TableTally tallyAfter(
      UpdatePlan update, Manifest present, int table, List<ChangeFinder.Difference> differences) {
    TablePlan plan = update.tablespace().tables().get(table);
    boolean replaced = update.replaces(table);
    TableTally tally =
        replaced ? TableTally.empty(plan) : TableTally.of(present.tables().get(table), plan);
    for (ChangeFinder.Difference difference : differences) {
      if (difference.table() == table) {
        tally = (replaced ? tally : tally.minus(difference.removed())).plus(difference.added());
      }
    }
    return tally;
  }

  /** Names the files that the next version takes over, and refuses if one of them is not whole. */
  private Set<String> keptFiles(Manifest present, Manifest next) throws IOException {
    Map<String, Long> sizes = new HashMap<>();
    Path store = new Path(folder, TablespaceLayout.STORE);
    PlainFiles.list(PlainFiles.fileSystem(folder, conf), store)
        .forEach(file -> sizes.put(file.getPath().getName(), file.getLen()));
    Set<StoreFile> earlier = new HashSet<>(StoreFile.allOf(present));
    Set<String> kept = new HashSet<>();
    for (StoreFile file : StoreFile.allOf(next)) {
      if (earlier.contains(file)) {
        if (sizes.getOrDefault(file.name(), -1L) != file.bytes()) {
          throw SploutException.badInput(
              new Path(store, file.name())
                  + " is missing or damaged. Generate the tablespace again.");
        }
        kept.add(file.name());
      }
    }
    return kept;
  }
}
