package io.splout.hadoop.generate.shard;

import io.splout.hadoop.row.Row;
import io.splout.schema.Schema;
import java.util.Arrays;

/**
 * Counts the distinct values of an index's first column, of its first two, and so on, as its rows
 * pass in order. ANALYZE would have to read the whole index again for that.
 */
final class DistinctPrefixes {
  private final int[] columns;
  private final long[] distinct;
  private final Row previous;
  private long rows;

  DistinctPrefixes(Schema schema, int[] columns) {
    this.columns = columns.clone();
    distinct = new long[columns.length];
    previous = new Row(schema);
  }

  void add(Row row) {
    boolean differs = rows++ == 0;
    for (int i = 0; i < columns.length; i++) {
      if (differs || !isAsBefore(row, columns[i])) {
        differs = true;
        distinct[i]++;
        remember(row, columns[i]);
      }
    }
  }

  private boolean isAsBefore(Row row, int column) {
    if (row.isNull(column) || previous.isNull(column)) {
      return row.isNull(column) == previous.isNull(column);
    } else if (row.storage(column) == Row.Storage.INTEGER) {
      return row.getLong(column) == previous.getLong(column);
    }
    int start = row.offset(column);
    return Arrays.equals(
        row.buffer(column),
        start,
        start + row.length(column),
        previous.buffer(column),
        0,
        previous.length(column));
  }

  private void remember(Row row, int column) {
    previous.copy(column, row, column);
    if (!row.isNull(column) && row.storage(column) != Row.Storage.INTEGER) {
      int start = row.offset(column);
      previous.setBytes(
          column, Arrays.copyOfRange(row.buffer(column), start, start + row.length(column)));
    }
  }

  /**
   * Returns the index's {@code stat} in {@code sqlite_stat1}: its rows, and then the rows for one
   * value of each prefix. Those are rounded up, except that ANALYZE calls up to 1.1 rows one.
   */
  String statistic() {
    StringBuilder stat = new StringBuilder().append(rows);
    for (long values : distinct) {
      stat.append(' ').append(rows * 10 <= values * 11 ? 1 : (rows + values - 1) / values);
    }
    return stat.toString();
  }
}
