package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.SqlError;
import io.splout.server.sql.value.Conversion;
import java.util.regex.Pattern;

/** Catches the uses of dates and times that SQLite answers wrongly without an error. */
final class TimeMistakes {
  /** The names that other databases give to types of time, and that SQLite reads as NUMERIC. */
  private static final Pattern TIME_TYPE =
      Pattern.compile("(date|datetime|time|timestamp|timestamptz)\\b.*", Pattern.DOTALL);

  /** The formats of {@code strftime} that give one whole number. */
  private static final Pattern NUMBER_FORMAT = Pattern.compile("'%[dejmsuwGHIMSUVWY]'");

  private TimeMistakes() {}

  /** Refuses a cast or a sum that would read a time as a number, which is just its year. */
  static void refuseUseAsNumber(Expr bound) {
    if (bound instanceof Expr.Cast cast && TIME_TYPE.matcher(cast.typeName()).matches()) {
      throw new SqlError(
          -1,
          "SQLite has no type %s, and a CAST to it would give only the year".formatted(cast.type()),
          "Write date(x), time(x) or datetime(x).");
    }
    if (bound instanceof Expr.Operation sum
        && (sum.is(Operator.ADD) || sum.is(Operator.SUBTRACT))) {
      // The first operand of a long sum is another sum, which has been checked already.
      for (Expr operand : sum.operands()) {
        if (!operand.is(Operator.ADD) && !operand.is(Operator.SUBTRACT) && isTime(operand)) {
          throw new SqlError(
              sum.position(),
              "Adding to or subtracting from a date or a timestamp would use only its year",
              "To move it, write date(x, '+7 days'). For the days between two, write"
                  + " julianday(a) - julianday(b).");
        }
      }
    }
  }

  private static boolean isTime(Expr operand) {
    ResultType type = Types.of(operand).resultType();
    return type == ResultType.DATE || type == ResultType.TIMESTAMP;
  }

  /** Returns an operand of a comparison in a form that cannot silently match nothing. */
  static Expr compared(Expr operand, WorkLimit work) {
    if (!(operand instanceof Expr.Call call) || call.arguments().isEmpty()) {
      return operand;
    }
    if (call.name().equals("strftime")
        && call.arguments().get(0) instanceof Expr.Literal format
        && NUMBER_FORMAT.matcher(format.text()).matches()) {
      // As text, a month equals '06' but never 6. As an integer it equals both.
      return new Expr.Cast(call, "INTEGER");
    }
    boolean makesTime = call.name().equals("date") || call.name().equals("datetime");
    if (!makesTime || call.contains(Expr.Resolved.class::isInstance)) {
      return call;
    }
    // SQLite gives NULL for a time or a modifier that it cannot read, such as '-1 week'.
    Expr arguments = work.copy(call.arguments().get(0));
    for (Expr modifier : call.arguments().subList(1, call.arguments().size())) {
      Expr separated = Expr.of(Operator.CONCATENATE, arguments, Expr.string(", "));
      arguments = Expr.of(Operator.CONCATENATE, separated, work.copy(modifier));
    }
    Expr refusal =
        Expr.call(Conversion.SQL_FUNCTION, Expr.string(Conversion.REFUSE_TIME.name()), arguments);
    return new Bound.Typed(Expr.call("coalesce", call, refusal), Types.of(call));
  }
}
