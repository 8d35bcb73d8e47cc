package io.splout.server.sql.postgres.syntax;

import io.splout.server.sql.postgres.syntax.PgToken.Kind;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Parses expressions by precedence climbing, with the levels of PostgreSQL's manual. */
final class PgExpressionParser {
  private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");
  private static final Set<String> PLAIN_COLLATIONS = Set.of("default", "C", "POSIX", "ucs_basic");

  /** A later level binds more tightly. */
  enum Level {
    NONE,
    OR,
    AND,
    NOT,
    IS,
    COMPARISON,
    MEMBERSHIP,
    OTHER_OPERATOR,
    SUM,
    PRODUCT,
    POWER,
    TIME_ZONE,
    COLLATE,
    SIGN
  }

  private final PgTokens in;
  private final Nesting nesting;
  private final Supplier<PgSelect> selects;
  private final BooleanSupplier atSelect;
  private final PgCallParser calls;

  PgExpressionParser(
      PgTokens in, Nesting nesting, Supplier<PgSelect> selects, BooleanSupplier atSelect) {
    this.in = in;
    this.nesting = nesting;
    this.selects = selects;
    this.atSelect = atSelect;
    calls = new PgCallParser(in, this::above);
  }

  PgExpr expression() {
    return above(Level.NONE);
  }

  List<PgSelect.Sort> orderBy() {
    return calls.orderBy();
  }

  PgSelect.Window window() {
    return calls.window();
  }

  /** Reads an expression whose operators outside brackets bind more tightly than this level. */
  private PgExpr above(Level floor) {
    nesting.enter(in.position());
    int levels = 1;
    PgExpr left = prefixed();
    for (Level level = nextLevel(); level.compareTo(floor) > 0; level = nextLevel()) {
      nesting.enter(in.position());
      levels++;
      left = operation(left, level);
    }
    nesting.leave(levels);
    return left;
  }

  private Level nextLevel() {
    boolean negated = in.at("not");
    String symbol = in.peek(negated ? 1 : 0).symbol();
    return switch (symbol) {
      case "between", "in", "like", "ilike", "similar" -> Level.MEMBERSHIP;
      default -> negated ? Level.NONE : levelOf(symbol);
    };
  }

  private Level levelOf(String symbol) {
    return switch (symbol) {
      case "or" -> Level.OR;
      case "and" -> Level.AND;
      case "is", "isnull", "notnull" -> Level.IS;
      case "=", "<>", "<", "<=", ">", ">=" -> Level.COMPARISON;
      case "+", "-" -> Level.SUM;
      case "*", "/", "%" -> Level.PRODUCT;
      case "^" -> Level.POWER;
      case "at" -> in.at("at", "time", "zone") ? Level.TIME_ZONE : Level.NONE;
      case "collate" -> Level.COLLATE;
      case "overlaps", "=>" ->
          throw PgError.unsupported(
              symbol.equals("=>") ? "a named argument" : "OVERLAPS", in.position());
      default ->
          in.token().kind() == Kind.OPERATOR || in.at("operator", "(")
              ? Level.OTHER_OPERATOR
              : Level.NONE;
    };
  }

  /** Reads an infix or postfix operator, and what follows it. */
  private PgExpr operation(PgExpr left, Level level) {
    int position = in.position();
    return switch (level) {
      case OR, AND -> {
        List<PgExpr> operands = new ArrayList<>(List.of(left));
        while (in.accept(level == Level.OR ? "or" : "and")) {
          operands.add(above(level));
        }
        yield new PgExpr.Logic(Operator.valueOf(level.name()), operands, position);
      }
      case IS -> is(left, position);
      case MEMBERSHIP -> membership(left, in.accept("not"), position);
      case TIME_ZONE -> {
        in.expect("at", "time", "zone");
        yield new PgExpr.Call("timezone", List.of(above(level), left), position);
      }
      case COLLATE -> {
        in.expect("collate");
        in.accept("pg_catalog", ".");
        String collation = in.label();
        if (!PLAIN_COLLATIONS.contains(collation)) {
          throw PgError.unsupported("the collation \"%.60s\"".formatted(collation), position);
        }
        yield left;
      }
      default -> binary(left, operatorSymbol(), level, position);
    };
  }

