package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.catalog.CatalogTable;
import io.splout.server.sql.postgres.syntax.PgExpr;
import io.splout.server.sql.postgres.syntax.PgSelect;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Translates the FROM clause of one SELECT, and adds its tables and columns to the scope. */
final class FromClause {
  /** One table, or several that are joined. */
  private record Part(List<Join> joins, List<Scope.Range> ranges, List<NamedValue> columns) {
    Join.Table asOneTable() {
      return joins.size() == 1 ? joins.get(0).table() : new Join.Nested(joins, null);
    }
  }

  private final Translator translator;
  private final Scope outer;
  private final Scope scope;

  /** The tables so far, which the arguments of a function may read. */
  private final Scope earlier;

  FromClause(Translator translator, Scope outer, Scope scope) {
    this.translator = translator;
    this.outer = outer;
    this.scope = scope;
    earlier = new Scope(outer);
    earlier.rowClause = "functions in FROM";
  }

  List<Join> translate(List<PgSelect.From> items) {
    List<Join> joins = new ArrayList<>();
    for (PgSelect.From item : items) {
      Part part = part(item);
      // SQLite joins from left to right, whereas in PostgreSQL a comma binds less than a JOIN.
      if (!joins.isEmpty() && part.joins.stream().anyMatch(join -> join.type().keepsRightRows())) {
        joins.add(Join.first(part.asOneTable()));
      } else {
        joins.addAll(part.joins);
      }
      scope.ranges.addAll(part.ranges);
      scope.columns.addAll(part.columns);
    }
    return joins;
  }

  private Part part(PgSelect.From item) {
    if (item instanceof PgSelect.Joined joined) {
      return join(joined, part(joined.left()), part(joined.right()));
    } else if (item instanceof PgSelect.FunctionRows rows
        && CatalogTable.isFunction(rows.call().name())
        && rows.call().arguments().isEmpty()
        && !rows.withOrdinality()) {
      PgExpr.Call call = rows.call();
      return part(
          new PgSelect.Table(List.of("pg_catalog"), call.name(), rows.alias(), call.position()));
    }
    Identifier alias = translator.newAlias();
    scope.aliases.add(alias);
    if (item instanceof PgSelect.Derived derived) {
      TranslatedQuery rows = translator.queries.translate(derived.select(), outer);
      Scope.Range range = new Scope.Range(null, "", rows.seenAs(alias));
      return single(new Join.Derived(rows.select(), alias), range, derived.alias());
    } else if (item instanceof PgSelect.FunctionRows function) {
      return function(function, alias);
    }
    PgSelect.Table table = (PgSelect.Table) item;
    Scope.Cte cte = table.qualifiers().isEmpty() ? outer.cte(table.name()) : null;
    if (cte != null) {
      Scope.Range range = new Scope.Range(null, table.name(), cte.rows().seenAs(alias));
      return single(Join.Named.of(cte.sqliteName().text(), alias), range, table.alias());
    }
    TableResolver.Opened opened = translator.tables.open(table, alias);
    Scope.Range range = new Scope.Range(opened.schema(), opened.name(), opened.columns());
    return single(opened.sql(), range, table.alias());
  }

  private Part function(PgSelect.FunctionRows written, Identifier alias) {
    PgExpr.Call call = written.call();
    ExpressionTranslator expressions = translator.expressions;
    SetFunctions.Expansion expansion = expressions.setFunctions.expansion(call, earlier);
    String name = written.alias() == null ? call.name() : written.alias().name();
    List<NamedValue> columns = new ArrayList<>();
    Join.Table table;
    Expr ordinality;
    if (expansion == null) {
      Value value = expressions.translate(call, earlier);
      table = Sql.elementsOf(Sql.java("array", List.of(value.sql())), alias);
      Value read = Value.opaque(Sql.column(alias, "value"), value.type());
      columns.add(new NamedValue(name, read.withScale(value.scale())));
      ordinality = Sql.integer(1);
    } else {
      table = Sql.elementsOf(expansion.array(), alias);
      boolean namesItself = call.name().contains("array_elements");
      columns.add(new NamedValue(namesItself ? "value" : name, expansion.row().apply(alias)));
      ordinality = Sql.of("?1 + 1", Sql.column(alias, "key"));
    }
    if (written.withOrdinality()) {
      columns.add(new NamedValue("ordinality", Value.of(ordinality, PgType.INT8)));
    }
    if (call.name().contains("array_elements")) {
      // The alias of a function with one column also stands for that column.
      scope.shorthands.add(new NamedValue(name, columns.get(0).value()));
    }
    return single(table, new Scope.Range(null, name, columns), written.alias());
  }

