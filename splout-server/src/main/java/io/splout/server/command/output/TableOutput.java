package io.splout.server.command.output;

import io.splout.server.command.output.QueryRows.Cell;
import io.splout.server.command.output.QueryRows.CellKind;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Prints rows in aligned columns, for a person to read. */
final class TableOutput {
  /** A value longer than this is printed whole, but does not widen its column in the other rows. */
  private static final int WIDEST_COLUMN = 80;

  private TableOutput() {}

  static void print(QueryRows result, PrintWriter out) {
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
            case TEXT ->
                new Cell(
                    cell.kind(), ControlCharacters.escape(cell.text(), /* keepLayout= */ false));
          });
    }
    return cells;
  }

  private static int width(Cell cell) {
    return cell.text().codePointCount(0, cell.text().length());
  }
}
