package io.splout.server.sql.postgres.syntax;

import io.splout.schema.SqlNames;
import io.splout.server.sql.postgres.syntax.PgToken.Kind;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts SQL into statements and tokens, by the lexical rules of PostgreSQL's manual. */
public final class PgTokenizer {
  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";
  private static final Pattern NUMBER =
      Pattern.compile("(?:[0-9]++(?:\\.[0-9]*+)?|\\.[0-9]++)(?:[eE][+-]?[0-9]++)?");
  private static final Pattern DOLLAR_QUOTE =
      Pattern.compile("\\$(?:[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}]*+)?\\$");
  private static final Pattern NUMERIC_ESCAPE =
      Pattern.compile("[0-7]{1,3}|x\\p{XDigit}{1,2}|u\\p{XDigit}{4}|U000\\p{XDigit}{5}");

  /** Two strings with only blanks and a line break between them are one string. */
  private static final Pattern CONTINUATION = Pattern.compile("[ \\t]*+[\\r\\n]\\s*+'");

  private final String sql;
  private int position;

  private PgTokenizer(String sql) {
    this.sql = sql;
  }

  /** Returns each statement that is not empty, or fails with a {@link PgError}. */
  public static List<PgText> statements(String sql) {
    PgTokenizer tokenizer = new PgTokenizer(sql);
    List<PgText> statements = new ArrayList<>(1);
    while (tokenizer.position < sql.length()) {
      List<PgToken> tokens = new ArrayList<>();
      while (tokenizer.skipBlanks() && tokenizer.peek(0) != ';') {
        tokens.add(tokenizer.readToken());
      }
      if (!tokens.isEmpty()) {
        tokens.add(new PgToken(Kind.END, "", tokenizer.position, tokenizer.position));
        statements.add(new PgText(sql, tokens));
      }
      tokenizer.position++;
    }
    return statements;
  }

  /** Moves to the next token, and tells whether there is one. */
  private boolean skipBlanks() {
    while (position < sql.length()) {
      if (peek(0) == ' ' || (peek(0) >= '\t' && peek(0) <= '\r')) {
        position++;
      } else if (sql.startsWith("--", position)) {
        while (position < sql.length() && peek(0) != '\n' && peek(0) != '\r') {
          position++;
        }
      } else if (sql.startsWith("/*", position)) {
        skipNestedComment();
      } else {
        return true;
      }
    }
    return false;
  }

  private void skipNestedComment() {
    int start = position;
    int depth = 0;
    do {
      if (position >= sql.length()) {
        throw error("unterminated /* comment", start);
      }
      int change = sql.startsWith("/*", position) ? 1 : sql.startsWith("*/", position) ? -1 : 0;
      depth += change;
      position += change == 0 ? 1 : 2;
    } while (depth > 0);
  }

  private PgToken readToken() {
    int start = position;
    char first = peek(0);
    if (first == '\'' || first == '"') {
      return token(first == '"' ? Kind.QUOTED_NAME : Kind.STRING, quoted(false), start);
    } else if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
      String number = take(NUMBER);
      if (isNameStart(peek(0))) {
        throw error("trailing junk after numeric literal", start);
      }
      return token(Kind.NUMBER, number, start);
    } else if (isNameStart(first)) {
      return word();
    } else if (first == '$') {
      return afterDollar();
    } else if (OPERATOR_CHARACTERS.indexOf(first) >= 0) {
      return token(Kind.OPERATOR, operator(), start);
    }
    position += sql.startsWith("::", start) ? 2 : 1;
    return token(Kind.PUNCTUATION, sql.substring(start, position), start);
  }

  private PgToken word() {
    int start = position;
    while (isNameStart(peek(0)) || isDigit(peek(0)) || peek(0) == '$') {
      position++;
    }
    String word = SqlNames.fold(sql.substring(start, position));
    if (word.equals("e") && peek(0) == '\'') {
      return token(Kind.STRING, quoted(true), start);
    }
    boolean isUnicode = word.equals("u") && peek(0) == '&' && (peek(1) == '\'' || peek(1) == '"');
    if (isUnicode || (peek(0) == '\'' && List.of("b", "x", "n").contains(word))) {
      throw PgError.unsupported("a string with the prefix " + sql.charAt(start), start);
    }
    return token(Kind.WORD, word, start);
  }

  private PgToken afterDollar() {
    int start = position;
    if (isDigit(peek(1))) {
      do {
        position++;
      } while (isDigit(peek(0)));
      return token(Kind.PARAMETER, sql.substring(start + 1, position), start);
    }
    String quote = take(DOLLAR_QUOTE);
    int end = quote.isEmpty() ? -1 : sql.indexOf(quote, position);
    if (end < 0) {
      throw error("unterminated dollar-quoted string", start);
    }
    String text = sql.substring(position, end);
    position = end + quote.length();
    return token(Kind.STRING, text, start);
  }

  /** An operator ends in + or - only if it has an unusual character, so {@code a<-1} has two. */
  private String operator() {
    int start = position;
    boolean unusual = false;
    while (OPERATOR_CHARACTERS.indexOf(peek(0)) >= 0
        && !sql.startsWith("--", position)
        && !sql.startsWith("/*", position)) {
      unusual |= "+-*/<>=".indexOf(peek(0)) < 0;
      if (++position - start > 63) {
        throw error("operator too long", start);
      }
    }
    while (!unusual && position - start > 1 && (peek(-1) == '+' || peek(-1) == '-')) {
      position--;
    }
    String operator = sql.substring(start, position);
    return operator.equals("!=") ? "<>" : operator;
  }

  private String quoted(boolean hasEscapes) {
    int start = position;
    char quote = sql.charAt(position++);
    StringBuilder text = new StringBuilder();
    while (position < sql.length()) {
      char next = sql.charAt(position++);
      if (next == '\\' && hasEscapes) {
        text.appendCodePoint(escape());
      } else if (next != quote) {
        text.append(next);
      } else if (peek(0) == quote) {
        text.append(sql.charAt(position++));
      } else if (quote == '"' || take(CONTINUATION).isEmpty()) {
        return text.toString();
      }
    }
    throw error("unterminated quoted " + (quote == '"' ? "identifier" : "string"), start);
  }

  private int escape() {
    int start = position - 1;
    String digits = take(NUMERIC_ESCAPE);
    if (digits.isEmpty()) {
      char letter = peek(0);
      position++;
      int known = "bfnrt".indexOf(letter);
      return known < 0 ? letter : "\b\f\n\r\t".charAt(known);
    }
    boolean octal = isDigit(digits.charAt(0));
    int value = octal ? Integer.parseInt(digits, 8) : Integer.parseInt(digits.substring(1), 16);
    boolean isByte = octal || digits.charAt(0) == 'x';
    if (value == 0 || (isByte && value > 127) || Character.getType(value) == Character.SURROGATE) {
      throw PgError.unsupported("an escape for NUL or for a part of a character", start);
    }
    return value;
  }

  /** Moves past what the pattern matches here, and returns that or else the empty text. */
  private String take(Pattern pattern) {
    Matcher match = pattern.matcher(sql).region(position, sql.length());
    if (!match.lookingAt()) {
      return "";
    }
    position = match.end();
    return match.group();
  }

  private PgToken token(Kind kind, String text, int start) {
    return new PgToken(kind, text, start, position);
  }

  private char peek(int offset) {
    return position + offset < sql.length() ? sql.charAt(position + offset) : 0;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isNameStart(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c >= 0x80;
  }

  private static PgError error(String message, int position) {
    return new PgError(SqlState.SYNTAX_ERROR, message, position);
  }
}
