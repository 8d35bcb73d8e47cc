package io.splout.server.sql.postgres.value;

import java.time.ZoneId;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text format of arrays, such as {@code {1,NULL,"a b"}}, and of the catalog's vectors. */
final class ArrayFormat {
  private static final String SPACES = " \t\n\r\f\u000B";
  private static final Pattern BLANKS = Pattern.compile("\\s++");

  private final String text;
  private int position;

  private ArrayFormat(String text) {
    this.text = text;
  }

  static String read(PgType type, String text, ZoneId zone) {
    PgArrayBuilder array = new PgArrayBuilder();
    Consumer<@Nullable String> elements =
        element ->
            array.add(element == null ? null : TextFormat.read(type.element(), element, zone));
    if (type.isVector()) {
      BLANKS.splitAsStream(text).filter(element -> !element.isEmpty()).forEach(elements);
    } else {
      new ArrayFormat(text).readAll(elements);
    }
    return array.internal();
  }

  private void readAll(Consumer<@Nullable String> elements) {
    boolean isOpen = take('{');
    if (take(isOpen ? '{' : '[')) {
      throw PgArrays.severalDimensions();
    }
    require(isOpen);
    if (!take('}')) {
      do {
        elements.accept(take('"') ? quoted() : bare());
      } while (take(','));
      require(take('}'));
    }
    require(text.substring(position).isBlank());
  }

  private String quoted() {
    StringBuilder element = new StringBuilder();
    for (char c = next(); c != '"'; c = next()) {
      element.append(c == '\\' ? next() : c);
    }
    return element.toString();
  }

  private @Nullable String bare() {
    StringBuilder element = new StringBuilder();
    boolean hasEscape = false;
    int lengthWithoutSpaces = 0;
    for (char c = next(); c != ',' && c != '}'; c = next()) {
      require(c != '"' && c != '{');
      hasEscape |= c == '\\';
      element.append(c == '\\' ? next() : c);
      lengthWithoutSpaces = SPACES.indexOf(c) < 0 ? element.length() : lengthWithoutSpaces;
    }
    position--;
    require(lengthWithoutSpaces > 0);
    String value = element.substring(0, lengthWithoutSpaces);
    return !hasEscape && value.equalsIgnoreCase("null") ? null : value;
  }

  /** Skips spaces, and then this character if it comes next. */
  private boolean take(char expected) {
    while (position < text.length() && SPACES.indexOf(text.charAt(position)) >= 0) {
      position++;
    }
    boolean isNext = position < text.length() && text.charAt(position) == expected;
    position += isNext ? 1 : 0;
    return isNext;
  }

  private char next() {
    require(position < text.length());
    return text.charAt(position++);
  }

  private void require(boolean condition) {
    if (!condition) {
      throw new PgError(
          SqlState.INVALID_TEXT_REPRESENTATION,
          "malformed array literal: \"%.100s\"".formatted(text));
    }
  }

  static String write(PgType type, int scale, String internal, ZoneId zone) {
    StringJoiner out = type.isVector() ? new StringJoiner(" ") : new StringJoiner(",", "{", "}");
    for (Object element : PgArrays.elements(internal)) {
      out.add(
          element == null ? "NULL" : quote(TextFormat.write(type.element(), scale, element, zone)));
      SizeLimits.requireBytes(out.length());
    }
    return out.toString();
  }

  private static String quote(String element) {
    boolean isPlain =
        !element.isEmpty()
            && !element.equalsIgnoreCase("null")
            && element.chars().noneMatch(c -> ("{},\"\\" + SPACES).indexOf(c) >= 0);
    return isPlain ? element : '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
