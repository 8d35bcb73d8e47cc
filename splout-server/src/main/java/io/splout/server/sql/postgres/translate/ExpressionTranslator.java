package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.bind.Functions;
import io.splout.server.sql.postgres.syntax.PgExpr;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Translates an expression, by handing each kind of node to the class that knows it. */
final class ExpressionTranslator {
  final Predicates predicates;
  final SetFunctions setFunctions;

  private final Translator translator;
  private final ArrayExpressions arrays;
  private final Aggregates aggregates;
  private final SpecialFunctions special;

  ExpressionTranslator(Translator translator) {
    this.translator = translator;
    predicates = new Predicates(translator);
    setFunctions = new SetFunctions(translator);
    arrays = new ArrayExpressions(translator);
    aggregates = new Aggregates(translator);
    special = new SpecialFunctions(translator);
  }

  Value translate(PgExpr node, Scope scope) {
    try {
      return dispatch(node, scope);
    } catch (PgError e) {
      throw e.at(node.position());
    }
  }

  List<Value> translateAll(List<PgExpr> nodes, Scope scope) {
    List<Value> values = new ArrayList<>(nodes.size());
    for (PgExpr node : nodes) {
      values.add(translate(node, scope));
    }
    return values;
  }

  Expr condition(PgExpr node, Scope scope) {
    try {
      return translator.coercions.require(translate(node, scope), PgType.BOOL, "a condition").sql();
    } catch (PgError e) {
      throw e.at(node.position());
    }
  }

  private Value dispatch(PgExpr node, Scope scope) {
    if (node instanceof PgExpr.Name name) {
      return scope.resolve(name);
    } else if (node instanceof PgExpr.Literal literal) {
      return literal(literal);
    } else if (node instanceof PgExpr.Parameter parameter) {
      return translator.inputs.parameter(parameter.number(), PgType.UNKNOWN);
    } else if (node instanceof PgExpr.Operation operation) {
      return operation(operation, scope);
    } else if (node instanceof PgExpr.Call call) {
      return call(call, scope);
    } else if (node instanceof PgExpr.Cast cast) {
      Value operand =
          cast.operand() instanceof PgExpr.ArrayOf array && cast.type().isArray()
              ? arrays.of(translateAll(array.elements(), scope), cast.type().element())
              : translate(cast.operand(), scope);
      return translator.coercions.cast(operand, cast.type(), cast.modifiers());
    } else if (node instanceof PgExpr.Case choice) {
      return choice(choice, scope);
    } else if (node instanceof PgExpr.Subquery subquery) {
      return scalar(translator.queries.translate(subquery.select(), scope), node.position());
    } else if (node instanceof PgExpr.ArrayOf array) {
      return arrays.of(translateAll(array.elements(), scope), null);
    } else if (node instanceof PgExpr.ArrayQuery query) {
      return arrays.of(translator.queries.translate(query.select(), scope), node.position());
    } else if (node instanceof PgExpr.Subscript subscript) {
      return arrays.element(
          translate(subscript.array(), scope), translate(subscript.index(), scope));
    } else if (node instanceof PgExpr.FieldOf field) {
      return SetFunctions.field(translate(field.record(), scope), field.field());
    } else if (node instanceof PgExpr.Row || node instanceof PgExpr.Star) {
      throw PgError.unsupported("a whole row as a value", node.position());
    }
    return Value.bool(predicates.translate(node, scope));
  }

  private Value literal(PgExpr.Literal literal) {
    return switch (literal.kind()) {
      case NULL -> Value.NULL;
      case BOOLEAN ->
          translator.inputs.constant(literal.text().equals("true") ? 1L : 0L, PgType.BOOL);
      case NUMBER -> translator.coercions.number(literal.text());
      case STRING -> translator.coercions.string(literal);
    };
  }

  private Value operation(PgExpr.Operation operation, Scope scope) {
    if (Predicates.COMPARISONS.containsKey(operation.symbol())) {
      Operator operator = Predicates.COMPARISONS.get(operation.symbol());
      return Value.bool(predicates.compare(operator, operation.operands(), scope));
    }
    return operator(operation.symbol(), translateAll(operation.operands(), scope));
  }

  Value operator(String symbol, List<Value> operands) {
    if (operands.size() == 2) {
      if (Predicates.COMPARISONS.containsKey(symbol)) {
        return predicates.compare(symbol, operands.get(0), operands.get(1));
      } else if (symbol.contains("~~")) {
        return Value.bool(predicates.like(symbol, operands, null));
      } else if (symbol.equals("||") && operands.stream().allMatch(v -> v.type().isArray())) {
        return arrays.concatenate(operands);
      } else if (symbol.equals("||") && isTextWithOtherType(operands)) {
        return translator.overloads.call(
            symbol, operands.stream().map(v -> translator.coercions.cast(v, PgType.TEXT)).toList());
      }
    }
    return translator.overloads.call(symbol, operands);
  }

