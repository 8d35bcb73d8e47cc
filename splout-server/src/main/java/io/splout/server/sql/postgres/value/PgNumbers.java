package io.splout.server.sql.postgres.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads, checks and prints the internal forms of PostgreSQL's numbers. */
public final class PgNumbers {
  /** The digits of a decimal number that a real is sure to keep. */
  public static final MathContext EXACT_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

  /**
   * The seconds since 1970 have 16 digits with their microseconds, which a real keeps up to here.
   */
  private static final double MAX_EXACT_EPOCH = 0x1p33;

  private static final int MICROSECOND_SCALE = 6;
  private static final double SMALLEST_OF_16_DIGITS = 1e15;
  private static final int MAX_TEXT_LENGTH = 2000;
  private static final long MAX_OID = 0xFFFF_FFFFL;
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d++");
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d{1,6})?");
  private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(?:inity)?");

  private PgNumbers() {}

  /** Returns an integer or an oid, once it is known to fit its type. */
  public static long integer(Object value, PgType type) {
    if (value instanceof Long number) {
      boolean fits =
          switch (type) {
            case INT2 -> number == number.shortValue();
            case INT4 -> number == number.intValue();
            case INT8 -> true;
            default -> number >= 0 && number <= MAX_OID;
          };
      if (fits) {
        return number;
      }
    }
    // SQLite goes on with a real when its arithmetic on integers overflows.
    throw value instanceof Number ? outOfRange(type) : TypeErrors.mismatch(value, type);
  }

  /** Returns the value of a LIMIT or an OFFSET, and fails if it is negative. */
  public static long rowCount(long rows) {
    if (rows < 0) {
      throw new PgError(
          SqlState.INVALID_ROW_COUNT_IN_LIMIT_CLAUSE, "LIMIT and OFFSET must not be negative");
    }
    return rows;
  }

  public static double real(Object value) {
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    throw TypeErrors.mismatch(value, PgType.FLOAT8);
  }

  /** Rounds a real to a float, and fails if it is too large or too small for one. */
  public static float single(double value) {
    float single = (float) value;
    if ((Float.isInfinite(single) && Double.isFinite(value)) || (single == 0 && value != 0)) {
      throw outOfRange(PgType.FLOAT4);
    }
    return single;
  }

  /** Returns the decimal number that a numeric's internal form stands for. */
  public static BigDecimal decimal(Object value) {
    if (value instanceof Long integer) {
      return BigDecimal.valueOf(integer);
    }
    double real = real(value);
    if (!Double.isFinite(real)) {
      throw PgError.unsupported("An infinite numeric", -1);
    }
    BigDecimal decimal = shortest(real);
    requireWholeDigits(real, decimal);
    return decimal;
  }

  /** Returns a numeric with the digits that it shows. See {@link PgColumn#scale}. */
  static BigDecimal shown(Object value, int declared) {
    int scale = declared < 0 && value instanceof Long ? 0 : PgColumn.digitsOfReals(declared);
    BigDecimal decimal = decimal(value);
    BigDecimal shown =
        decimal.setScale(scale < 0 ? Math.max(decimal.scale(), 0) : scale, RoundingMode.HALF_UP);
    boolean isEpoch = scale == MICROSECOND_SCALE && Math.abs(real(value)) < MAX_EXACT_EPOCH;
    if (scale >= 0
        && value instanceof Double
        && !isEpoch
        && shown.precision() > EXACT_DIGITS.getPrecision()) {
      throw tooManyDigits();
    }
    return shown;
  }

  /** Returns the internal form of a result, and fails if digits before its point would be lost. */
  public static Object numeric(BigDecimal value) {
    Object nearest = nearest(value);
    if (nearest instanceof Double real) {
      requireWholeDigits(real, value);
    }
    return nearest;
  }

  /** Converts a real to a numeric as a cast does, which keeps 15 digits. */
  public static Object numeric(double value) {
    if (!Double.isFinite(value)) {
      throw PgError.unsupported("An infinite numeric", -1);
    }
    return nearest(new BigDecimal(value, EXACT_DIGITS));
  }

  static Object nearest(BigDecimal value) {
    boolean mayFit = value.signum() == 0 || value.precision() - value.scale() <= 19;
    if (mayFit && (value.scale() <= 0 || value.stripTrailingZeros().scale() <= 0)) {
      BigInteger whole = value.toBigInteger();
      if (whole.bitLength() < Long.SIZE) {
        return whole.longValue();
      }
    }
    double real = value.doubleValue();
    if (Double.isInfinite(real) || real == 0) {
      throw outOfRange(PgType.NUMERIC);
    }
    return real;
  }

  private static void requireWholeDigits(double real, BigDecimal exact) {
    if (Math.abs(real) >= SMALLEST_OF_16_DIGITS
        && exact.stripTrailingZeros().precision() > EXACT_DIGITS.getPrecision()) {
      throw tooManyDigits();
    }
  }

  /** Returns the decimal with the fewest digits that reads back as this real. */
  public static BigDecimal shortest(double value) {
    // Double.toString gives more digits than it needs for some values before Java 19.
    return new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
  }

  /** Rounds half away from zero, to an integer of this type. */
  public static long rounded(BigDecimal value, PgType type) {
    BigInteger whole = value.setScale(0, RoundingMode.HALF_UP).toBigInteger();
    if (whole.bitLength() >= Long.SIZE) {
      throw outOfRange(type);
    }
    return integer(whole.longValue(), type);
  }

  /** Gives a negative 32-bit integer the oid that has the same bits, as PostgreSQL does. */
  static long oid(long value) {
    return integer(value >= Integer.MIN_VALUE && value < 0 ? value & MAX_OID : value, PgType.OID);
  }

  static long readInteger(String text, PgType type) {
    String digits = text.trim();
    if (!INTEGER.matcher(digits).matches()) {
      throw TypeErrors.invalidInput(text, type);
    }
    try {
      long value = Long.parseLong(digits);
      return type.isInteger() ? integer(value, type) : oid(value);
    } catch (NumberFormatException tooLarge) {
      throw outOfRange(type);
    }
  }

  static Object readNumeric(String text) {
    String number = text.trim();
    if (INFINITY.matcher(number).matches()) {
      throw PgError.unsupported("An infinite numeric", -1);
    }
    digitsOf(number, PgType.NUMERIC);
    return nearest(new BigDecimal(number));
  }

  static double readReal(String text, PgType type) {
    String number = text.trim();
    if (INFINITY.matcher(number).matches()) {
      return number.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    String digits = digitsOf(number, type);
    double value = type == PgType.FLOAT4 ? Float.parseFloat(number) : Double.parseDouble(number);
    if (Double.isInfinite(value) || (value == 0 && digits.chars().anyMatch(c -> c > '0'))) {
      throw outOfRange(type);
    }
    return value;
  }

  /** Checks the spelling of a number, and returns the part before its exponent. */
  private static String digitsOf(String number, PgType type) {
    if (number.equalsIgnoreCase("nan")) {
      throw notANumber();
    }
    Matcher parts = DECIMAL.matcher(number);
    if (!parts.matches()) {
      throw TypeErrors.invalidInput(number, type);
    }
    if (number.length() > MAX_TEXT_LENGTH) {
      throw tooManyDigits();
    }
    return parts.group(1);
  }

  static String writeReal(double value, PgType type) {
    if (Double.isInfinite(value)) {
      return value > 0 ? "Infinity" : "-Infinity";
    }
    String sign = Math.copySign(1, value) < 0 ? "-" : "";
    boolean isSingle = type == PgType.FLOAT4;
    BigDecimal size = printedDigits(Math.abs(isSingle ? single(value) : value), isSingle);
    int exponent = size.precision() - size.scale() - 1;
    if (exponent >= -4 && exponent < (isSingle ? 6 : 15)) {
      return sign + size.toPlainString();
    }
    return sign
        + size.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + PgTimes.padded(Math.abs(exponent), 2);
  }

  /**
   * PostgreSQL prints the fewest digits that lie strictly nearer to this real than to any other.
   * Java differs only for the very small, and for the large, where a short number can lie halfway.
   */
  private static BigDecimal printedDigits(double size, boolean isSingle) {
    if (!isSingle && (size == 0 || (size >= Double.MIN_NORMAL && size < 0x1p53))) {
      return shortest(size);
    }
    double gapBelow = size - (isSingle ? Math.nextDown((float) size) : Math.nextDown(size));
    double gapAbove = isSingle ? Math.ulp((float) size) : Math.ulp(size);
    BigDecimal exact = new BigDecimal(size);
    for (int digits = 1; ; digits++) {
      BigDecimal candidate = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      BigDecimal error = candidate.subtract(exact);
      BigDecimal gap = new BigDecimal(error.signum() < 0 ? gapBelow : gapAbove);
      if (error.add(error).abs().compareTo(gap) < 0) {
        return candidate.stripTrailingZeros();
      }
    }
  }

  public static PgError outOfRange(PgType type) {
    return new PgError(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, type.sqlName() + " out of range");
  }

  public static PgError notANumber() {
    return PgError.unsupported("The value NaN", -1);
  }

  public static PgError tooManyDigits() {
    return new PgError(
        SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
        "A numeric needs more digits than Splout keeps, which is 15 unless it is a bigint."
            + " Keep fewer digits after the point, or compute with double precision.");
  }
}
