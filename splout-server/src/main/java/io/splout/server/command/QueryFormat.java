package io.splout.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.splout.json.Json;
import io.splout.server.command.QueryRows.Cell;
import io.splout.server.command.QueryRows.CellKind;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The formats in which {@code splout query} prints rows. Every format but exact CSV escapes the
 * characters that could control a terminal, and CSV also keeps a spreadsheet from running a value
 * as a formula.
 */
enum QueryFormat {
  TABLE,
  CSV,
  EXACT_CSV,
  JSON;

  /** A value longer than this is printed whole, but does not widen its column in the other rows. */
  private static final int WIDEST_COLUMN = 80;

  /** Returns the name that {@code --format} takes. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * Prints the rows, and returns how many values and column names a reader of this format would get
   * back changed.
   */
  long print(QueryRows result, PrintWriter out) throws IOException {
    SpreadsheetGuard guard = new SpreadsheetGuard();
    switch (this) {
      case TABLE -> table(result, out);
      case CSV -> csv(result, guard, out);
      case EXACT_CSV -> csv(result, UnaryOperator.identity(), out);
      case JSON -> json(result, out);
    }
    return guard.changed;
  }

  /** Makes text safe in a spreadsheet and a terminal, and counts the texts that this changes. */
  private static final class SpreadsheetGuard implements UnaryOperator<String> {
    private long changed;

    @Override
    public String apply(String text) {
      String safe = escaped(text, /* keepLayout= */ true);
      if (isFormula(text)) {
        safe = "'" + safe;
      }
      if (safe.length() != text.length()) {
        changed++;
      }
      return safe;
    }

    private static boolean isFormula(String text) {
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        if (c != ' ' && (c < '\t' || c > '\r')) {
          return c == '=' || c == '+' || c == '@' || c == '-';
        }
      }
      return false;
    }
  }

  private static void table(QueryRows result, PrintWriter out) {
    List<List<Cell>> lines = new ArrayList<>();
    lines.add(shown(result.columns().stream().map(name -> new Cell(CellKind.TEXT, name)).toList()));
    result.rows().forEach(row -> lines.add(shown(row)));
    int[] widths = new int[result.columns().size()];
    for (List<Cell> line : lines) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], Math.min(WIDEST_COLUMN, width(line.get(i))));
      }
    }
    lines.add(
        1,
        Arrays.stream(widths)
            .mapToObj(width -> new Cell(CellKind.TEXT, "-".repeat(width)))
            .toList());
    char[] spaces = " ".repeat(WIDEST_COLUMN).toCharArray();
    StringBuilder text = new StringBuilder();
    for (List<Cell> line : lines) {
      text.setLength(0);
      for (int i = 0; i < widths.length; i++) {
        Cell cell = line.get(i);
        int padding = Math.max(0, widths[i] - width(cell));
        boolean last = i == widths.length - 1;
        if (cell.kind() == CellKind.NUMBER) {
          text.append(spaces, 0, padding).append(cell.text());
        } else {
          text.append(cell.text()).append(spaces, 0, last ? 0 : padding);
        }
        text.append(last ? "\n" : "  ");
      }
      out.append(text);
    }
  }

  private static List<Cell> shown(List<Cell> row) {
    List<Cell> cells = new ArrayList<>(row.size());
    for (Cell cell : row) {
      cells.add(
          switch (cell.kind()) {
            case NUMBER -> cell;
            case NULL -> new Cell(cell.kind(), "NULL");
            case BLOB -> new Cell(cell.kind(), "base64:" + cell.text());
            case TEXT -> new Cell(cell.kind(), escaped(cell.text(), /* keepLayout= */ false));
          });
    }
    return cells;
  }

  private static int width(Cell cell) {
    return cell.text().codePointCount(0, cell.text().length());
  }

  private static void csv(QueryRows result, UnaryOperator<String> guard, PrintWriter out)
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
        row.forEach(cell -> fields.writeField(csvField(cell, guard)));
        fields.endRecord();
      }
    }
    csv.flush();
  }

  private static @Nullable String csvField(Cell cell, UnaryOperator<String> guard) {
    return switch (cell.kind()) {
      case NULL -> null;
      case NUMBER -> cell.text();
      case TEXT, BLOB -> guard.apply(cell.text());
    };
  }

  /**
   * Prints a list with one object for each row. If a column name {@code n} is repeated, the second
   * becomes {@code n:1}, and so on.
   */
  private static void json(QueryRows result, PrintWriter out) {
    Set<String> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (String column : result.columns()) {
      String name = column;
      for (int repeat = 1; !taken.add(name); repeat++) {
        name = column + ":" + repeat;
      }
      names.add(quoted(name));
    }
    String separator = "\n";
    out.print("[");
    StringBuilder text = new StringBuilder();
    for (List<Cell> row : result.rows()) {
      text.setLength(0);
      text.append(separator).append('{');
      for (int i = 0; i < names.size(); i++) {
        text.append(i == 0 ? "" : ",").append(names.get(i)).append(':');
        text.append(jsonValue(row.get(i)));
      }
      out.append(text.append('}'));
      separator = ",\n";
    }
    out.print("\n]\n");
  }

  private static String jsonValue(Cell cell) {
    return switch (cell.kind()) {
      case NULL -> "null";
      case NUMBER -> cell.text();
      case TEXT -> quoted(cell.text());
      case BLOB -> "{\"base64\":" + quoted(cell.text()) + "}";
    };
  }

  private static String quoted(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\' || isControl(c) || Character.isSurrogate(c)) {
        return escaped(new String(Json.write(text), UTF_8), /* keepLayout= */ false);
      }
    }
    return '"' + text + '"';
  }

  /**
   * Writes each control character as a Unicode escape. With {@code keepLayout}, tabs and line ends
   * stay as they are.
   */
  private static String escaped(String text, boolean keepLayout) {
    StringBuilder safe = null;
    int copied = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (isControl(c) && !(keepLayout && (c == '\t' || c == '\n' || text.startsWith("\r\n", i)))) {
        safe = safe == null ? new StringBuilder() : safe;
        safe.append(text, copied, i).append("\\u").append(HexFormat.of().toHexDigits(c));
        copied = i + 1;
      }
    }
    return safe == null ? text : safe.append(text, copied, text.length()).toString();
  }

  /** The Unicode marks that change the direction of the text around them count as controls too. */
  private static boolean isControl(char c) {
    return Character.isISOControl(c)
        || (c >= 0x202a && c <= 0x202e)
        || (c >= 0x2066 && c <= 0x2069);
  }
}
