package io.splout.server.sql.postgres.value;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An error as PostgreSQL's clients are told it: with a SQLSTATE, and perhaps a place in the SQL.
 */
public final class PgError extends SploutException {
  private static final long serialVersionUID = 1;
  private static final Pattern TAGGED = Pattern.compile("SQLSTATE (\\w{5}): (.*)", Pattern.DOTALL);

  private final SqlState state;
  private final int position;

  public PgError(SqlState state, String message) {
    this(state, message, -1);
  }

  /**
   * @param position the index in the SQL where the mistake starts, or -1 if it has no one place
   */
  public PgError(SqlState state, String message, int position) {
    super(ErrorCode.SQL_ERROR, message);
    this.state = state;
    this.position = position;
  }

  /** Makes the error for something that PostgreSQL has and Splout does not. */
  public static PgError unsupported(String construct, int position) {
    return new PgError(
        SqlState.FEATURE_NOT_SUPPORTED, construct + " is not supported by Splout", position);
  }

  /** Reads a {@link #tagged} message, and returns null for any other. */
  public static @Nullable PgError fromTagged(String message) {
    Matcher parts = TAGGED.matcher(message);
    SqlState state = parts.matches() ? SqlState.withCode(parts.group(1)) : null;
    return state == null ? null : new PgError(state, parts.group(2));
  }

  /** Returns the message with its SQLSTATE, for the way through SQLite, which carries only text. */
  public String tagged() {
    return "SQLSTATE " + state.code() + ": " + getMessage();
  }

  /** Returns this error with a position, unless it has one already. */
  public PgError at(int place) {
    return position >= 0 ? this : new PgError(state, getMessage(), place);
  }

  public SqlState state() {
    return state;
  }

  public int position() {
    return position;
  }
}
