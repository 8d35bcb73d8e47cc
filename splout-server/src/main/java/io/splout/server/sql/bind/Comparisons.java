package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.value.Conversion;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Rewrites comparisons so that whatever is compared with a date, a timestamp or a boolean is read
 * as one. SQLite would compare the texts, and so give a wrong answer without any error.
 */
final class Comparisons {
  private final Slots slots;
  private final WorkLimit work;

  Comparisons(Slots slots, WorkLimit work) {
    this.slots = slots;
    this.work = work;
  }

  /** Rewrites an operation whose operands are already bound. */
  Expr apply(Expr.Operation operation) {
    Operator operator = operation.operator();
    if (operator == Operator.CASE_OF) {
      return caseOf(operation);
    }
    if (!operator.isComparison()) {
      return operation;
    }
    Expr.Operation aligned = align(operation);
    if (!operator.testsOrder()) {
      return aligned;
    }
    return operation.operands().stream().allMatch(operand -> operand.is(Operator.ROW))
        ? withFirstColumnBounds(operation, aligned)
        : withIndexBounds(operation, aligned);
  }

  /** {@code nullif} compares its arguments, but must give the first one as it is stored. */
  Expr nullIf(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    Expr.Operation equal =
        align(new Expr.Operation(Operator.EQUAL, arguments, call.function().position()));
    if (isSame(equal.operand(0), arguments.get(0))) {
      return call.with(equal.operands());
    }
    return Expr.of(Operator.CASE, equal, Expr.Literal.NULL, work.copy(arguments.get(0)));
  }

  private Expr caseOf(Expr.Operation operation) {
    List<Expr> operands = new ArrayList<>(operation.operands());
    List<Expr> compared = new ArrayList<>(List.of(operands.get(0)));
    for (int i = 1; i < operands.size() - 1; i += 2) {
      compared.add(operands.get(i));
    }
    Expr.Operation aligned =
        align(new Expr.Operation(Operator.IN_LIST, compared, operation.position()));
    for (int i = 0; i < compared.size(); i++) {
      operands.set(Math.max(0, 2 * i - 1), aligned.operand(i));
    }
    return operation.with(operands);
  }

  /** Brings the operands to one form. Row values are aligned column by column. */
  private Expr.Operation align(Expr.Operation comparison) {
    List<List<Expr>> rows = new ArrayList<>();
    Map<Integer, WrappedQuery> wrappers = new HashMap<>();
    boolean inQuery = comparison.is(Operator.IN_QUERY) || comparison.is(Operator.NOT_IN_QUERY);
    for (Expr operand : comparison.operands()) {
      if (operand instanceof Bound.Subquery subquery
          && (subquery.relation().width() > 1 || (inQuery && !rows.isEmpty()))) {
        WrappedQuery wrapper = new WrappedQuery(subquery.relation());
        wrappers.put(rows.size(), wrapper);
        rows.add(wrapper.columns());
      } else {
        rows.add(new ArrayList<>(operand.is(Operator.ROW) ? operand.parts() : List.of(operand)));
      }
    }
    int width = rows.get(0).size();
    if (rows.stream().anyMatch(row -> row.size() != width)) {
      // SQLite reports this mistake, unless the shorter row ends in a * of unknown columns.
      return comparison;
    }
    BitSet changed = new BitSet();
    for (int column = 0; column < width; column++) {
      alignColumn(rows, wrappers, column, comparison, changed);
    }
    if (changed.isEmpty()) {
      return comparison;
    }
    List<Expr> operands = new ArrayList<>(comparison.operands());
    for (int i = changed.nextSetBit(0); i >= 0; i = changed.nextSetBit(i + 1)) {
      List<Expr> row = rows.get(i);
      WrappedQuery wrapper = wrappers.get(i);
      if (wrapper != null) {
        operands.set(i, new Bound.Subquery(wrapper.select(row)));
      } else {
        operands.set(i, width == 1 ? row.get(0) : new Expr.Operation(Operator.ROW, row, -1));
      }
    }
    return comparison.with(operands);
  }

