package io.splout.server.command.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.json.Json;
import io.splout.server.command.output.QueryRows.Cell;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Prints rows as JSON, one row on each line. */
final class JsonOutput {
  private JsonOutput() {}

  /**
   * Prints a list with one object for each row. If a column name {@code n} is repeated, the second
   * becomes {@code n:1}, and so on.
   */
  static void print(QueryRows result, PrintWriter out) {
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
      if (c == '"' || c == '\\' || ControlCharacters.isControl(c) || Character.isSurrogate(c)) {
        return ControlCharacters.escape(
            new String(Json.write(text), UTF_8), /* keepLayout= */ false);
      }
    }
    return '"' + text + '"';
  }
}
