package io.splout.server.sql.postgres.syntax;

/**
 * One word, value or symbol of PostgreSQL's SQL.
 *
 * @param text a word in lower case, or a name or string without its quotes and escapes
 * @param start the index in the SQL of its first character
 */
public record PgToken(Kind kind, String text, int start, int end) {
  public enum Kind {
    /** A keyword, or a name without quotes. */
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    /** A parameter such as {@code $1}. Its text is the digits. */
    PARAMETER,
    OPERATOR,
    /** One of {@code ( ) [ ] , . : ::}. */
    PUNCTUATION,
    /** Stands after the last token of each statement. */
    END
  }

  /** Returns the keyword, operator or punctuation mark that it is, or else the empty text. */
  public String symbol() {
    return kind == Kind.WORD || kind == Kind.OPERATOR || kind == Kind.PUNCTUATION ? text : "";
  }
}
