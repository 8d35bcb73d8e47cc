package io.splout.server.sql.postgres.function;

import com.google.re2j.Matcher;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;

/** The matches of one regular expression in one text, found with a bounded amount of work. */
final class RegexSearch {
  private static final long MAX_STEPS = 200_000_000;

  private final Regex regex;
  private final String text;
  private final Matcher matcher;
  private int from;

  RegexSearch(Regex regex, String text) {
    this.regex = regex;
    this.text = text;
    matcher = regex.pattern().matcher(new MeteredText(text, MAX_STEPS / regex.size()));
  }

  boolean matchesAnywhere() {
    return matcher.find();
  }

  /** Moves to the next match, and tells whether there is one. */
  boolean next() {
    if (!regex.isGreedy()) {
      throw PgError.unsupported("Taking or replacing text with a non-greedy quantifier", -1);
    }
    if (from > text.length() || !matcher.find(from)) {
      return false;
    }
    from = end();
    if (start() == from) {
      from += from < text.length() ? Character.charCount(text.codePointAt(from)) : 1;
    }
    return true;
  }

  int start() {
    return matcher.start();
  }

  int end() {
    return matcher.end();
  }

  int groupCount() {
    return matcher.groupCount();
  }

  /** Returns what a group matched, or the whole match for 0. */
  String group(int number) {
    int end = end();
    // RE2/J finds the groups by matching again, in a text that is cut just after the match.
    if (number > 0 && (!regex.isFlat() || matcher.start(number) < 0 || end != end())) {
      throw PgError.unsupported(
          "Taking a group from a regular expression that has | or a quantified group", -1);
    }
    return text.substring(matcher.start(number), matcher.end(number));
  }

  /** A text that fails once too many of its characters have been read. */
  private static final class MeteredText implements CharSequence {
    private final String text;
    private long readsLeft;

    MeteredText(String text, long reads) {
      this.text = text;
      readsLeft = reads;
    }

    @Override
    public char charAt(int index) {
      if (--readsLeft < 0) {
        throw new PgError(
            SqlState.PROGRAM_LIMIT_EXCEEDED,
            "The text is too long for this regular expression. Shorten one of them.");
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
