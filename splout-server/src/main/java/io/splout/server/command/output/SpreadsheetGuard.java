package io.splout.server.command.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.splout.json.Json;
import io.splout.server.command.output.QueryRows.Cell;
import io.splout.server.command.output.QueryRows.CellKind;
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


  /** Makes text safe in a spreadsheet and a terminal, and counts the texts that this changes. */
  final class SpreadsheetGuard implements UnaryOperator<String> {
    private long changed;

    long changed() {
      return changed;
    }

    @Override
    public String apply(String text) {
      String safe = ControlCharacters.escape(text, /* keepLayout= */ true);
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
