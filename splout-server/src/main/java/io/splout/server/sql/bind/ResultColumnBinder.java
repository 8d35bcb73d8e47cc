package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds the result columns of a block, and gives the block its {@link Output}s. */
final class ResultColumnBinder {
  private final ExpressionBinder expressions;
  private final WorkLimit work;

  ResultColumnBinder(ExpressionBinder expressions, WorkLimit work) {
    this.expressions = expressions;
    this.work = work;
  }

  Select.Values bind(Select.Values values, Scope scope) {
    List<List<Expr>> rows = new ArrayList<>();
    for (List<Expr> row : values.rows()) {
      rows.add(Expr.mapAll(row, value -> expressions.bindClause(value, scope)));
    }
    if (rows.stream().anyMatch(row -> row.size() != rows.get(0).size())) {
      throw new SqlError(
          -1, "all VALUES must have the same number of terms", "Fill the shorter rows with NULL.");
    }
    // SQLite may read several rows as SELECT * FROM (VALUES ...), whose names ORDER BY can use.
    boolean isAlias = rows.size() > 1;
    for (int i = 0; i < rows.get(0).size(); i++) {
      ValueType type = ValueType.NULL;
      for (List<Expr> row : rows) {
        type = type.or(Types.of(row.get(i)));
      }
      // The expression differs from row to row, so none can stand for the column.
      scope.block().add(new Output("column" + (i + 1), isAlias, Expr.Literal.NULL, type));
    }
    return new Select.Values(rows);
  }

  List<ResultColumn> bind(List<ResultColumn> columns, Scope scope, Binder.Naming naming) {
    List<ResultColumn> bound = new ArrayList<>();
    for (ResultColumn column : columns) {
      if (column instanceof ResultColumn.Single single) {
        bound.add(single(single, scope, naming));
      } else {
        star(((ResultColumn.Star) column).table(), scope.block());
        bound.add(column);
      }
    }
    return bound;
  }

  /**
   * SQLite names a computed column after its text. The printer spells that text differently, so the
   * column gets the caller's own text as its alias.
   */
  private ResultColumn single(ResultColumn.Single column, Scope scope, Binder.Naming naming) {
    Expr expression = expressions.bindClause(column.expression(), scope);
    Identifier alias = column.alias();
    Expr named =
        naming == Binder.Naming.CALLER ? column.expression() : column.expression().withoutCollate();
    String name = "";
    boolean computed = naming == Binder.Naming.CALLER && isComputed(column, expression);
    if (alias != null) {
      name = alias.text();
    } else if (!computed
        && expression instanceof Bound.ColumnRef ref
        && naming == Binder.Naming.CALLER) {
      name = ref.field().name();
    } else if (!computed && named instanceof Expr.Name written) {
      name = written.column().text();
    } else if (naming != Binder.Naming.NOBODY) {
      work.spend(column.text().length() / 1024);
      name = column.text().toString();
      alias = new Identifier(name, Identifier.Quoting.OTHER, -1);
    }
    scope.block().add(new Output(name, column.alias() != null, expression, Types.of(expression)));
    return new ResultColumn.Single(expression, alias, column.text());
  }

  /** Tells whether SQLite computes a value for a plain name, and so names it by its text. */
  private static boolean isComputed(ResultColumn.Single column, Expr bound) {
    if (!(column.expression() instanceof Expr.Name name) || name.table() != null) {
      return false;
    }
    return bound instanceof Bound.ColumnRef ref
        ? ref.field().coalesced
        : name.isTruthValue() && !name.column().text().contentEquals(column.text());
  }

  /** SQLite lets other clauses find a column of {@code *} by its name, as if that were an alias. */
  private void star(@Nullable Identifier table, Block block) {
    // SQLite orders and names the columns of joins in brackets in its own way.
    block.open |= block.hasNestedJoin;
    boolean found = false;
    for (Source source : block.sources) {
      if (table != null && !source.qualifiers.contains(table.folded())) {
        continue;
      }
      found = true;
      work.spend(source.fields().size());
      for (Field field : source.fields()) {
        boolean shownEarlier = table == null && source.shared().containsKey(field);
        if (!source.hidden.contains(field) && !shownEarlier) {
          Expr reference = field.reference();
          block.add(new Output(field.name(), true, reference, Types.of(reference)));
        }
      }
      block.open |= source.open;
    }
    if (!found) {
      throw table == null
          ? new SqlError(-1, "no tables specified", "A * needs a FROM clause.")
          : new SqlError(table.position(), "no such table: " + table.text(), "");
    }
  }
}
