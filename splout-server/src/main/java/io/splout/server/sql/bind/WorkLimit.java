package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Printer;
import io.splout.server.sql.syntax.SqlError;

/**
 * Limits the work of binding one query. A short query can be a huge one in effect, because each use
 * of a common table expression and each {@code *} may double its size.
 */
public final class WorkLimit {
  /** How many columns and expressions a query may grow by, beyond the tokens that it has. */
  public static final int MAX_GROWTH = 100_000;

  /** The binder calls itself for each level, so this limit protects the thread's stack. */
  private static final int MAX_DEPTH = 1500;

  /** This many steps of a search through a list cost as much as binding one expression. */
  private static final int SEARCH_STEPS_PER_EXPRESSION = 32;

  /** Thrown when a query passes a limit lower than {@link #MAX_GROWTH}. */
  public static final class NeedsMoreWork extends RuntimeException {
    private static final long serialVersionUID = 1;

    NeedsMoreWork() {
      super(null, null, false, false);
    }
  }

  private final int growth;
  private final int allowed;
  private int spent;
  private int depth;

  WorkLimit(int tokens, int growth) {
    this.growth = growth;
    allowed = tokens + growth;
  }

  int spent() {
    return spent;
  }

  /** Counts this many more columns or expressions, and fails once there are too many. */
  void spend(int nodes) {
    spent += nodes;
    if (spent <= allowed) {
      return;
    }
    if (growth < MAX_GROWTH) {
      throw new NeedsMoreWork();
    }
    throw new SqlError(
        -1,
        "With its WITH tables, aliases and stars written out, the query grows by over %d columns and expressions"
            .formatted(MAX_GROWTH),
        "Use each WITH table and alias fewer times, or list the columns that you need.");
  }

  /** Counts a search through a list, whose steps cost far less than binding an expression does. */
  void spendOnSearch(long steps) {
    spend((int) Math.min(steps / SEARCH_STEPS_PER_EXPRESSION, allowed + 1L));
  }

  /** Counts an expression that a rewrite is about to write once more. */
  Expr copy(Expr expression) {
    spend(expression instanceof Bound.Subquery subquery ? sizeOf(subquery) : 1);
    for (Expr part : expression.parts()) {
      copy(part);
    }
    return expression;
  }

  /** SQLite and the planner write a result column out wherever its alias or its number is used. */
  void copyIfAlias(Expr expression) {
    if (expression.withoutCollate() instanceof Bound.OutputRef alias) {
      copy(alias.output().expression());
    }
  }

  private static int sizeOf(Bound.Subquery subquery) {
    return 1 + Printer.print(subquery).sql().length() / 4;
  }

  /** Goes some levels deeper, or with a negative number comes back. */
  void descend(int levels) {
    depth += levels;
    if (depth > MAX_DEPTH) {
      throw new SqlError(
          -1,
          "With its WITH tables written out, the query is nested too deeply",
          "Use a shorter chain of WITH tables, and fewer calls within each other.");
    }
  }
}
