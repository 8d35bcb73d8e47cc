package io.splout.server.sql.postgres.syntax;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;

/** Limits how deep a query's tree gets, since each later step calls itself for each level. */
final class Nesting {
  private static final int MAX_DEPTH = 200;

  private int depth;

  /** Counts one more level, until {@link #leave} is called. */
  void enter(int position) {
    if (++depth > MAX_DEPTH) {
      throw new PgError(
          SqlState.STATEMENT_TOO_COMPLEX,
          "The query has over %d brackets, operators and subqueries within each other. Simplify it."
              .formatted(MAX_DEPTH),
          position);
    }
  }

  void leave(int levels) {
    depth -= levels;
  }
}
