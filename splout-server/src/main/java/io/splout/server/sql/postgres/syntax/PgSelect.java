package io.splout.server.sql.postgres.syntax;

import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Select;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A whole query or subquery as PostgreSQL's grammar reads it. */
public record PgSelect(
    List<Cte> with,
    Body body,
    List<Sort> orderBy,
    @Nullable PgExpr limit,
    @Nullable PgExpr offset) {

  static PgSelect of(Body body) {
    return new PgSelect(List.of(), body, List.of(), null, null);
  }

  public record Cte(Alias name, boolean recursive, @Nullable Boolean materialized, PgSelect body) {}

  /** The name of a table within a query, with new names for its first columns. */
  public record Alias(String name, List<String> columns, int position) {}

  public record Sort(PgExpr expression, boolean descending, boolean nullsFirst) {}

  public sealed interface Body {}

  /** A SELECT up to its WINDOW clause. */
  public record Simple(
      boolean distinct,
      List<PgExpr> distinctOn,
      List<Item> items,
      List<From> from,
      @Nullable PgExpr where,
      List<PgExpr> groupBy,
      @Nullable PgExpr having,
      Map<String, Window> windows)
      implements Body {}

  public record Values(List<List<PgExpr>> rows, int position) implements Body {}

  public record Compound(Select.SetOperator operator, PgSelect left, PgSelect right, int position)
      implements Body {}

  /** One entry of a select list. */
  public record Item(PgExpr expression, @Nullable String alias) {}

  /**
   * @param base a window of the WINDOW clause that this one adds to
   */
  public record Window(
      @Nullable String base,
      List<PgExpr> partitionBy,
      List<Sort> orderBy,
      @Nullable Frame frame,
      int position) {}

  /** The words of a frame are in upper case, and are the same in SQLite. */
  public record Frame(String unit, FrameBound start, FrameBound end, @Nullable String exclude) {}

  public record FrameBound(@Nullable PgExpr distance, String keywords) {}

  /** Anything that gives rows in a FROM clause. */
  public sealed interface From {}

  public record Table(List<String> qualifiers, String name, @Nullable Alias alias, int position)
      implements From {}

  public record Derived(PgSelect select, @Nullable Alias alias) implements From {}

  public record FunctionRows(PgExpr.Call call, boolean withOrdinality, @Nullable Alias alias)
      implements From {}

  public record Joined(
      Join.Type type,
      boolean natural,
      From left,
      From right,
      @Nullable PgExpr on,
      List<String> using,
      int position)
      implements From {}
}