  /** Converts one column of the rows in place, and notes which rows that has changed. */
  private void alignColumn(
      List<List<Expr>> rows,
      Map<Integer, WrappedQuery> wrappers,
      int column,
      Expr.Operation comparison,
      BitSet changed) {
    List<Expr> values = new ArrayList<>(rows.size());
    List<ValueType> types = new ArrayList<>(rows.size());
    for (List<Expr> row : rows) {
      values.add(row.get(column));
      types.add(Types.of(row.get(column)));
    }
    CommonForm form =
        CommonForm.of(
            EnumSet.copyOf(types), comparison.operator().testsOrder(), comparison.position());
    OffsetCheck offsets =
        types.contains(ValueType.STORED_TIMESTAMP)
            ? new OffsetCheck(values, types, wrappers, slots, work)
            : null;
    for (int i = 0; form != null && i < rows.size(); i++) {
      Expr converted = form.convert(values.get(i), types.get(i), slots);
      if (offsets != null) {
        converted = offsets.guard(i, converted);
      }
      if (!isSame(converted, values.get(i))) {
        rows.get(i).set(column, converted);
        changed.set(i);
      }
    }
  }

  /**
   * A column in UTC is compared by order without its Z, which its plain index cannot answer. So the
   * same range is added in whole seconds, for the index to narrow the rows down first.
   */
  private Expr withIndexBounds(Expr.Operation written, Expr.Operation exact) {
    List<Expr> operands = written.operands();
    boolean between = written.is(Operator.BETWEEN);
    int column = !between && isUtcColumn(operands.get(1)) ? 1 : 0;
    if (written.is(Operator.NOT_BETWEEN) || !isUtcColumn(operands.get(column))) {
      return exact;
    }
    boolean firstIsGreater = written.is(Operator.GREATER) || written.is(Operator.GREATER_OR_EQUAL);
    Expr result = exact;
    for (int i = 0; i < operands.size(); i++) {
      Expr bound = operands.get(i);
      if (!bound.contains(
          part -> part instanceof Expr.Resolved && !(part instanceof Bound.Typed))) {
        boolean lower = between ? i == 1 : firstIsGreater == (column == 0);
        Expr limit =
            slots.convert(
                work.copy(bound), lower ? Conversion.START_OF_SECOND : Conversion.END_OF_SECOND);
        Operator test = lower ? Operator.GREATER_OR_EQUAL : Operator.LESS;
        result = Expr.of(Operator.AND, Expr.of(test, operands.get(column), limit), result);
      }
    }
    return result;
  }

  /**
   * SQLite does not search an index of an expression for a row value, as in {@code (at, id) > (?,
   * ?)}. So the range that this implies for the first column is added, for which it does search.
   */
  private Expr withFirstColumnBounds(Expr.Operation written, Expr.Operation exact) {
    List<Expr> firsts = Expr.mapAll(written.operands(), row -> row.parts().get(0));
    if (written.is(Operator.NOT_BETWEEN) || firsts.stream().noneMatch(Comparisons::isUtcColumn)) {
      return exact;
    }
    Operator inclusive =
        switch (written.operator()) {
          case LESS -> Operator.LESS_OR_EQUAL;
          case GREATER -> Operator.GREATER_OR_EQUAL;
          default -> written.operator();
        };
    Expr range =
        apply(new Expr.Operation(inclusive, Expr.mapAll(firsts, work::copy), written.position()));
    return Expr.of(Operator.AND, range, exact);
  }

  private static boolean isUtcColumn(Expr operand) {
    return operand instanceof Bound.ColumnRef && Types.of(operand) == ValueType.UTC_TIMESTAMP;
  }

  @SuppressWarnings("ReferenceEquality") // A conversion that changes nothing returns its argument.
  private static boolean isSame(Expr one, Expr other) {
    return one == other;
  }
}
