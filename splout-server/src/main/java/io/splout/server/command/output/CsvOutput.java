package io.splout.server.command.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.splout.server.command.output.QueryRows.Cell;
import io.splout.server.command.output.QueryRows.CellKind;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Prints rows as CSV, with the column names on the first line. */
final class CsvOutput {
  private CsvOutput() {}

  /** Prints the rows. Each column name, text and blob goes through {@code guard} first. */
  static void print(QueryRows result, UnaryOperator<String> guard, PrintWriter out)
      throws IOException {
    // The empty string is quoted so that it can be told from NULL.
    CsvWriter csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .build(out);
    csv.writeRecord(result.columns().stream().map(guard).toList());
    for (List<Cell> row : result.rows()) {
      if (row.size() == 1 && row.get(0).kind() == CellKind.NULL) {
        // Many readers skip a blank line, and would lose the row.
        csv.writeRecord("");
      } else {
        CsvWriter.CsvWriterRecord fields = csv.writeRecord();
        row.forEach(cell -> fields.writeField(field(cell, guard)));
        fields.endRecord();
      }
    }
    csv.flush();
  }

  private static @Nullable String field(Cell cell, UnaryOperator<String> guard) {
    return switch (cell.kind()) {
      case NULL -> null;
      case NUMBER -> cell.text();
      case TEXT, BLOB -> guard.apply(cell.text());
    };
  }
}
