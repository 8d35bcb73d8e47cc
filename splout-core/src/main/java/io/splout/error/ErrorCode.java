package io.splout.error;

import java.util.Locale;

/** The kinds of failure that programs can tell apart, each with its HTTP status. */
public enum ErrorCode {
  /** A command was called wrongly. Commands exit with 2. */
  USAGE(400),
  /** A file, descriptor, setting or request that cannot be used as it is. */
  BAD_INPUT(400),
  BAD_KEY(400),
  SQL_ERROR(400),
  /** The statement is not one read-only query. */
  SQL_NOT_ALLOWED(400),
  /** The query has no key, and nothing proves which shards would give the right answer. */
  UNROUTABLE(400),
  UNAUTHENTICATED(401),
  FORBIDDEN(403),
  NOT_FOUND(404),
  UNKNOWN_TABLESPACE(404),
  METHOD_NOT_ALLOWED(405),
  CONFLICT(409),
  /** A deploy would take too much away from the live version, and was not forced. */
  DEPLOY_REFUSED(409),
  REQUEST_TOO_LARGE(413),
  /** The query passed a limit on rows, bytes or memory. */
  QUERY_TOO_LARGE(422),
  /** The query passed its deadline. It would on any replica, so it is never retried. */
  QUERY_TIMEOUT(422),
  /** A customer has passed its own limits. It should wait, and not turn to another QNode. */
  RATE_LIMITED(429),
  CANCELLED(499),
  INTERNAL(500),
  OVERLOADED(503),
  /** A node, or a node's copy of a shard, cannot answer now. Another one may. */
  UNAVAILABLE(503);

  private final int httpStatus;

  ErrorCode(int httpStatus) {
    this.httpStatus = httpStatus;
  }

  public int httpStatus() {
    return httpStatus;
  }

  /** The name in HTTP answers and metrics, such as {@code sql_error}. */
  public String wireName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
