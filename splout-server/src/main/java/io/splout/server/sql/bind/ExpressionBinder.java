package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.SqlError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Binds the names in an expression, and applies the rewrites that its types call for. */
final class ExpressionBinder {

  /** A call or a cast takes more stack than an operator, so it counts as this many levels. */
  private static final int LEVELS_OF_A_CALL = 3;

  /** On timestamps, min, max and nullif each become several calls within each other. */
  private static final int LEVELS_OF_A_REWRITTEN_CALL = 15;

  final Slots slots = new Slots();
  final TimeOrder timeOrder = new TimeOrder(slots);

  /** For each name that only a shard can confirm, what to suggest if the shard does not know it. */
  final Map<String, String> suggestions = new HashMap<>();

  /**
   * Whether a view's text is being bound, to which the caller's tokens and dialect do not apply.
   */
  boolean inView;

  private final Dialect dialect;
  private final Set<Integer> liftedTokens;
  private final WorkLimit work;
  private final Comparisons comparisons;
  private final BiFunction<Select, Scope, Relation> subqueries;

  ExpressionBinder(
      Dialect dialect,
      Set<Integer> liftedTokens,
      WorkLimit work,
      BiFunction<Select, Scope, Relation> subqueries) {
    this.dialect = dialect;
    this.liftedTokens = liftedTokens;
    this.work = work;
    this.subqueries = subqueries;
    comparisons = new Comparisons(slots, work);
  }

  /** Binds a whole expression of one of a block's clauses, and records it in the block. */
  Expr bindClause(Expr expression, Scope scope) {
    Expr bound = bind(expression, scope);
    scope.block().expressions.add(bound);
    return bound;
  }

  @Nullable Expr bindOptional(@Nullable Expr expression, Scope scope) {
    return expression == null ? null : bindClause(expression, scope);
  }

  Expr bind(Expr node, Scope scope) {
    work.spend(1);
    if (node instanceof Expr.Operation operation) {
      return chain(operation, scope);
    } else if (node instanceof Expr.Name name) {
      return name(name, scope);
    } else if (node instanceof Expr.Literal literal) {
      return !inView && liftedTokens.contains(literal.token())
          ? slots.lifted(literal.token())
          : literal;
    } else if (node instanceof Expr.Parameter parameter) {
      return slots.given(parameter.number());
    } else if (node instanceof RowFilter.Value value) {
      return slots.ofFilter(value.index());
    } else if (node instanceof Expr.Subquery subquery) {
      return new Bound.Subquery(subqueries.apply(subquery.select(), scope));
    }
    boolean mayGrow =
        node instanceof Expr.Call written
            && (Functions.isMinOrMax(written) || written.name().equals("nullif"));
    int levels = mayGrow ? LEVELS_OF_A_REWRITTEN_CALL : LEVELS_OF_A_CALL;
    work.descend(levels);
    Expr bound = node.map(part -> bind(part, scope));
    work.descend(-levels);
    TimeMistakes.refuseUseAsNumber(bound);
    return bound instanceof Expr.Call call ? call(call) : bound;
  }

  private Expr call(Expr.Call call) {
    if (call.name().equals("nullif") && call.arguments().size() == 2) {
      return comparisons.nullIf(call);
    }
    return timeOrder.apply(QueryClock.fix(call, slots));
  }

  /** A run such as {@code a + b + c} may be very long, so it is bound in a loop from the left. */
  private Expr chain(Expr.Operation last, Scope scope) {
    Deque<Expr.Operation> waiting = new ArrayDeque<>();
    for (Expr left = last; left instanceof Expr.Operation next; left = next.operand(0)) {
      waiting.push(next);
    }
    work.spend(waiting.size() - 1);
    work.descend(waiting.size());
    Expr bound = null;
    for (Expr.Operation operation : waiting) {
      bound = operation(operation, bound, scope);
      work.descend(-1);
    }
    return Objects.requireNonNull(bound);
  }

  /**
   * @param first the first operand, if it is already bound
   */
  private Expr operation(Expr.Operation operation, @Nullable Expr first, Scope scope) {
    int column = !inView && dialect == Dialect.SPLOUT_0_3 ? comparedColumn(operation, scope) : -1;
    List<Expr> operands = new ArrayList<>(operation.operands().size());
    for (Expr operand : operation.operands()) {
      if (first != null && operands.isEmpty()) {
        operands.add(first);
      } else if (column >= 0 && column != operands.size() && isDoubleQuoted(operand)) {
        operands.add(nameOrString((Expr.Name) operand, scope));
      } else {
        operands.add(bind(operand, scope));
      }
    }
    if (operation.operator().isComparison()) {
      operands.replaceAll(operand -> TimeMistakes.compared(operand, work));
    }
    Expr.Operation bound = operation.with(operands);
    TimeMistakes.refuseUseAsNumber(bound);
    return comparisons.apply(bound);
  }

  private Expr name(Expr.Name name, Scope scope) {
    work.spendOnSearch(scope.count(block -> block.sources.size()));
    Expr meaning = scope.resolve(name);
    if (meaning == null) {
      // The ORDER BY of a compound tries each part in turn, so this error may not be the end.
      work.spend(scope.count(Block::countNames));
      throw new SqlError(
          name.column().position(),
          "no such column: %.200s".formatted(Scope.spelling(name)),
          scope.suggestionFor(name));
    }
    work.copyIfAlias(meaning);
    // Finding the nearest column is slow, so only the first few names get a suggestion.
    if (meaning instanceof Bound.UnknownName && suggestions.size() < 8) {
      suggestions.computeIfAbsent(Scope.spelling(name), spelling -> scope.suggestionFor(name));
    }
    return meaning;
  }

  /**
   * Splout 0.3's users write {@code code = "JPN"}. This returns the position of the operand that is
   * the column in such a comparison, or -1 if the operation is not one.
   */
  private static int comparedColumn(Expr.Operation operation, Scope scope) {
    Operator operator = operation.operator();
    if (!operator.isComparison() && !operator.matchesPattern() && operator != Operator.CASE_OF) {
      return -1;
    }
    int possible = -1;
    int candidates = operator == Operator.CASE_OF ? 1 : Math.min(2, operation.operands().size());
    for (int i = 0; i < candidates; i++) {
      if (operation.operand(i).withoutCollate() instanceof Expr.Name name) {
        Expr meaning = scope.resolve(name);
        if (meaning instanceof Bound.UnknownName && isDoubleQuoted(name)) {
          possible = possible < 0 ? i : possible;
        } else if (meaning instanceof Expr.Resolved) {
          return i;
        }
      }
    }
    return possible;
  }

  private static boolean isDoubleQuoted(Expr operand) {
    return operand instanceof Expr.Name name
        && name.table() == null
        && name.column().quoting() == Identifier.Quoting.DOUBLE;
  }

  private static Expr nameOrString(Expr.Name name, Scope scope) {
    Expr meaning = scope.resolve(name);
    if (meaning instanceof Bound.UnknownName) {
      return new Bound.UnknownName(new Expr.NameOrString(name.column().text()));
    }
    return meaning == null ? Expr.string(name.column().text()) : meaning;
  }
}
