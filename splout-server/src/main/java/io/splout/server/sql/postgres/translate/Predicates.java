package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.function.LikePatterns;
import io.splout.server.sql.postgres.syntax.PgExpr;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.Select;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates comparisons and the other expressions that give a boolean. */
final class Predicates {
  static final Map<String, Operator> COMPARISONS =
      Map.of(
          "=", Operator.EQUAL,
          "<>", Operator.NOT_EQUAL,
          "<", Operator.LESS,
          "<=", Operator.LESS_OR_EQUAL,
          ">", Operator.GREATER,
          ">=", Operator.GREATER_OR_EQUAL);

  private final Translator translator;

  Predicates(Translator translator) {
    this.translator = translator;
  }

  Expr translate(PgExpr node, Scope scope) {
    ExpressionTranslator expressions = translator.expressions;
    if (node instanceof PgExpr.Logic logic) {
      List<Expr> operands =
          logic.operands().stream().map(operand -> expressions.condition(operand, scope)).toList();
      return logic.operator() == Operator.NOT
          ? Expr.of(Operator.NOT, operands.get(0))
          : Sql.chain(logic.operator(), operands);
    } else if (node instanceof PgExpr.Comparison comparison) {
      return compare(comparison.operator(), comparison.operands(), scope);
    } else if (node instanceof PgExpr.BetweenSymmetric between) {
      List<Expr> keys = keys(expressions.translateAll(between.operands(), scope), Operator.BETWEEN);
      return Sql.of("?1 BETWEEN ?2 AND ?3 OR ?1 BETWEEN ?3 AND ?2", keys.toArray(Expr[]::new));
    } else if (node instanceof PgExpr.Quantified quantified) {
      return new QuantifiedComparison(translator, quantified, scope).translate();
    } else if (node instanceof PgExpr.EscapedLike escaped) {
      List<Value> operands = expressions.translateAll(escaped.like().operands(), scope);
      return like(
          escaped.like().symbol(), operands, expressions.translate(escaped.escape(), scope));
    } else if (node instanceof PgExpr.Exists exists) {
      Select select = translator.queries.translate(exists.select(), scope).select();
      return Expr.of(Operator.EXISTS, new Expr.Subquery(select));
    }
    PgExpr.Is is = (PgExpr.Is) node;
    Expr operand =
        is.word().equals("null")
            ? expressions.translate(is.operand(), scope).sql()
            : expressions.condition(is.operand(), scope);
    if (is.word().equals("null") || is.word().equals("unknown")) {
      return Expr.of(is.negated() ? Operator.NOT_NULL : Operator.IS_NULL, operand);
    }
    Expr truth = Sql.integer(is.word().equals("true") ? 1 : 0);
    return Expr.of(is.negated() ? Operator.IS_NOT : Operator.IS, operand, truth);
  }

  Value compare(String symbol, Value left, Value right) {
    Operator operator = Objects.requireNonNull(COMPARISONS.get(symbol));
    return Value.bool(new Expr.Operation(operator, keys(List.of(left, right), operator), -1));
  }

  /** Compares values, or rows such as {@code (a, b)} column by column. */
  Expr compare(Operator operator, List<PgExpr> operands, Scope scope) {
    List<List<Value>> rows = operands.stream().map(operand -> row(operand, scope)).toList();
    int width = rows.get(0).size();
    if (rows.stream().anyMatch(row -> row.size() != width)) {
      throw new PgError(SqlState.SYNTAX_ERROR, "unequal number of entries in row expressions");
    }
    List<List<Expr>> columns =
        IntStream.range(0, width)
            .mapToObj(i -> keys(rows.stream().map(row -> row.get(i)).toList(), operator))
            .toList();
    List<Expr> compared =
        IntStream.range(0, rows.size())
            .mapToObj(i -> rowOf(columns.stream().map(column -> column.get(i)).toList()))
            .toList();
    if (operator == Operator.IN_LIST && compared.size() == 2) {
      // SQLite would take a subquery that is alone in the list for the list itself.
      return new Expr.Operation(Operator.EQUAL, compared, -1);
    }
    return new Expr.Operation(operator, compared, -1);
  }

