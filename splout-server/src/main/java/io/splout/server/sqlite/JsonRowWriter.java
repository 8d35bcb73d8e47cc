package io.splout.server.sqlite;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.splout.server.process.HeapBudget;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest.Encoding;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import org.sqlite.core.Codes;

/** Writes one result as JSON, straight from SQLite's values, within the limits on its size. */
final class JsonRowWriter implements RowWriter {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER).build();

  private final ResultHeader columns;
  private final boolean objects;

  private final QueryLimits limits;
  private final BoundedBytes bytes;
  private final JsonGenerator json;
  private int rows;

  JsonRowWriter(ResultHeader columns, Encoding encoding, QueryLimits limits, HeapBudget.Lease lease)
      throws IOException {

    this.columns = columns;
    this.objects = encoding == Encoding.OBJECTS;
    this.limits = limits;
    this.bytes = new BoundedBytes(limits.resultBytes(), limits::resultTooLarge, lease);
    this.json = JSON.createGenerator(bytes);
    json.writeStartArray();
  }

  @Override
  public void writeRow(RowValues row) throws SQLException, IOException {
    if (++rows > limits.rows()) {
      throw limits.tooManyRows();
    }
    int count = columns.keys().size();
    if (objects) {
      json.writeStartObject();
      for (int column = 0; column < count; column++) {
        json.writeFieldName(columns.keys().get(column));
        writeValue(row, column);
      }
      json.writeEndObject();
    } else {
      json.writeStartArray();
      for (int column = 0; column < count; column++) {
        writeValue(row, column);
      }
      json.writeEndArray();
    }
  }

  @Override
  public ShardReply.Rows finish() throws IOException {
    json.writeEndArray();
    json.close();
    return new ShardReply.Rows(columns.names(), bytes.buffer());
  }

  private void writeValue(RowValues row, int column) throws SQLException, IOException {
    switch (row.type(column)) {
      case Codes.SQLITE_INTEGER -> json.writeNumber(row.integer(column));
      case Codes.SQLITE_FLOAT -> writeReal(row.real(column));
      case Codes.SQLITE_TEXT -> writeText(row.text(column));
      case Codes.SQLITE_BLOB -> writeBlob(row.blob(column));
      default -> json.writeNull();
    }
  }

  /**
   * SQLite can store invalid UTF-8 and JSON cannot, so text that is not ASCII is decoded, which
   * replaces the invalid bytes.
   */
  private void writeText(byte[] text) throws IOException {
    if (RowWriter.isAscii(text)) {
      json.writeUTF8String(text, 0, text.length);
    } else {
      bytes.reserveTemporary(3L * text.length);
      json.writeString(new String(text, StandardCharsets.UTF_8));
      bytes.reserveTemporary(0);
    }
  }

  private void writeReal(double value) throws IOException {
    if (Double.isInfinite(value)) {
      json.writeNumber(value > 0 ? "9e999" : "-9e999");
    } else {
      json.writeNumber(value);
    }
  }

  private void writeBlob(byte[] value) throws IOException {
    if (objects) {
      json.writeBinary(value);
    } else {
      json.writeStartObject();
      json.writeBinaryField("base64", value);
      json.writeEndObject();
    }
  }
}
