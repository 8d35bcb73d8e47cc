package io.splout.hadoop.descriptor;

import io.splout.error.SploutException;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.manifest.TablespaceLayout;
import io.splout.schema.SqlNames;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A tablespace as its user describes it.
 *
 * @param maxBadRows how many rows may fail to fit their schema before the build does
 * @param checks what must hold of a version before it goes live
 */
public record TablespaceSpec(
    String name,
    int partitions,
    List<TableSpec> tables,
    int maxBadRows,
    List<Manifest.Check> checks) {
  private static final int MAX_CHECKS = 100;

  public TablespaceSpec {
    checks = List.copyOf(checks);
    TablespaceLayout.checkName(name);
    tables = List.copyOf(tables);
    if (partitions < 1 || partitions > PartitionMap.MAX_PARTITIONS) {
      throw SploutException.badInput(
          "'nPartitions' must be from 1 to %d, not %d."
              .formatted(PartitionMap.MAX_PARTITIONS, partitions));
    }
    if (maxBadRows < 0) {
      throw SploutException.badInput("'maxBadRows' cannot be negative.");
    }
    if (tables.stream().allMatch(TableSpec::replicated)) {
      throw SploutException.badInput(
          "A tablespace needs at least one table in 'partitionedTables'.");
    }
    if (checks.size() > MAX_CHECKS) {
      throw SploutException.badInput(
          "There are %d 'checks', and the limit is %d. Join some with AND."
              .formatted(checks.size(), MAX_CHECKS));
    }
    Set<String> checkNames = new HashSet<>();
    for (Manifest.Check check : checks) {
      if (check.name().isBlank() || check.sql().isBlank() || !checkNames.add(check.name())) {
        throw SploutException.badInput(
            "Each of the 'checks' needs some 'sql' and a 'name' of its own, unlike '%s'."
                .formatted(check.name()));
      }
    }
    Set<String> names = new HashSet<>();
    for (TableSpec table : tables) {
      if (!names.add(SqlNames.fold(table.name()))) {
        throw SploutException.badInput(
            "Two tables are named '%s'. Rename one.".formatted(table.name()));
      }
    }
  }
}
