package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One piece of a format of {@code to_char} or {@code to_timestamp}.
 *
 * @param text a keyword such as YYYY as it was written, or else text that stands for itself
 * @param isPadded false if FM comes before the keyword
 * @param suffix TH or th if that comes after the keyword, and otherwise empty
 */
record TimePattern(String text, boolean isKeyword, boolean isPadded, String suffix) {
  private static final int MAX_LENGTH = 10_000;

  /** Every keyword that PostgreSQL has, each before any other that it starts with. */
  private static final String KEYWORDS =
      "A\\.D\\.|A\\.M\\.|AD|AM|B\\.C\\.|BC|CC|DAY|DDD|DD|DY|D|FF[1-6]|FX|HH24|HH12|HH|IDDD|ID|IW|IYYY"
          + "|IYY|IY|I|J|MI|MM|MONTH|MON|MS|OF|P\\.M\\.|PM|Q|RM|SSSSS|SSSS|SS|TZH|TZM|TZ|US|WW|W"
          + "|Y,YYY|YYYY|YYY|YY|Y";

  private static final Pattern KEYWORD =
      Pattern.compile(
          "(FM|fm)?(Day|Dy|Month|Mon|%s|%s)(TH|th|SP)?"
              .formatted(KEYWORDS, KEYWORDS.toLowerCase(Locale.ROOT)));
  private static final Pattern PREFIX = Pattern.compile("FM|fm|TM|tm");

  static List<TimePattern> parse(String format) {
    if (format.length() > MAX_LENGTH) {
      throw new PgError(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "A time's format is over 10,000 characters long.");
    }
    List<TimePattern> pieces = new ArrayList<>();
    Matcher keyword = KEYWORD.matcher(format);
    boolean isQuoted = false;
    int i = 0;
    while (i < format.length()) {
      char c = format.charAt(i);
      boolean mayBeKeyword = !isQuoted && Character.isLetter(c);
      if (mayBeKeyword && keyword.region(i, format.length()).lookingAt()) {
        String suffix = Objects.requireNonNullElse(keyword.group(3), "");
        pieces.add(new TimePattern(keyword.group(2), true, keyword.group(1) == null, suffix));
        i = keyword.end();
      } else if (mayBeKeyword && PREFIX.matcher(format).region(i, format.length()).lookingAt()) {
        throw PgError.unsupported("TM, or FM without a pattern, in a time's format", -1);
      } else if (c == '"') {
        isQuoted = !isQuoted;
        i++;
      } else {
        boolean isEscape =
            c == '\\' && i + 1 < format.length() && (isQuoted || format.charAt(i + 1) == '"');
        i += isEscape ? 2 : 1;
        pieces.add(new TimePattern(format.substring(i - 1, i), false, false, ""));
      }
    }
    return pieces;
  }

  /** Returns the keyword in upper case. */
  String keyword() {
    return text.toUpperCase(Locale.ROOT);
  }

  PgError unsupported() {
    return PgError.unsupported("The pattern " + text + suffix + " here in a time's format", -1);
  }
}
