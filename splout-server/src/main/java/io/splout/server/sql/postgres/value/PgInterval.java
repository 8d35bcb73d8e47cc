package io.splout.server.sql.postgres.value;

/** An interval. Its three parts stay apart, because months and days vary in length. */
public record PgInterval(int months, int days, long micros) {
  public static final int DAYS_PER_MONTH = 30;

  /** Makes an interval, and fails if a part is too large. */
  public static PgInterval of(long months, long days, long micros) {
    if (months != (int) months || days != (int) days) {
      throw outOfRange();
    }
    return new PgInterval((int) months, (int) days, micros);
  }

  /** Reads the internal form. */
  public static PgInterval parse(Object value) {
    String[] parts = value instanceof String text ? text.split(" ", 4) : new String[0];
    try {
      if (parts.length == 4) {
        return of(Long.parseLong(parts[1]), Long.parseLong(parts[2]), Long.parseLong(parts[3]));
      }
    } catch (NumberFormatException malformed) {
      throw TypeErrors.mismatch(value, PgType.INTERVAL);
    }
    throw TypeErrors.mismatch(value, PgType.INTERVAL);
  }

  public String internal() {
    String key = Long.toUnsignedString(length() - Long.MIN_VALUE);
    String zeros = "0".repeat(PgType.INTERVAL_KEY_LENGTH - key.length());
    return zeros + key + " " + months + " " + days + " " + micros;
  }

  /** Returns the microseconds by which intervals compare, with 30 days to a month. */
  public long length() {
    try {
      long allDays = (long) months * DAYS_PER_MONTH + days;
      return Math.addExact(Math.multiplyExact(allDays, PgTimes.MICROS_PER_DAY), micros);
    } catch (ArithmeticException overflow) {
      throw outOfRange();
    }
  }

  public PgInterval plus(PgInterval other) {
    try {
      long sum = Math.addExact(micros, other.micros);
      return of((long) months + other.months, (long) days + other.days, sum);
    } catch (ArithmeticException overflow) {
      throw outOfRange();
    }
  }

  public PgInterval negated() {
    if (micros == Long.MIN_VALUE) {
      throw outOfRange();
    }
    return of(-(long) months, -(long) days, -micros);
  }

  public static PgError outOfRange() {
    return new PgError(SqlState.DATETIME_FIELD_OVERFLOW, "interval out of range");
  }
}
