package io.splout.hadoop.generate;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TablespaceSpec;
import io.splout.hadoop.generate.plan.Index;
import io.splout.hadoop.generate.plan.TablePlan;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.generate.shard.TableTally;
import io.splout.manifest.Manifest;
import io.splout.manifest.Sha256;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts together the manifest of a version that has been built or updated. */
public final class ManifestBuilder {
  private final TablespaceSpec spec;
  private final TablespacePlan plan;
  private final List<Manifest.Table> tables = new ArrayList<>();

  public ManifestBuilder(TablespaceSpec spec, TablespacePlan plan) {
    this.spec = spec;
    this.plan = plan;
  }

  /** Describes the plan's next table, and refuses it if it has fewer than its {@code minRows}. */
  public void addTable(TableTally tally, Manifest.@Nullable TableFile file) {
    TablePlan table = plan.tables().get(tables.size());
    if (tally.rows() < table.minRows()) {
      throw SploutException.badInput(
          "Table '%s' has %d row(s), fewer than its 'minRows' of %d, so '%s' was not replaced. Check its inputs, or lower 'minRows'."
              .formatted(table.name(), tally.rows(), table.minRows(), plan.name()));
    }
    tables.add(
        new Manifest.Table(
            table.name(),
            table.schema().columns(),
            table.replicated(),
            table.key(),
            plan.proven(table),
            table.indexes().stream().map(Index::toString).toList(),
            tally.rows(),
            tally.timestamps().forms(),
            table.search(),
            // A statement may fill in a column that the inputs leave NULL, so the counts say
            // nothing.
            plan.effects().mayChange(table) ? null : tally.nullsByName(table.schema()),
            spec.tables().get(tables.size()).maxShrink(),
            file));
  }

  public Manifest build(
      byte[] partitionMap,
      List<Manifest.Shard> shards,
      long updatedRows,
      List<Manifest.Snapshot> snapshots) {
    return new Manifest(
        Manifest.FORMAT_VERSION,
        plan.name(),
        plan.keyTypes(),
        Sha256.of(partitionMap),
        List.copyOf(tables),
        plan.effects().views(),
        shards.stream().sorted(Comparator.comparingInt(Manifest.Shard::shard)).toList(),
        spec.checks(),
        plan.definitionSha256(),
        updatedRows,
        snapshots);
  }
}
