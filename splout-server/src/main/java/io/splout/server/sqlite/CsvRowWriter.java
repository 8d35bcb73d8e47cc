package io.splout.server.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.splout.server.process.HeapBudget;
import io.splout.server.rpc.ShardReply;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import org.sqlite.core.Codes;

/**
 * Writes one result as RFC 4180 CSV, with a header line, within the limits on rows and bytes.
 *
 * <p>Numbers are written as in JSON, and a blob as base64. NULL is an empty field and the empty
 * string is {@code ""}. The one exception is a NULL in a result with a single column. It would make
 * a blank line, which many readers skip, so it is written as {@code ""} to keep the row.
 */
final class CsvRowWriter implements RowWriter {
  private static final char QUOTE = '"';

  private final List<String> columns;
  private final QueryLimits limits;

  private final BoundedBytes bytes;
  private int rows;

  CsvRowWriter(List<String> columns, QueryLimits limits, HeapBudget.Lease lease) {
    this.columns = columns;
    this.limits = limits;

    this.bytes = new BoundedBytes(limits.resultBytes(), limits::resultTooLarge, lease);
    for (int column = 0; column < columns.size(); column++) {
      writeField(columns.get(column).getBytes(UTF_8));
      endField(column);
    }
  }

  @Override
  public void writeRow(RowValues row) throws SQLException {
    if (++rows > limits.rows()) {
      throw limits.tooManyRows();
    }
    for (int column = 0; column < columns.size(); column++) {
      switch (row.type(column)) {
        case Codes.SQLITE_INTEGER -> write(Long.toString(row.integer(column)));
        case Codes.SQLITE_FLOAT -> write(real(row.real(column)));
        case Codes.SQLITE_TEXT -> writeText(row.text(column));
        case Codes.SQLITE_BLOB -> writeBlob(row.blob(column));
        default -> write(columns.size() == 1 ? "\"\"" : "");
      }
      endField(column);
    }
  }

  @Override
  public ShardReply.Rows finish() {
    return new ShardReply.Rows(columns, bytes.buffer());
  }

  private static String real(double value) {
    if (Double.isInfinite(value)) {
      return value > 0 ? "9e999" : "-9e999";
    }
    return NumberOutput.toString(value, /* useFastWriter= */ true);
  }

  /** SQLite can store invalid UTF-8, so the text is decoded, which replaces the invalid bytes. */
  private void writeText(byte[] text) {
    bytes.reserveTemporary(4L * text.length);
    writeField(RowWriter.isAscii(text) ? text : new String(text, UTF_8).getBytes(UTF_8));
    bytes.reserveTemporary(0);
  }

  private void writeBlob(byte[] blob) {
    bytes.reserveTemporary(3L * blob.length);
    writeField(Base64.getEncoder().encode(blob));
    bytes.reserveTemporary(0);
  }

  private void writeField(byte[] text) {
    if (!needsQuotes(text)) {
      bytes.write(text, 0, text.length);
      return;
    }
    bytes.write(QUOTE);
    int start = 0;
    for (int i = 0; i < text.length; i++) {
      if (text[i] == QUOTE) {
        // The quote ends this piece and also starts the next, which doubles it.
        bytes.write(text, start, i + 1 - start);
        start = i;
      }
    }
    bytes.write(text, start, text.length - start);
    bytes.write(QUOTE);
  }

  /**
   * Besides what RFC 4180 requires, this quotes white space at either end, which readers may trim.
   */
  private static boolean needsQuotes(byte[] text) {
    if (text.length == 0 || isBlank(text[0]) || isBlank(text[text.length - 1])) {
      return true;
    }
    for (byte b : text) {
      if (b == QUOTE || b == ',' || b == '\r' || b == '\n') {
        return true;
      }
    }
    return false;
  }

  private static boolean isBlank(byte b) {
    return b == ' ' || b == '\t';
  }

  private void endField(int column) {
    if (column < columns.size() - 1) {
      bytes.write(',');
    } else {
      bytes.write('\r');
      bytes.write('\n');
    }
  }

  private void write(String ascii) {
    bytes.write(ascii.getBytes(UTF_8), 0, ascii.length());
  }
}
