package io.splout.server.sql.syntax;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import java.util.List;

/**
 * Refuses any statement that could do more than read. The SQLite driver has no authorizer, so this
 * check stands in its place, both on the QNode and on the DNode.
 */
public final class ReadOnlyCheck {
  private static final List<String> SCHEMA_PRAGMAS =
      List.of(
          "table_list",
          "table_info",
          "table_xinfo",
          "index_list",
          "index_info",
          "index_xinfo",
          "foreign_key_list");

  /** A SELECT can reach these, but they load code, take pointers, write, or show a file's path. */
  private static final List<String> FORBIDDEN_NAMES =
      List.of("load_extension", "fts3_tokenizer", "pragma_optimize", "pragma_database_list");

  private ReadOnlyCheck() {}

  /** Fails with a {@link SploutException} unless the statement can only read. */
  public static void require(QueryText query) {
    List<Token> statement = withoutExplain(query.tokens());
    Token verb = statement.get(0).isKeyword("WITH") ? verbAfterWith(statement) : statement.get(0);
    if (verb.isKeyword("PRAGMA")) {
      if (!Pragmas.isOneOf(statement, SCHEMA_PRAGMAS)) {
        throw refusal(
            "Only the PRAGMAs that describe a schema are allowed: %s."
                .formatted(String.join(", ", SCHEMA_PRAGMAS)));
      }
    } else if (!verb.isKeyword("SELECT") && !verb.isKeyword("VALUES") && !verb.isKeyword("WITH")) {
      throw refusal(
          "A query can only read: use SELECT, WITH, VALUES or EXPLAIN, not '%s'."
              .formatted(verb.excerpt()));
    }
    for (Token token : statement) {
      if (token.kind() != Token.Kind.SYMBOL && token.namesAnyOf(FORBIDDEN_NAMES)) {
        throw refusal("A query may not use " + token.text() + ".");
      }
    }
  }

  public static boolean isPragma(QueryText query) {
    return isPragma(query.tokens());
  }

  static boolean isPragma(List<Token> tokens) {
    return withoutExplain(tokens).get(0).isKeyword("PRAGMA");
  }

  static List<Token> withoutExplain(List<Token> tokens) {
    if (tokens.size() < 2 || !tokens.get(0).isKeyword("EXPLAIN")) {
      return tokens;
    }
    boolean queryPlan = tokens.size() > 3 && tokens.get(1).isKeyword("QUERY");
    return tokens.subList(queryPlan ? 3 : 1, tokens.size());
  }

  /**
   * In {@code WITH a(x) AS (...), b AS (...) VERB}, the verb is the first word other than AS that
   * follows an outermost bracket. If there is none, this returns the WITH, and the statement fails
   * later with a syntax error.
   */
  private static Token verbAfterWith(List<Token> statement) {
    int depth = 0;
    for (int i = 0; i + 1 < statement.size(); i++) {
      Token next = statement.get(i + 1);
      if (statement.get(i).is('(')) {
        depth++;
      } else if (statement.get(i).is(')')) {
        depth--;
        if (depth == 0 && !next.is(',') && !next.isKeyword("AS")) {
          return next;
        }
      }
    }
    return statement.get(0);
  }

  private static SploutException refusal(String message) {
    return new SploutException(ErrorCode.SQL_NOT_ALLOWED, message);
  }
}
