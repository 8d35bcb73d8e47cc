package io.splout.server.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table of a FROM clause, and how it is joined to the tables before it. The first table of a
 * clause has the type {@link Type#COMMA} and no condition.
 */
public record Join(
    Type type, boolean natural, Table table, @Nullable Expr on, List<Identifier> using) {
  public Join {
    using = List.copyOf(using);
  }

  public static Join first(Table table) {
    return new Join(Type.COMMA, false, table, null, List.of());
  }

  public Join with(Table otherTable, @Nullable Expr otherCondition) {
    return new Join(type, natural, otherTable, otherCondition, using);
  }

  public enum Type {
    COMMA,
    INNER,
    CROSS,
    LEFT,
    RIGHT,
    FULL;

    /** Tells whether the join keeps rows of its own table that match no earlier row. */
    public boolean keepsRightRows() {
      return this == RIGHT || this == FULL;
    }
  }

  /** Anything that gives rows in a FROM clause. */
  public sealed interface Table {
    @Nullable Identifier alias();
  }

  /**
   * A table, a view, a common table expression or a table-valued function.
   *
   * @param arguments null unless it is written as a call
   * @param index the index that INDEXED BY names
   */
  public record Named(
      @Nullable Identifier schema,
      Identifier name,
      @Nullable List<Expr> arguments,
      @Nullable Identifier alias,
      @Nullable Identifier index,
      boolean notIndexed)
      implements Table {
    public static Named of(String name) {
      return new Named(null, Identifier.of(name), null, null, null, false);
    }

    public static Named of(String name, Identifier alias) {
      return new Named(null, Identifier.of(name), null, alias, null, false);
    }

    /** Returns this table as {@code main.table}, which no common table expression can hide. */
    public Named inMainSchema() {
      return new Named(Identifier.of("main"), name, arguments, alias, index, notIndexed);
    }

    public Named withArguments(List<Expr> others) {
      return new Named(schema, name, List.copyOf(others), alias, index, notIndexed);
    }
  }

  /** A subquery in a FROM clause. */
  public record Derived(Select select, @Nullable Identifier alias) implements Table {}

  /** Joins in brackets. */
  public record Nested(List<Join> joins, @Nullable Identifier alias) implements Table {
    public Nested {
      joins = List.copyOf(joins);
    }
  }
}
