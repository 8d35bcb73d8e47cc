package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.value.Conversion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Where the manifest does not say whether a timestamp column has offsets, each row is checked as it
 * is compared: a stored time without an offset must not meet a time with one.
 */
final class OffsetCheck {
  private final List<Expr> values;
  private final List<ValueType> types;
  private final Map<Integer, WrappedQuery> wrappers;
  private final Slots slots;
  private final WorkLimit work;

  /**
   * @param values what one comparison compares, before any conversion
   * @param wrappers by position, the subqueries of which some of the values are columns
   */
  OffsetCheck(
      List<Expr> values,
      List<ValueType> types,
      Map<Integer, WrappedQuery> wrappers,
      Slots slots,
      WorkLimit work) {
    this.values = values;
    this.types = types;
    this.wrappers = wrappers;
    this.slots = slots;
    this.work = work;
  }

  /** Returns the key of the value at this position, made to fail where an offset does not fit. */
  Expr guard(int position, Expr key) {
    if (wrappers.containsKey(position)) {
      // A subquery's rows are checked by the value on the other side, which can see both.
      return key;
    }
    Expr guarded = key;
    if (mayLackOffset(position)) {
      List<Expr> others = new ArrayList<>();
      for (int i = 0; i < values.size(); i++) {
        if (i != position && mayHaveOffset(i)) {
          others.add(anyIs(1, i));
        }
      }
      guarded = refusing(position, 0, others, guarded);
    }
    if (mayHaveOffset(position)) {
      List<Expr> others =
          wrappers.keySet().stream().filter(this::mayLackOffset).map(i -> anyIs(0, i)).toList();
      guarded = refusing(position, 1, others, guarded);
    }
    return guarded;
  }

  /** Wraps the key so that it fails if this value and any of the conflicts occur together. */
  private Expr refusing(int position, int hasOffset, List<Expr> conflicts, Expr key) {
    if (conflicts.isEmpty()) {
      return key;
    }
    List<Expr> operands = new ArrayList<>(List.of(Expr.integer(1)));
    operands.addAll(conflicts);
    Expr mismatch =
        Expr.of(
            Operator.AND,
            new Expr.Operation(Operator.IN_LIST, operands, -1),
            anyIs(hasOffset, position));
    Expr refusal = slots.convert(Expr.integer(1), Conversion.REFUSE_OFFSET);
    return Expr.of(Operator.CASE, mismatch, refusal, key);
  }

  /** Tests for an offset (1) or for none (0), in the value or in any row of its subquery. */
  private Expr anyIs(int wanted, int position) {
    Expr value = work.copy(values.get(position));
    Expr hasOffset =
        types.get(position).isStoredTimestamp()
            ? Expr.of(Operator.GLOB, value, Expr.string("*Z"))
            : slots.convert(value, Conversion.HAS_OFFSET);
    if (!wrappers.containsKey(position)) {
      return wanted == 1 ? hasOffset : Expr.of(Operator.EQUAL, hasOffset, Expr.integer(0));
    }
    Relation rows = Objects.requireNonNull(wrappers.get(position)).select(List.of(hasOffset));
    return Expr.of(Operator.IN_QUERY, Expr.integer(wanted), work.copy(new Bound.Subquery(rows)));
  }

  private boolean mayLackOffset(int position) {
    return types.get(position).isStoredTimestamp() && !types.get(position).isUtc();
  }

  private boolean mayHaveOffset(int position) {
    ValueType type = types.get(position);
    return type.isStoredTimestamp()
        ? type != ValueType.LOCAL_TIMESTAMP
        : !type.isTime() && type != ValueType.NULL;
  }
}
