package io.splout.server.sql.postgres.syntax;

import io.splout.server.sql.postgres.syntax.PgSelect.Alias;
import io.splout.server.sql.postgres.syntax.PgSelect.From;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Select;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses PostgreSQL's SELECT by recursive descent. This class reads the clauses, and {@link
 * PgExpressionParser} reads the expressions in them. A construct that Splout lacks is refused here
 * by its name, where the grammar alone tells so.
 */
public final class PgParser {
  private static final Set<String> QUERY_STARTS = Set.of("select", "values", "with", "table");
  private static final Set<String> AFTER_A_QUERY =
      Set.of(")", "union", "intersect", "except", "order", "limit", "offset", "fetch");
  private static final Set<String> WRITES = Set.of("insert", "update", "delete", "merge");

  private final PgTokens in;
  private final Nesting nesting = new Nesting();
  private final PgExpressionParser expressions;

  private PgParser(PgText text) {
    in = new PgTokens(text);
    expressions = new PgExpressionParser(in, nesting, this::select, this::atSelect);
  }

  /** Parses one query, or fails with a {@link PgError}. */
  public static PgSelect parse(PgText text) {
    PgParser parser = new PgParser(text);
    PgSelect select = parser.select();
    parser.in.expectEnd();
    return select;
  }

  /** Tells a query such as {@code (SELECT 1) UNION ...} from {@code (SELECT 1) + 1}. */
  private boolean atSelect() {
    int opened = 0;
    while (in.peek(opened).symbol().equals("(")) {
      opened++;
    }
    if (!QUERY_STARTS.contains(in.peek(opened).symbol())) {
      return false;
    }
    int depth = opened;
    for (int i = opened; opened > 0 && in.peek(i).kind() != PgToken.Kind.END; i++) {
      String symbol = in.peek(i).symbol();
      depth += symbol.equals("(") ? 1 : symbol.equals(")") ? -1 : 0;
      if (depth < opened) {
        opened--;
        if (!AFTER_A_QUERY.contains(in.peek(i + 1).symbol())) {
          return false;
        }
      }
    }
    return true;
  }

  private PgSelect select() {
    nesting.enter(in.position());
    List<PgSelect.Cte> with = List.of();
    if (in.accept("with")) {
      boolean recursive = in.accept("recursive");
      with = in.list(() -> cte(recursive));
    }
    PgSelect inner = union();
    List<PgSelect.Sort> orderBy = expressions.orderBy();
    PgExpr limit = limit();
    PgExpr offset = offset();
    limit = limit == null ? limit() : limit;
    if (in.at("for")) {
      throw write("SELECT FOR UPDATE or FOR SHARE");
    }
    nesting.leave(1);
    boolean limits = limit != null || offset != null;
    boolean innerLimits = inner.limit() != null || inner.offset() != null;
    if ((!with.isEmpty() && !inner.with().isEmpty())
        || (!orderBy.isEmpty() && !inner.orderBy().isEmpty())
        || (innerLimits && (limits || !orderBy.isEmpty()))) {
      throw PgError.unsupported("a clause both inside and outside a query's brackets", -1);
    }
    return new PgSelect(
        with.isEmpty() ? inner.with() : with,
        inner.body(),
        orderBy.isEmpty() ? inner.orderBy() : orderBy,
        limits ? limit : inner.limit(),
        limits ? offset : inner.offset());
  }

  private PgSelect.Cte cte(boolean recursive) {
    Alias name = aliasWithColumns();
    in.expect("as");
    Boolean materialized = null;
    if (in.at("not") || in.at("materialized")) {
      materialized = !in.accept("not");
      in.expect("materialized");
    }
    in.expect("(");
    PgSelect body = select();
    in.expect(")");
    refuseAny("search", "cycle");
    return new PgSelect.Cte(name, recursive, materialized, body);
  }

  private @Nullable PgExpr limit() {
    int position = in.position();
    if (in.accept("limit")) {
      return in.accept("all") ? PgExpr.Literal.nullAt(position) : expressions.expression();
    }
    if (!in.accept("fetch", "first") && !in.accept("fetch", "next")) {
      return null;
    }
    PgExpr count =
        in.at("row") || in.at("rows")
            ? new PgExpr.Literal(PgExpr.Literal.Kind.NUMBER, "1", position)
            : expressions.expression();
    if (!in.accept("row")) {
      in.expect("rows");
    }
    refuseAny("with ties");
    in.expect("only");
    return count;
  }

  private @Nullable PgExpr offset() {
    if (!in.accept("offset")) {
      return null;
    }
    PgExpr count = expressions.expression();
    if (!in.accept("row")) {
      in.accept("rows");
    }
    return count;
  }

  private PgSelect union() {
    return compound(Set.of("union", "except"), () -> compound(Set.of("intersect"), this::primary));
  }

  private PgSelect compound(Set<String> words, Supplier<PgSelect> operand) {
    PgSelect left = operand.get();
    int levels = 0;
    for (; words.contains(in.symbol()); levels++) {
      int position = in.position();
      nesting.enter(position);
      refuseAny("intersect all", "except all");
      String name = in.next().text().toUpperCase(Locale.ROOT);
      Select.SetOperator operator =
          in.accept("all") ? Select.SetOperator.UNION_ALL : Select.SetOperator.valueOf(name);
      in.accept("distinct");
      left = PgSelect.of(new PgSelect.Compound(operator, left, operand.get(), position));
    }
    nesting.leave(levels);
    return left;
  }

