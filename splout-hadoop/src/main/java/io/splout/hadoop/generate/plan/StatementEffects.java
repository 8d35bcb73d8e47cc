package io.splout.hadoop.generate.plan;

import io.splout.manifest.Manifest;
import java.util.List;
import java.util.Map;

/**
 * What the statements of a descriptor do to every shard.
 *
 * @param changedTables by name, each table whose rows or columns a statement may change, with the
 *     reason as a clause for a person to read
 * @param views the views that each finished shard has
 * @param sharedTables by name, the replicated tables that are kept in a file of their own and not
 *     in the shards, each with the CREATE INDEX of every index that the statements give it
 */
public record StatementEffects(
    Map<String, String> changedTables,
    List<Manifest.View> views,
    Map<String, List<String>> sharedTables) {
  public static final StatementEffects NONE = new StatementEffects(Map.of(), List.of(), Map.of());

  public boolean isShared(TablePlan table) {
    return sharedTables.containsKey(table.name());
  }

  public boolean mayChange(TablePlan table) {
    return changedTables.containsKey(table.name());
  }
}
