package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.function.PgFunction;
import io.splout.server.sql.postgres.syntax.PgExpr;
import io.splout.server.sql.postgres.value.Casts;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgNumbers;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.postgres.value.TextFormat;
import io.splout.server.sql.syntax.Expr;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Converts values between types, both for a query's casts and where PostgreSQL does so implicitly.
 */
final class Coercions {
  private static final Map<String, Long> DAYS_FROM_TODAY =
      Map.of("yesterday", -1L, "today", 0L, "tomorrow", 1L);

  private final Translator translator;

  /** Where each string was last seen, for the error that it cannot be read as some type. */
  private final Map<String, Integer> stringPositions = new HashMap<>();

  Coercions(Translator translator) {
    this.translator = translator;
  }

  /** Tells whether PostgreSQL converts a value from one type to the other without a cast. */
  static boolean isImplicit(PgType from, PgType to) {
    if (from == to || from == PgType.UNKNOWN) {
      return true;
    } else if (from.category() != to.category()) {
      return from.category() == PgType.Category.TEXT && to == PgType.REGCLASS;
    }
    return switch (to.category()) {
      case TEXT -> to != PgType.CHAR;
      case TIME -> from.compareTo(to) < 0;
      case NUMBER -> isOid(to) ? from.isInteger() || isOid(from) : from.compareTo(to) < 0;
      case ARRAY -> !to.isVector() && isImplicit(from.element(), to.element());
      case BOOLEAN, OTHER -> false;
    };
  }

  private static boolean isOid(PgType type) {
    return type.category() == PgType.Category.NUMBER && type.compareTo(PgType.OID) >= 0;
  }

  /** Returns the type that all the values convert to, or null if there is none. */
  static @Nullable PgType commonType(List<Value> values) {
    PgType common = PgType.UNKNOWN;
    for (Value value : values) {
      if (!isImplicit(value.type(), common) || common == PgType.NAME) {
        if (!isImplicit(common, value.type()) && value.type() != PgType.UNKNOWN) {
          return null;
        }
        common = value.type() == PgType.UNKNOWN ? common : value.type();
      }
    }
    return common == PgType.UNKNOWN ? PgType.TEXT : common;
  }

  /** Brings values to one type and one scale, as the branches of a CASE need. */
  List<Value> unify(List<Value> values, String construct) {
    PgType common = commonType(values);
    if (common == null) {
      throw new PgError(
          SqlState.DATATYPE_MISMATCH,
          "%s types %s cannot be matched".formatted(construct, typeNames(values, " and ")));
    }
    List<Value> converted = values.stream().map(value -> cast(value, common)).toList();
    List<Integer> scales =
        converted.stream().filter(value -> !value.isNull()).map(Value::scale).distinct().toList();
    int scale = scales.size() == 1 ? scales.get(0) : PgColumn.ANY_SCALE;
    return converted.stream().map(value -> value.withScale(scale)).toList();
  }

  /**
   * Unifies the values among which a CASE or a COALESCE chooses. The chosen numeric keeps its own
   * scale, which can be told later if all are whole numbers or have one other scale.
   */
  List<Value> choices(List<Value> values, String construct) {
    List<Value> unified = unify(values, construct);
    if (unified.get(0).type() != PgType.NUMERIC || unified.get(0).scale() != PgColumn.ANY_SCALE) {
      return unified;
    }
    List<Value> own = values.stream().map(value -> cast(value, PgType.NUMERIC)).toList();
    List<Integer> digits =
        own.stream()
            .filter(value -> !value.isNull() && value.scale() != 0)
            .map(value -> PgColumn.digitsOfReals(value.scale()))
            .distinct()
            .toList();
    if (digits.size() != 1 || digits.get(0) == PgColumn.ANY_SCALE) {
      return unified;
    }
    return own.stream()
        .map(value -> value.scale() > 0 ? value.with(new Expr.Cast(value.sql(), "REAL")) : value)
        .map(value -> value.withScale(PgColumn.scaleOfReals(digits.get(0))))
        .toList();
  }

