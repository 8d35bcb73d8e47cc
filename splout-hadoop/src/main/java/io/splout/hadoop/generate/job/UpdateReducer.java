package io.splout.hadoop.generate.job;

import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.generate.plan.UpdatePlan;
import io.splout.hadoop.generate.shard.ChangeFinder;
import io.splout.hadoop.generate.shard.ShardRewriter;
import io.splout.hadoop.generate.shard.ShardWriter;
import io.splout.manifest.Manifest;
import io.splout.manifest.ShardChanges;
import io.splout.manifest.TablespaceLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/**
 * The reducer of an update. It changes a copy of each shard that has changes, and stores the
 * changes beside it for the DNodes that hold the earlier shard.
 */
public final class UpdateReducer extends ShardReducer<UpdateReducer.Report> {
  /** A shard that has changed, and how. */
  public record Report(Manifest.Shard shard, List<ChangeFinder.Difference> differences) {}

  @Override
  Maker<Report> maker(Attempt attempt) throws IOException {
    return new Patching(attempt);
  }

  private static final class Patching implements Maker<Report> {
    private final Attempt attempt;
    private final Runnable progress;
    private final UpdatePlan update;
    private final List<Integer> tables;
    private final Path store;
    private final Map<Integer, Manifest.Shard> present = new HashMap<>();
    private final ScratchFile incoming;
    private final ScratchFile shardCopy;
    private final ScratchFile changes;
    private final ScratchFile packed;

    Patching(Attempt attempt) throws IOException {
      this.attempt = attempt;
      progress = attempt.context::progress;
      update =
          JobValues.get(attempt.context.getConfiguration(), JobValues.UPDATE, UpdatePlan.class);
      tables = update.changedTables(false);
      store = new Path(update.folder(), TablespaceLayout.STORE);
      Path manifest = new Path(update.folder(), TablespaceLayout.MANIFEST);
      Manifest.parse(PlainFiles.read(attempt.fileSystem, manifest), manifest.toString())
          .shards()
          .forEach(shard -> present.put(shard.shard(), shard));
      incoming = attempt.scratchFile();
      shardCopy = attempt.scratchFile();
      changes = attempt.scratchFile();
      packed = attempt.scratchFile();
    }

    @Override
    public Optional<Report> make(int shard) throws IOException, InterruptedException, SQLException {
      try (incoming;
          shardCopy;
          changes;
          packed) {
        if (!attempt.hasRows(shard) && tables.stream().noneMatch(update::replaces)) {
          return Optional.empty();
        }
        ShardWriter rows = new ShardWriter(incoming.file(), update.incoming(), progress);
        try (rows) {
          rows.begin();
          attempt.writeRows(shard, rows);
        }
        Manifest.Shard earlier = Objects.requireNonNull(present.get(shard));
        shardCopy.fetch(
            attempt.fileSystem,
            new Path(store, TablespaceLayout.shardFile(shard)),
            earlier.sha256());
        // SQLite's long statements here do not all report progress, so a thread does it for them.
        try (Heartbeat unused = new Heartbeat(attempt.context)) {
          List<ChangeFinder.Difference> differences =
              ChangeFinder.find(update, tables, shardCopy.file(), rows, changes.file(), progress);
          return differences.isEmpty()
              ? Optional.empty()
              : Optional.of(patch(earlier, differences));
        }
      }
    }

    private Report patch(Manifest.Shard earlier, List<ChangeFinder.Difference> differences)
        throws IOException, InterruptedException, SQLException {
      int shard = earlier.shard();
      Manifest.Changes repeatable = null;
      if (ShardRewriter.apply(
          update.tablespace(), shardCopy.file(), changes.file(), differences, progress)) {
        ShardChanges.pack(changes.file().toPath(), Files.newOutputStream(packed.file().toPath()));
        ScratchFile.Stored stored = attempt.store(packed, TablespaceLayout.changesFile(shard));
        repeatable = new Manifest.Changes(earlier.sha256(), stored.bytes(), stored.sha256());
      }
      long rows =
          earlier.rows()
              + differences.stream()
                  .mapToLong(each -> each.added().rows() - each.removed().rows())
                  .sum();
      ScratchFile.Stored stored = attempt.store(shardCopy, TablespaceLayout.shardFile(shard));
      return new Report(
          new Manifest.Shard(shard, rows, stored.bytes(), stored.sha256(), repeatable),
          differences);
    }
  }
}
