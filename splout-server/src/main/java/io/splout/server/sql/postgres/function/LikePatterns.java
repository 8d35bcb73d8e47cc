package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SizeLimits;
import io.splout.server.sql.postgres.value.SqlState;

/** Rewrites patterns of LIKE for SQLite's GLOB, which heeds case as PostgreSQL's LIKE does. */
public final class LikePatterns {
  private LikePatterns() {}

  /**
   * @param escape the character that makes the next one stand for itself, or empty for none
   */
  public static String toGlob(String pattern, String escape) {
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw new PgError(
          SqlState.INVALID_ESCAPE_SEQUENCE,
          "invalid escape string: it must be empty or one character");
    }
    int escapeCharacter = escape.isEmpty() ? -1 : escape.codePointAt(0);
    StringBuilder glob = new StringBuilder();
    boolean isEscaped = false;
    for (int i = 0; i < pattern.length(); i = pattern.offsetByCodePoints(i, 1)) {
      int c = pattern.codePointAt(i);
      if (!isEscaped && c == escapeCharacter) {
        isEscaped = true;
        continue;
      }
      if (!isEscaped && (c == '%' || c == '_')) {
        glob.append(c == '%' ? '*' : '?');
      } else if (c == '*' || c == '?' || c == '[') {
        SizeLimits.requireBytes(glob.append('[').appendCodePoint(c).append(']').length());
      } else {
        glob.appendCodePoint(c);
      }
      isEscaped = false;
    }
    if (isEscaped) {
      throw new PgError(
          SqlState.INVALID_ESCAPE_SEQUENCE, "LIKE pattern must not end with escape character");
    }
    return glob.toString();
  }
}