  static String typeNames(List<Value> values, String separator) {
    return values.stream()
        .limit(10)
        .map(value -> value.type().sqlName())
        .collect(Collectors.joining(separator));
  }

  /** Converts a value that must have this type, or one that converts to it implicitly. */
  Value require(Value value, PgType type, String use) {
    if (!isImplicit(value.type(), type)) {
      throw new PgError(
          SqlState.DATATYPE_MISMATCH,
          "%s must be type %s, not type %s".formatted(use, type.sqlName(), value.type().sqlName()));
    }
    return cast(value, type);
  }

  Value string(PgExpr.Literal written) {
    stringPositions.put(written.text(), written.position());
    return translator.inputs.constant(written.text(), PgType.UNKNOWN);
  }

  Value number(String digits) {
    Value value = read(digits, PgType.NUMERIC);
    if (value.constant() instanceof Long whole && digits.matches("-?[0-9]+")) {
      return value.as(whole == whole.intValue() ? PgType.INT4 : PgType.INT8);
    }
    return value;
  }

  /** Casts to a type with its modifiers, as in {@code numeric(10, 2)}. */
  Value cast(Value value, PgType type, List<Integer> modifiers) {
    Value cast = cast(value, type);
    if (modifiers.isEmpty()) {
      return cast;
    }
    Expr first = Sql.integer(modifiers.get(0));
    return switch (type) {
      case NUMERIC -> {
        int scale = modifiers.size() > 1 ? modifiers.get(1) : 0;
        yield cast.with(Sql.java("fit_numeric", List.of(cast.sql(), first, Sql.integer(scale))))
            .withScale(Math.max(0, scale));
      }
      case VARCHAR -> cast.with(Sql.of("substr(?1, 1, ?2)", cast.sql(), first));
      case TIMESTAMP, TIMESTAMPTZ ->
          Value.opaque(Sql.java("fit_time", List.of(cast.sql(), first)), type);
      default -> throw PgError.unsupported("a modifier of the type " + type.sqlName(), -1);
    };
  }

  Value cast(Value value, PgType to) {
    PgType from = value.type();
    if (from == to || (from.isVector() && to == from.element().array())) {
      // A vector stays one, because PostgreSQL's cast keeps its positions, which start at 0.
      return value;
    } else if (value.isNull()) {
      return Value.of(value.sql(), to);
    } else if (from == PgType.UNKNOWN) {
      return value.constant() instanceof String text
          ? read(text, to)
          : cast(
              translator.inputs.parameter(value.parameter(), isNamedOid(to) ? PgType.TEXT : to),
              to);
    }
    Value lookedUp = lookUp(value, to);
    if (lookedUp != null) {
      return lookedUp;
    } else if (keepsItsForm(from, to)) {
      return value.as(to).withScale(from.isInteger() || to.isInteger() ? 0 : PgColumn.ANY_SCALE);
    } else if (!Casts.exists(from, to)) {
      throw new PgError(
          SqlState.CANNOT_COERCE,
          "cannot cast type %s to %s".formatted(from.sqlName(), to.sqlName()));
    }
    if (to.category() == PgType.Category.TEXT) {
      requireKnownDigits(value);
    }
    if (value.constant() != null && !needsZone(from) && !needsZone(to)) {
      Object cast = Casts.cast(value.constant(), from, value.scale(), to, ZoneOffset.UTC);
      return translator.inputs.constant(cast, to);
    }
    return Value.of(convertedWhenRun(value, to), to);
  }

  /** PostgreSQL gives a quotient a number of digits that Splout does not work out. */
  static void requireKnownDigits(Value value) {
    if (value.type() == PgType.NUMERIC_ARRAY
        || (value.type() == PgType.NUMERIC
            && value.scale() == PgColumn.ANY_SCALE
            && !value.isNull())) {
      throw new PgError(
          SqlState.FEATURE_NOT_SUPPORTED,
          "making text of a numeric whose digits after the point vary, such as a quotient, is not"
              + " supported by Splout. Put round(..., 2) around the whole number.");
    }
  }

  private static boolean isNamedOid(PgType type) {
    return isOid(type) && type != PgType.OID;
  }

