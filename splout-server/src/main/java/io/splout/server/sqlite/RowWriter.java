package io.splout.server.sqlite;

import io.splout.server.process.HeapBudget;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest.Encoding;
import java.io.IOException;
import java.sql.SQLException;

/** Writes one result in one encoding. */
interface RowWriter {
  static RowWriter of(
      Encoding encoding, ResultHeader columns, QueryLimits limits, HeapBudget.Lease lease)
      throws IOException {
    return switch (encoding) {
      case OBJECTS, ARRAYS, NAMES -> new JsonRowWriter(columns, encoding, limits, lease);
      case CSV -> new CsvRowWriter(columns.names(), limits, lease);
      case PART, VALUES -> new ValueRowWriter(columns.names(), encoding, limits, lease);
    };
  }

  void writeRow(RowValues row) throws SQLException, IOException;

  ShardReply.Rows finish() throws IOException;

  static boolean isAscii(byte[] text) {
    int bits = 0;
    for (byte b : text) {
      bits |= b;
    }
    return bits >= 0;
  }
}
