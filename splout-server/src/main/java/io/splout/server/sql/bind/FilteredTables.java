package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Conjuncts;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Puts the subquery {@code SELECT * FROM table WHERE filter} in the place of each table that a
 * caller may see only some rows of. The planner then routes by the filter as by any other WHERE.
 *
 * <p>SQLite merges such a subquery into the query around it, and may test the caller's conditions
 * before the filter. That is harmless only if the query is {@link LeakProof}. In any other query,
 * the subqueries are {@linkplain Select#fenced fenced}.
 */
final class FilteredTables {
  private final TablespaceSchema schema;
  private final ExpressionBinder expressions;
  private final ResultColumnBinder resultColumns;
  private final boolean fenced;
  private boolean used;

  FilteredTables(
      TablespaceSchema schema,
      ExpressionBinder expressions,
      ResultColumnBinder resultColumns,
      boolean fenced) {
    this.schema = schema;
    this.expressions = expressions;
    this.resultColumns = resultColumns;
    this.fenced = fenced;
  }

  /** Tells whether the query reads any filtered table. */
  boolean isUsed() {
    return used;
  }

  /**
   * Returns the rows of a table that pass its filter.
   *
   * @param reader the scope of the SELECT whose FROM clause names the table
   */
  Relation rowsOf(Join.Named named, Identifier alias, RowFilter filter, Scope reader) {
    used = true;
    Identifier database = Objects.requireNonNullElse(named.schema(), Identifier.of(Binder.MAIN));
    Join.Named stored =
        new Join.Named(database, named.name(), null, alias, named.index(), named.notIndexed());
    Select.Query query = Select.Query.of(false, List.of(new ResultColumn.Star(null)), stored);
    Block block = new Block(query);
    Source source = Sources.named(schema, named.name(), alias.text(), Join.Type.COMMA);
    block.sources.add(source);
    Scope scope = new Scope(block, false, reader.outer(), reader.ctes());
    resultColumns.bind(query.columns(), scope, Binder.Naming.OUTER_QUERY);

    List<Expr> conditions = new ArrayList<>();
    filter.conditions(alias).forEach(term -> conditions.add(expressions.bind(term, scope)));
    if (fenced) {
      for (Expr term : narrowing((Select.Query) reader.block().core, source)) {
        Expr bound = expressions.bind(term, scope);
        if (LeakProof.cannotFail(bound)) {
          conditions.add(bound);
        }
      }
    }
    block.expressions.addAll(conditions);
    block.core = query.withRows(query.from(), Conjuncts.join(conditions));
    Select rows = Select.of(block.core);
    return new Relation(fenced ? rows.fenced() : rows, List.of(block), false);
  }

  /**
   * Finds the terms of the reader's WHERE that can be repeated inside the fence, where they can use
   * the table's indexes. Each compares a column of the table, and is not true if that is NULL. So
   * leaving out the rows that fail it cannot change the result of an outer join.
   */
  private static List<Expr> narrowing(Select.Query reader, Source table) {
    if (reader.from().stream().anyMatch(FilteredTables::changesNames)) {
      return List.of();
    }
    boolean isOnlyTable = reader.from().size() == 1;
    return Conjuncts.of(reader.where()).stream()
        .filter(term -> comparesColumnOf(table, term))
        .filter(
            term ->
                term.parts().stream()
                    .allMatch(
                        operand ->
                            operand instanceof Expr.Literal
                                || operand instanceof Expr.Parameter
                                || isColumnOf(table, operand)
                                || (isOnlyTable && isOfAnotherTable(table, operand))))
        .toList();
  }

  /** In these joins, a column's name may stand for the value of another table. */
  private static boolean changesNames(Join join) {
    return join.natural() || !join.using().isEmpty() || join.table() instanceof Join.Nested;
  }

  private static boolean comparesColumnOf(Source table, Expr term) {
    if (!(term instanceof Expr.Operation test)) {
      return false;
    }
    if (test.is(Operator.IN_LIST) || test.is(Operator.BETWEEN)) {
      return isColumnOf(table, test.operand(0));
    }
    boolean isBinary = test.operands().size() == 2;
    return isBinary
        && (test.is(Operator.EQUAL) || test.operator().testsOrder())
        && test.operands().stream().anyMatch(operand -> isColumnOf(table, operand));
  }

  private static boolean isColumnOf(Source table, Expr operand) {
    if (!(operand instanceof Expr.Name name) || isOfAnotherTable(table, name)) {
      return false;
    }
    Field field = table.field(name.column().text());
    return field != null && !table.hidden.contains(field);
  }

  private static boolean isOfAnotherTable(Source table, Expr operand) {
    return operand instanceof Expr.Name name
        && name.table() != null
        && !table.qualifiers.contains(name.table().folded());
  }
}