  private static boolean needsZone(PgType type) {
    return type == PgType.TIMESTAMPTZ || type == PgType.TIMESTAMPTZ_ARRAY;
  }

  /** Casts between a name and the oid that it stands for, or returns null for any other cast. */
  private @Nullable Value lookUp(Value value, PgType to) {
    if (isNamedOid(value.type()) && to.category() == PgType.Category.TEXT) {
      return translator.overloads.call("::text", List.of(value)).as(to);
    }
    return isNamedOid(to) && value.type().category() == PgType.Category.TEXT
        ? translator.overloads.call("::" + to.typeName(), List.of(value))
        : null;
  }

  private static boolean keepsItsForm(PgType from, PgType to) {
    if (from.isArray() && to.isArray()) {
      return !from.isVector() && !to.isVector() && keepsItsForm(from.element(), to.element());
    } else if (from.isInteger()) {
      return isOid(to) || (isImplicit(from, to) && to.compareTo(PgType.NUMERIC) <= 0);
    }
    return (isOid(from) && (isOid(to) || to == PgType.INT4 || to == PgType.INT8))
        || (from == PgType.FLOAT4 && to == PgType.FLOAT8)
        || (from.category() == PgType.Category.TEXT && isImplicit(from, to));
  }

  /** SQLite does a cast if its result is the same as PostgreSQL's, and Java does any other. */
  private Expr convertedWhenRun(Value value, PgType to) {
    PgType from = value.type();
    if (to == PgType.FLOAT8 && isImplicit(from, to)) {
      return new Expr.Cast(value.sql(), "REAL");
    } else if ((to == PgType.TEXT || to == PgType.VARCHAR)
        && (from.isInteger() || from == PgType.DATE || from == PgType.JSON)) {
      return new Expr.Cast(value.sql(), "TEXT");
    } else if (from == PgType.TIMESTAMP && to == PgType.DATE) {
      return Sql.of("substr(?1, 1, instr(?1, 'T') - 1)", value.sql());
    } else if (from == PgType.DATE && to == PgType.TIMESTAMP) {
      return Sql.of("?1 || 'T00:00:00'", value.sql());
    }
    return Expr.call(
        to == PgType.TIMESTAMPTZ ? PgFunction.TIME_FUNCTION : PgFunction.FUNCTION,
        Expr.string("cast"),
        value.sql(),
        Expr.string(from.typeName()),
        Sql.integer(value.scale()),
        Expr.string(to.typeName()),
        translator.inputs.zone());
  }

  /** Reads a string in the query as a value of the type that it is used as. */
  private Value read(String text, PgType type) {
    Inputs inputs = translator.inputs;
    String word = text.strip().toLowerCase(Locale.ROOT);
    if (isNamedOid(type)) {
      return word.matches("[0-9]+")
          ? read(text, PgType.OID).as(type)
          : cast(inputs.constant(text, PgType.TEXT), type);
    } else if (type.category() == PgType.Category.TIME && word.equals("now")) {
      return cast(inputs.now(), type);
    } else if (type.category() == PgType.Category.TIME && DAYS_FROM_TODAY.containsKey(word)) {
      Value days = inputs.constant(DAYS_FROM_TODAY.get(word), PgType.INT4);
      Value today = cast(inputs.now(), PgType.DATE);
      return cast(translator.overloads.call("+", List.of(today, days)), type);
    }
    Value value;
    try {
      value = inputs.constant(TextFormat.read(type, text, ZoneOffset.UTC), type);
    } catch (PgError e) {
      throw e.at(stringPositions.getOrDefault(text, -1));
    }
    if (needsZone(type)) {
      return Value.opaque(
          inputs.add(
              List.of("in zone", text, type),
              (given, session) -> TextFormat.read(type, text, session.zone())),
          type);
    } else if (type == PgType.NUMERIC) {
      BigDecimal digits = new BigDecimal(word);
      boolean exact =
          digits.scale() <= 0 || digits.precision() <= PgNumbers.EXACT_DIGITS.getPrecision();
      return value.withScale(exact ? Math.max(0, digits.scale()) : PgColumn.ANY_SCALE);
    }
    return value;
  }
}
