package io.splout.server.sql.postgres.function;

import static io.splout.server.sql.postgres.value.PgNumbers.numeric;

import io.splout.server.sql.postgres.value.PgArrayBuilder;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgNumbers;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Map;

/** Exact arithmetic, on integers and numerics. */
final class NumberRoutines {
  /** PostgreSQL 15 gives at least this many digits after the point for a whole power. */
  private static final int POWER_SCALE = 16;

  private static final int MAX_EXACT_EXPONENT = 100_000;

  private NumberRoutines() {}

  static void addTo(Map<String, Routine> all) {
    all.put("divisor", in -> divisor(in, 0));
    all.put("int2", in -> PgNumbers.integer(in.value(0), PgType.INT2));
    all.put("int4", in -> in.int4(0));
    all.put("and", in -> in.int8(0) & in.int8(1));
    all.put("or", in -> in.int8(0) | in.int8(1));
    all.put("xor", in -> in.int8(0) ^ in.int8(1));
    all.put("shift_left_int2", in -> (int) (short) (in.int4(0) << in.int4(1)));
    all.put("shift_left_int4", in -> in.int4(0) << in.int4(1));
    all.put("shift_left_int8", in -> in.int8(0) << in.int4(1));
    all.put("shift_right_int4", in -> in.int4(0) >> in.int4(1));
    all.put("shift_right_int8", in -> in.int8(0) >> in.int4(1));
    all.put("abs", in -> numeric(in.decimal(0).abs()));
    all.put("absolute_int8", in -> Math.absExact(in.int8(0)));
    all.put("add", in -> numeric(in.decimal(0).add(in.decimal(1))));
    all.put("subtract", in -> numeric(in.decimal(0).subtract(in.decimal(1))));
    all.put("multiply", in -> numeric(in.decimal(0).multiply(in.decimal(1))));
    all.put(
        "divide", in -> numeric(in.decimal(0).divide(decimalDivisor(in), MathContext.DECIMAL128)));
    all.put("div", in -> numeric(in.decimal(0).divideToIntegralValue(decimalDivisor(in))));
    all.put("mod", in -> numeric(in.decimal(0).remainder(decimalDivisor(in))));
    all.put("round", rounding(RoundingMode.HALF_UP));
    all.put("trunc", rounding(RoundingMode.DOWN));
    all.put("ceil", rounding(RoundingMode.CEILING));
    all.put("floor", rounding(RoundingMode.FLOOR));
    all.put("power", NumberRoutines::power);
    all.put("approximate", in -> approximate(in.real(0)));
    all.put("width_bucket", NumberRoutines::bucket);
    all.put("series", in -> series(in.int8(0), in.int8(1), in.int8(2)));
  }

  static Object divisor(Operands in, int index) {
    if (in.real(index) == 0) {
      throw new PgError(SqlState.DIVISION_BY_ZERO, "division by zero");
    }
    return in.value(index);
  }

  private static BigDecimal decimalDivisor(Operands in) {
    return PgNumbers.decimal(divisor(in, 1));
  }

  private static Routine rounding(RoundingMode mode) {
    return in -> numeric(in.decimal(0).setScale(in.has(1) ? in.scale(1) : 0, mode));
  }

  private static Object power(Operands in) {
    double estimate = RealRoutines.power(in.real(0), in.real(1));
    if (in.value(1) instanceof Long exponent
        && exponent >= -MAX_EXACT_EXPONENT
        && exponent <= MAX_EXACT_EXPONENT) {
      BigDecimal base = in.decimal(0);
      BigDecimal power = base.pow(exponent.intValue(), MathContext.DECIMAL128);
      return numeric(power.setScale(Math.max(POWER_SCALE, base.scale()), RoundingMode.HALF_UP));
    }
    if (in.real(0) < 0) {
      // A real may not even keep whether so large an exponent is odd.
      throw PgNumbers.tooManyDigits();
    }
    return approximate(estimate);
  }

  /**
   * Makes a numeric of what was computed with reals, unless it would show digits that are noise.
   */
  private static Object approximate(double value) {
    if (Math.abs(value) >= 1e14) {
      throw PgNumbers.tooManyDigits();
    }
    return numeric(value);
  }

  private static long bucket(Operands in) {
    BigDecimal range = in.decimal(2).subtract(in.decimal(1));
    BigDecimal count = BigDecimal.valueOf(RealRoutines.bucketCount(in));
    BigDecimal scaled = in.decimal(0).subtract(in.decimal(1)).multiply(count);
    BigDecimal before = scaled.divide(range, 0, RoundingMode.FLOOR);
    // PostgreSQL rounds the quotient first, which decides the bucket of a value this near its edge.
    if (before.compareTo(
            scaled.divide(range, PgNumbers.EXACT_DIGITS).setScale(0, RoundingMode.FLOOR))
        != 0) {
      throw PgNumbers.tooManyDigits();
    }
    return PgNumbers.integer(
        before.min(count).max(BigDecimal.ONE.negate()).longValue() + 1, PgType.INT4);
  }

  private static String series(long start, long stop, long step) {
    if (step == 0) {
      throw Operands.invalid("step size cannot equal zero");
    }
    PgArrayBuilder rows = new PgArrayBuilder();
    long next = start;
    boolean hasOverflowed = false;
    while (!hasOverflowed && (step > 0 ? next <= stop : next >= stop)) {
      rows.add(next);
      hasOverflowed = (next + step < next) == (step > 0);
      next += step;
    }
    return rows.internal();
  }
}
