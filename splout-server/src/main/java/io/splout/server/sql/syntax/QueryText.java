package io.splout.server.sql.syntax;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * A caller's SQL, cut into tokens. Queries that differ only in their whole numbers and strings have
 * the same {@linkplain #shape shape}, and can often share one prepared statement.
 */
public final class QueryText {
  /** Every number with this many digits fits a long. */
  private static final int SAFE_DIGITS = 18;

  private static final int SMALL_LENGTH = 4096;
  private static final int TOKEN_BYTES = 48;

  private final String sql;
  private final List<Token> tokens;

  private QueryText(String sql, List<Token> tokens) {
    this.sql = sql;
    this.tokens = tokens;
  }

  /** Fails with a {@link SploutException} unless the SQL is exactly one statement. */
  public static QueryText of(String sql) {
    List<List<Token>> statements = Tokenizer.statements(sql);
    if (statements.size() != 1) {
      throw new SploutException(
          ErrorCode.SQL_NOT_ALLOWED,
          "Send one statement in a request; this one has " + statements.size() + ".");
    }
    return new QueryText(sql, statements.get(0));
  }

  public String sql() {
    return sql;
  }

  public List<Token> tokens() {
    return tokens;
  }

  /** Tells whether it is so long that a network thread should not parse it. */
  public boolean isLarge() {
    return sql.length() > SMALL_LENGTH;
  }

  /** Returns about how much heap it holds. */
  public long heapBytes() {
    return 2L * sql.length() + (long) TOKEN_BYTES * tokens.size();
  }

  /**
   * Tells whether this token is a literal that could be bound as a value instead. Reals are not,
   * since Java and SQLite may round their digits differently. Neither are 0 and 1, because SQLite's
   * planner takes a comparison with them for the test of a flag, and chooses indexes accordingly.
   */
  public boolean isBindable(int index) {
    Token token = tokens.get(index);
    if (token.kind() == Token.Kind.STRING) {
      return token.isWellFormed();
    }
    int digits = token.end() - token.start();
    return token.kind() == Token.Kind.NUMBER
        && digits <= SAFE_DIGITS
        && token.isPlainInteger()
        && (digits > 1 || sql.charAt(token.start()) > '1');
  }

  /** Returns the Long or the String that a {@linkplain #isBindable bindable} token stands for. */
  public Object value(int index) {
    Token token = tokens.get(index);
    if (token.kind() == Token.Kind.STRING) {
      return token.unquoted();
    }
    return Long.parseLong(sql, token.start(), token.end(), 10);
  }

  /** Returns the SQL with every bindable literal blanked out. */
  public String shape() {
    return blanked(this::isBindable);
  }

  /**
   * Returns the SQL with a mark in place of each chosen literal. The mark starts with NUL, which no
   * SQL may hold, and tells a number from a string.
   */
  public String blanked(IntPredicate chosen) {
    StringBuilder text = new StringBuilder(sql.length() + 8);
    int copied = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.isLiteral() && chosen.test(i)) {
        text.append(sql, copied, token.start());
        text.append(token.kind() == Token.Kind.STRING ? "\0s" : "\0n");
        copied = token.end();
      }
    }
    return copied == 0 ? sql : text.append(sql, copied, sql.length()).toString();
  }

  /** Tells whether another query of the same shape spells the token at this index the same way. */
  public boolean agreesAt(int index, QueryText other) {
    Token mine = tokens.get(index);
    Token theirs = other.tokens.get(index);
    int length = mine.end() - mine.start();
    return length == theirs.end() - theirs.start()
        && sql.regionMatches(mine.start(), other.sql, theirs.start(), length);
  }
}
