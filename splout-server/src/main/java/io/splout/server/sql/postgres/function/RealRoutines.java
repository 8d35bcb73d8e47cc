package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgNumbers;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/**
 * Arithmetic on reals. SQLite's own would give NULL in place of NaN and of an error, and infinity
 * in place of an overflow.
 */
final class RealRoutines {
  private RealRoutines() {}

  static void addTo(Map<String, Routine> all) {
    all.put("add_reals", binary((a, b) -> a + b));
    all.put("subtract_reals", binary((a, b) -> a - b));
    all.put("multiply_reals", binary((a, b) -> unlessUnderflow(a * b, a, b)));
    Routine quotient = binary((a, b) -> unlessUnderflow(a / b, a, b));
    all.put(
        "divide_reals",
        in -> quotient.apply(new Operands(List.of(in.value(0), NumberRoutines.divisor(in, 1)))));
    all.put("power_reals", in -> power(in.real(0), in.real(1)));
    all.put("atan2", binary(Math::atan2));
    all.put("float4", in -> (double) PgNumbers.single(in.real(0)));
    all.put("rint", unary(Math::rint));
    all.put("sqrt", unary(RealRoutines::squareRoot));
    all.put("cbrt", unary(Math::cbrt));
    all.put("exp", unary(x -> unlessUnderflow(Math.exp(x), x, 1)));
    all.put("ln", unary(x -> Math.log(positive(x))));
    all.put("log10", unary(x -> Math.log10(positive(x))));
    all.put("sin", unary(Math::sin));
    all.put("cos", unary(Math::cos));
    all.put("tan", unary(Math::tan));
    all.put("asin", unary(Math::asin));
    all.put("acos", unary(Math::acos));
    all.put("cot", in -> 1 / inDomain(Math.tan(in.real(0))));
    all.put("width_bucket_reals", RealRoutines::bucket);
  }

  private static Routine unary(DoubleUnaryOperator function) {
    return in -> checked(inDomain(function.applyAsDouble(in.real(0))), in.real(0), 0);
  }

  private static Routine binary(DoubleBinaryOperator operator) {
    return in -> checked(operator.applyAsDouble(in.real(0), in.real(1)), in.real(0), in.real(1));
  }

  private static double inDomain(double result) {
    if (Double.isNaN(result)) {
      throw new PgError(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "input is out of range");
    }
    return result;
  }

  private static double checked(double result, double a, double b) {
    if (Double.isNaN(result)) {
      throw PgNumbers.notANumber();
    }
    if (Double.isInfinite(result) && Double.isFinite(a) && Double.isFinite(b)) {
      throw new ArithmeticException("overflow");
    }
    return result;
  }

  private static double unlessUnderflow(double result, double a, double b) {
    if (result == 0 && a != 0 && b != 0 && Double.isFinite(a) && Double.isFinite(b)) {
      throw new PgError(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: underflow");
    }
    return result;
  }

  static double power(double base, double exponent) {
    if (base == 0 && exponent < 0) {
      throw badPower("zero raised to a negative power is undefined");
    }
    if (base < 0 && Math.floor(exponent) != exponent) {
      throw badPower("a negative number raised to a non-integer power yields a complex result");
    }
    double result =
        Math.abs(base) == 1 && Double.isInfinite(exponent) ? 1 : Math.pow(base, exponent);
    return checked(unlessUnderflow(result, base, exponent), base, exponent);
  }

  private static double squareRoot(double value) {
    if (value < 0) {
      throw badPower("cannot take square root of a negative number");
    }
    return Math.sqrt(value);
  }

  private static PgError badPower(String message) {
    return new PgError(SqlState.INVALID_ARGUMENT_FOR_POWER_FUNCTION, message);
  }

  private static double positive(double value) {
    if (value <= 0) {
      throw new PgError(
          SqlState.INVALID_ARGUMENT_FOR_LOGARITHM,
          "cannot take logarithm of " + (value == 0 ? "zero" : "a negative number"));
    }
    return value;
  }

  /** Checks the arguments of {@code width_bucket}, and returns the number of buckets. */
  static int bucketCount(Operands in) {
    if (in.int4(3) <= 0
        || in.real(1) == in.real(2)
        || Double.isInfinite(in.real(1))
        || Double.isInfinite(in.real(2))) {
      throw new PgError(
          SqlState.INVALID_ARGUMENT_FOR_WIDTH_BUCKET_FUNCTION,
          "width_bucket needs two finite bounds that differ, and a count greater than zero");
    }
    return in.int4(3);
  }

  private static int bucket(Operands in) {
    int count = bucketCount(in);
    double direction = in.real(1) < in.real(2) ? 1 : -1;
    double value = in.real(0) * direction;
    double low = in.real(1) * direction;
    double high = in.real(2) * direction;
    if (value < low || value >= high) {
      return value < low ? 0 : Math.addExact(count, 1);
    }
    return (int) checked(count * (value - low) / checked(high - low, 0, 0) + 1, 0, 0);
  }
}
