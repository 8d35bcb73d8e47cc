package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.syntax.PgExpr;
import io.splout.server.sql.postgres.syntax.PgSelect;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgNumbers;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.SortTerm;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Translates whole queries: their WITH, their set operations, and their LIMIT. */
final class QueryTranslator {
  private final Translator translator;

  QueryTranslator(Translator translator) {
    this.translator = translator;
  }

  TranslatedQuery translate(PgSelect written, Scope outer) {
    Scope scope = new Scope(outer);
    List<Select.Cte> with = new ArrayList<>();
    written.with().forEach(cte -> with.add(cte(cte, scope)));
    TranslatedQuery rows;
    if (written.body() instanceof PgSelect.Simple simple) {
      rows = new SelectBlock(translator, scope).translate(simple, written.orderBy());
    } else if (written.body() instanceof PgSelect.Compound compound) {
      TranslatedQuery left = translate(compound.left(), scope);
      rows = sorted(combine(compound, left, translate(compound.right(), scope)), written.orderBy());
    } else {
      rows = sorted(values((PgSelect.Values) written.body(), scope), written.orderBy());
    }
    Expr offset = rowCount(written.offset(), 0, scope);
    Expr limit = rowCount(written.limit(), -1, scope);
    if (limit == null && offset != null) {
      limit = Sql.integer(-1);
    }
    return new TranslatedQuery(
        rows.select().withCtes(with).withLimit(limit, offset), rows.columns());
  }

  private Select.Cte cte(PgSelect.Cte written, Scope scope) {
    PgSelect.Alias name = written.name();
    PgSelect body = written.body();
    Identifier sqliteName = Identifier.of("splout_with_" + translator.newAlias().text());
    TranslatedQuery rows;
    if (written.recursive()
        && body.body() instanceof PgSelect.Compound compound
        && body.equals(new PgSelect(List.of(), compound, List.of(), null, null))) {
      TranslatedQuery first = translate(compound.left(), scope);
      List<NamedValue> assumed = new ArrayList<>();
      for (NamedValue column : FromClause.renamed(first.columns(), name)) {
        boolean mayGrow = column.value().type() == PgType.NUMERIC;
        Value value = mayGrow ? column.value().withScale(PgColumn.ANY_SCALE) : column.value();
        assumed.add(new NamedValue(column.name(), value));
      }
      scope.ctes.put(
          name.name(), new Scope.Cte(sqliteName, new TranslatedQuery(first.select(), assumed)));
      rows = combine(compound, first, translate(compound.right(), scope));
    } else {
      rows = translate(body, scope);
    }
    TranslatedQuery named =
        new TranslatedQuery(rows.select(), FromClause.renamed(rows.columns(), name));
    scope.ctes.put(name.name(), new Scope.Cte(sqliteName, named));
    return new Select.Cte(sqliteName, List.of(), written.materialized(), rows.select());
  }

