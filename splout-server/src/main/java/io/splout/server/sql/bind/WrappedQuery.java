package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts a query inside another, so that expressions can be applied to its result columns. The new
 * query reads {@code WITH splout_rows(c1, c2) AS (...) SELECT ... FROM splout_rows}.
 */
final class WrappedQuery {
  private static final String NAME = Source.GENERATED_NAME + "rows";

  private final Relation inner;
  private final List<Identifier> names = new ArrayList<>();
  private final Source source;

  WrappedQuery(Relation inner) {
    this.inner = inner;
    for (int i = 1; i <= inner.width(); i++) {
      names.add(Identifier.of("c" + i));
    }
    source = Sources.derived(inner, names, NAME, Join.Type.COMMA);
  }

  /** Returns a new list of references to the inner query's result columns. */
  List<Expr> columns() {
    List<Expr> columns = new ArrayList<>();
    source.fields().forEach(field -> columns.add(field.reference()));
    return columns;
  }

  /** Returns the query that selects these expressions over the {@link #columns}. */
  Relation select(List<Expr> expressions) {
    return select(false, expressions);
  }

  /** The result columns keep the names that they have in the inner query. */
  Relation select(boolean distinct, List<Expr> expressions) {
    if (inner.hasUnknownOutputs()) {
      throw new SqlError(
          -1,
          "Times cannot be compared or sorted through a * whose columns are not all known",
          "List the columns in its place.");
    }
    List<ResultColumn> columns = new ArrayList<>();
    List<Output> outputs = new ArrayList<>();
    for (Expr expression : expressions) {
      String name = inner.first().outputs.get(columns.size()).name();
      columns.add(ResultColumn.of(expression, name));
      outputs.add(new Output(name, true, expression, Types.of(expression)));
    }
    Block block = new Block(Select.Query.of(distinct, columns, Join.Named.of(NAME)));
    block.sources.add(source);
    block.expressions.addAll(expressions);
    outputs.forEach(block::add);
    Select.Cte rows = new Select.Cte(Identifier.of(NAME), names, null, inner.select());
    return new Relation(Select.of(block.core).withCtes(List.of(rows)), List.of(block), false);
  }
}
