package io.splout.server.sql.plan;

import io.splout.server.sql.bind.Block;
import io.splout.server.sql.bind.Bound;
import io.splout.server.sql.bind.Relation;
import io.splout.server.sql.bind.Source;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.SortTerm;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes a bound query out as a syntax tree that needs no WITH clause around it, so that any part
 * of a query can become a statement of its own. Subclasses choose what stands for each table and
 * for each subquery.
 */
abstract class Rebuilder {
  /** Returns what stands for a table of the manifest. */
  abstract Join.Table table(Source source, Join.Named written);

  /** Returns what stands for a subquery in a FROM clause, or for a common table expression. */
  abstract Select derived(Relation relation);

  /** Returns what stands for a subquery in an expression. */
  abstract Select subquery(Relation relation);

  /** Returns the conditions of a WHERE or an ON that must still be checked. */
  @Nullable Expr remaining(@Nullable Expr condition) {
    return condition;
  }

  Select.Core core(Select.Core core, Block block) {
    if (core instanceof Select.Values values) {
      return new Select.Values(
          values.rows().stream().map(row -> Expr.mapAll(row, this::expression)).toList());
    }
    Select.Query query = (Select.Query) core;
    List<Join> from = joins(query.from(), block.sources().iterator());
    return withSubqueries(query).withRows(from, optional(remaining(query.where())));
  }

  /** Rebuilds a query whose cores read the sources of these blocks. */
  final Select select(Select select, List<Block> blocks) {
    List<Select.Core> cores = new ArrayList<>();
    for (int i = 0; i < blocks.size(); i++) {
      cores.add(core(select.cores().get(i), blocks.get(i)));
    }
    return around(select, cores);
  }

  /** Returns the query's ORDER BY and LIMIT around other cores. */
  final Select around(Select select, List<Select.Core> cores) {
    return new Select(
        List.of(),
        cores,
        select.operators(),
        SortTerm.mapAll(select.orderBy(), this::expression),
        optional(select.limit()),
        optional(select.offset()));
  }

  /** Rebuilds every clause but FROM and WHERE. */
  final Select.Query withSubqueries(Select.Query query) {
    List<ResultColumn> columns = new ArrayList<>();
    for (ResultColumn column : query.columns()) {
      columns.add(
          column instanceof ResultColumn.Single single
              ? new ResultColumn.Single(expression(single.expression()), single.alias(), "")
              : column);
    }
    return new Select.Query(
        query.distinct(),
        columns,
        query.from(),
        query.where(),
        Expr.mapAll(query.groupBy(), this::expression),
        optional(query.having()),
        query.windows().stream().map(window -> window.map(this::expression)).toList());
  }

  Expr expression(Expr node) {
    if (node instanceof Bound.Subquery inner) {
      return new Expr.Subquery(subquery(inner.relation()));
    }
    return node.mapThroughOperators(this::expression);
  }

  private @Nullable Expr optional(@Nullable Expr node) {
    return node == null ? null : expression(node);
  }

  private List<Join> joins(List<Join> joins, Iterator<Source> sources) {
    List<Join> rebuilt = new ArrayList<>();
    for (Join join : joins) {
      Join.Table table =
          join.table() instanceof Join.Nested nested
              ? new Join.Nested(joins(nested.joins(), sources), nested.alias())
              : source(sources.next(), join.table());
      rebuilt.add(join.with(table, optional(remaining(join.on()))));
    }
    return rebuilt;
  }

  private Join.Table source(Source source, Join.Table written) {
    Relation relation = source.derived();
    if (!(written instanceof Join.Named named)) {
      return new Join.Derived(derived(Objects.requireNonNull(relation)), written.alias());
    }
    if (relation == null) {
      List<Expr> arguments = named.arguments();
      Join.Named rebuilt =
          arguments == null ? named : named.withArguments(Expr.mapAll(arguments, this::expression));
      return source.kind() == Source.Kind.TABLE ? table(source, rebuilt) : rebuilt;
    }
    // The definition keeps its name, by which a recursive query reads itself.
    List<Identifier> columns =
        source.hasUnknownFields()
            ? List.of()
            : source.fields().stream().map(field -> Identifier.of(field.name())).toList();
    Select.Cte cte = new Select.Cte(named.name(), columns, null, derived(relation));
    Select all = Select.allFrom(Join.Named.of(named.name().text())).withCtes(List.of(cte));
    return new Join.Derived(all, Identifier.of(source.name()));
  }
}
