package io.splout.server.sql.syntax;

import java.util.List;
import java.util.regex.Pattern;

/** One word, value or symbol of SQL. It points into the text, so tokenizing copies nothing. */
public record Token(Kind kind, String sql, int start, int end) {
  private static final String DIGITS = "[0-9]++(?:_[0-9]++)*+";
  private static final Pattern NUMBER =
      Pattern.compile(
          "0[xX]\\p{XDigit}++(?:_\\p{XDigit}++)*+"
              + "|(?:%1$s(?:\\.(?:%1$s)?)?|\\.%1$s)(?:[eE][+-]?%1$s)?".formatted(DIGITS));
  private static final Pattern BLOB = Pattern.compile("[xX]'(?:\\p{XDigit}{2})*+'");

  public enum Kind {
    /** A keyword, or a name without quotes. */
    WORD,
    /** A name in double quotes, back quotes or square brackets. */
    QUOTED_NAME,
    STRING,
    NUMBER,
    BLOB,
    PLACEHOLDER,
    /** One character of punctuation or of an operator. */
    SYMBOL
  }

  public String text() {
    return sql.substring(start, end);
  }

  /** Returns the text of a name or a string without its quotes. */
  public String unquoted() {
    if (kind != Kind.STRING && kind != Kind.QUOTED_NAME) {
      return text();
    }
    char quote = sql.charAt(start);
    String inner = sql.substring(start + 1, end - 1);
    if (quote == '[' || inner.indexOf(quote) < 0) {
      return inner;
    }
    return inner.replace("" + quote + quote, "" + quote);
  }

  public boolean is(char symbol) {
    return kind == Kind.SYMBOL && sql.charAt(start) == symbol;
  }

  public boolean isKeyword(String keyword) {
    return kind == Kind.WORD && names(keyword);
  }

  /** Tells whether SQLite could take this token for the name. It takes strings for names too. */
  boolean names(String name) {
    int quote = kind == Kind.QUOTED_NAME || kind == Kind.STRING ? 1 : 0;
    return end - start - 2 * quote == name.length()
        && sql.regionMatches(true, start + quote, name, 0, name.length());
  }

  public boolean namesAnyOf(List<String> names) {
    for (int i = 0; i < names.size(); i++) {
      if (names(names.get(i))) {
        return true;
      }
    }
    return false;
  }

  boolean isLiteral() {
    return kind == Kind.STRING || kind == Kind.NUMBER || kind == Kind.BLOB;
  }

  /** Tells whether its quotes are closed and its digits make a number. */
  boolean isWellFormed() {
    return switch (kind) {
      case STRING, QUOTED_NAME -> isClosed();
      case NUMBER -> isPlainInteger() || NUMBER.matcher(sql).region(start, end).matches();
      case BLOB -> BLOB.matcher(sql).region(start, end).matches();
      case PLACEHOLDER -> end - start > 1 || sql.charAt(start) == '?';
      case WORD, SYMBOL -> true;
    };
  }

  /** Tells whether it consists of decimal digits alone. */
  boolean isPlainInteger() {
    for (int i = start; i < end; i++) {
      if (sql.charAt(i) < '0' || sql.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }

  private boolean isClosed() {
    char quote = sql.charAt(start);
    if (quote == '[') {
      return sql.charAt(end - 1) == ']';
    }
    int quotes = 0;
    for (int i = start; i < end; i++) {
      quotes += sql.charAt(i) == quote ? 1 : 0;
    }
    return quotes % 2 == 0;
  }

  /** Returns the start of the text, short enough for a message. */
  String excerpt() {
    return sql.substring(start, Math.min(end, start + 40));
  }
}
