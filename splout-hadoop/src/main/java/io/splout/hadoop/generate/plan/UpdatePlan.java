package io.splout.hadoop.generate.plan;

import io.splout.manifest.Manifest;
import java.util.ArrayList;
import java.util.List;

/**
 * All that a task needs to know of an update. It travels to the tasks as JSON.
 *
 * <p>The files of changes are read as if they were the tables of another tablespace. So they are
 * parsed, routed and sorted exactly as a build's inputs are.
 *
 * @param folder holds the present version
 * @param stored what its manifest says of the tables
 * @param changes in the order in which they apply
 * @param incoming has one table for each of the changes, in the same order, and may have more after
 *     them
 */
public record UpdatePlan(
    String folder,
    List<Manifest.Table> stored,
    TablespacePlan tablespace,
    List<TableChange> changes,
    TablespacePlan incoming) {

  /** Lists the positions of a table's changes, without those that a later replacement undoes. */
  public List<Integer> changesOf(int table) {
    List<Integer> positions = new ArrayList<>();
    for (int i = 0; i < changes.size(); i++) {
      if (changes.get(i).table() == table) {
        if (changes.get(i).kind() == TableChange.Kind.REPLACE) {
          positions.clear();
        }
        positions.add(i);
      }
    }
    return positions;
  }

  public boolean replaces(int table) {
    return changesOf(table).stream()
        .anyMatch(i -> changes.get(i).kind() == TableChange.Kind.REPLACE);
  }

  /** Lists the positions of the changed tables that are replicated, or of those that are not. */
  public List<Integer> changedTables(boolean replicated) {
    return changes.stream()
        .map(TableChange::table)
        .filter(table -> tablespace.tables().get(table).replicated() == replicated)
        .distinct()
        .sorted()
        .toList();
  }
}
