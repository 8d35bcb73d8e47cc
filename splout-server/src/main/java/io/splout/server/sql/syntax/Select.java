package io.splout.server.sql.syntax;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A whole query or subquery in the syntax tree.
 *
 * @param cores one SELECT or VALUES, or several for a compound query
 * @param operators what stands between the cores
 */
public record Select(
    List<Cte> with,
    List<Core> cores,
    List<SetOperator> operators,
    List<SortTerm> orderBy,
    @Nullable Expr limit,
    @Nullable Expr offset) {
  public Select {
    with = List.copyOf(with);
    cores = List.copyOf(cores);
    operators = List.copyOf(operators);
    orderBy = List.copyOf(orderBy);
  }

  /** Makes a query of one core, with no WITH, ORDER BY or LIMIT. */
  public static Select of(Core core) {
    return new Select(List.of(), List.of(core), List.of(), List.of(), null, null);
  }

  /** Makes {@code SELECT * FROM table}. */
  public static Select allFrom(Join.Table table) {
    return of(Query.of(false, List.of(new ResultColumn.Star(null)), table));
  }

  public Select withCtes(List<Cte> ctes) {
    return new Select(ctes, cores, operators, orderBy, limit, offset);
  }

  public Select withOrder(List<SortTerm> terms) {
    return new Select(with, cores, operators, terms, limit, offset);
  }

  public Select withLimit(@Nullable Expr count, @Nullable Expr skipped) {
    return new Select(with, cores, operators, orderBy, count, skipped);
  }

  /**
   * Returns this query with an OFFSET of 0 and no LIMIT. It has the same rows, but SQLite neither
   * merges it into an outer query nor moves that query's conditions into it.
   */
  public Select fenced() {
    return withLimit(null, Expr.integer(0));
  }

  /** Tells whether no other operator stands between its cores, which holds for a single core. */
  public boolean isJoinedOnlyBy(SetOperator operator) {
    return operators.stream().allMatch(operator::equals);
  }

  public enum SetOperator {
    UNION,
    UNION_ALL,
    INTERSECT,
    EXCEPT
  }

  /**
   * A common table expression: one named query of a WITH clause.
   *
   * @param materialized null where the choice is left to SQLite
   */
  public record Cte(
      Identifier name, List<Identifier> columns, @Nullable Boolean materialized, Select body) {
    public Cte {
      columns = List.copyOf(columns);
    }
  }

  /** One part of a compound query, or the only part of a simple one. */
  public sealed interface Core {}

  /** A SELECT up to its WINDOW clause. */
  public record Query(
      boolean distinct,
      List<ResultColumn> columns,
      List<Join> from,
      @Nullable Expr where,
      List<Expr> groupBy,
      @Nullable Expr having,
      List<NamedWindow> windows)
      implements Core {
    public Query {
      columns = List.copyOf(columns);
      from = List.copyOf(from);
      groupBy = List.copyOf(groupBy);
      windows = List.copyOf(windows);
    }

    /** Makes a SELECT of these columns from all rows of one table. */
    public static Query of(boolean distinct, List<ResultColumn> columns, Join.Table table) {
      return new Query(
          distinct, columns, List.of(Join.first(table)), null, List.of(), null, List.of());
    }

    public Query withRows(List<Join> otherFrom, @Nullable Expr otherWhere) {
      return new Query(distinct, columns, otherFrom, otherWhere, groupBy, having, windows);
    }

    public Query withColumns(List<ResultColumn> others) {
      return new Query(distinct, others, from, where, groupBy, having, windows);
    }
  }

  public record Values(List<List<Expr>> rows) implements Core {
    public Values {
      rows = rows.stream().map(List::copyOf).toList();
    }
  }

  public record NamedWindow(Identifier name, Window.Definition definition) {
    public NamedWindow map(UnaryOperator<Expr> change) {
      return new NamedWindow(name, definition.map(change));
    }
  }
}