  /** Text is joined with the text of any value, unless that value's type has a || of its own. */
  private static boolean isTextWithOtherType(List<Value> operands) {
    List<PgType> types = operands.stream().map(Value::type).toList();
    if (types.stream().anyMatch(PgType::isArray)) {
      return false;
    }
    return types.stream().anyMatch(type -> type.category() == PgType.Category.TEXT)
        || (types.contains(PgType.UNKNOWN)
            && !types.contains(PgType.BYTEA)
            && !types.contains(PgType.JSONB));
  }

  private Value call(PgExpr.Call call, Scope scope) {
    if (Aggregates.NAMES.contains(call.name()) || WindowCall.FUNCTIONS.contains(call.name())) {
      return aggregates.translate(call, scope);
    } else if (!call.equals(new PgExpr.Call(call.name(), call.arguments(), call.position()))) {
      throw PgError.unsupported(
          "the aggregate or window function %.63s".formatted(call.name()), -1);
    }
    SetFunctions.Expansion expansion = setFunctions.expansion(call, scope);
    if (expansion != null) {
      return setFunctions.inSelectList(expansion, scope);
    }
    List<Value> arguments = translateAll(call.arguments(), scope);
    Value result = special.call(call.name(), arguments);
    result = result != null ? result : arrays.call(call.name(), arguments);
    return result != null ? result : translator.overloads.call(call.name(), arguments);
  }

  private Value choice(PgExpr.Case written, Scope scope) {
    List<Expr> operands = new ArrayList<>();
    List<Expr> tests = new ArrayList<>();
    if (written.subject() == null) {
      written.tests().forEach(test -> tests.add(condition(test, scope)));
    } else {
      List<Value> compared = translateAll(written.tests(), scope);
      compared.add(0, translate(written.subject(), scope));
      tests.addAll(predicates.keys(compared, Operator.EQUAL));
      operands.add(tests.remove(0));
    }
    // As in PostgreSQL, the ELSE is considered first when the result's type is chosen.
    List<Value> branches = translateAll(written.results(), scope);
    Collections.rotate(branches, 1);
    List<Value> results = translator.coercions.choices(branches, "CASE");
    for (int i = 0; i < tests.size(); i++) {
      operands.addAll(List.of(tests.get(i), results.get(i + 1).sql()));
    }
    operands.add(results.get(0).sql());
    Operator operator = written.subject() == null ? Operator.CASE : Operator.CASE_OF;
    return results.get(0).with(new Expr.Operation(operator, operands, -1));
  }

  /**
   * Makes the value of a subquery. It fails for several rows, where SQLite would silently take the
   * first.
   */
  private Value scalar(TranslatedQuery rows, int position) {
    Value value = rows.onlyValue(position);
    Select select = rows.select();
    Value typed = value.type() == PgType.UNKNOWN ? value.as(PgType.TEXT) : value;
    Select.Query query =
        select.cores().size() == 1 && select.cores().get(0) instanceof Select.Query only
            ? only
            : null;
    boolean ungrouped = query != null && query.groupBy().isEmpty();
    if (Sql.integer(1).equals(select.limit())
        || (query != null && query.from().isEmpty())
        || (ungrouped && value.sql().contains(ExpressionTranslator::isAggregate))) {
      return typed.with(new Expr.Subquery(select));
    }
    Select counted;
    if (query != null
        && ungrouped
        && !query.distinct()
        && select.limit() == null
        && query.having() == null
        && !value.sql().contains(part -> part instanceof Expr.Call call && call.window() != null)) {
      List<ResultColumn> checked = List.of(ResultColumn.of(onlyRow(value.sql())));
      counted = Select.of(query.withColumns(checked)).withCtes(select.with());
    } else {
      Identifier alias = translator.newAlias();
      NamedValue checked =
          new NamedValue("", value.with(onlyRow(Sql.column(alias, TranslatedQuery.columnName(0)))));
      counted = TranslatedQuery.of(List.of(checked), new Join.Derived(select, alias)).select();
    }
    return Value.opaque(new Expr.Subquery(counted), typed.type()).withScale(value.scale());
  }

  private static boolean isAggregate(Expr part) {
    return part instanceof Expr.Call call && Functions.isAggregate(call);
  }

  private static Expr onlyRow(Expr value) {
    return Sql.of(
        """
        CASE count(*) WHEN 0 THEN NULL WHEN 1 THEN ?1 ELSE splout_pg('fail', '21000',
          'more than one row returned by a subquery used as an expression: ' || count(*)) END""",
        value);
  }
}
