package io.splout.server.command.output;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.splout.client.Result;
import io.splout.client.Row;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's result with each value turned into text, ready to print. Numbers keep every digit. */
public record QueryRows(List<String> columns, Iterable<List<Cell>> rows) {
  public enum CellKind {
    NULL,
    NUMBER,
    TEXT,
    BLOB
  }

  /** One value. The text of a blob is its base64, and the text of a NULL is empty. */
  public record Cell(CellKind kind, String text) {}

  /** Turns each row into text as it is read, so that a large result is not held in memory twice. */
  public static QueryRows of(Result result) {
    return new QueryRows(
        result.columns(), () -> result.rows().stream().map(QueryRows::cells).iterator());
  }

  private static List<Cell> cells(Row row) {
    List<Cell> cells = new ArrayList<>(row.values().size());
    row.values().forEach(value -> cells.add(cell(value)));
    return cells;
  }

  private static Cell cell(@Nullable Object value) {
    if (value == null) {
      return new Cell(CellKind.NULL, "");
    }
    if (value instanceof byte[] bytes) {
      return new Cell(CellKind.BLOB, Base64.getEncoder().encodeToString(bytes));
    }
    if (value instanceof Double real) {
      return new Cell(CellKind.NUMBER, spelled(real));
    }
    return new Cell(value instanceof Long ? CellKind.NUMBER : CellKind.TEXT, value.toString());
  }

  /**
   * Writes a real number without an exponent unless it is very large or very small. Java's own form
   * would use an exponent for any sum from ten million up.
   */
  private static String spelled(double real) {
    String shortest = NumberOutput.toString(real, true);
    if (Math.abs(real) >= 1e15 || Math.abs(real) < 1e-6) {
      return shortest.replace("Infinity", "9e999");
    }
    if (shortest.indexOf('E') < 0) {
      return shortest;
    }
    BigDecimal digits = new BigDecimal(shortest).stripTrailingZeros();
    return digits.setScale(Math.max(1, digits.scale())).toPlainString();
  }
}
