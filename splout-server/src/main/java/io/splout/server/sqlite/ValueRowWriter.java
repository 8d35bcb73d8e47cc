package io.splout.server.sqlite;

import io.splout.server.process.HeapBudget;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest.Encoding;
import io.splout.server.rpc.ValueReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import org.sqlite.core.Codes;
import org.sqlite.core.DB;

/** Writes rows with their exact values, in the binary form that {@link ValueReader} describes. */
final class ValueRowWriter implements RowWriter {
  private final List<String> columns;
  private final boolean utf8;
  private final BoundedBytes bytes;
  private final ByteBuffer head = ByteBuffer.allocate(1 + Long.BYTES);
  private final QueryLimits limits;
  private final boolean isPart;
  private int rows;

  ValueRowWriter(
      List<String> columns,
      Encoding encoding,
      QueryLimits limits,
      HeapBudget.Lease lease,
      boolean utf8) {
    this.limits = limits;
    this.isPart = encoding == Encoding.PART;
    this.columns = columns;
    this.utf8 = utf8;
    this.bytes =
        new BoundedBytes(
            limits.resultBytes(), isPart ? limits::partsTooLarge : limits::resultTooLarge, lease);
  }

  @Override
  public void writeRow(DB database, long statement) throws SQLException {
    if (!isPart && ++rows > limits.rows()) {
      throw limits.tooManyRows();
    }
    for (int column = 0; column < columns.size(); column++) {
      int type = database.column_type(statement, column);
      head.clear().put((byte) type);
      byte[] body = null;
      if (type == Codes.SQLITE_INTEGER) {
        head.putLong(database.column_long(statement, column));
      } else if (type == Codes.SQLITE_FLOAT) {
        head.putDouble(database.column_double(statement, column));
      } else if (type != Codes.SQLITE_NULL) {
        body =
            utf8 || type == Codes.SQLITE_BLOB
                ? database.column_blob(statement, column)
                : database.column_text(statement, column).getBytes(StandardCharsets.UTF_8);
        head.putInt(body.length);
      }
      bytes.write(head.array(), 0, head.position());
      if (body != null) {
        bytes.write(body, 0, body.length);
      }
    }
  }

  @Override
  public ShardReply.Rows finish() {
    return new ShardReply.Rows(columns, bytes.buffer());
  }
}
