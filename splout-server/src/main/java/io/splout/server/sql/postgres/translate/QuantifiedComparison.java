package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.bind.Functions;
import io.splout.server.sql.postgres.syntax.PgExpr;
import io.splout.server.sql.postgres.value.PgArrays;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Operator;
import java.util.ArrayList;
import java.util.List;

/** Translates one test with ANY or ALL. It becomes an IN where it can, which the planner routes. */
final class QuantifiedComparison {
  private final Translator translator;
  private final Predicates predicates;
  private final PgExpr.Quantified written;
  private final Scope scope;
  private final List<Value> left;

  /** Whether it is {@code = ANY}, which is IN, or {@code <> ALL}, which is NOT IN. */
  private final boolean isMembership;

  QuantifiedComparison(Translator translator, PgExpr.Quantified written, Scope scope) {
    this.translator = translator;
    this.written = written;
    this.scope = scope;
    predicates = translator.expressions.predicates;
    left = predicates.row(written.left(), scope);
    isMembership = written.symbol().equals(written.all() ? "<>" : "=");
  }

  Expr translate() {
    TranslatedQuery rows;
    if (written.right() instanceof PgExpr.Subquery subquery) {
      rows = translator.queries.translate(subquery.select(), scope);
    } else {
      Value array = array();
      List<Value> elements = knownElements(array);
      if (isMembership && !elements.isEmpty()) {
        elements.add(0, left.get(0));
        Operator operator = written.all() ? Operator.NOT_IN_LIST : Operator.IN_LIST;
        return new Expr.Operation(operator, predicates.keys(elements, operator), -1);
      }
      // An array that is NULL gives NULL, as one that holds only a NULL does.
      Identifier alias = translator.newAlias();
      Value element = Value.opaque(Sql.column(alias, "value"), array.type().element());
      Join.Table table = Sql.elementsOf(Sql.of("coalesce(?1, '[null]')", array.sql()), alias);
      rows = TranslatedQuery.of(List.of(new NamedValue("", element)), table);
    }
    if (rows.columns().size() != left.size()) {
      throw new PgError(SqlState.SYNTAX_ERROR, "the two sides have different numbers of columns");
    }
    return isMembership ? membership(rows) : anyOrAll(rows);
  }

  private Value array() {
    Value array = translator.expressions.translate(written.right(), scope);
    if (array.type() == PgType.UNKNOWN) {
      PgType element = left.get(0).type();
      PgType type = (element == PgType.UNKNOWN ? PgType.TEXT : element).array();
      array = type == null ? array : translator.coercions.cast(array, type);
    }
    if (!array.type().isArray()) {
      throw new PgError(SqlState.DATATYPE_MISMATCH, "ANY and ALL need an array on the right side");
    }
    return array;
  }

  private List<Value> knownElements(Value array) {
    List<Value> elements = new ArrayList<>();
    if (array.constant() instanceof String constant && left.size() == 1) {
      PgType type = array.type().element();
      for (Object element : PgArrays.elements(constant)) {
        elements.add(
            element == null ? Value.NULL.as(type) : translator.inputs.constant(element, type));
      }
    }
    return elements;
  }

  private Expr membership(TranslatedQuery rows) {
    List<PgType> types = new ArrayList<>();
    List<Expr> keys = new ArrayList<>();
    for (Value value : left) {
      Value listed = rows.seenAs(Identifier.of("listed")).get(types.size()).value();
      PgType type = Predicates.comparedAs(List.of(value, listed), Operator.EQUAL);
      types.add(type);
      keys.add(predicates.key(value, type, Operator.EQUAL));
    }
    TranslatedQuery listed =
        translator.queries.convert(
            rows, (i, value) -> value.with(predicates.key(value, types.get(i), Operator.EQUAL)));
    Operator operator = written.all() ? Operator.NOT_IN_QUERY : Operator.IN_QUERY;
    return Expr.of(operator, Predicates.rowOf(keys), new Expr.Subquery(listed.select()));
  }

  /** One row decides the test if it passes ANY or fails ALL. Otherwise one NULL makes it NULL. */
  private Expr anyOrAll(TranslatedQuery rows) {
    if (left.size() > 1) {
      throw PgError.unsupported("a row with " + written.symbol() + " ANY or ALL", -1);
    }
    if (left.get(0)
        .sql()
        .contains(
            part ->
                part instanceof Expr.Call call
                    && (call.window() != null || Functions.isAggregate(call)))) {
      throw PgError.unsupported(
          "an aggregate on the left of " + written.symbol() + " ANY or ALL", -1);
    }
    Identifier alias = translator.newAlias();
    Join.Table table = new Join.Derived(rows.select(), alias);
    List<Value> operands = List.of(left.get(0), rows.seenAs(alias).get(0).value());
    Value test = translator.expressions.operator(written.symbol(), operands);
    Expr passes = translator.coercions.require(test, PgType.BOOL, "the test").sql();
    Expr decides = written.all() ? Expr.of(Operator.NOT, passes) : passes;
    Expr one = Sql.integer(1);
    return Sql.of(
        "CASE WHEN ?1 THEN ?3 WHEN ?2 THEN NULL ELSE 1 - ?3 END",
        Expr.of(Operator.EXISTS, Sql.subquery(one, table, decides)),
        Expr.of(
            Operator.EXISTS,
            Sql.subquery(one, table, Expr.of(Operator.IS_NULL, Sql.repeated(passes)))),
        Sql.integer(written.all() ? 0 : 1));
  }
}
