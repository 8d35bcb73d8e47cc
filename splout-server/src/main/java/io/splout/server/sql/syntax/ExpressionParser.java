package io.splout.server.sql.syntax;

import io.splout.schema.SqlNames;
import io.splout.server.sql.syntax.Operator.Precedence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Parses expressions by precedence climbing, and holds the limits on nesting. */
final class ExpressionParser {
  /** The parser calls itself for each level, so this limit protects the thread's stack. */
  static final int MAX_NESTING = 250;

  /** SQLite has the same limit on the height of an expression's tree. */
  static final int MAX_HEIGHT = 1000;

  private static final Map<String, Operator> INFIX = infixOperators();
  private static final Set<String> NEGATABLE =
      Set.of("null", "between", "in", "like", "glob", "regexp", "match");

  private final TokenStream in;
  private final Function<Token, Expr> placeholders;
  private final Supplier<Select> selects;
  private int nesting;

  /** The height of the tallest tree that was read within the current expression. */
  private int height;

  ExpressionParser(TokenStream in, Function<Token, Expr> placeholders, Supplier<Select> selects) {
    this.in = in;
    this.placeholders = placeholders;
    this.selects = selects;
  }

  private static Map<String, Operator> infixOperators() {
    Map<String, Operator> operators = new HashMap<>();
    for (Operator operator : Operator.values()) {
      if (operator.precedence < Precedence.PREFIX && operator != Operator.NOT) {
        operators.putIfAbsent(SqlNames.fold(operator.sql), operator);
      }
    }
    operators.put("==", Operator.EQUAL);
    operators.put("!=", Operator.NOT_EQUAL);
    operators.put("not null", Operator.NOT_NULL);
    return Map.copyOf(operators);
  }

  /** Counts one more level of nesting, until {@link #leave} is called. */
  void enter() {
    if (++nesting > MAX_NESTING) {
      throw new SqlError(
          in.token().start(),
          "The SQL is nested more than " + MAX_NESTING + " deep",
          "Use fewer brackets and subqueries within each other.");
    }
  }

  void leave() {
    nesting--;
  }

  Expr expression() {
    return expression(Precedence.OR);
  }

  /** Reads an expression whose operators outside brackets have at least this precedence. */
  private Expr expression(int lowest) {
    enter();
    int heightBeside = height;
    height = 0;
    Expr left = operand();
    while (true) {
      boolean negated = in.at("not") && NEGATABLE.contains(in.symbol(1));
      Operator operator = INFIX.get(negated ? "not " + in.symbol(1) : in.symbol());
      if (operator != null && operator.precedence >= lowest) {
        int position = in.next().start();
        if (negated) {
          in.next();
        }
        left = operation(left, operator, position);
      } else if (Precedence.COLLATE >= lowest && in.accept("collate")) {
        left = new Expr.Collate(left, in.name());
      } else {
        break;
      }
      if (++height >= MAX_HEIGHT) {
        throw new SqlError(
            -1,
            "An expression has over " + MAX_HEIGHT + " operators within each other",
            "For a long run of ORs, write IN with a list.");
      }
    }
    height = Math.max(height, heightBeside);
    leave();
    return left;
  }

  /** Reads what follows an infix or postfix operator. */
  private Expr operation(Expr left, Operator written, int position) {
    Operator operator = written;
    List<Expr> operands = new ArrayList<>(List.of(left));
    switch (written) {
      case IS_NULL, NOT_NULL -> {}
      case IS -> {
        boolean negated = in.accept("not");
        if (in.accept("distinct")) {
          in.expect("from");
          negated = !negated;
        }
        operator = negated ? Operator.IS_NOT : Operator.IS;
        operands.add(expression(Precedence.ORDER));
      }
      case BETWEEN, NOT_BETWEEN -> {
        operands.add(expression(Precedence.NOT));
        in.expect("and");
        operands.add(expression(Precedence.ORDER));
      }
      case IN_LIST, NOT_IN_LIST -> {
        operands.addAll(inItems());
        if (operands.size() == 2 && operands.get(1) instanceof Expr.Subquery) {
          operator = written == Operator.IN_LIST ? Operator.IN_QUERY : Operator.NOT_IN_QUERY;
        }
      }
      default -> {
        operands.add(expression(written.precedence + 1));
        if (written.matchesPattern() && in.accept("escape")) {
          operands.add(expression(Precedence.ORDER));
        }
      }
    }
    return new Expr.Operation(operator, operands, position);
  }

  /** As in SQLite, {@code IN t} is short for {@code IN (SELECT * FROM t)}. */
  private List<Expr> inItems() {
    if (!in.accept("(")) {
      Join.Named table = tableName();
      if (table.arguments() != null && table.arguments().isEmpty()) {
        // Here, unlike in a FROM clause, SQLite allows empty brackets after any table.
        table = new Join.Named(table.schema(), table.name(), null, null, null, false);
      }
      return List.of(new Expr.Subquery(Select.allFrom(table)));
    }
    List<Expr> items = in.atSelect() ? List.of(new Expr.Subquery(selects.get())) : arguments();
    in.expect(")");
    return items;
  }

  /** Reads the name of a table, with its arguments if it is a table-valued function. */
  Join.Named tableName() {
    Identifier schema = null;
    Identifier name = in.name();
    if (in.accept(".")) {
      schema = name;
      name = in.name();
    }
    Join.Named table = new Join.Named(schema, name, null, null, null, false);
    if (in.accept("(")) {
      table = table.withArguments(arguments());
      in.expect(")");
    }
    return table;
  }

