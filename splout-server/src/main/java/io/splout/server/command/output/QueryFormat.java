package io.splout.server.command.output;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * The formats in which {@code splout query} prints rows. Every format but exact CSV escapes the
 * characters that could control a terminal, and CSV also keeps a spreadsheet from running a value
 * as a formula.
 */
public enum QueryFormat {
  TABLE,
  CSV,
  EXACT_CSV,
  JSON;

  /** Returns the name that {@code --format} takes. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * Prints the rows, and returns how many values and column names a reader of this format would get
   * back changed.
   */
  public long print(QueryRows result, PrintWriter out) throws IOException {
    SpreadsheetGuard guard = new SpreadsheetGuard();
    switch (this) {
      case TABLE -> TableOutput.print(result, out);
      case CSV -> CsvOutput.print(result, guard, out);
      case EXACT_CSV -> CsvOutput.print(result, UnaryOperator.identity(), out);
      case JSON -> JsonOutput.print(result, out);
    }
    return guard.changed();
  }
}
