package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Operator;
import java.util.ArrayList;
import java.util.List;

/**
 * Which rows of one table a caller may see. It names the columns but not their values, which are
 * bound when a query runs. So all customers whose tokens filter alike share their statements.
 *
 * @param terms what every row must meet. There are none if the caller may see the whole table.
 */
public record RowFilter(List<Term> terms) {
  /** The column must equal one of {@code count} filter values, from {@code first} onwards. */
  public record Term(String column, int first, int count) {}

  /** Stands for one of the caller's filter values, until the binder gives it a slot. */
  record Value(int index) implements Expr.Resolved {
    @Override
    public Expr written() {
      throw new IllegalStateException("A filter's value was not bound");
    }
  }

  public boolean isWholeTable() {
    return terms.isEmpty();
  }

  /** Returns one condition for each term, on the table that has this alias. */
  List<Expr> conditions(Identifier alias) {
    List<Expr> conditions = new ArrayList<>();
    for (Term term : terms) {
      List<Expr> operands = new ArrayList<>();
      operands.add(new Expr.Name(null, alias, Identifier.of(term.column)));
      for (int i = 0; i < term.count; i++) {
        operands.add(new Value(term.first + i));
      }
      Operator operator = term.count == 1 ? Operator.EQUAL : Operator.IN_LIST;
      conditions.add(new Expr.Operation(operator, operands, -1));
    }
    return conditions;
  }
}
