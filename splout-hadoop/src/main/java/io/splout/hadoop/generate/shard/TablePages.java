package io.splout.hadoop.generate.shard;

import io.splout.hadoop.generate.pages.IndexTree;
import io.splout.hadoop.generate.pages.PageFile;
import io.splout.hadoop.generate.pages.TableTree;
import io.splout.hadoop.generate.plan.ShardScript;
import io.splout.hadoop.generate.plan.TablePlan;
import io.splout.hadoop.row.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes the pages of a table, and those of the indexes whose order its rows already have. */
final class TablePages implements RowLoader {
  private final TableTree table;
  private final List<IndexTree> indexes = new ArrayList<>();
  private final List<DistinctPrefixes> prefixes = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private final Map<String, String> statistics;

  /**
   * @param roots the root page of each table and index that exists so far, by its name
   * @param statistics receives what ANALYZE would say of each index, by its name
   */
  TablePages(
      PageFile file, TablePlan plan, Map<String, Integer> roots, Map<String, String> statistics) {
    this.statistics = statistics;
    table =
        new TableTree(
            file, Objects.requireNonNull(roots.get(plan.name())), plan.schema().columns().size());
    for (int i = 0; i < plan.indexes().size(); i++) {
      String name = ShardScript.indexName(plan, i);
      Integer root = roots.get(name);
      if (root != null) {
        int[] columns =
            plan.indexes().get(i).columns().stream()
                .mapToInt(column -> plan.schema().indexOf(column.name()))
                .toArray();
        indexes.add(new IndexTree(file, root, columns));
        prefixes.add(new DistinctPrefixes(plan.schema(), columns));
        names.add(name);
      }
    }
  }

  @Override
  public void add(Row row, int bytes) throws IOException {
    long rowId = table.add(row);
    for (int i = 0; i < indexes.size(); i++) {
      indexes.get(i).add(row, rowId);
      prefixes.get(i).add(row);
    }
  }

  @Override
  public void finish() throws IOException {
    table.finish();
    for (int i = 0; i < indexes.size(); i++) {
      indexes.get(i).finish();
      statistics.put(names.get(i), prefixes.get(i).statistic());
    }
  }
}
