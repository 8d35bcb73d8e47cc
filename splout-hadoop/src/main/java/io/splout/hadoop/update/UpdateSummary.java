package io.splout.hadoop.update;

import static java.util.stream.Collectors.joining;

import io.splout.hadoop.generate.job.Losses;
import io.splout.hadoop.generate.plan.TableChange;
import io.splout.hadoop.generate.shard.ChangeFinder;
import io.splout.manifest.Manifest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;

/** What an update did. */
public record UpdateSummary(
    Path folder,
    Manifest manifest,
    List<TableChange> changes,
    List<ChangeFinder.Difference> differences,
    int changedShards,
    Losses losses,
    Duration time) {
  /**
   * Added rows lie at the end of their shard, away from their key's other rows, and removed ones
   * leave gaps. A full build is advised once there are this many of both for each stored row.
   */
  private static final double WORN_SHARE = 0.4;

  /** Describes the update in a few lines for a person to read. */
  public String describe() {
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "Updated %s in %.1f s: %d of %d shard(s) changed, in %s",
            manifest.name(),
            time.toMillis() / 1000.0,
            changedShards,
            manifest.shards().size(),
            folder));
    Map<Integer, List<ChangeFinder.Difference>> byTable =
        differences.stream()
            .collect(
                Collectors.groupingBy(
                    ChangeFinder.Difference::table, TreeMap::new, Collectors.toList()));
    byTable.forEach(
        (table, parts) ->
            lines.add(
                String.format(
                    Locale.ROOT,
                    "  %s: %,d row(s) removed and %,d added, leaving %,d",
                    manifest.tables().get(table).name(),
                    parts.stream().mapToLong(part -> part.removed().rows()).sum(),
                    parts.stream().mapToLong(part -> part.added().rows()).sum(),
                    manifest.tables().get(table).rows())));
    changes.stream()
        .filter(change -> !change.by().isEmpty())
        .map(
            change ->
                "  Rows of %s were matched on %s."
                    .formatted(
                        manifest.tables().get(change.table()).name(),
                        String.join(", ", change.by())))
        .distinct()
        .forEach(lines::add);
    if (differences.isEmpty()) {
      lines.add("  No row was removed or added.");
    }
    lines.addAll(losses.describe(folder));
    long rows = manifest.shards().stream().mapToLong(Manifest.Shard::rows).sum();
    if (changedShards > 0 && manifest.updatedRows() > WORN_SHARE * rows) {
      lines.add(
          String.format(
              Locale.ROOT,
              "  A full build would now serve better: updates have removed or added %,d rows since the last one, and the shards hold %,d. Run generate to pack and balance them again.",
              manifest.updatedRows(),
              rows));
    }
    return lines.stream().map(line -> line + System.lineSeparator()).collect(joining());
  }
}
