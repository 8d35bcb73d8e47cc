package io.splout.server.command.output;

import java.util.HexFormat;

/** Escapes the characters with which a value could control the terminal that shows it. */
final class ControlCharacters {
  private ControlCharacters() {}

  /**
   * Writes each control character as a Unicode escape. With {@code keepLayout}, tabs and line ends
   * stay as they are.
   */
  static String escape(String text, boolean keepLayout) {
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
  static boolean isControl(char c) {
    return Character.isISOControl(c)
        || (c >= 0x202a && c <= 0x202e)
        || (c >= 0x2066 && c <= 0x2069);
  }
}
