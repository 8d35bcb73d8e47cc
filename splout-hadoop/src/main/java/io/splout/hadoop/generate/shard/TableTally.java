package io.splout.hadoop.generate.shard;

import io.splout.hadoop.generate.plan.TablePlan;
import io.splout.manifest.Manifest;
import io.splout.schema.Schema;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * What is known of some rows of a table, such as those in one shard.
 *
 * @param nulls how many of the rows are NULL in each column, in the schema's order
 */
public record TableTally(long rows, long[] nulls, TimestampSurvey timestamps) {
  public static TableTally empty(TablePlan table) {
    return new TableTally(
        0, new long[table.schema().columns().size()], TimestampSurvey.empty(table));
  }

  /** Reads back what a manifest says of a table. */
  public static TableTally of(Manifest.Table stored, TablePlan table) {
    Map<String, Long> byName = Objects.requireNonNull(stored.nulls());
    long[] nulls =
        table.schema().names().stream().mapToLong(name -> byName.getOrDefault(name, 0L)).toArray();
    TimestampSurvey timestamps = TimestampSurvey.empty(table);
    timestamps
        .kinds()
        .forEach(
            (column, kinds) -> {
              if (byName.getOrDefault(column, 0L) < stored.rows()) {
                kinds.add(TimestampKind.typicalOf(stored.timestamps().get(column)));
              }
            });
    return new TableTally(stored.rows(), nulls, timestamps);
  }

  public TableTally plus(TableTally other) {
    long[] sums = nulls.clone();
    Arrays.setAll(sums, column -> nulls[column] + other.nulls[column]);
    return new TableTally(rows + other.rows, sums, timestamps.with(other.timestamps));
  }

  /** Takes rows away. Their kinds of timestamp stay, since other rows may be of the same kinds. */
  public TableTally minus(TableTally other) {
    long[] rest = nulls.clone();
    Arrays.setAll(rest, column -> nulls[column] - other.nulls[column]);
    return new TableTally(rows - other.rows, rest, timestamps);
  }

  /** Gives the count of NULLs in each column that has any. */
  public Map<String, Long> nullsByName(Schema schema) {
    Map<String, Long> byName = new HashMap<>();
    for (int column = 0; column < nulls.length; column++) {
      if (nulls[column] > 0) {
        byName.put(schema.columns().get(column).name(), nulls[column]);
      }
    }
    return byName;
  }
}
