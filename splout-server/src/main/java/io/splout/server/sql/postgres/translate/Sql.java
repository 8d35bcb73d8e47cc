package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.function.PgFunction;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.Parser;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.Token;
import io.splout.server.sql.syntax.Tokenizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds parts of SQLite's syntax tree. */
final class Sql {
  /** Limits an expression that is written out twice, since each level of nesting doubles it. */
  private static final int MAX_REPEATED_NODES = 5000;

  private Sql() {}

  /** Parses an expression, with the given trees in the places of ?1, ?2 and so on. */
  static Expr of(String template, Expr... arguments) {
    return fill(Tokenizer.statements(template).get(0), name -> arguments[argumentIndex(name)]);
  }

  static Expr fill(List<Token> template, Function<String, Expr> placeholders) {
    Set<String> used = new HashSet<>();
    return Parser.expression(
        template,
        token -> {
          Expr argument = placeholders.apply(token.text());
          return used.add(token.text()) ? argument : repeated(argument);
        });
  }

  static int argumentIndex(String placeholder) {
    return Integer.parseInt(placeholder.substring(1)) - 1;
  }

  /** Returns an expression that is about to be written out again, if it is small enough. */
  static Expr repeated(Expr expression) {
    Deque<Expr> unvisited = new ArrayDeque<>(List.of(expression));
    for (int nodes = 0; !unvisited.isEmpty(); nodes++) {
      if (nodes > MAX_REPEATED_NODES) {
        throw new PgError(
            SqlState.STATEMENT_TOO_COMPLEX,
            "An expression is too large once it is translated. Move a part of it into a subquery.");
      }
      unvisited.addAll(unvisited.pop().parts());
    }
    return expression;
  }

  static Expr call(String function, List<Expr> arguments) {
    return Expr.call(function, arguments.toArray(Expr[]::new));
  }

  /** Calls one of the functions that Java adds to SQLite. */
  static Expr java(String function, List<Expr> arguments) {
    List<Expr> all = new ArrayList<>(List.of(Expr.string(function)));
    all.addAll(arguments);
    return call(PgFunction.FUNCTION, all);
  }

  static Expr column(Identifier table, String column) {
    return new Expr.Name(null, table, Identifier.of(column));
  }

  static Expr integer(long value) {
    Expr digits =
        new Expr.Literal(Expr.Literal.Kind.NUMBER, Long.toUnsignedString(Math.abs(value)), -1);
    return value < 0 ? Expr.of(Operator.NEGATE, digits) : digits;
  }

  /** Joins expressions with an operator such as AND. */
  static Expr chain(Operator operator, List<Expr> operands) {
    return operands.stream().reduce((left, right) -> Expr.of(operator, left, right)).orElseThrow();
  }

  /** Makes the table of an array's elements, whose columns are {@code key} and {@code value}. */
  static Join.Table elementsOf(Expr array, Identifier alias) {
    return new Join.Named(null, Identifier.of("json_each"), List.of(array), alias, null, false);
  }

  static Expr subquery(Expr value, Join.Table table, @Nullable Expr where) {
    Select.Query all = Select.Query.of(false, List.of(ResultColumn.of(value)), table);
    return new Expr.Subquery(Select.of(all.withRows(all.from(), where)));
  }
}
