package io.splout.server.command.output;

import java.util.function.UnaryOperator;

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
