package io.splout.server.command.status;

import io.splout.server.command.output.QueryFormat;
import io.splout.server.command.output.QueryRows;
import io.splout.server.command.output.QueryRows.Cell;
import io.splout.server.command.output.QueryRows.CellKind;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Formats the tables of both reports, and the numbers and times in them. */
final class ReportTables {
  private ReportTables() {}

  /** Prints a blank line and a table with a row for each item, or nothing if there are no items. */
  static <T> void print(
      PrintWriter out, List<String> columns, List<T> items, Function<T, List<Object>> row)
      throws IOException {
    if (!items.isEmpty()) {
      out.println();
      List<List<Cell>> rows =
          items.stream()
              .map(item -> row.apply(item).stream().map(ReportTables::cell).toList())
              .toList();
      QueryFormat.TABLE.print(new QueryRows(columns, rows), out);
    }
  }

  private static Cell cell(Object value) {
    if (value instanceof Double real) {
      return new Cell(CellKind.NUMBER, String.format(Locale.ROOT, "%,.2f", real));
    }
    return value instanceof Number number
        ? new Cell(CellKind.NUMBER, String.format(Locale.ROOT, "%,d", number.longValue()))
        : new Cell(CellKind.TEXT, value.toString());
  }

  static String time(long millis) {
    return Instant.ofEpochSecond(millis / 1000).toString();
  }
}
