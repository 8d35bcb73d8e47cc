package io.splout.server.qnode.query;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each of Splout's failures the SQLSTATE that PostgreSQL gives to a similar failure. */
public final class PgErrors {
  private static final Logger LOG = LoggerFactory.getLogger(PgErrors.class);

  /** Only a request over HTTP can name a key or a partition beside its SQL. */
  private static final Pattern ADVICE_FOR_HTTP =
      Pattern.compile(" [^.]*\\b[Gg]ive (a|the) (key|partition)\\b[^.]*\\.$");

  private static final Pattern TOO_COMPLEX =
      Pattern.compile("too many|too deep|tree is too large|stack overflow|at most \\d+ tables");

  private PgErrors() {}

  /** Explains any failure. One that nothing foresaw is logged, and its details are kept back. */
  public static PgError of(Throwable error) {
    Throwable cause = Execution.unwrap(error);
    if (cause instanceof PgError known) {
      return known;
    } else if (cause instanceof SploutException refusal) {
      return of(refusal.code(), refusal.getMessage());
    } else if (cause instanceof StackOverflowError) {
      return new PgError(
          SqlState.STATEMENT_TOO_COMPLEX,
          "The statement or one of its values is nested too deeply.");
    } else if (cause instanceof OutOfMemoryError) {
      return of(ErrorCode.OVERLOADED, "The QNode has no memory for this query now. Try again.");
    }
    LOG.error("A statement of a PostgreSQL client failed unexpectedly", cause);
    return of(ErrorCode.INTERNAL, "The statement failed. See the QNode's log.");
  }

  static PgError of(ErrorCode code, String message) {
    PgError tagged = code == ErrorCode.SQL_ERROR ? PgError.fromTagged(message) : null;
    return tagged != null
        ? tagged
        : new PgError(stateOf(code, message), ADVICE_FOR_HTTP.matcher(message).replaceFirst(""));
  }

  private static SqlState stateOf(ErrorCode code, String message) {
    return switch (code) {
      case SQL_ERROR -> stateOfSqlError(message);
      case UNROUTABLE, SQL_NOT_ALLOWED, METHOD_NOT_ALLOWED -> SqlState.FEATURE_NOT_SUPPORTED;
      case USAGE, BAD_INPUT, BAD_KEY -> SqlState.INVALID_PARAMETER_VALUE;
      case UNAUTHENTICATED, FORBIDDEN -> SqlState.INSUFFICIENT_PRIVILEGE;
      case UNKNOWN_TABLESPACE -> SqlState.INVALID_CATALOG_NAME;
      case NOT_FOUND -> SqlState.UNDEFINED_OBJECT;
      case CONFLICT, DEPLOY_REFUSED -> SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
      case REQUEST_TOO_LARGE, QUERY_TOO_LARGE -> SqlState.PROGRAM_LIMIT_EXCEEDED;
      case QUERY_TIMEOUT, CANCELLED -> SqlState.QUERY_CANCELED;
      case RATE_LIMITED -> SqlState.CONFIGURATION_LIMIT_EXCEEDED;
      case OVERLOADED -> SqlState.INSUFFICIENT_RESOURCES;
      // A pool would take a code of class 08 to mean that its own connection is broken.
      case UNAVAILABLE -> SqlState.SYSTEM_ERROR;
      case INTERNAL -> SqlState.INTERNAL_ERROR;
    };
  }

  private static SqlState stateOfSqlError(String message) {
    if (message.startsWith("integer overflow")) {
      return SqlState.NUMERIC_VALUE_OUT_OF_RANGE;
    } else if (message.startsWith("malformed JSON")) {
      return SqlState.INVALID_TEXT_REPRESENTATION;
    }
    return TOO_COMPLEX.matcher(message).find()
        ? SqlState.STATEMENT_TOO_COMPLEX
        : SqlState.SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION;
  }
}