  private String operatorSymbol() {
    if (!in.accept("operator", "(")) {
      return in.next().text();
    }
    in.accept("pg_catalog", ".");
    String symbol = in.next().text();
    in.expect(")");
    return symbol;
  }

  private PgExpr binary(PgExpr left, String symbol, Level level, int position) {
    if (in.at("any", "(") || in.at("some", "(") || in.at("all", "(")) {
      boolean all = in.next().text().equals("all");
      return new PgExpr.Quantified(symbol, all, left, bracketed(), position);
    }
    PgExpr right = above(level);
    if (level == Level.COMPARISON && COMPARISONS.contains(in.symbol())) {
      throw in.unexpected();
    }
    return new PgExpr.Operation(symbol, List.of(left, right), position);
  }

  private PgExpr is(PgExpr left, int position) {
    String keyword = in.next().text();
    if (!keyword.equals("is")) {
      return new PgExpr.Is(left, "null", keyword.equals("notnull"), position);
    }
    boolean negated = in.accept("not");
    if (in.accept("distinct", "from")) {
      PgExpr same = new PgExpr.Comparison(Operator.IS, List.of(left, above(Level.IS)), position);
      return negated ? same : not(same);
    }
    if (!Set.of("null", "true", "false", "unknown").contains(in.symbol())) {
      throw in.unexpected();
    }
    return new PgExpr.Is(left, in.next().text(), negated, position);
  }

  private PgExpr membership(PgExpr left, boolean negated, int position) {
    String keyword = in.next().text();
    if (keyword.equals("similar")) {
      throw PgError.unsupported("SIMILAR TO", position);
    } else if (keyword.endsWith("like")) {
      String symbol = (negated ? "!~~" : "~~") + (keyword.equals("ilike") ? "*" : "");
      PgExpr test = binary(left, symbol, Level.MEMBERSHIP, position);
      return test instanceof PgExpr.Operation like && in.accept("escape")
          ? new PgExpr.EscapedLike(like, above(Level.MEMBERSHIP), position)
          : test;
    }
    PgExpr test = keyword.equals("in") ? in(left, position) : between(left, position);
    return negated ? not(test) : test;
  }

  private PgExpr in(PgExpr left, int position) {
    in.expect("(");
    PgExpr test;
    if (atSelect.getAsBoolean()) {
      PgExpr rows = new PgExpr.Subquery(selects.get(), position);
      test = new PgExpr.Quantified("=", false, left, rows, position);
    } else {
      List<PgExpr> operands = in.list(this::expression);
      operands.add(0, left);
      test = new PgExpr.Comparison(Operator.IN_LIST, operands, position);
    }
    in.expect(")");
    return test;
  }

  private PgExpr between(PgExpr left, int position) {
    boolean symmetric = !in.accept("asymmetric") && in.accept("symmetric");
    PgExpr low = above(Level.MEMBERSHIP);
    in.expect("and");
    List<PgExpr> operands = List.of(left, low, above(Level.MEMBERSHIP));
    return symmetric
        ? new PgExpr.BetweenSymmetric(operands, position)
        : new PgExpr.Comparison(Operator.BETWEEN, operands, position);
  }

  private static PgExpr not(PgExpr operand) {
    return new PgExpr.Logic(Operator.NOT, List.of(operand), operand.position());
  }

  private PgExpr prefixed() {
    int position = in.position();
    if (in.accept("not")) {
      return not(above(Level.AND));
    } else if (in.token().kind() != Kind.OPERATOR) {
      return postfixed(primary());
    } else if (!in.at("-") && !in.at("+") && levelOf(in.symbol()) != Level.OTHER_OPERATOR) {
      throw in.unexpected();
    }
    String symbol = in.next().text();
    boolean isSign = symbol.equals("-") || symbol.equals("+");
    PgExpr operand = above(isSign ? Level.SIGN : Level.OTHER_OPERATOR);
    if (symbol.equals("-")
        && operand instanceof PgExpr.Literal number
        && number.kind() == PgExpr.Literal.Kind.NUMBER) {
      String digits = number.text();
      return new PgExpr.Literal(
          number.kind(), digits.startsWith("-") ? digits.substring(1) : "-" + digits, position);
    }
    return new PgExpr.Operation(symbol, List.of(operand), position);
  }

