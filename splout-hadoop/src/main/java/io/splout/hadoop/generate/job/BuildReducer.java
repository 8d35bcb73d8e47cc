package io.splout.hadoop.generate.job;

import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.generate.shard.ShardWriter;
import io.splout.hadoop.generate.shard.TableTally;
import io.splout.manifest.Manifest;
import io.splout.manifest.TablespaceLayout;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The reducer of a full build, which streams each shard's rows into a new SQLite file. */
public final class BuildReducer extends ShardReducer<BuildReducer.Report> {
  /** A finished shard, and what it holds of each table of the plan. */
  public record Report(Manifest.Shard shard, List<TableTally> tables) {}

  @Override
  Maker<Report> maker(Attempt attempt) throws IOException {
    TablespacePlan plan =
        JobValues.get(attempt.context.getConfiguration(), JobValues.PLAN, TablespacePlan.class);
    ScratchFile local = attempt.scratchFile();
    return shard -> {
      try (local) {
        return Optional.of(build(attempt, plan, shard, local));
      }
    };
  }

  private Report build(Attempt attempt, TablespacePlan plan, int shard, ScratchFile local)
      throws IOException, InterruptedException, SQLException {
    ShardWriter writer = new ShardWriter(local.file(), plan, attempt.context::progress);
    try (writer) {
      attempt.heartbeat.during(writer::begin);
      ShippedRows.copy(attempt.context, writer);
      attempt.writeRows(shard, writer);
    }
    List<TableTally> tallies = writer.tallies();
    long rows =
        IntStream.range(0, tallies.size())
            .filter(table -> !plan.tables().get(table).replicated())
            .mapToLong(table -> tallies.get(table).rows())
            .sum();
    ScratchFile.Stored stored = attempt.store(local, TablespaceLayout.shardFile(shard));
    return new Report(new Manifest.Shard(shard, rows, stored.bytes(), stored.sha256()), tallies);
  }
}
