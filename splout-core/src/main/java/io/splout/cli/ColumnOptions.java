package io.splout.cli;

import io.splout.schema.SqlNames;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that give the type or the format of one column of text, as a picocli mixin. */
public final class ColumnOptions {
  @Option(
      names = "--type",
      paramLabel = "COLUMN=TYPE",
      description = "One column's type, such as zip=string. Default: from its values.")
  public List<String> types = new ArrayList<>();

  @Option(
      names = "--date-pattern",
      paramLabel = "COLUMN=PATTERN",
      description = "How a column's dates are written, such as day=d/M/yyyy.")
  public List<String> datePatterns = new ArrayList<>();

  @Option(
      names = "--first-year",
      paramLabel = "COLUMN=YEAR",
      description = "The earliest year that a two-digit year can mean, such as born=1930.")
  public List<String> firstYears = new ArrayList<>();

  @Option(
      names = "--locale",
      paramLabel = "COLUMN=LOCALE",
      description = "How a column's numbers are written: en for 1,234.5, de for 1.234,5.")
  public List<String> locales = new ArrayList<>();

  @Option(
      names = "--symbol",
      paramLabel = "COLUMN=TEXT",
      description = "A currency sign or a unit to drop from a column's numbers.")
  public List<String> symbols = new ArrayList<>();

  @Option(
      names = "--null-word",
      paramLabel = "COLUMN=WORD",
      description = "A value that means null in one column. Repeat it for several.")
  public List<String> nullWords = new ArrayList<>();

  /** Whether none of these options was given. */
  public boolean isEmpty() {
    return all().isEmpty();
  }

  /** Lists the values of all these options. */
  public List<String> all() {
    return lists().stream().flatMap(List::stream).toList();
  }

  /** Returns the options that are about these columns. */
  public ColumnOptions only(List<String> columns) {
    ColumnOptions chosen = new ColumnOptions();
    for (int i = 0; i < lists().size(); i++) {
      lists().get(i).stream()
          .filter(
              value ->
                  columns.stream()
                      .anyMatch(
                          column -> SqlNames.fold(value).startsWith(SqlNames.fold(column) + "=")))
          .forEach(chosen.lists().get(i)::add);
    }
    return chosen;
  }

  private List<List<String>> lists() {
    return List.of(types, datePatterns, firstYears, locales, symbols, nullWords);
  }
}