  private PgExpr postfixed(PgExpr operand) {
    PgExpr result = operand;
    int levels = 0;
    for (; in.at("::") || in.at("[") || in.at("."); levels++) {
      int position = in.position();
      nesting.enter(position);
      if (in.accept("::")) {
        result = TypeNames.readCast(in, result, position);
      } else if (in.accept(".")) {
        result = new PgExpr.FieldOf(result, in.label(), position);
      } else {
        in.expect("[");
        PgExpr index = in.at(":") ? result : expression();
        if (in.at(":")) {
          throw PgError.unsupported("a slice of an array", position);
        }
        in.expect("]");
        result = new PgExpr.Subscript(result, index, position);
      }
    }
    nesting.leave(levels);
    return result;
  }

  PgExpr primary() {
    PgToken token = in.token();
    int position = token.start();
    if (token.kind() == Kind.NUMBER || token.kind() == Kind.STRING) {
      return new PgExpr.Literal(
          PgExpr.Literal.Kind.valueOf(token.kind().name()), in.next().text(), position);
    } else if (token.kind() == Kind.PARAMETER) {
      // The protocol counts parameters in 16 bits.
      double number = Double.parseDouble(in.next().text());
      if (number < 1 || number > 0xFFFF) {
        throw new PgError(SqlState.UNDEFINED_PARAMETER, "there is no such parameter", position);
      }
      return new PgExpr.Parameter((int) number, position);
    } else if (in.at("(")) {
      return bracketed();
    } else if (in.at("true") || in.at("false")) {
      return new PgExpr.Literal(PgExpr.Literal.Kind.BOOLEAN, in.next().text(), position);
    } else if (in.accept("null")) {
      return PgExpr.Literal.nullAt(position);
    } else if (in.accept("case")) {
      return caseExpression(position);
    } else if (in.accept("cast", "(")) {
      PgExpr operand = expression();
      in.expect("as");
      return closed(TypeNames.readCast(in, operand, position));
    } else if (in.accept("exists", "(")) {
      return closed(new PgExpr.Exists(selects.get(), position));
    } else if (in.accept("array", "(")) {
      return closed(new PgExpr.ArrayQuery(selects.get(), position));
    } else if (in.accept("array", "[")) {
      List<PgExpr> elements = in.at("]") ? List.of() : in.list(this::expression);
      in.expect("]");
      return new PgExpr.ArrayOf(elements, position);
    } else if (in.accept("row", "(")) {
      return closed(new PgExpr.Row(in.list(this::expression), position));
    }
    return TypeNames.atTypedLiteral(in) ? TypeNames.readTypedLiteral(in) : calls.nameOrCall();
  }

  private PgExpr closed(PgExpr expression) {
    in.expect(")");
    return expression;
  }

  private PgExpr bracketed() {
    int position = in.position();
    in.expect("(");
    if (atSelect.getAsBoolean()) {
      return closed(new PgExpr.Subquery(selects.get(), position));
    }
    List<PgExpr> items = in.list(this::expression);
    return closed(items.size() == 1 ? items.get(0) : new PgExpr.Row(items, position));
  }

  private PgExpr caseExpression(int position) {
    PgExpr subject = in.at("when") ? null : expression();
    List<PgExpr> tests = new ArrayList<>();
    List<PgExpr> results = new ArrayList<>();
    do {
      in.expect("when");
      tests.add(expression());
      in.expect("then");
      results.add(expression());
    } while (in.at("when"));
    results.add(in.accept("else") ? expression() : PgExpr.Literal.nullAt(position));
    in.expect("end");
    return new PgExpr.Case(subject, tests, results, position);
  }
}
