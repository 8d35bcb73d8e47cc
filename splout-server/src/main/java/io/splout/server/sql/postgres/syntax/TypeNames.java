package io.splout.server.sql.postgres.syntax;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Parses the names of types, in casts and before literals. */
public final class TypeNames {
  /** SQL's own names for types. They are keywords, so in quotes they mean nothing. */
  private static final Map<String, String> SQL_NAMES =
      Map.ofEntries(
          Map.entry("boolean", "bool"),
          Map.entry("smallint", "int2"),
          Map.entry("int", "int4"),
          Map.entry("integer", "int4"),
          Map.entry("bigint", "int8"),
          Map.entry("decimal", "numeric"),
          Map.entry("dec", "numeric"),
          Map.entry("real", "float4"),
          Map.entry("float", "float8"),
          Map.entry("char", "character"));

  private static final Set<String> INTERVAL_UNITS =
      Set.of("year", "month", "day", "hour", "minute", "second");

  /** The most binary digits that {@code float(p)} may ask for and still be a real. */
  private static final int FLOAT4_BITS = 24;

  private static final Pattern FUNCTION_NAME = Pattern.compile("(pg_catalog\\.)?[a-z_][a-z0-9_]*");

  private TypeNames() {}

  /** Reads a type's name, and returns the cast of the operand to that type. */
  public static PgExpr.Cast readCast(PgTokens in, PgExpr operand, int position) {
    int start = in.position();
    boolean isFloat = in.at("float");
    String name = name(in);
    List<Integer> modifiers = in.at("(") ? in.bracketed(() -> modifier(in)) : List.of();
    if (name.equals("timestamp") && in.accept("with", "time", "zone")) {
      name = "timestamptz";
    }
    in.accept("without", "time", "zone");
    if (isFloat && !modifiers.isEmpty()) {
      name = modifiers.get(0) <= FLOAT4_BITS ? "float4" : name;
      modifiers = List.of();
    }
    if (name.equals("interval") && INTERVAL_UNITS.contains(in.symbol())) {
      throw PgError.unsupported("an interval type with fields", start);
    }
    boolean isArray = in.accept("[", "]") || in.accept("array");
    if (name.equals("regproc")
        && !isArray
        && operand instanceof PgExpr.Literal literal
        && literal.kind() == PgExpr.Literal.Kind.STRING
        && FUNCTION_NAME.matcher(literal.text()).matches()) {
      // The catalog refers to a function by its name, where PostgreSQL's has its oid.
      String function = literal.text().replace("pg_catalog.", "");
      PgExpr text = new PgExpr.Literal(literal.kind(), function, literal.position());
      return new PgExpr.Cast(text, PgType.TEXT, modifiers, position);
    }
    PgType type = PgType.named(isArray ? "_" + name : name);
    if (type == null || type == PgType.RECORD || type == PgType.UNKNOWN) {
      throw PgError.unsupported("the type %.60s%s".formatted(name, isArray ? "[]" : ""), start);
    }
    return new PgExpr.Cast(operand, type, modifiers, position);
  }

  private static String name(PgTokens in) {
    if (in.accept("double", "precision")) {
      return "float8";
    } else if (in.accept("character", "varying") || in.accept("char", "varying")) {
      return "varchar";
    } else if (in.accept("pg_catalog", ".") || in.token().kind() != PgToken.Kind.WORD) {
      return in.label();
    }
    String word = in.name();
    return SQL_NAMES.getOrDefault(word, word);
  }

  private static int modifier(PgTokens in) {
    int sign = in.accept("-") ? -1 : 1;
    if (in.token().kind() != PgToken.Kind.NUMBER || !in.token().text().matches("[0-9]{1,8}")) {
      throw in.unexpected();
    }
    return sign * Integer.parseInt(in.next().text());
  }

  /** Tells whether a literal such as {@code DATE '2026-01-31'} comes next. */
  static boolean atTypedLiteral(PgTokens in) {
    int words = 1;
    if (in.at("double", "precision") || in.at("character", "varying")) {
      words = 2;
    } else if (in.at("timestamp", "with") || in.at("timestamp", "without")) {
      words = 4;
    } else if (in.at("pg_catalog", ".")) {
      words = 3;
    }
    return in.atName() && in.peek(words).kind() == PgToken.Kind.STRING;
  }

  static PgExpr readTypedLiteral(PgTokens in) {
    int position = in.position();
    PgExpr.Cast cast = readCast(in, PgExpr.Literal.nullAt(position), position);
    PgToken string = in.next();
    String text = string.text();
    if (cast.type() == PgType.INTERVAL && INTERVAL_UNITS.contains(in.symbol())) {
      String unit = in.next().text();
      if (!text.matches("[+-]?[0-9]+") || in.at("to")) {
        throw PgError.unsupported("an interval with fields, other than '3' DAY", position);
      }
      text += " " + unit;
    }
    PgExpr literal = new PgExpr.Literal(PgExpr.Literal.Kind.STRING, text, string.start());
    return new PgExpr.Cast(literal, cast.type(), cast.modifiers(), position);
  }
}