  private List<Expr> arguments() {
    return in.at(")") || in.at("order") ? List.of() : in.list(this::expression);
  }

  private Expr operand() {
    Token token = in.token();
    if (token.kind() == Token.Kind.PLACEHOLDER) {
      return placeholders.apply(in.next());
    }
    if (token.isLiteral() && !(token.kind() == Token.Kind.STRING && in.symbol(1).equals("."))) {
      int index = in.index();
      return new Expr.Literal(
          Expr.Literal.Kind.valueOf(token.kind().name()), in.next().text(), index);
    }
    return switch (in.symbol()) {
      case "not" -> prefixed(Operator.NOT);
      case "-" -> prefixed(Operator.NEGATE);
      case "+" -> prefixed(Operator.PLUS);
      case "~" -> prefixed(Operator.BIT_NOT);
      case "(" -> bracketed();
      case "case" -> caseExpression();
      case "cast" -> cast();
      case "raise" -> throw in.unexpected();
      case "exists" -> {
        in.next();
        in.expect("(");
        Expr subquery = new Expr.Subquery(selects.get());
        in.expect(")");
        yield new Expr.Operation(Operator.EXISTS, List.of(subquery), token.start());
      }
      case "null" -> {
        in.next();
        yield Expr.Literal.NULL;
      }
      case "current_date", "current_time", "current_timestamp" ->
          new Expr.Call(in.name(), false, List.of(), List.of(), null, null);
      default -> in.symbol(1).equals("(") ? call() : name();
    };
  }

  private Expr prefixed(Operator operator) {
    int position = in.next().start();
    return new Expr.Operation(operator, List.of(expression(operator.precedence)), position);
  }

  private Expr bracketed() {
    int position = in.next().start();
    List<Expr> items =
        in.atSelect() ? List.of(new Expr.Subquery(selects.get())) : in.list(this::expression);
    in.expect(")");
    return items.size() == 1 ? items.get(0) : new Expr.Operation(Operator.ROW, items, position);
  }

  private Expr caseExpression() {
    int position = in.next().start();
    List<Expr> operands = new ArrayList<>();
    Operator operator = in.at("when") ? Operator.CASE : Operator.CASE_OF;
    if (operator == Operator.CASE_OF) {
      operands.add(expression());
    }
    do {
      in.expect("when");
      operands.add(expression());
      in.expect("then");
      operands.add(expression());
    } while (in.at("when"));
    operands.add(in.accept("else") ? expression() : Expr.Literal.NULL);
    in.expect("end");
    return new Expr.Operation(operator, operands, position);
  }

  private Expr cast() {
    in.next();
    in.expect("(");
    Expr operand = expression();
    in.expect("as");
    Token first = in.token();
    int end = first.start();
    while (in.isName(0)) {
      end = in.next().end();
    }
    if (end > first.start() && in.accept("(")) {
      in.list(this::signedNumber);
      end = in.token().end();
      in.expect(")");
    }
    in.expect(")");
    // SQLite looks for words such as INT in this whole text, even in a comment within it.
    return new Expr.Cast(operand, first.sql().substring(first.start(), end));
  }

  private String signedNumber() {
    String sign = in.at("+") || in.at("-") ? in.next().text() : "";
    if (in.token().kind() != Token.Kind.NUMBER) {
      throw in.unexpected();
    }
    return sign + in.next().text();
  }

  private Expr name() {
    Identifier schema = null;
    Identifier table = null;
    Identifier column = in.name();
    while (schema == null && in.accept(".")) {
      schema = table;
      table = column;
      column = in.name();
    }
    return new Expr.Name(schema, table, column);
  }

  private Expr call() {
    Identifier function = in.name();
    in.next();
    boolean star = in.accept("*");
    boolean distinct = !star && distinct();
    List<Expr> arguments = star ? List.of() : arguments();
    List<SortTerm> orderBy = star ? List.of() : orderBy();
    in.expect(")");
    Expr filter = null;
    if (in.symbol(1).equals("(") && in.accept("filter")) {
      in.next();
      in.expect("where");
      filter = expression();
      in.expect(")");
    }
    Window window = null;
    if (in.atOver()) {
      in.next();
      window =
          in.at("(") ? new WindowParser(in, this).definition() : new Window.Reference(in.name());
    }
    return new Expr.Call(function, distinct, arguments, orderBy, filter, window);
  }

  /** Reads an optional DISTINCT or ALL, and tells whether it was DISTINCT. */
  boolean distinct() {
    return !in.accept("all") && in.accept("distinct");
  }

  /** Reads an ORDER BY if one is next. */
  List<SortTerm> orderBy() {
    if (!in.accept("order")) {
      return List.of();
    }
    in.expect("by");
    return in.list(this::sortTerm);
  }

  private SortTerm sortTerm() {
    Expr expression = expression();
    boolean descending = !in.accept("asc") && in.accept("desc");
    SortTerm.Nulls nulls =
        in.accept("nulls")
            ? SortTerm.Nulls.valueOf(in.expectOneOf("first", "last"))
            : SortTerm.Nulls.DEFAULT;
    return new SortTerm(expression, descending, nulls);
  }
}