  private TranslatedQuery values(PgSelect.Values written, Scope scope) {
    int width = written.rows().get(0).size();
    if (written.rows().stream().anyMatch(row -> row.size() != width)) {
      throw new PgError(
          SqlState.SYNTAX_ERROR, "VALUES lists must all be the same length", written.position());
    }
    scope.rowClause = "VALUES";
    Identifier alias = translator.newAlias();
    List<List<Expr>> rows = new ArrayList<>();
    written.rows().forEach(row -> rows.add(new ArrayList<>()));
    List<NamedValue> columns = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      List<Value> column = new ArrayList<>();
      for (List<PgExpr> row : written.rows()) {
        column.add(translator.expressions.translate(row.get(i), scope));
      }
      column = translator.coercions.unify(column, "VALUES");
      for (int row = 0; row < rows.size(); row++) {
        rows.get(row).add(column.get(row).sql());
      }
      String name = "column" + (i + 1);
      columns.add(new NamedValue(name, column.get(0).with(Sql.column(alias, name))));
    }
    return TranslatedQuery.of(columns, new Join.Derived(Select.of(new Select.Values(rows)), alias));
  }

  private TranslatedQuery combine(
      PgSelect.Compound written, TranslatedQuery left, TranslatedQuery right) {
    String operator = written.operator().name().replace("_ALL", "");
    if (left.columns().size() != right.columns().size()) {
      throw new PgError(
          SqlState.SYNTAX_ERROR,
          "each " + operator + " query must have the same number of columns",
          written.position());
    }
    List<NamedValue> columns = new ArrayList<>();
    for (int i = 0; i < left.columns().size(); i++) {
      NamedValue first = left.columns().get(i);
      List<Value> both = List.of(first.value(), right.columns().get(i).value());
      Value common = translator.coercions.unify(both, operator).get(0);
      if (written.operator() != Select.SetOperator.UNION_ALL) {
        Predicates.requireGroupable(common);
      }
      // No one expression stands for a column of a compound, so it gets its own name as one.
      columns.add(
          new NamedValue(first.name(), common.with(Expr.name(TranslatedQuery.columnName(i)))));
    }
    BiFunction<Integer, Value, Value> toCommon =
        (index, value) -> translator.coercions.cast(value, columns.get(index).value().type());
    Select first = asOperand(convert(left, toCommon), true);
    Select second = asOperand(convert(right, toCommon), false);
    List<Select.Core> cores = new ArrayList<>(first.cores());
    cores.addAll(second.cores());
    List<Select.SetOperator> operators = new ArrayList<>(first.operators());
    operators.add(written.operator());
    return new TranslatedQuery(
        new Select(List.of(), cores, operators, List.of(), null, null), columns);
  }

  /** SQLite has no brackets in a compound, and works through it from left to right. */
  private Select asOperand(TranslatedQuery rows, boolean isFirst) {
    Select select = rows.select();
    boolean plain = select.with().isEmpty() && select.orderBy().isEmpty() && select.limit() == null;
    if (plain && (isFirst || select.cores().size() == 1)) {
      return select;
    }
    Identifier alias = translator.newAlias();
    return TranslatedQuery.of(rows.seenAs(alias), new Join.Derived(select, alias)).select();
  }

  /**
   * Converts the columns of a query. Each conversion is given a column's index and its value. The
   * result is a query around this one, unless this one's own select list can simply be changed.
   */
  TranslatedQuery convert(TranslatedQuery rows, BiFunction<Integer, Value, Value> conversion) {
    List<NamedValue> converted = converted(rows.columns(), conversion);
    List<Expr> values = converted.stream().map(column -> column.value().sql()).toList();
    Select select = rows.select();
    if (values.equals(rows.columns().stream().map(column -> column.value().sql()).toList())) {
      return new TranslatedQuery(select, converted);
    }
    if (select.cores().size() == 1 && select.cores().get(0) instanceof Select.Query query) {
      if (!query.distinct()) {
        // The numbers in ORDER BY and GROUP BY must go on meaning the values as they were.
        UnaryOperator<Expr> spelt = term -> SelectBlock.withoutOrdinal(term, rows.columns());
        Select.Core core =
            new Select.Query(
                false,
                TranslatedQuery.selectList(values),
                query.from(),
                query.where(),
                Expr.mapAll(query.groupBy(), spelt),
                query.having(),
                query.windows());
        List<SortTerm> order = SortTerm.mapAll(select.orderBy(), spelt);
        Select changed = Select.of(core).withCtes(select.with()).withOrder(order);
        return new TranslatedQuery(changed.withLimit(select.limit(), select.offset()), converted);
      }
    }
    Identifier alias = translator.newAlias();
    List<NamedValue> seen = rows.seenAs(alias);
    for (int i = 0; i < seen.size(); i++) {
      // A string or a parameter has yet to get its type, and means the same outside.
      if (rows.columns().get(i).value().type() == PgType.UNKNOWN) {
        seen.set(i, rows.columns().get(i));
      }
    }
    return TranslatedQuery.of(converted(seen, conversion), new Join.Derived(select, alias));
  }

  private static List<NamedValue> converted(
      List<NamedValue> columns, BiFunction<Integer, Value, Value> conversion) {
    List<NamedValue> converted = new ArrayList<>();
    for (NamedValue column : columns) {
      converted.add(
          new NamedValue(column.name(), conversion.apply(converted.size(), column.value())));
    }
    return converted;
  }

  /** Sorts a compound or a VALUES, whose ORDER BY can only name the columns of its result. */
  private static TranslatedQuery sorted(TranslatedQuery rows, List<PgSelect.Sort> orderBy) {
    List<SortTerm> terms = new ArrayList<>();
    for (PgSelect.Sort sort : orderBy) {
      int index = SelectBlock.outputIndex(sort.expression(), rows.columns(), "ORDER BY");
      if (index < 0) {
        throw PgError.unsupported(
            "an expression in the ORDER BY of a UNION or a VALUES", sort.expression().position());
      }
      Value value = rows.columns().get(index).value();
      if (!Predicates.sortKey(value).equals(value.sql())) {
        throw PgError.unsupported("sorting a UNION by an interval", sort.expression().position());
      }
      terms.add(SelectBlock.sortTerm(Sql.integer(index + 1L), sort));
    }
    return new TranslatedQuery(rows.select().withOrder(terms), rows.columns());
  }

  /** Translates a LIMIT or an OFFSET. SQLite would take a negative one for none at all. */
  private @Nullable Expr rowCount(@Nullable PgExpr written, long whenNull, Scope outer) {
    if (written == null) {
      return null;
    }
    Scope scope = new Scope(outer);
    scope.rowClause = "LIMIT";
    Value count =
        translator.coercions.cast(translator.expressions.translate(written, scope), PgType.INT8);
    if (count.isNull()) {
      return null;
    } else if (count.constant() instanceof Long constant) {
      return Sql.integer(PgNumbers.rowCount(constant));
    } else if (count.parameter() > 0) {
      int index = count.parameter() - 1;
      return translator.inputs.add(
          List.of("row count", index, whenNull),
          (given, session) ->
              given.get(index) instanceof Long rows ? PgNumbers.rowCount(rows) : whenNull);
    }
    return Expr.call(
        "coalesce", Sql.java("row_count", List.of(count.sql())), Sql.integer(whenNull));
  }
}
