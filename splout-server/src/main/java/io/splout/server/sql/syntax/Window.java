package io.splout.server.sql.syntax;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What follows OVER: the rows that a window function sees. */
public sealed interface Window {
  Window map(UnaryOperator<Expr> change);

  /** A window that the WINDOW clause defines. */
  record Reference(Identifier name) implements Window {
    @Override
    public Window map(UnaryOperator<Expr> change) {
      return this;
    }
  }

  /**
   * @param base a window of the WINDOW clause that this one adds to
   */
  record Definition(
      @Nullable Identifier base,
      List<Expr> partitionBy,
      List<SortTerm> orderBy,
      @Nullable Frame frame)
      implements Window {
    public Definition {
      partitionBy = List.copyOf(partitionBy);
      orderBy = List.copyOf(orderBy);
    }

    @Override
    public Definition map(UnaryOperator<Expr> change) {
      return new Definition(
          base,
          Expr.mapAll(partitionBy, change),
          SortTerm.mapAll(orderBy, change),
          frame == null
              ? null
              : new Frame(
                  frame.unit, frame.start.map(change), frame.end.map(change), frame.exclude));
    }
  }

  /**
   * @param unit ROWS, RANGE or GROUPS
   * @param exclude the keywords after EXCLUDE, if there are any
   */
  record Frame(String unit, FrameBound start, FrameBound end, @Nullable String exclude) {}

  /**
   * One end of a frame.
   *
   * @param keywords the words after the distance, such as PRECEDING, or else the whole bound
   */
  record FrameBound(@Nullable Expr distance, String keywords) {
    FrameBound map(UnaryOperator<Expr> change) {
      return distance == null ? this : new FrameBound(change.apply(distance), keywords);
    }
  }
}