  private PgSelect primary() {
    int position = in.position();
    if (in.accept("(")) {
      PgSelect select = select();
      in.expect(")");
      return select;
    } else if (in.accept("values")) {
      return PgSelect.of(
          new PgSelect.Values(in.list(() -> in.bracketed(expressions::expression)), position));
    } else if (in.accept("table")) {
      List<PgSelect.Item> all =
          List.of(new PgSelect.Item(new PgExpr.Star(List.of(), position), null));
      return PgSelect.of(
          new PgSelect.Simple(
              false, List.of(), all, List.of(table()), null, List.of(), null, Map.of()));
    } else if (WRITES.contains(in.symbol())) {
      throw write(in.symbol().toUpperCase(Locale.ROOT));
    }
    in.expect("select");
    return PgSelect.of(simple());
  }

  private PgSelect.Simple simple() {
    List<PgExpr> distinctOn =
        in.accept("distinct", "on") ? in.bracketed(expressions::expression) : List.of();
    boolean distinct = !in.accept("all") && in.accept("distinct");
    List<PgSelect.Item> items = in.at("from") || in.atEnd() ? List.of() : in.list(this::item);
    if (in.at("into")) {
      throw write("SELECT INTO");
    }
    List<From> from = in.accept("from") ? in.list(this::joins) : List.of();
    PgExpr where = in.accept("where") ? expressions.expression() : null;
    List<PgExpr> groupBy = new ArrayList<>();
    if (in.accept("group", "by")) {
      in.list(this::groupingTerms).forEach(groupBy::addAll);
    }
    PgExpr having = in.accept("having") ? expressions.expression() : null;
    Map<String, PgSelect.Window> windows = new HashMap<>();
    if (in.accept("window")) {
      do {
        String name = in.name();
        in.expect("as");
        windows.put(name, expressions.window());
      } while (in.accept(","));
    }
    return new PgSelect.Simple(distinct, distinctOn, items, from, where, groupBy, having, windows);
  }

  private List<PgExpr> groupingTerms() {
    refuseAny("rollup (", "cube (", "grouping sets", "( )");
    PgExpr term = expressions.expression();
    return term instanceof PgExpr.Row row ? row.items() : List.of(term);
  }

  private PgSelect.Item item() {
    int position = in.position();
    if (in.accept("*")) {
      return new PgSelect.Item(new PgExpr.Star(List.of(), position), null);
    }
    PgExpr expression = expressions.expression();
    return new PgSelect.Item(expression, in.accept("as") || in.atName() ? in.label() : null);
  }

  private From joins() {
    From left = table();
    int levels = 0;
    while (true) {
      int position = in.position();
      boolean natural = in.accept("natural");
      Join.Type type = joinType();
      if (type == null) {
        if (natural) {
          throw in.unexpected();
        }
        nesting.leave(levels);
        return left;
      }
      nesting.enter(position);
      levels++;
      boolean hasCondition = !natural && type != Join.Type.CROSS;
      // In "a JOIN b JOIN c ON x ON y", the right side is a join of its own.
      From right = hasCondition ? joins() : table();
      PgExpr on = null;
      List<String> using = List.of();
      if (hasCondition && in.accept("using")) {
        using = in.bracketed(in::name);
      } else if (hasCondition) {
        in.expect("on");
        on = expressions.expression();
      }
      left = new PgSelect.Joined(type, natural, left, right, on, using, position);
    }
  }

  private Join.@Nullable Type joinType() {
    if (in.accept("join")) {
      return Join.Type.INNER;
    } else if (!Set.of("inner", "cross", "left", "right", "full").contains(in.symbol())) {
      return null;
    }
    Join.Type type = Join.Type.valueOf(in.next().text().toUpperCase(Locale.ROOT));
    in.accept("outer");
    in.expect("join");
    return type;
  }

  private From table() {
    refuseAny("lateral (", "rows from");
    // A function may read the tables before it, with or without this word.
    in.accept("lateral");
    in.accept("only");
    int position = in.position();
    if (in.accept("(")) {
      if (atSelect()) {
        PgSelect select = select();
        in.expect(")");
        return new PgSelect.Derived(select, alias());
      }
      nesting.enter(position);
      From joined = joins();
      nesting.leave(1);
      in.expect(")");
      if (alias() != null) {
        throw PgError.unsupported("an alias for a join in brackets", position);
      }
      return joined;
    }
    if (in.peek(1).symbol().equals("(")
        || (in.peek(1).symbol().equals(".") && in.peek(3).symbol().equals("("))) {
      if (!(expressions.primary() instanceof PgExpr.Call call)) {
        throw PgError.unsupported("this expression in FROM", position);
      }
      return new PgSelect.FunctionRows(call, in.accept("with", "ordinality"), alias());
    }
    List<String> qualifiers = new ArrayList<>();
    String name = in.name();
    while (in.accept(".")) {
      qualifiers.add(name);
      name = in.label();
    }
    From table = new PgSelect.Table(qualifiers, name, alias(), position);
    refuseAny("tablesample");
    return table;
  }

  private @Nullable Alias alias() {
    return in.accept("as") || in.atName() ? aliasWithColumns() : null;
  }

  private Alias aliasWithColumns() {
    int position = in.position();
    return new Alias(in.name(), in.at("(") ? in.bracketed(in::name) : List.of(), position);
  }

  /** Fails if one of these constructs comes next. Each has spaces between its tokens. */
  private void refuseAny(String... constructs) {
    for (String construct : constructs) {
      if (construct.startsWith(in.symbol()) && in.at(construct.split(" ", -1))) {
        throw PgError.unsupported(
            construct.toUpperCase(Locale.ROOT).replaceFirst("\\($", "(...)"), in.position());
      }
    }
  }

  private PgError write(String statement) {
    return new PgError(
        SqlState.READ_ONLY_SQL_TRANSACTION,
        "cannot execute " + statement + " in a read-only transaction",
        in.position());
  }
}
