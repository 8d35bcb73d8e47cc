package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.syntax.PgExpr;
import io.splout.server.sql.postgres.syntax.PgSelect;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.SortTerm;
import io.splout.server.sql.syntax.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates calls of aggregates, with or without a window, and gives them PostgreSQL's types. */
final class Aggregates {
  static final Set<String> NAMES =
      Set.of(
          """
          count sum avg min max bool_or bool_and every string_agg array_agg json_agg jsonb_agg
          json_object_agg jsonb_object_agg stddev stddev_samp stddev_pop variance var_samp var_pop
          percentile_cont"""
              .split("\\s+"));

  /** The aggregates whose result depends on the order of their rows. */
  private static final Pattern ORDERED = Pattern.compile(".*_agg");

  /** The clauses of one call, which each of SQLite's aggregates that it turns into is given. */
  private record Clauses(
      boolean distinct, List<SortTerm> orderBy, @Nullable Expr filter, @Nullable Window window) {
    Expr call(String function, Expr... arguments) {
      return new Expr.Call(
          Identifier.of(function), distinct, List.of(arguments), orderBy, filter, window);
    }
  }

  private final Translator translator;

  Aggregates(Translator translator) {
    this.translator = translator;
  }

  Value translate(PgExpr.Call call, Scope scope) {
    String name = call.name();
    if (scope.rowClause != null) {
      throw new PgError(
          SqlState.GROUPING_ERROR,
          "aggregate and window functions are not allowed in " + scope.rowClause);
    }
    WindowCall over = new WindowCall(translator, scope);
    Window window = call.window() == null ? null : over.window(call.window());
    scope.hasAggregate |= window == null;
    scope.hasWindow |= window != null;
    scope.rowClause = window == null ? "the arguments of an aggregate" : null;
    List<Value> arguments = translator.expressions.translateAll(call.arguments(), scope);
    List<Value> sorted = new ArrayList<>();
    List<SortTerm> orderBy = new ArrayList<>();
    for (PgSelect.Sort sort : call.orderBy()) {
      Value value = translator.expressions.translate(sort.expression(), scope);
      sorted.add(value);
      orderBy.add(SelectBlock.sortTerm(Predicates.sortKey(value), sort));
    }
    Expr filter =
        call.filter() == null ? null : translator.expressions.condition(call.filter(), scope);
    scope.rowClause = null;
    if (call.distinct() && !arguments.isEmpty()) {
      Value first = arguments.get(0);
      Predicates.requireGroupable(first);
      if (first.type() == PgType.FLOAT8 || first.type() == PgType.FLOAT4) {
        // Zero and minus zero are one value, but would be two as the texts that are collected.
        arguments.set(0, first.with(Sql.of("?1 + 0.0", first.sql())));
      }
      if (orderBy.isEmpty() && ORDERED.matcher(name).matches()) {
        // PostgreSQL sorts the values to find the distinct ones, and queries rely on that.
        orderBy.add(new SortTerm(Predicates.sortKey(arguments.get(0)), false, SortTerm.Nulls.LAST));
      }
    }
    Clauses clauses =
        new Clauses(
            call.distinct(), ORDERED.matcher(name).matches() ? orderBy : List.of(), filter, window);
    if (WindowCall.FUNCTIONS.contains(name)) {
      if (window == null) {
        throw new PgError(
            SqlState.SYNTAX_ERROR, "window function " + name + " requires an OVER clause");
      }
      return over.function(name, arguments, all -> clauses.call(name, all.toArray(Expr[]::new)));
    }
    Value result = null;
    if (name.equals("percentile_cont") && arguments.size() == 1 && sorted.size() == 1) {
      result = percentile(sorted.get(0), arguments.get(0), orderBy.get(0).descending(), clauses);
    } else if (name.equals("count") && arguments.size() <= 1) {
      result =
          Value.of(clauses.call(name, Value.sqlOf(arguments).toArray(Expr[]::new)), PgType.INT8);
    } else if (arguments.size() == 1) {
      result = ofOne(name, translator.coercions.unify(arguments, name).get(0), clauses);
    } else if (arguments.size() == 2) {
      result = ofTwo(name, arguments.get(0), arguments.get(1), clauses);
    }
    if (result == null) {
      throw Overloads.missing(name, arguments);
    }
    return result;
  }

  private @Nullable Value ofOne(String name, Value value, Clauses clauses) {
    return switch (name) {
      case "min", "max" -> {
        Predicates.sortKey(value);
        Value result = value.with(clauses.call(name, value.sql()));
        yield value.type().category() == PgType.Category.TEXT ? result.as(PgType.TEXT) : result;
      }
      case "bool_or", "bool_and", "every" -> {
        Expr truth = translator.coercions.require(value, PgType.BOOL, "the argument").sql();
        yield Value.bool(clauses.call(name.equals("bool_or") ? "max" : "min", truth));
      }
      case "array_agg" ->
          Value.of(collected(value.sql(), clauses), ArrayExpressions.typeFor(value.type()));
      case "json_agg", "jsonb_agg" -> {
        JsonTexts json = new JsonTexts(translator);
        Expr elements = joined(json.orNull(value), Expr.string(", "), clauses);
        yield value.type().isArray()
            ? null
            : json.result(name, ArrayExpressions.bracketed(elements));
      }
      default ->
          value.type() == PgType.INTERVAL
              ? ofIntervals(name, value, clauses)
              : ofNumbers(name, value, clauses);
    };
  }