  List<Value> row(PgExpr node, Scope scope) {
    List<PgExpr> items = node instanceof PgExpr.Row row ? row.items() : List.of(node);
    return translator.expressions.translateAll(items, scope);
  }

  static Expr rowOf(List<Expr> items) {
    return items.size() == 1 ? items.get(0) : new Expr.Operation(Operator.ROW, items, -1);
  }

  /** Returns expressions that SQLite compares as PostgreSQL compares the values. */
  List<Expr> keys(List<Value> values, Operator operator) {
    PgType common = comparedAs(values, operator);
    return values.stream().map(value -> key(value, common, operator)).toList();
  }

  static PgType comparedAs(List<Value> values, Operator operator) {
    PgType common = Coercions.commonType(values);
    if (common == null) {
      String symbol =
          COMPARISONS.entrySet().stream()
              .filter(entry -> entry.getValue() == operator)
              .map(Map.Entry::getKey)
              .findAny()
              .orElse(operator.testsOrder() ? ">=" : "=");
      throw Overloads.missing(symbol, values);
    }
    return common == PgType.VARCHAR ? PgType.TEXT : common;
  }

  /** SQLite compares integers with reals by itself, and a column left bare can use its index. */
  Expr key(Value value, PgType common, Operator operator) {
    boolean isNumber = value.type().category() == PgType.Category.NUMBER;
    Value converted = isNumber ? value : translator.coercions.cast(value, common);
    return operator.testsOrder() ? sortKey(converted) : equalityKey(converted);
  }

  static Expr equalityKey(Value value) {
    PgType type = value.type().isArray() ? value.type().element() : value.type();
    if (type == PgType.JSON || type == PgType.JSONB || type == PgType.RECORD) {
      throw new PgError(
          SqlState.FEATURE_NOT_SUPPORTED,
          "comparing, sorting or grouping values of the type %s is not supported by Splout. Take text out of them with ->>."
              .formatted(value.type().sqlName()));
    }
    return type == PgType.INTERVAL
        ? Sql.of("substr(?1, 1, ?2)", value.sql(), Sql.integer(PgType.INTERVAL_KEY_LENGTH))
        : value.sql();
  }

  static Expr sortKey(Value value) {
    if (value.type().isArray()) {
      throw PgError.unsupported("sorting arrays", -1);
    }
    return equalityKey(value);
  }

  /** Fails unless equal values of the type are always spelt alike, as DISTINCT and UNION need. */
  static void requireGroupable(Value value) {
    if (!equalityKey(value).equals(value.sql())) {
      throw PgError.unsupported("grouping intervals, or removing their duplicates,", -1);
    }
  }

  /** SQLite's LIKE ignores letter case, so the pattern becomes one for GLOB, which heeds it. */
  Expr like(String symbol, List<Value> operands, @Nullable Value escape) {
    if (!symbol.matches("!?~~\\*?")
        || operands.stream().anyMatch(value -> !Coercions.isImplicit(value.type(), PgType.TEXT))) {
      throw Overloads.missing(symbol, operands);
    }
    Coercions coercions = translator.coercions;
    Expr text = coercions.cast(operands.get(0), PgType.TEXT).sql();
    Value pattern = coercions.cast(operands.get(1), PgType.TEXT);
    Value mark =
        escape == null
            ? translator.inputs.constant("\\", PgType.TEXT)
            : coercions.require(escape, PgType.TEXT, "ESCAPE");
    Expr glob =
        pattern.constant() instanceof String written && mark.constant() instanceof String character
            ? Expr.string(LikePatterns.toGlob(written, character))
            : Sql.java("glob", List.of(pattern.sql(), mark.sql()));
    Operator operator = symbol.startsWith("!") ? Operator.NOT_GLOB : Operator.GLOB;
    return symbol.endsWith("*")
        ? Expr.of(operator, Expr.call("lower", text), Expr.call("lower", glob))
        : Expr.of(operator, text, glob);
  }
}
