package io.splout.server.sql.syntax;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Parses SQLite's SELECT statement by recursive descent. This class reads the clauses, and {@link
 * ExpressionParser} reads the expressions in them. Together they accept every SELECT that SQLite
 * does, within the limits on nesting. What they accept beyond that, SQLite refuses later.
 */
public final class Parser {
  /** SQLite takes this many words before JOIN, as in NATURAL LEFT OUTER JOIN. */
  private static final int MAX_JOIN_WORDS = 3;

  private final TokenStream in;
  private final ExpressionParser expressions;

  /** Collects the {@link Statement#comparedLiterals}. */
  private final Set<Integer> comparedLiterals = new HashSet<>();

  /** How many result columns enclose the current token. */
  private int enclosingColumns;

  /** Whether the statement has an INDEXED BY. */
  private boolean namesIndex;

  private Parser(List<Token> tokens, Function<Token, Expr> placeholders) {
    in = new TokenStream(tokens);
    expressions = new ExpressionParser(in, placeholders, this::select);
  }

  /** Parses the tokens of one statement, or fails with a {@link SqlError}. */
  public static Statement parse(List<Token> tokens) {
    Placeholders placeholders = new Placeholders();
    Parser parser = new Parser(tokens, token -> new Expr.Parameter(placeholders.add(token)));
    String prefix = "";
    if (parser.in.accept("explain")) {
      prefix = "EXPLAIN ";
      if (parser.in.accept("query")) {
        parser.in.expect("plan");
        prefix += "QUERY PLAN ";
      }
    }
    Select select = parser.select();
    if (!parser.in.atEnd()) {
      throw parser.in.unexpected();
    }
    // SQLite must see the literals to accept INDEXED BY on a partial index, and to explain them.
    boolean keepsLiterals = parser.namesIndex || !prefix.isEmpty();
    Set<Integer> compared = keepsLiterals ? Set.of() : Set.copyOf(parser.comparedLiterals);
    return new Statement(prefix, select, placeholders, compared);
  }

  /** Parses one expression, and puts a given tree in the place of each of its placeholders. */
  public static Expr expression(List<Token> tokens, Function<Token, Expr> placeholders) {
    Parser parser = new Parser(tokens, placeholders);
    Expr expression = parser.expressions.expression();
    if (!parser.in.atEnd()) {
      throw parser.in.unexpected();
    }
    return expression;
  }

  private Select select() {
    expressions.enter();
    List<Select.Cte> with = List.of();
    if (in.accept("with")) {
      in.accept("recursive");
      Set<String> taken = new HashSet<>();
      with = in.list(() -> cte(taken));
    }
    List<Select.Core> cores = new ArrayList<>(List.of(core()));
    List<Select.SetOperator> operators = new ArrayList<>();
    for (var operator = setOperator(); operator != null; operator = setOperator()) {
      operators.add(operator);
      cores.add(core());
    }
    List<SortTerm> orderBy = List.of();
    Expr limit = null;
    Expr offset = null;
    if (cores.get(cores.size() - 1) instanceof Select.Query) {
      orderBy = expressions.orderBy();
      if (in.accept("limit")) {
        limit = expressions.expression();
        if (in.accept("offset")) {
          offset = expressions.expression();
        } else if (in.accept(",")) {
          offset = limit;
          limit = expressions.expression();
        }
      }
    }
    expressions.leave();
    return new Select(with, cores, operators, orderBy, limit, offset);
  }

  private Select.Cte cte(Set<String> taken) {
    Identifier name = in.name();
    if (!taken.add(name.folded())) {
      throw new SqlError(
          name.position(), "duplicate WITH table name: " + name.text(), "Rename one of them.");
    }
    List<Identifier> columns = in.at("(") ? names() : List.of();
    in.expect("as");
    Boolean materialized = null;
    if (in.at("not") || in.at("materialized")) {
      materialized = !in.accept("not");
      in.expect("materialized");
    }
    in.expect("(");
    Select body = select();
    in.expect(")");
    return new Select.Cte(name, columns, materialized, body);
  }

  private List<Identifier> names() {
    in.expect("(");
    List<Identifier> names = in.list(in::name);
    in.expect(")");
    return names;
  }

  private Select.@Nullable SetOperator setOperator() {
    if (in.accept("union")) {
      return in.accept("all") ? Select.SetOperator.UNION_ALL : Select.SetOperator.UNION;
    }
    if (in.accept("intersect")) {
      return Select.SetOperator.INTERSECT;
    }
    return in.accept("except") ? Select.SetOperator.EXCEPT : null;
  }

  private Select.Core core() {
    if (in.accept("values")) {
      return new Select.Values(in.list(this::row));
    }
    in.expect("select");
    boolean distinct = expressions.distinct();
    List<ResultColumn> columns = in.list(this::resultColumn);
    List<Join> from = in.accept("from") ? joins() : List.of();
    Expr where = in.accept("where") ? filter() : null;
    List<Expr> groupBy = List.of();
    if (in.accept("group")) {
      in.expect("by");
      groupBy = in.list(expressions::expression);
    }
    Expr having = in.accept("having") ? expressions.expression() : null;
    List<Select.NamedWindow> windows = List.of();
    if (in.atWindowClause()) {
      in.next();
      windows = in.list(this::namedWindow);
    }
    return new Select.Query(distinct, columns, from, where, groupBy, having, windows);
  }

