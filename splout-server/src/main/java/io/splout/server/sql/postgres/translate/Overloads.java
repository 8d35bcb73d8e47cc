package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.function.Signature;
import io.splout.server.sql.postgres.function.Signatures;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Chooses among the definitions of a function or an operator, and writes the chosen one out. */
final class Overloads {
  /** Each conversion costs more than any difference between kinds of conversion. */
  private static final int CONVERSION = 100;

  /** Where PostgreSQL has a choice, it converts to these. */
  private static final Set<PgType> PREFERRED =
      EnumSet.of(PgType.FLOAT8, PgType.TEXT, PgType.TIMESTAMPTZ, PgType.OID, PgType.BOOL);

  private final Translator translator;

  Overloads(Translator translator) {
    this.translator = translator;
  }

  Value call(String name, List<Value> given) {
    Signature chosen = null;
    int lowest = Integer.MAX_VALUE;
    for (Signature signature : Signatures.named(name)) {
      int cost = cost(signature, given);
      if (cost < lowest) {
        chosen = signature;
        lowest = cost;
      }
    }
    if (chosen == null) {
      throw missing(name, given);
    }
    List<Value> arguments = new ArrayList<>();
    for (PgType type : chosen.parameters()) {
      arguments.add(translator.coercions.cast(given.get(arguments.size()), type));
    }
    if (RealArithmetic.handles(chosen)) {
      return Value.of(
          translator.reals.apply(chosen, arguments.get(0).sql(), arguments.get(1).sql()),
          PgType.FLOAT8);
    }
    translator.tables.noteTablesIn(chosen.template());
    Expr sql = Sql.fill(chosen.template(), placeholder -> argument(placeholder, arguments));
    if (arguments.size() == 2
        && arguments.get(1).constant() instanceof Number divisor
        && divisor.doubleValue() != 0) {
      sql = withoutCheckForZero(sql);
    }
    Value result = Value.of(sql, chosen.result());
    return result.type() == PgType.NUMERIC ? result.withScale(Scales.of(name, arguments)) : result;
  }

  private Expr argument(String placeholder, List<Value> arguments) {
    return switch (placeholder) {
      case ":zone" -> translator.inputs.zone();
      case ":user" -> translator.inputs.user().sql();
      case ":database" -> Expr.string(translator.database);
      default -> arguments.get(Sql.argumentIndex(placeholder)).sql();
    };
  }

  /** Reduces {@code ifnull(a / b, splout_pg('divisor', ...))} to the division alone. */
  private static Expr withoutCheckForZero(Expr sql) {
    return sql instanceof Expr.Call checked
            && checked.name().equals("ifnull")
            && checked.arguments().get(1) instanceof Expr.Call check
            && check.arguments().get(0) instanceof Expr.Literal function
            && function.unquoted().equals("divisor")
        ? checked.arguments().get(0)
        : sql;
  }

  private static boolean isOperator(String name) {
    return !Character.isLetterOrDigit(name.charAt(name.length() - 1)) && !name.endsWith("_");
  }

  /** Returns how far the arguments are from a definition, or the largest int if they do not fit. */
  private static int cost(Signature signature, List<Value> given) {
    if (signature.parameters().size() != given.size()) {
      return Integer.MAX_VALUE;
    }
    boolean isInfix = given.size() == 2 && isOperator(signature.name());
    int cost = 0;
    for (int i = 0; i < given.size(); i++) {
      PgType from = given.get(i).type();
      PgType to = signature.parameters().get(i);
      if (!Coercions.isImplicit(from, to)) {
        return Integer.MAX_VALUE;
      } else if (from == PgType.UNKNOWN) {
        // Beside an operator, a string is first taken to have the type of the other side.
        boolean likeOtherSide = isInfix && given.get(1 - i).type() == to;
        int unlikelihood =
            (to.category() == PgType.Category.TEXT ? 1 : 3) + (PREFERRED.contains(to) ? 0 : 1);
        cost += likeOtherSide ? 0 : unlikelihood;
      } else if (from.isInteger() && to.isInteger() && from != to) {
        cost += CONVERSION + to.size();
      } else if (from != to) {
        cost += CONVERSION + (PREFERRED.contains(to) ? 10 : 20);
      }
    }
    return cost;
  }

  static PgError missing(String name, List<Value> given) {
    String shown = name.replaceFirst("^\\*(?=\\w)", "");
    String described =
        isOperator(name)
            ? "operator %s%s"
                .formatted(
                    given.size() == 1 ? name + " " : "",
                    Coercions.typeNames(given, " " + name + " "))
            : "function %.63s(%s)".formatted(shown, Coercions.typeNames(given, ", "));
    // Splout knows all of PostgreSQL's comparisons, but for anything else PostgreSQL may have
    // an overload that Splout lacks.
    return Predicates.COMPARISONS.containsKey(name)
        ? new PgError(
            SqlState.UNDEFINED_FUNCTION,
            described + " does not exist. Cast a value to the type that is meant.")
        : new PgError(
            SqlState.FEATURE_NOT_SUPPORTED,
            described + " does not exist, or is not supported by Splout");
  }
}
