package io.splout.server.sqlite;

import io.splout.server.process.HeapBudget;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest.Encoding;
import java.sql.SQLException;
import java.util.List;
import org.sqlite.core.Codes;

/** Writes rows with their exact values, in the binary form that {@link ValueReader} describes. */
final class ValueRowWriter implements RowWriter {
  private final List<String> columns;
  private final BoundedBytes bytes;
  private final QueryLimits limits;
  private final boolean isPart;
  private int rows;

  ValueRowWriter(
      List<String> columns, Encoding encoding, QueryLimits limits, HeapBudget.Lease lease) {
    this.limits = limits;
    this.isPart = encoding == Encoding.PART;
    this.columns = columns;
    this.bytes =
        new BoundedBytes(
            limits.resultBytes(), isPart ? limits::partsTooLarge : limits::resultTooLarge, lease);
  }

  @Override
  public void writeRow(RowValues row) throws SQLException {
    if (!isPart && ++rows > limits.rows()) {
      throw limits.tooManyRows();
    }
    for (int column = 0; column < columns.size(); column++) {
      byte type = (byte) row.type(column);
      switch (type) {
        case Codes.SQLITE_INTEGER ->
            bytes.room(1 + Long.BYTES).put(type).putLong(row.integer(column));
        case Codes.SQLITE_FLOAT ->
            bytes.room(1 + Double.BYTES).put(type).putDouble(row.real(column));
        case Codes.SQLITE_NULL -> bytes.write(type);
        default -> {
          byte[] body = type == Codes.SQLITE_TEXT ? row.text(column) : row.blob(column);
          bytes.room(1 + Integer.BYTES + body.length).put(type).putInt(body.length).put(body);
        }
      }
    }
  }

  @Override
  public ShardReply.Rows finish() {
    return new ShardReply.Rows(columns, bytes.buffer());
  }
}