  private List<Expr> row() {
    in.expect("(");
    List<Expr> values = in.list(expressions::expression);
    in.expect(")");
    return values;
  }

  private Select.NamedWindow namedWindow() {
    Identifier name = in.name();
    in.expect("as");
    return new Select.NamedWindow(name, new WindowParser(in, expressions).definition());
  }

  private ResultColumn resultColumn() {
    if (in.accept("*")) {
      return new ResultColumn.Star(null);
    }
    if (in.symbol(1).equals(".")
        && in.symbol(2).equals("*")
        && !Keywords.START_EXPRESSIONS.contains(in.symbol())) {
      Identifier table = in.name();
      in.next();
      in.next();
      return new ResultColumn.Star(table);
    }
    int first = in.index();
    enclosingColumns++;
    Expr expression = expressions.expression();
    enclosingColumns--;
    CharSequence text = in.textSince(first);
    return new ResultColumn.Single(expression, alias(), text);
  }

  private @Nullable Identifier alias() {
    return in.accept("as") || in.atBareAlias() ? in.name() : null;
  }

  private List<Join> joins() {
    List<Join> joins = new ArrayList<>(List.of(Join.first(table(true))));
    while (true) {
      if (in.accept(",")) {
        joins.add(join(Join.Type.COMMA, false));
      } else if (in.at("join") || Keywords.JOIN_TYPES.contains(in.symbol())) {
        Set<String> words = new HashSet<>();
        for (int i = 0; i < MAX_JOIN_WORDS && Keywords.JOIN_TYPES.contains(in.symbol()); i++) {
          words.add(in.symbol());
          in.next();
        }
        Join.Type type = joinType(words);
        in.expect("join");
        joins.add(join(type, words.contains("natural")));
      } else {
        return joins;
      }
    }
  }

  private Join.Type joinType(Set<String> words) {
    boolean left = words.contains("left") || words.contains("full");
    boolean right = words.contains("right") || words.contains("full");
    boolean inner = words.contains("inner") || words.contains("cross");
    if ((left || right) ? inner : words.contains("outer")) {
      throw new SqlError(
          in.token().start(), "unknown join type", "Write INNER, LEFT, RIGHT or FULL JOIN.");
    }
    if (left) {
      return right ? Join.Type.FULL : Join.Type.LEFT;
    }
    if (right) {
      return Join.Type.RIGHT;
    }
    return words.contains("cross") ? Join.Type.CROSS : Join.Type.INNER;
  }

  private Join join(Join.Type type, boolean natural) {
    Join.Table table = table(false);
    if (in.accept("on")) {
      return new Join(type, natural, table, filter(), List.of());
    }
    return new Join(type, natural, table, null, in.accept("using") ? names() : List.of());
  }

  private Join.Table table(boolean first) {
    if (in.accept("(")) {
      if (in.atSelect()) {
        Select select = select();
        in.expect(")");
        return new Join.Derived(select, alias());
      }
      expressions.enter();
      List<Join> joins = joins();
      expressions.leave();
      in.expect(")");
      if (!first && joins.size() == 1 && joins.get(0).table() instanceof Join.Named only) {
        // SQLite forgets the alias and the index of a later table that is alone in brackets.
        return new Join.Named(only.schema(), only.name(), only.arguments(), alias(), null, false);
      }
      return new Join.Nested(joins, alias());
    }
    Join.Named table = expressions.tableName();
    Identifier alias = alias();
    Identifier index = null;
    boolean notIndexed = in.accept("not");
    if (notIndexed) {
      in.expect("indexed");
    } else if (in.accept("indexed")) {
      in.expect("by");
      index = in.name();
      namesIndex = true;
    }
    return new Join.Named(
        table.schema(), table.name(), table.arguments(), alias, index, notIndexed);
  }

  /** Reads the condition of a WHERE or an ON. */
  private Expr filter() {
    Expr condition = expressions.expression();
    if (enclosingColumns == 0) {
      noteComparedLiterals(condition);
    }
    return condition;
  }

  private void noteComparedLiterals(Expr condition) {
    if (condition.is(Operator.OR) && mayBeOneRange(condition.parts())) {
      return;
    }
    if (condition.is(Operator.AND) || condition.is(Operator.OR) || condition.is(Operator.NOT)) {
      for (Expr part : condition.parts()) {
        noteComparedLiterals(part);
      }
    } else if (condition instanceof Expr.Operation test && test.operator().isComparison()) {
      test.operands().forEach(this::noteLiteral);
    }
  }

  /** SQLite plans {@code a < 5 OR a = 5} as one range, but only if it sees that both are 5. */
  private static boolean mayBeOneRange(List<Expr> sides) {
    return sides.stream()
        .anyMatch(side -> side instanceof Expr.Operation test && test.operator().testsOrder());
  }

  private void noteLiteral(Expr operand) {
    if (operand instanceof Expr.Literal literal) {
      comparedLiterals.add(literal.token());
    } else if (operand.is(Operator.ROW)) {
      operand.parts().forEach(this::noteLiteral);
    }
  }
}
