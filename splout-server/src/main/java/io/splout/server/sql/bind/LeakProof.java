package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.Select;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a query shows nothing of a row that SQLite tests before the row's filter. A condition
 * such as {@code abs(x) > 0} would show something, because it fails for one value of x. So would a
 * subquery, which can be made to run out of time for chosen values.
 */
final class LeakProof {
  /** These succeed for every value, and give nothing longer than their arguments. */
  private static final Set<String> SAFE_FUNCTIONS =
      Set.of("coalesce", "ifnull", "nullif", "length", "lower", "upper", "rtrim", "typeof");

  private static final Set<Operator> FALLIBLE_OPERATORS =
      Set.of(Operator.CONCATENATE, Operator.JSON_ARROW, Operator.JSON_VALUE_ARROW);

  private LeakProof() {}

  /**
   * The result columns, groups and order of the outermost query may be anything, since SQLite works
   * them out only for rows that have passed every condition.
   */
  static boolean holdsFor(Relation query) {
    for (Block block : query.blocks()) {
      boolean safe =
          conditionsCannotFail(block.core)
              && sourcesCannotFail(block)
              && block.find(Bound.Subquery.class).stream()
                  .allMatch(subquery -> noPartCanFail(subquery.relation()));
      if (!safe) {
        return false;
      }
    }
    return true;
  }

  /** Any expression of an inner query may become part of an outer query's condition. */
  private static boolean noPartCanFail(Relation inner) {
    return inner.blocks().stream()
        .allMatch(
            block ->
                block.expressions.stream().allMatch(LeakProof::cannotFail)
                    && sourcesCannotFail(block));
  }

  private static boolean sourcesCannotFail(Block block) {
    for (Source source : block.sources) {
      boolean safe =
          source.derived == null
              ? source.kind() == Source.Kind.TABLE && !source.isSearchTable
              : noPartCanFail(source.derived);
      if (!safe) {
        return false;
      }
    }
    return true;
  }

  /** SQLite may move a term of HAVING into the WHERE. */
  private static boolean conditionsCannotFail(Select.Core core) {
    return !(core instanceof Select.Query query)
        || (cannotFail(query.where()) && cannotFail(query.having()) && cannotFail(query.from()));
  }

  private static boolean cannotFail(List<Join> joins) {
    return joins.stream()
        .allMatch(
            join ->
                cannotFail(join.on())
                    && (!(join.table() instanceof Join.Nested nested)
                        || cannotFail(nested.joins())));
  }

  /** Tells whether a bound expression has a value for any row, whatever that row holds. */
  static boolean cannotFail(@Nullable Expr expression) {
    Deque<Expr> unvisited = new ArrayDeque<>(expression == null ? List.of() : List.of(expression));
    while (!unvisited.isEmpty()) {
      Expr node = unvisited.pop();
      if (node instanceof Bound.OutputRef alias) {
        unvisited.push(alias.output().expression());
      } else if (!isSafe(node)) {
        return false;
      } else if (!(node instanceof Expr.Call call && Functions.isAggregate(call))) {
        // An aggregate's arguments are worked out only for the rows that have passed.
        unvisited.addAll(node.parts());
      }
    }
    return true;
  }

  private static boolean isSafe(Expr node) {
    if (node instanceof Expr.Operation operation) {
      Operator operator = operation.operator();
      return !operator.matchesPattern() && !FALLIBLE_OPERATORS.contains(operator);
    }
    if (node instanceof Expr.Call call) {
      return Functions.isAggregate(call) || SAFE_FUNCTIONS.contains(call.name());
    }
    return node instanceof Expr.Literal
        || node instanceof Expr.Parameter
        || node instanceof Expr.Cast
        || node instanceof Expr.Collate
        || node instanceof Bound.ColumnRef
        || node instanceof Bound.Typed;
  }
}
