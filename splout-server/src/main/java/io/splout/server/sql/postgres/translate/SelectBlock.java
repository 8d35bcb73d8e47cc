package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.bind.Functions;
import io.splout.server.sql.postgres.syntax.PgExpr;
import io.splout.server.sql.postgres.syntax.PgSelect;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.SortTerm;
import io.splout.server.sql.syntax.Window;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates one SELECT, with its ORDER BY. */
final class SelectBlock {
  /** PostgreSQL has the same limit. */
  private static final int MAX_COLUMNS = 1664;

  private final Translator translator;
  private final Scope outer;
  private final Scope scope;
  private final List<NamedValue> outputs = new ArrayList<>();

  SelectBlock(Translator translator, Scope outer) {
    this.translator = translator;
    this.outer = outer;
    scope = new Scope(outer);
  }

  TranslatedQuery translate(PgSelect.Simple written, List<PgSelect.Sort> orderBy) {
    List<Join> from = new FromClause(translator, outer, scope).translate(written.from());
    scope.windows.putAll(written.windows());
    scope.rowClause = "WHERE";
    Expr where = condition(written.where());
    scope.rowClause = null;
    written.items().forEach(this::addOutputs);
    List<Expr> groups = written.groupBy().stream().map(this::groupingValue).toList();
    Expr having = condition(written.having());
    List<SortTerm> order = new ArrayList<>();
    for (PgSelect.Sort sort : orderBy) {
      Value value = outputOrExpression(sort.expression(), "ORDER BY");
      order.add(sortTerm(Predicates.sortKey(value), sort));
    }
    List<Expr> values = new ArrayList<>(outputs.stream().map(c -> c.value().sql()).toList());
    if (scope.hasAggregate || !groups.isEmpty() || having != null) {
      Set<Expr> grouped = new HashSet<>();
      groups.forEach(group -> grouped.addAll(translator.reals.formsOf(group)));
      values.forEach(value -> requireGrouped(value, grouped));
      order.forEach(term -> requireGrouped(term.expression(), grouped));
      requireGrouped(Objects.requireNonNullElse(having, Expr.Literal.NULL), grouped);
    }
    if (written.distinct()) {
      outputs.forEach(column -> Predicates.requireGroupable(column.value()));
      if (!order.stream().map(SortTerm::expression).allMatch(values::contains)) {
        throw new PgError(
            SqlState.INVALID_COLUMN_REFERENCE,
            "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
      }
    }
    List<Expr> distinctOn = new ArrayList<>();
    for (PgExpr term : written.distinctOn()) {
      distinctOn.add(Predicates.equalityKey(outputOrExpression(term, "DISTINCT ON")));
    }
    if (!distinctOn.isEmpty()) {
      order.forEach(term -> values.add(term.expression()));
      Window firstOfEach = new Window.Definition(null, distinctOn, order, null);
      values.add(
          new Expr.Call(
              Identifier.of("row_number"), false, List.of(), List.of(), null, firstOfEach));
      scope.hasWindow = true;
    }
    from.addAll(translator.expressions.setFunctions.joinsFor(scope));
    Select select =
        Select.of(
            new Select.Query(
                written.distinct(),
                TranslatedQuery.selectList(values),
                from,
                where,
                Expr.mapAll(groups, this::term),
                having,
                List.of()));
    return distinctOn.isEmpty()
        ? new TranslatedQuery(select.withOrder(SortTerm.mapAll(order, this::term)), outputs)
        : firstRows(select, order);
  }

  /**
   * Finishes DISTINCT ON by keeping the rows of rank 1. After its result columns, the ranked query
   * has the values to sort by and then each row's rank.
   */
  private TranslatedQuery firstRows(Select ranked, List<SortTerm> order) {
    Identifier alias = translator.newAlias();
    TranslatedQuery all =
        TranslatedQuery.of(
            new TranslatedQuery(ranked, outputs).seenAs(alias), new Join.Derived(ranked, alias));
    List<SortTerm> terms = new ArrayList<>();
    for (SortTerm term : order) {
      terms.add(
          term.with(Sql.column(alias, TranslatedQuery.columnName(outputs.size() + terms.size()))));
    }
    Expr rank = Sql.column(alias, TranslatedQuery.columnName(outputs.size() + order.size()));
    Select.Query query = (Select.Query) all.select().cores().get(0);
    Select first = Select.of(query.withRows(query.from(), Sql.of("?1 = 1", rank)));
    return new TranslatedQuery(first.withOrder(terms), all.columns());
  }

  private @Nullable Expr condition(@Nullable PgExpr written) {
    return written == null ? null : translator.expressions.condition(written, scope);
  }

  private void addOutputs(PgSelect.Item item) {
    if (!(item.expression() instanceof PgExpr.Star star)) {
      Value value = translator.expressions.translate(item.expression(), scope);
      outputs.add(new NamedValue(ColumnNames.of(item), value));
    } else if (!star.qualifiers().isEmpty()) {
      outputs.addAll(scope.range(star.qualifiers(), star.position()).columns());
    } else if (scope.ranges.isEmpty()) {
      throw new PgError(
          SqlState.SYNTAX_ERROR, "SELECT * with no tables specified is not valid", star.position());
    } else {
      outputs.addAll(scope.columns);
    }
    if (outputs.size() > MAX_COLUMNS) {
      throw new PgError(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "A select list can have " + MAX_COLUMNS + " entries.");
    }
  }

  /** In GROUP BY, unlike in ORDER BY, a table's column goes before an alias of the same name. */
  private Expr groupingValue(PgExpr term) {
    boolean isColumn =
        term instanceof PgExpr.Name name
            && scope.columns.stream().anyMatch(column -> column.name().equals(name.column()));
    scope.rowClause = "GROUP BY";
    Value value =
        isColumn
            ? translator.expressions.translate(term, scope)
            : outputOrExpression(term, "GROUP BY");
    scope.rowClause = null;
    Predicates.requireGroupable(value);
    return value.sql();
  }

  private Value outputOrExpression(PgExpr term, String clause) {
    int index = outputIndex(term, outputs, clause);
    return index < 0 ? translator.expressions.translate(term, scope) : outputs.get(index).value();
  }

  /** Returns the result column that a number or a bare name stands for, or else -1. */
  static int outputIndex(PgExpr term, List<NamedValue> outputs, String clause) {
    if (term instanceof PgExpr.Literal literal && literal.kind() == PgExpr.Literal.Kind.NUMBER) {
      int number = literal.text().matches("[0-9]{1,9}") ? Integer.parseInt(literal.text()) : 0;
      if (number < 1 || number > outputs.size()) {
        throw new PgError(
            SqlState.INVALID_COLUMN_REFERENCE,
            "%s position %.20s is not in select list".formatted(clause, literal.text()),
            term.position());
      }
      return number - 1;
    }
    int found = -1;
    if (term instanceof PgExpr.Name name && name.qualifiers().isEmpty()) {
      for (int i = outputs.size() - 1; i >= 0; i--) {
        if (outputs.get(i).name().equals(name.column())) {
          if (found >= 0 && !outputs.get(found).equals(outputs.get(i))) {
            throw new PgError(
                SqlState.AMBIGUOUS_COLUMN,
                "%s \"%.100s\" is ambiguous".formatted(clause, name.column()),
                term.position());
          }
          found = i;
        }
      }
    }
    return found;
  }

  /** Writes a term of GROUP BY or ORDER BY as the number of a result column, where it is one. */
  private Expr term(Expr value) {
    for (int i = 0; i < outputs.size(); i++) {
      if (outputs.get(i).value().sql().equals(value)) {
        return Sql.integer(i + 1L);
      }
    }
    return notAnOrdinal(value);
  }

  /** Undoes {@link #term}. */
  static Expr withoutOrdinal(Expr term, List<NamedValue> outputs) {
    return term instanceof Expr.Literal number && number.kind() == Expr.Literal.Kind.NUMBER
        ? notAnOrdinal(outputs.get(Integer.parseInt(number.text()) - 1).value().sql())
        : term;
  }

  /** SQLite would take an integer for a column's number. Any constant sorts and groups alike. */
  private static Expr notAnOrdinal(Expr value) {
    Expr unsigned = value;
    while (unsigned.is(Operator.NEGATE) || unsigned.is(Operator.PLUS)) {
      unsigned = unsigned.parts().get(0);
    }
    return unsigned instanceof Expr.Literal ? Expr.Literal.NULL : value;
  }

  static SortTerm sortTerm(Expr key, PgSelect.Sort written) {
    SortTerm.Nulls nulls = written.nullsFirst() ? SortTerm.Nulls.FIRST : SortTerm.Nulls.LAST;
    boolean asInSqlite = written.nullsFirst() != written.descending();
    return new SortTerm(key, written.descending(), asInSqlite ? SortTerm.Nulls.DEFAULT : nulls);
  }

  /** SQLite would take a column that is not grouped from any one of the group's rows. */
  private void requireGrouped(Expr value, Set<Expr> groups) {
    if (groups.contains(value)
        || (value instanceof Expr.Call call && Functions.isAggregate(call))) {
      return;
    }
    if (value instanceof Expr.Name name && scope.aliases.contains(name.table())) {
      String column =
          scope.columns.stream()
              .filter(known -> known.value().sql().equals(value))
              .map(NamedValue::name)
              .findFirst()
              .orElse(name.column().text());
      throw new PgError(
          SqlState.GROUPING_ERROR,
          "column \"%s\" must appear in the GROUP BY clause or be used in an aggregate function"
              .formatted(column));
    }
    value.parts().forEach(part -> requireGrouped(part, groups));
  }
}
