package io.splout.hadoop.generate.plan;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.Statements;
import io.splout.hadoop.hook.Hooks;
import io.splout.hadoop.row.sort.SortColumn;
import io.splout.hadoop.row.sort.SortKeyCodec;
import io.splout.key.KeyType;
import io.splout.schema.ColumnType;
import io.splout.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A table with every name checked against its schema.
 *
 * @param key the partition fields as the schema spells them; empty for a replicated table, or one
 *     that a script partitions
 * @param order of the rows in a shard: the key, then the insertion order
 * @param search the columns to index for text search
 * @param gaps for the summary, a line on each column that some of the files lack
 */
public record TablePlan(
    String name,
    Schema schema,
    List<String> key,
    List<SortColumn> order,
    List<Index> indexes,
    List<String> search,
    Statements statements,
    Hooks hooks,
    long minRows,
    List<String> gaps) {
  public boolean replicated() {
    return key.isEmpty() && hooks.partitionScript() == null;
  }

  public TablePlan withStatements(Statements other) {
    return new TablePlan(name, schema, key, order, indexes, search, other, hooks, minRows, gaps);
  }

  public SortKeyCodec codec() {
    return new SortKeyCodec(schema, order);
  }

  /**
   * Tells whether the rows come in the order of an index's entries, in which rows with equal values
   * go by their numbers. Timestamps are sorted by time and not as text, and reals put -0.0 before
   * 0.0, so neither is in SQLite's order.
   */
  boolean hasOrderOf(Index index) {
    List<SortColumn> columns = index.columns();
    return columns.size() <= order.size()
        && columns.equals(order.subList(0, columns.size()))
        && columns.stream()
            .map(column -> schema.columns().get(schema.indexOf(column.name())).type())
            .noneMatch(Set.of(ColumnType.TIMESTAMP, ColumnType.FLOAT, ColumnType.DOUBLE)::contains);
  }

  /** Refuses a field whose type cannot be part of a key. */
  public List<KeyType> keyTypes() {
    List<KeyType> types = new ArrayList<>();
    for (String field : key) {
      ColumnType type = schema.columns().get(schema.indexOf(field)).type();
      types.add(
          KeyType.of(type)
              .orElseThrow(
                  () ->
                      SploutException.badInput(
                          "Table '%s': the partition field '%s' is a %s. Use an int, long, string or date."
                              .formatted(name, field, type))));
    }
    return types;
  }
}
