package io.splout.server.sql.syntax;

import java.util.List;

/** Parses the definition of a window, which follows OVER or stands in a WINDOW clause. */
final class WindowParser {
  /** The bounds of a window's frame, from the earliest to the latest. */
  private static final List<String> FRAME_BOUNDS =
      List.of(
          "UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING", "UNBOUNDED FOLLOWING");

  private final TokenStream in;
  private final ExpressionParser expressions;

  WindowParser(TokenStream in, ExpressionParser expressions) {
    this.in = in;
    this.expressions = expressions;
  }

  Window.Definition definition() {
    in.expect("(");
    Identifier base = in.isName(0) && !in.at("partition") && !atFrame() ? in.name() : null;
    List<Expr> partitionBy = List.of();
    if (in.accept("partition")) {
      in.expect("by");
      partitionBy = in.list(expressions::expression);
    }
    List<SortTerm> orderBy = expressions.orderBy();
    Window.Frame frame = atFrame() ? frame() : null;
    in.expect(")");
    return new Window.Definition(base, partitionBy, orderBy, frame);
  }

  private boolean atFrame() {
    return in.at("rows") || in.at("range") || in.at("groups");
  }

  private Window.Frame frame() {
    String unit = in.expectOneOf("rows", "range", "groups");
    boolean between = in.accept("between");
    Window.FrameBound start = frameBound();
    Window.FrameBound end = new Window.FrameBound(null, "CURRENT ROW");
    if (between) {
      in.expect("and");
      end = frameBound();
    }
    int first = FRAME_BOUNDS.indexOf(start.keywords());
    int last = FRAME_BOUNDS.indexOf(end.keywords());
    if (first > last || last == 0 || first == FRAME_BOUNDS.size() - 1) {
      throw new SqlError(
          in.token().start(), "unsupported frame specification", "Put the earlier bound first.");
    }
    String exclude = null;
    if (in.accept("exclude")) {
      exclude = in.expectOneOf("no", "current", "group", "ties");
      if (exclude.equals("NO") || exclude.equals("CURRENT")) {
        exclude += " " + in.expectOneOf("others", "row");
      }
    }
    return new Window.Frame(unit, start, end, exclude);
  }

  private Window.FrameBound frameBound() {
    if (in.accept("current")) {
      return new Window.FrameBound(null, "CURRENT " + in.expectOneOf("row"));
    }
    if (in.accept("unbounded")) {
      return new Window.FrameBound(null, "UNBOUNDED " + in.expectOneOf("preceding", "following"));
    }
    Expr distance = expressions.expression();
    return new Window.FrameBound(distance, in.expectOneOf("preceding", "following"));
  }
}