  private Part single(Join.Table table, Scope.Range own, PgSelect.@Nullable Alias alias) {
    Scope.Range range =
        alias == null ? own : new Scope.Range(null, alias.name(), renamed(own.columns(), alias));
    for (Scope.Range other : earlier.ranges) {
      if (!range.name().isEmpty()
          && other.name().equals(range.name())
          && Objects.equals(other.schema(), range.schema())) {
        throw new PgError(
            SqlState.DUPLICATE_ALIAS,
            "table name \"%.100s\" specified more than once".formatted(range.name()));
      }
    }
    earlier.ranges.add(range);
    earlier.columns.addAll(range.columns());
    return new Part(List.of(Join.first(table)), List.of(range), range.columns());
  }

  static List<NamedValue> renamed(List<NamedValue> columns, PgSelect.Alias alias) {
    if (alias.columns().size() > columns.size()) {
      throw new PgError(
          SqlState.INVALID_COLUMN_REFERENCE,
          "table \"%.100s\" has %d columns available but %d columns specified"
              .formatted(alias.name(), columns.size(), alias.columns().size()),
          alias.position());
    }
    List<NamedValue> renamed = new ArrayList<>(columns);
    for (int i = 0; i < alias.columns().size(); i++) {
      renamed.set(i, new NamedValue(alias.columns().get(i), columns.get(i).value()));
    }
    return renamed;
  }

  private Part join(PgSelect.Joined written, Part left, Part right) {
    Scope both = new Scope(outer);
    both.rowClause = "JOIN conditions";
    both.ranges.addAll(left.ranges);
    both.ranges.addAll(right.ranges);
    both.columns.addAll(left.columns);
    both.columns.addAll(right.columns);
    List<Expr> conditions = new ArrayList<>();
    if (written.on() != null) {
      conditions.add(translator.expressions.condition(written.on(), both));
    }
    List<NamedValue> columns = new ArrayList<>();
    for (String name : written.natural() ? commonNames(left, right) : written.using()) {
      Value one = take(name, left, both.columns, written.position());
      Value other = take(name, right, both.columns, written.position());
      conditions.add(translator.expressions.predicates.compare("=", one, other).sql());
      columns.add(new NamedValue(name, merged(written.type(), one, other)));
    }
    columns.addAll(both.columns);
    // SQLite would take CROSS JOIN for an order in which to read the tables.
    Join.Type type = written.type() == Join.Type.CROSS ? Join.Type.COMMA : written.type();
    Expr on = conditions.isEmpty() ? null : Sql.chain(Operator.AND, conditions);
    List<Join> joins = new ArrayList<>(left.joins);
    joins.add(new Join(type, false, right.asOneTable(), on, List.of()));
    return new Part(joins, both.ranges, columns);
  }

  private static List<String> commonNames(Part left, Part right) {
    Set<String> others = right.columns.stream().map(NamedValue::name).collect(Collectors.toSet());
    return left.columns.stream().map(NamedValue::name).filter(others::contains).toList();
  }

  /** Finds a column of USING on one side, and removes it from the join's other columns. */
  private static Value take(String name, Part side, List<NamedValue> others, int position) {
    Scope alone = new Scope(null);
    alone.columns.addAll(side.columns);
    Value value = alone.resolve(new PgExpr.Name(List.of(), name, position));
    others.removeIf(column -> column.value().equals(value));
    return value;
  }

  private Value merged(Join.Type type, Value left, Value right) {
    List<Value> sides = translator.coercions.unify(List.of(left, right), "JOIN/USING");
    return switch (type) {
      case RIGHT -> sides.get(1);
      case FULL -> sides.get(0).with(Sql.call("coalesce", Value.sqlOf(sides)));
      default -> sides.get(0);
    };
  }
}
