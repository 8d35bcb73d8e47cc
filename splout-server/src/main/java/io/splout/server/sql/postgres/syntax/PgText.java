package io.splout.server.sql.postgres.syntax;

import java.util.List;

/**
 * One statement, cut into tokens.
 *
 * @param sql all that the client sent, which may hold other statements too
 * @param tokens the last of them is an {@link PgToken.Kind#END}
 */
public record PgText(String sql, List<PgToken> tokens) {
  /** Returns the statement's own part of the SQL. */
  public String text() {
    return sql.substring(tokens.get(0).start(), tokens.get(tokens.size() - 1).start());
  }
}
