package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.syntax.PgSelect;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.SortTerm;
import io.splout.server.sql.syntax.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Translates the window of one call, and the functions that exist only over a window. */
final class WindowCall {
  static final Set<String> FUNCTIONS =
      Set.of(
          "row_number",
          "rank",
          "dense_rank",
          "percent_rank",
          "cume_dist",
          "ntile",
          "lag",
          "lead",
          "first_value",
          "last_value",
          "nth_value");

  private final Translator translator;
  private final Scope scope;

  WindowCall(Translator translator, Scope scope) {
    this.translator = translator;
    this.scope = scope;
  }

  Window window(PgSelect.Window written) {
    PgSelect.Window whole = withBase(written, scope.windows.size());
    List<Expr> partitionBy =
        translator.expressions.translateAll(whole.partitionBy(), scope).stream()
            .map(Predicates::equalityKey)
            .toList();
    List<Value> sorted =
        translator.expressions.translateAll(
            whole.orderBy().stream().map(PgSelect.Sort::expression).toList(), scope);
    List<SortTerm> orderBy = new ArrayList<>();
    for (PgSelect.Sort sort : whole.orderBy()) {
      orderBy.add(SelectBlock.sortTerm(Predicates.sortKey(sorted.get(orderBy.size())), sort));
    }
    PgSelect.Frame frame = whole.frame();
    if (frame == null) {
      return new Window.Definition(null, partitionBy, orderBy, null);
    }
    // A distance in a RANGE is one between values, which SQLite can measure only for numbers.
    PgType distance = PgType.INT8;
    if (frame.unit().equals("RANGE") && !sorted.isEmpty() && !sorted.get(0).type().isInteger()) {
      distance = sorted.get(0).type() == PgType.FLOAT8 ? PgType.FLOAT8 : null;
    }
    return new Window.Definition(
        null,
        partitionBy,
        orderBy,
        new Window.Frame(
            frame.unit(),
            bound(frame.start(), distance),
            bound(frame.end(), distance),
            frame.exclude()));
  }

  private PgSelect.Window withBase(PgSelect.Window own, int basesLeft) {
    if (own.base() == null) {
      return own;
    }
    PgSelect.Window named = scope.windows.get(own.base());
    if (named == null || basesLeft == 0) {
      throw new PgError(
          SqlState.UNDEFINED_OBJECT,
          "window \"%.100s\" does not exist".formatted(own.base()),
          own.position());
    }
    PgSelect.Window base = withBase(named, basesLeft - 1);
    return new PgSelect.Window(
        null,
        base.partitionBy(),
        own.orderBy().isEmpty() ? base.orderBy() : own.orderBy(),
        own.frame() == null ? base.frame() : own.frame(),
        own.position());
  }

  private Window.FrameBound bound(PgSelect.FrameBound written, @Nullable PgType type) {
    if (written.distance() == null) {
      return new Window.FrameBound(null, written.keywords());
    } else if (type == null) {
      throw PgError.unsupported(
          "a RANGE with a distance over anything but integers and reals",
          written.distance().position());
    }
    Value distance = translator.expressions.translate(written.distance(), scope);
    return new Window.FrameBound(
        translator.coercions.cast(distance, type).sql(), written.keywords());
  }

  /**
   * @param call makes the call over its window from the translated arguments
   */
  Value function(String name, List<Value> given, Function<List<Expr>, Expr> call) {
    Coercions coercions = translator.coercions;
    if (given.isEmpty()) {
      boolean isFraction = name.equals("percent_rank") || name.equals("cume_dist");
      return Value.of(call.apply(List.of()), isFraction ? PgType.FLOAT8 : PgType.INT8);
    } else if (name.equals("ntile")) {
      Expr buckets = coercions.require(given.get(0), PgType.INT4, "the count").sql();
      return Value.of(call.apply(List.of(buckets)), PgType.INT4);
    }
    List<Value> results =
        coercions.unify(
            given.size() > 2 ? List.of(given.get(0), given.get(2)) : given.subList(0, 1), name);
    List<Expr> arguments = new ArrayList<>(Value.sqlOf(results));
    if (given.size() > 1) {
      Value offset = coercions.require(given.get(1), PgType.INT4, "the offset");
      // SQLite looks only one way from each row, and misreads an offset that is NULL.
      if (!(offset.constant() instanceof Long rows) || rows < 0) {
        throw PgError.unsupported(name + " with an offset that is negative or not a constant", -1);
      }
      arguments.add(1, offset.sql());
    }
    return results.get(0).with(call.apply(arguments));
  }
}
