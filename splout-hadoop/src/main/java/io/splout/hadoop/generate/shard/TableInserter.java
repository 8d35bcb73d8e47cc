package io.splout.hadoop.generate.shard;

import io.splout.hadoop.generate.plan.ShardScript;
import io.splout.hadoop.generate.plan.TablePlan;
import io.splout.hadoop.row.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Inserts a table's rows many to a statement, which halves the cost of each. */
final class TableInserter implements RowLoader {
  private static final int MOST_ROWS = 128;
  private static final int MOST_PARAMETERS = 32_766;
  private static final int MOST_PENDING_BYTES = 4 << 20;

  private final int width;
  private final @Nullable Object[] pending;
  private final PreparedStatement many;
  private final PreparedStatement one;
  private int pendingValues;
  private long pendingBytes;

  TableInserter(Connection connection, TablePlan table) throws SQLException {
    width = table.schema().columns().size();
    int rows = Math.min(MOST_ROWS, MOST_PARAMETERS / width);
    pending = new Object[rows * width];
    many = connection.prepareStatement(ShardScript.insert(table, rows).sql());
    one = connection.prepareStatement(ShardScript.insert(table, 1).sql());
  }

  @Override
  public void add(Row row, int bytes) throws SQLException {
    for (int column = 0; column < width; column++) {
      pending[pendingValues++] = row.get(column);
    }
    pendingBytes += bytes;
    if (pendingValues == pending.length) {
      drain(many, pending.length);
    } else if (pendingBytes > MOST_PENDING_BYTES) {
      drain(one, width);
    }
  }

  private void drain(PreparedStatement statement, int parameters) throws SQLException {
    for (int start = 0; start < pendingValues; start += parameters) {
      for (int i = 0; i < parameters; i++) {
        statement.setObject(i + 1, pending[start + i]);
      }
      statement.executeUpdate();
    }
    Arrays.fill(pending, null);
    pendingValues = 0;
    pendingBytes = 0;
  }

  @Override
  public void finish() throws SQLException {
    try (many;
        one) {
      drain(one, width);
    }
  }
}
