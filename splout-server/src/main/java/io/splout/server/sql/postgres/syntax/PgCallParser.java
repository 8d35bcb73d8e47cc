package io.splout.server.sql.postgres.syntax;

import io.splout.server.sql.postgres.syntax.PgExpressionParser.Level;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Parses names, calls of functions, and the clauses that a call may have. */
final class PgCallParser {
  /** The functions that are written without brackets. */
  private static final Set<String> KEYWORD_FUNCTIONS =
      Set.of(
          "current_date",
          "current_time",
          "current_timestamp",
          "localtime",
          "localtimestamp",
          "current_user",
          "current_role",
          "session_user",
          "user",
          "current_catalog",
          "current_schema");

  private static final Set<String> SYSTEM_SCHEMAS = Set.of("pg_catalog", "information_schema");

  private final PgTokens in;
  private final Function<Level, PgExpr> expressionAbove;

  PgCallParser(PgTokens in, Function<Level, PgExpr> expressionAbove) {
    this.in = in;
    this.expressionAbove = expressionAbove;
  }

  private PgExpr expression() {
    return expressionAbove.apply(Level.NONE);
  }

  PgExpr nameOrCall() {
    int position = in.position();
    boolean isKeywordFunction = KEYWORD_FUNCTIONS.contains(in.symbol());
    if (isKeywordFunction && !in.peek(1).symbol().equals("(")) {
      return new PgExpr.Call(in.next().text(), List.of(), position);
    }
    List<String> qualifiers = new ArrayList<>();
    boolean mayBeReserved = isKeywordFunction || in.at("left", "(") || in.at("right", "(");
    String name = mayBeReserved ? in.label() : in.name();
    while (in.accept(".")) {
      qualifiers.add(name);
      if (in.accept("*")) {
        return new PgExpr.Star(qualifiers, position);
      }
      name = in.label();
    }
    if (!in.accept("(")) {
      return new PgExpr.Name(qualifiers, name, position);
    } else if (!SYSTEM_SCHEMAS.containsAll(qualifiers)) {
      throw PgError.unsupported("a function outside pg_catalog", position);
    }
    PgExpr.Call special = qualifiers.isEmpty() ? specialCall(name, position) : null;
    if (special != null) {
      in.expect(")");
      return special;
    }
    return call(name, position);
  }

  /** Reads the arguments of a function that SQL spells with keywords, or else returns null. */
  private PgExpr.@Nullable Call specialCall(String name, int position) {
    switch (name) {
      case "extract" -> {
        PgExpr field = new PgExpr.Literal(PgExpr.Literal.Kind.STRING, in.next().text(), position);
        in.expect("from");
        return new PgExpr.Call(name, List.of(field, expression()), position);
      }
      case "position" -> {
        PgExpr sought = expressionAbove.apply(Level.MEMBERSHIP);
        in.expect("in");
        return new PgExpr.Call(name, List.of(expression(), sought), position);
      }
      case "substring", "overlay" -> {
        List<PgExpr> arguments = in.list(this::expression);
        if (in.accept("placing")) {
          arguments.add(expression());
        }
        if (in.accept("from")) {
          arguments.add(expression());
        } else if (in.at("for")) {
          arguments.add(new PgExpr.Literal(PgExpr.Literal.Kind.NUMBER, "1", position));
        }
        if (in.accept("for")) {
          arguments.add(new PgExpr.Cast(expression(), PgType.INT4, List.of(), position));
        }
        return new PgExpr.Call(name, arguments, position);
      }
      case "trim" -> {
        return trim(position);
      }
      default -> {
        return null;
      }
    }
  }

  private PgExpr.Call trim(int position) {
    String function = in.at("leading") ? "ltrim" : in.at("trailing") ? "rtrim" : "btrim";
    if (in.at("leading") || in.at("trailing") || in.at("both")) {
      in.next();
    }
    in.accept("from");
    List<PgExpr> arguments = in.list(this::expression);
    if (in.accept("from")) {
      arguments.add(0, expression());
    }
    return new PgExpr.Call(function, arguments, position);
  }

  private PgExpr call(String name, int position) {
    if (in.at("variadic")) {
      throw PgError.unsupported("VARIADIC", in.position());
    }
    boolean distinct = !in.accept("all") && in.accept("distinct");
    List<PgExpr> arguments = in.accept("*") || in.at(")") ? List.of() : in.list(this::expression);
    List<PgSelect.Sort> orderBy = orderBy();
    in.expect(")");
    if (in.accept("within", "group", "(")) {
      if (!name.equals("percentile_cont")) {
        throw PgError.unsupported("%.60s() WITHIN GROUP".formatted(name), position);
      }
      orderBy = orderBy();
      in.expect(")");
    }
    PgExpr filter = null;
    if (in.accept("filter", "(", "where")) {
      filter = expression();
      in.expect(")");
    }
    PgSelect.Window window = null;
    if (in.accept("over")) {
      int start = in.position();
      window =
          in.at("(") ? window() : new PgSelect.Window(in.name(), List.of(), List.of(), null, start);
    }
    return new PgExpr.Call(name, arguments, distinct, orderBy, filter, window, position);
  }

  /** Reads an ORDER BY if one is next. */
  List<PgSelect.Sort> orderBy() {
    return in.accept("order", "by") ? in.list(this::sort) : List.of();
  }

  /** Unless a query says otherwise, NULL sorts as if it were larger than any value. */
  private PgSelect.Sort sort() {
    PgExpr expression = expression();
    if (in.at("using")) {
      throw PgError.unsupported("ORDER BY ... USING", in.position());
    }
    boolean descending = !in.accept("asc") && in.accept("desc");
    boolean nullsFirst = in.accept("nulls", "first") || (!in.accept("nulls", "last") && descending);
    return new PgSelect.Sort(expression, descending, nullsFirst);
  }

  PgSelect.Window window() {
    int position = in.position();
    in.expect("(");
    String base = in.atName() && !in.at("partition") && !atFrame() ? in.name() : null;
    List<PgExpr> partitionBy = in.accept("partition", "by") ? in.list(this::expression) : List.of();
    List<PgSelect.Sort> orderBy = orderBy();
    PgSelect.Frame frame = atFrame() ? frame() : null;
    in.expect(")");
    return new PgSelect.Window(base, partitionBy, orderBy, frame, position);
  }

  private boolean atFrame() {
    return in.at("rows") || in.at("range") || in.at("groups");
  }

  private PgSelect.Frame frame() {
    String unit = oneOf("rows", "range", "groups");
    boolean between = in.accept("between");
    PgSelect.FrameBound start = bound();
    PgSelect.FrameBound end = new PgSelect.FrameBound(null, "CURRENT ROW");
    if (between) {
      in.expect("and");
      end = bound();
    }
    String exclude =
        in.accept("exclude") ? oneOf("current row", "group", "ties", "no others") : null;
    return new PgSelect.Frame(unit, start, end, exclude);
  }

  private PgSelect.FrameBound bound() {
    return in.at("unbounded") || in.at("current")
        ? new PgSelect.FrameBound(
            null, oneOf("current row", "unbounded preceding", "unbounded following"))
        : new PgSelect.FrameBound(expression(), oneOf("preceding", "following"));
  }

  /** Moves past one of the phrases, and returns it in upper case. */
  private String oneOf(String... phrases) {
    for (String phrase : phrases) {
      if (in.accept(phrase.split(" ", -1))) {
        return phrase.toUpperCase(Locale.ROOT);
      }
    }
    throw in.unexpected();
  }
}
