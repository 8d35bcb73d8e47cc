package io.splout.server.sql.postgres.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;

/**
 * Reads and makes the internal forms of dates and timestamps. Java holds each of them as a
 * LocalDateTime: a date as its midnight, and a timestamp with a zone as its time in UTC.
 */
public final class PgTimes {
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
  public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
  public static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;

  /** The time from which PostgreSQL counts, in its binary formats and when it rounds. */
  public static final LocalDateTime POSTGRES_EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);

  private static final int DATE_LENGTH = 10;
  private static final int SECONDS_END = 19;
  private static final int FRACTION_END = 29;

  private PgTimes() {}

  /** Reads an internal form, and fails unless it is that of the type. */
  public static LocalDateTime parse(Object value, PgType type) {
    if (!(value instanceof String text) || typeOf(text) != type) {
      throw TypeErrors.mismatch(value, type);
    }
    return parse(text);
  }

  /** Tells by its ending which of the three types an internal form has. */
  public static PgType typeOf(String text) {
    if (text.endsWith("Z")) {
      return PgType.TIMESTAMPTZ;
    }
    return text.indexOf(':') < 0 ? PgType.DATE : PgType.TIMESTAMP;
  }

  /** Reads the internal form of any of the three types. It runs per row, so it uses no pattern. */
  public static LocalDateTime parse(String text) {
    if (text.startsWith("+") || text.startsWith("-") || text.startsWith("0000")) {
      throw outOfRange();
    }
    int end = text.length() - (text.endsWith("Z") ? 1 : 0);
    try {
      LocalDate date =
          LocalDate.of(digits(text, 0, 4), field(text, '-', 4, 7), field(text, '-', 7, 10));
      if (text.length() == DATE_LENGTH) {
        return date.atStartOfDay();
      }
      int nanos = end == SECONDS_END ? 0 : field(text, '.', SECONDS_END, end);
      for (int place = end; place < FRACTION_END; place++) {
        nanos *= 10;
      }
      return date.atTime(
          field(text, 'T', 10, 13), field(text, ':', 13, 16), field(text, ':', 16, 19), nanos);
    } catch (DateTimeException malformed) {
      throw TypeErrors.mismatch(text, typeOf(text));
    }
  }

  /** Reads the digits after a separator, and gives -1 if either is missing. */
  private static int field(String text, char separator, int start, int end) {
    boolean isPresent = start < end && end <= Math.min(text.length(), FRACTION_END);
    return isPresent && text.charAt(start) == separator ? digits(text, start + 1, end) : -1;
  }

  private static int digits(String text, int start, int end) {
    int number = 0;
    for (int i = start; i < end; i++) {
      int digit = i < text.length() ? text.charAt(i) - '0' : -1;
      if (digit < 0 || digit > 9) {
        throw TypeErrors.mismatch(text, typeOf(text));
      }
      number = number * 10 + digit;
    }
    return number;
  }

  /** Makes the internal form, which is spelt as a shard would store the same time. */
  public static String internal(LocalDateTime time, PgType type) {
    if (time.getYear() < 1 || time.getYear() > 9999) {
      throw outOfRange();
    }
    return switch (type) {
      case DATE -> time.toLocalDate().toString();
      case TIMESTAMP -> time.toLocalDate() + "T" + clock(time.toLocalTime());
      default -> {
        String local = time.toString();
        boolean lacksSeconds = time.getSecond() == 0 && time.getNano() == 0;
        yield local + (lacksSeconds ? ":00Z" : "Z");
      }
    };
  }

  /** Spells a time of day, always with seconds and with no zero at the end of its fraction. */
  static String clock(LocalTime time) {
    String text = time.toString();
    if (time.getNano() == 0) {
      return time.getSecond() == 0 ? text + ":00" : text;
    }
    int end = text.length();
    while (text.charAt(end - 1) == '0') {
      end--;
    }
    return text.substring(0, end);
  }

  /** Returns what the clocks of a zone show at a time in UTC. */
  public static OffsetDateTime inZone(LocalDateTime utc, ZoneId zone) {
    return OffsetDateTime.ofInstant(utc.toInstant(ZoneOffset.UTC), zone);
  }

  /**
   * Returns the time in UTC at which the clocks of a zone show this. A time that the clocks skip
   * takes the offset before the change, and a time that they show twice takes the one after it.
   */
  public static LocalDateTime toUtc(LocalDateTime local, ZoneId zone) {
    ZonedDateTime zoned = ZonedDateTime.of(local, zone).withLaterOffsetAtOverlap();
    return zoned.toLocalDateTime().minusSeconds(zoned.getOffset().getTotalSeconds());
  }

  /** Returns the microseconds from one time to another. */
  public static long microsBetween(LocalDateTime from, LocalDateTime to) {
    long seconds = to.toEpochSecond(ZoneOffset.UTC) - from.toEpochSecond(ZoneOffset.UTC);
    return seconds * MICROS_PER_SECOND + microOfSecond(to) - microOfSecond(from);
  }

  public static LocalDateTime plusMicros(LocalDateTime time, long micros) {
    return time.plusSeconds(micros / MICROS_PER_SECOND)
        .plusNanos(micros % MICROS_PER_SECOND * 1000);
  }

  /** Returns the fraction of the second, and fails if it is finer than PostgreSQL's types. */
  public static int microOfSecond(LocalDateTime time) {
    if (time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0) {
      throw new PgError(
          SqlState.DATETIME_FIELD_OVERFLOW,
          "The time %s has nanoseconds, and PostgreSQL's timestamps end at microseconds. Use date_trunc('microseconds', ...) on it."
              .formatted(time));
    }
    return time.get(ChronoField.NANO_OF_SECOND) / 1000;
  }

  /** Writes a number that is not negative with at least this many digits. */
  public static String padded(long number, int width) {
    String digits = Long.toString(number);
    return digits.length() >= width ? digits : "0".repeat(width - digits.length()) + digits;
  }

  public static PgError outOfRange() {
    return new PgError(
        SqlState.DATETIME_FIELD_OVERFLOW,
        "date or timestamp out of range: Splout serves the years 1 to 9999 on this protocol."
            + " Leave other times out with WHERE, or read them over HTTP.");
  }
}