  private static @Nullable Value ofNumbers(String name, Value value, Clauses clauses) {
    PgType type = value.type();
    if (!Coercions.isImplicit(type, PgType.FLOAT8)) {
      return null;
    }
    Expr number = value.sql();
    Expr count = clauses.call("count", number);
    // SQLite gives 0 for the variance of fewer than two rows.
    Expr sample = clauses.call("variance", number);
    String ofSample = "CASE WHEN ?2 > 1 THEN ?1 END";
    String ofPopulation = "CASE WHEN ?2 > 0 THEN ?1 * (?2 - 1) / ?2 END";
    Expr sql =
        switch (name) {
          case "sum", "avg" -> clauses.call(name, number);
          case "variance", "var_samp" -> Sql.of(ofSample, sample, count);
          case "var_pop" -> Sql.of(ofPopulation, sample, count);
          case "stddev", "stddev_samp" -> Expr.call("sqrt", Sql.of(ofSample, sample, count));
          case "stddev_pop" -> Expr.call("sqrt", Sql.of(ofPopulation, sample, count));
          default -> null;
        };
    if (sql == null) {
      return null;
    } else if (type == PgType.FLOAT4 || type == PgType.FLOAT8) {
      return Value.of(sql, PgType.FLOAT8);
    } else if (name.equals("sum") && value.scale() == 0) {
      boolean isWide = type == PgType.INT8 || type == PgType.NUMERIC;
      return Value.of(sql, isWide ? PgType.NUMERIC : PgType.INT8).withScale(0);
    }
    if (name.equals("sum") && value.scale() < PgColumn.ANY_SCALE) {
      Expr digits = Sql.integer(PgColumn.digitsOfReals(value.scale()));
      return value.with(Sql.of("iif(typeof(?1) = 'real', round(?1, ?2), ?1)", sql, digits));
    }
    // Rounding to a numeric's digits removes the error of adding decimals as reals.
    Value result =
        Value.of(type == PgType.NUMERIC ? Sql.java("numeric", List.of(sql)) : sql, PgType.NUMERIC);
    return name.equals("sum") ? result.withScale(value.scale()) : result;
  }

  private @Nullable Value ofIntervals(String name, Value value, Clauses clauses) {
    List<Expr> sums = new ArrayList<>();
    for (int part = 0; part < 3; part++) {
      List<Expr> which = List.of(Sql.repeated(value.sql()), Sql.integer(part));
      sums.add(clauses.call("sum", Sql.java("interval_part", which)));
    }
    Value sum = Value.of(Sql.java("interval", sums), PgType.INTERVAL);
    if (name.equals("avg")) {
      Expr count = Sql.of("nullif(?1, 0)", clauses.call("count", value.sql()));
      return translator.overloads.call("/", List.of(sum, Value.of(count, PgType.INT8)));
    }
    return name.equals("sum") ? sum : null;
  }

  private @Nullable Value ofTwo(String name, Value first, Value second, Clauses clauses) {
    if (name.endsWith("object_agg") && !clauses.distinct) {
      JsonTexts json = new JsonTexts(translator);
      Expr members = joined(json.member(first, second), Expr.string(", "), clauses);
      return json.result(name, Sql.of("'{ ' || ?1 || ' }'", members));
    } else if (!name.equals("string_agg")
        || !Coercions.isImplicit(first.type(), PgType.TEXT)
        || (clauses.distinct && second.constant() == null && second.parameter() == 0)) {
      return null;
    }
    Expr text = translator.coercions.cast(first, PgType.TEXT).sql();
    Expr separator = translator.coercions.require(second, PgType.TEXT, "a separator").sql();
    return Value.of(joined(text, separator, clauses), PgType.TEXT);
  }

  /** Joins the texts that are not NULL. With DISTINCT, SQLite can join them only with commas. */
  private Expr joined(Expr text, Expr separator, Clauses clauses) {
    if (!clauses.distinct) {
      return clauses.call("string_agg", text, separator);
    }
    return Sql.of(
        "CASE WHEN ?1 > 0 THEN splout_pg('array_to_string', ?2, 'text', ?3, 'UTC') END",
        new Clauses(false, List.of(), clauses.filter, clauses.window).call("count", text),
        collected(Sql.repeated(text), clauses),
        separator);
  }

  private static Expr collected(Expr value, Clauses clauses) {
    return ArrayExpressions.bracketed(
        clauses.call("group_concat", ArrayExpressions.elementText(value)));
  }

  private Value percentile(Value sorted, Value fraction, boolean descending, Clauses clauses) {
    if (sorted.type() == PgType.INTERVAL || fraction.type().isArray()) {
      throw PgError.unsupported("percentile_cont of intervals, or with an array of fractions,", -1);
    }
    Expr number = translator.coercions.require(sorted, PgType.FLOAT8, "the sorted value").sql();
    Expr share = translator.coercions.require(fraction, PgType.FLOAT8, "the fraction").sql();
    return Value.of(
        clauses.call("percentile_cont", number, descending ? Sql.of("1 - ?1", share) : share),
        PgType.FLOAT8);
  }
}
