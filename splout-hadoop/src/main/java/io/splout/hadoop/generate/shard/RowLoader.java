package io.splout.hadoop.generate.shard;

import io.splout.hadoop.row.Row;
import java.io.IOException;
import java.sql.SQLException;

/** Puts the rows of one table into a shard. */
interface RowLoader {
  /**
   * @param bytes about how large the row is
   */
  void add(Row row, int bytes) throws IOException, SQLException;

  void finish() throws IOException, SQLException;
}
