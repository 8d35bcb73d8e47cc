package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.syntax.Token;
import java.util.List;

/**
 * One overload of a function or an operator.
 *
 * @param name an operator's symbol, or a function's name with a * before it if it returns a set
 * @param template the SQLite expression that computes it, with ?1 and so on for its arguments
 */
public record Signature(String name, List<PgType> parameters, PgType result, List<Token> template) {
  public Signature {
    parameters = List.copyOf(parameters);
    template = List.copyOf(template);
  }
}
