package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.function.Signature;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Operator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Lets SQLite do {@code + - * /} on reals, which is ten times as quick as a call to Java. SQLite
 * gives NULL or an infinity where PostgreSQL fails or gives NaN. So each run of such operators is
 * written twice, and Java works it out again only if SQLite's result is one of those.
 */
final class RealArithmetic {
  private static final Map<String, Operator> OPERATORS =
      Map.of(
          "+", Operator.ADD, "-", Operator.SUBTRACT, "*", Operator.MULTIPLY, "/", Operator.DIVIDE);

  /** The two ways to compute one value. For anything but arithmetic they are the same. */
  private record Ways(Expr inSqlite, Expr inJava) {}

  private final Map<Expr, Ways> ways = new HashMap<>();

  static boolean handles(Signature signature) {
    return OPERATORS.containsKey(signature.name())
        && signature.parameters().equals(List.of(PgType.FLOAT8, PgType.FLOAT8));
  }

  Expr apply(Signature operator, Expr left, Expr right) {
    List<Ways> operands = List.of(waysOf(left), waysOf(right));
    Ways both =
        new Ways(
            Expr.of(
                Objects.requireNonNull(OPERATORS.get(operator.name())),
                operands.get(0).inSqlite,
                operands.get(1).inSqlite),
            Sql.fill(operator.template(), name -> operands.get(Sql.argumentIndex(name)).inJava));
    Expr sql = Sql.of("ifnull(nullif(nullif(?1, 9e999), -9e999), ?2)", both.inSqlite, both.inJava);
    ways.put(sql, both);
    return sql;
  }

  /** Returns the forms in which a value may appear as a part of a longer run. */
  List<Expr> formsOf(Expr value) {
    Ways both = ways.get(value);
    return both == null ? List.of(value) : List.of(value, both.inSqlite, both.inJava);
  }

  private Ways waysOf(Expr value) {
    Ways both = ways.get(value);
    return both != null ? both : new Ways(value, Sql.repeated(value));
  }
}
