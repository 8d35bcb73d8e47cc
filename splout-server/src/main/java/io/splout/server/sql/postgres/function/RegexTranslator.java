package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites a regular expression of PostgreSQL for RE2/J, and refuses what RE2/J cannot match. */
final class RegexTranslator {
  private static final int MAX_SIZE = 4000;
  private static final int MAX_DEPTH = 50;
  private static final int MAX_REPEATS = 255;
  private static final Pattern QUANTIFIER =
      Pattern.compile("(?:[*+?]|\\{(\\d{1,3})(?:,(\\d{1,3})?)?\\})(\\?)?");
  private static final Pattern CLASS =
      Pattern.compile(
          "\\[:(alnum|alpha|ascii|blank|digit|graph|lower|print|punct|space|upper|word|xdigit):\\]");

  private final String source;
  private final StringBuilder out = new StringBuilder();
  private boolean ignoresCase;
  private boolean isGreedy = true;
  private boolean isFlat = true;
  private int position;

  private RegexTranslator(String source, boolean ignoresCase) {
    this.source = source;
    this.ignoresCase = ignoresCase;
  }

  static Regex compile(String source, boolean ignoresCase) {
    return new RegexTranslator(source, ignoresCase).compile();
  }

  private Regex compile() {
    limit(source.length(), MAX_SIZE);
    ignoresCase |= take("(?i)");
    int size = alternatives(0);
    require(position == source.length(), "parentheses () not balanced");
    int flags = com.google.re2j.Pattern.DOTALL | com.google.re2j.Pattern.LONGEST_MATCH;
    try {
      return new Regex(
          com.google.re2j.Pattern.compile(out.toString(), flags), size, isGreedy, isFlat);
    } catch (com.google.re2j.PatternSyntaxException refused) {
      throw PgError.unsupported("This regular expression", -1);
    }
  }

  /** Translates up to a closing bracket, and returns the size once repeats are written out. */
  private int alternatives(int depth) {
    limit(depth, MAX_DEPTH);
    int size = 1;
    while (position < source.length() && !isAt(")")) {
      if (take("|")) {
        out.append('|');
        isFlat = false;
        size++;
      } else {
        size += anchor() ? 1 : quantifiedAtom(depth);
      }
      limit(size, MAX_SIZE);
    }
    return size;
  }

  private boolean anchor() {
    if (take("^") || take("\\A")) {
      out.append("\\A");
    } else if (take("$") || take("\\Z")) {
      out.append("\\z");
    } else if (take("\\y")) {
      out.append("\\b");
    } else {
      return false;
    }
    return true;
  }

  private int quantifiedAtom(int depth) {
    boolean isGroup = isAt("(");
    int size = isGroup ? group(depth) : character();
    Matcher quantifier = QUANTIFIER.matcher(source).region(position, source.length());
    if (!quantifier.lookingAt()) {
      return size;
    }
    position = quantifier.end();
    isFlat &= !isGroup;
    isGreedy &= quantifier.group(3) == null;
    int least = quantifier.group(1) == null ? 1 : Integer.parseInt(quantifier.group(1));
    int most = quantifier.group(2) == null ? least : Integer.parseInt(quantifier.group(2));
    require(least <= most && most <= MAX_REPEATS, "invalid repetition count(s)");
    out.append(quantifier.group());
    return size * (most + 1);
  }

  private int group(int depth) {
    if (take("(?:")) {
      out.append("(?:");
    } else if (isAt("(?")) {
      throw PgError.unsupported("Look-around or an option in a regular expression", -1);
    } else {
      out.appendCodePoint(next());
    }
    int size = alternatives(depth + 1);
    require(take(")"), "parentheses () not balanced");
    out.append(')');
    return size;
  }

  /** Translates anything that matches one character. */
  private int character() {
    boolean isBound =
        isAt("{")
            && position + 1 < source.length()
            && Character.isDigit(source.charAt(position + 1));
    require(!isBound && !isAt("*") && !isAt("+") && !isAt("?"), "quantifier operand invalid");
    if (take(".")) {
      out.append('.');
      return 1;
    }
    out.append('[');
    if (take("[")) {
      bracket();
    } else if (!shorthand()) {
      int c = literal();
      range(c, c);
    }
    out.append(']');
    return 1;
  }

  private void bracket() {
    out.append(take("^") ? "^" : "");
    do {
      require(position < source.length(), "brackets [] not balanced");
      if (namedClass() || shorthand()) {
        require(!isAtRange(), "invalid character range");
      } else {
        int first = member();
        int last = isAtRange() && take("-") ? member() : first;
        require(first <= last && !isAtRange(), "invalid character range");
        range(first, last);
      }
    } while (!take("]"));
  }

  private boolean isAtRange() {
    return isAt("-") && !isAt("-]") && position + 1 < source.length();
  }

  private int member() {
    if (isAt("[:") || isAt("[.") || isAt("[=")) {
      throw PgError.unsupported("This class of characters in a regular expression", -1);
    }
    return literal();
  }

  private boolean namedClass() {
    Matcher name = CLASS.matcher(source).region(position, source.length());
    if (!name.lookingAt()) {
      return false;
    }
    position = name.end();
    boolean isOneCase = name.group(1).equals("lower") || name.group(1).equals("upper");
    out.append(ignoresCase && isOneCase ? "[:alpha:]" : name.group());
    return true;
  }

  private boolean shorthand() {
    boolean isEscape = isAt("\\") && position + 1 < source.length();
    int kind = isEscape ? "dswDSW".indexOf(source.charAt(position + 1)) : -1;
    if (kind >= 0) {
      position += 2;
      out.append(kind < 3 ? "[:" : "[:^")
          .append(List.of("digit", "space", "word").get(kind % 3))
          .append(":]");
    }
    return kind >= 0;
  }

  private int literal() {
    if (!take("\\")) {
      return next();
    }
    require(position < source.length(), "invalid escape \\ sequence");
    int c = next();
    int control = "fnrtv".indexOf(c);
    if (control >= 0) {
      return "\f\n\r\t\u000B".charAt(control);
    }
    if (c < 128 && Character.isLetterOrDigit(c)) {
      throw PgError.unsupported("\\" + (char) c + " in a regular expression", -1);
    }
    return c;
  }

  /** RE2/J would fold the case of all Unicode, so the other case of ASCII is added here. */
  private void range(int first, int last) {
    append(first, last);
    if (ignoresCase) {
      int toLower = 'a' - 'A';
      append(Math.max(first, 'A') + toLower, Math.min(last, 'Z') + toLower);
      append(Math.max(first, 'a') - toLower, Math.min(last, 'z') - toLower);
    }
  }

  private void append(int first, int last) {
    if (first <= last) {
      out.append("\\x{%x}-\\x{%x}".formatted(first, last));
    }
  }

  private int next() {
    int c = source.codePointAt(position);
    position += Character.charCount(c);
    return c;
  }

  private boolean isAt(String text) {
    return source.startsWith(text, position);
  }

  private boolean take(String text) {
    boolean isNext = isAt(text);
    position += isNext ? text.length() : 0;
    return isNext;
  }

  private static void require(boolean condition, String mistake) {
    if (!condition) {
      throw new PgError(
          SqlState.INVALID_REGULAR_EXPRESSION, "invalid regular expression: " + mistake);
    }
  }

  private static void limit(int size, int most) {
    if (size > most) {
      throw new PgError(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "The regular expression is too long, too deeply nested, or repeats too much.");
    }
  }
}
