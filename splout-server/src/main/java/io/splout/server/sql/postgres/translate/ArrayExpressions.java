package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.value.PgArrays;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Translates what makes or reads an array, whatever the type of its elements is. */
final class ArrayExpressions {
  /** SQLite limits the arguments of one call. */
  private static final int ELEMENTS_OF_A_CALL = 100;

  private final Translator translator;

  ArrayExpressions(Translator translator) {
    this.translator = translator;
  }

  static PgType typeFor(PgType element) {
    PgType array = (element == PgType.UNKNOWN ? PgType.TEXT : element).array();
    if (array == null) {
      throw PgError.unsupported("an array of " + element.sqlName(), -1);
    }
    return array;
  }

  /** Puts the brackets around elements that {@code array_element} has written. */
  static Expr bracketed(Expr elements) {
    return Sql.of("'[' || ?1 || ']'", elements);
  }

  static Expr elementText(Expr value) {
    return Sql.java("array_element", List.of(value));
  }

  /**
   * Translates {@code ARRAY[...]}.
   *
   * @param castTo the type that a cast around it gives the elements, if there is one
   */
  Value of(List<Value> written, @Nullable PgType castTo) {
    Coercions coercions = translator.coercions;
    List<Value> elements =
        castTo == null
            ? coercions.unify(written, "ARRAY")
            : written.stream().map(value -> coercions.cast(value, castTo)).toList();
    PgType type =
        typeFor(
            elements.isEmpty()
                ? Objects.requireNonNullElse(castTo, PgType.TEXT)
                : elements.get(0).type());
    if (elements.stream().allMatch(value -> value.constant() != null || value.isNull())) {
      List<@Nullable Object> constants = new ArrayList<>();
      elements.forEach(value -> constants.add(value.constant()));
      return translator.inputs.constant(PgArrays.of(constants), type);
    } else if (elements.size() > ELEMENTS_OF_A_CALL) {
      throw PgError.unsupported("an ARRAY of over " + ELEMENTS_OF_A_CALL + " expressions", -1);
    }
    return Value.of(Sql.java("array", Value.sqlOf(elements)), type);
  }

  /** Translates {@code ARRAY(SELECT ...)}. */
  Value of(TranslatedQuery rows, int position) {
    PgType type = typeFor(rows.onlyValue(position).type());
    Identifier alias = translator.newAlias();
    Expr element = elementText(Sql.column(alias, TranslatedQuery.columnName(0)));
    Expr all = bracketed(Sql.of("coalesce(group_concat(?1, ','), '')", element));
    return Value.of(Sql.subquery(all, new Join.Derived(rows.select(), alias), null), type);
  }

  /** Joins two arrays. One that is NULL counts as empty, unless both are. */
  Value concatenate(List<Value> written) {
    List<Value> arrays = translator.coercions.unify(written, "||");
    if (arrays.get(0).type().isVector()) {
      throw Overloads.missing("||", written);
    }
    String template =
        """
        CASE WHEN coalesce(?1, '[]') = '[]' THEN coalesce(?2, ?1) WHEN coalesce(?2, '[]') = '[]' THEN ?1
          ELSE substr(?1, 1, length(?1) - 1) || ',' || substr(?2, 2) END""";
    return arrays.get(0).with(Sql.of(template, arrays.get(0).sql(), arrays.get(1).sql()));
  }

  Value element(Value array, Value index) {
    if (!array.type().isArray()) {
      throw PgError.unsupported("a subscript of the type " + array.type().sqlName(), -1);
    }
    Expr position = translator.coercions.cast(index, PgType.INT8).sql();
    Expr fromZero = Sql.of("?1 - ?2", position, firstPosition(array.type()));
    return Value.opaque(
        Sql.java("array_get", List.of(array.sql(), fromZero)), array.type().element());
  }

  static Expr firstPosition(PgType array) {
    return Sql.integer(array.isVector() ? 0 : 1);
  }

  /** Translates a function whose first argument is any array, or returns null for another call. */
  @Nullable Value call(String name, List<Value> arguments) {
    if (arguments.isEmpty() || !arguments.get(0).type().isArray()) {
      return null;
    }
    Value array = arguments.get(0);
    Expr length = Expr.call("json_array_length", array.sql());
    if (arguments.size() != 2) {
      boolean counts = name.equals("cardinality") && arguments.size() == 1;
      return counts ? Value.of(length, PgType.INT4) : null;
    } else if (name.equals("array_to_string")) {
      Value separator = translator.coercions.require(arguments.get(1), PgType.TEXT, "a separator");
      return Value.of(joined(array, separator.sql()), PgType.TEXT);
    }
    Expr first = firstPosition(array.type());
    Expr bound =
        switch (name) {
          case "array_length" -> length;
          case "array_lower" -> first;
          case "array_upper" -> Sql.of("?1 + ?2 - 1", length, first);
          default -> null;
        };
    if (bound == null) {
      return null;
    }
    Value dimension = translator.coercions.require(arguments.get(1), PgType.INT4, "a dimension");
    return Value.of(
        Sql.of(
            "CASE WHEN ?1 = 1 AND ?2 > 0 THEN ?3 END",
            dimension.sql(),
            Sql.repeated(length),
            bound),
        PgType.INT4);
  }

  private Expr joined(Value array, Expr separator) {
    Coercions.requireKnownDigits(array);
    Expr type = Expr.string(array.type().element().typeName());
    return Sql.java(
        "array_to_string", List.of(array.sql(), type, separator, translator.inputs.zone()));
  }
}
