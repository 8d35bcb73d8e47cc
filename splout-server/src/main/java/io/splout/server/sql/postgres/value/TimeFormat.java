package io.splout.server.sql.postgres.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text format of dates and timestamps, which is ISO 8601 and its usual variations. */
final class TimeFormat {
  private static final Pattern TIME =
      Pattern.compile(
          """
          (?: (?<year>\\d{4}) (?<dash>[-/]) (?<month>\\d\\d?) \\k<dash> (?<day>\\d\\d?) | (?<compact>\\d{8}) )
          (?: (?:T|\\s++) (?<hour>\\d\\d?) : (?<minute>\\d\\d?) (?: : (?<second>\\d\\d?) (?<fraction>\\.\\d{1,30})? )?
              (?: \\s*+ (?<half>[AP]M)(?![A-Z]) )? | (?=\\s|\\+|$) )
          (?: \\s*+ (?: (?<sign>[+-]) (?<offset> \\d\\d?(?::\\d\\d){0,2} | \\d{4} ) | (?<zone>[A-Z][A-Z_/]*+) ) )?
          """,
          Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);
  private static final Pattern SPECIAL =
      Pattern.compile("(?i)now|today|tomorrow|yesterday|[+-]?infinity");
  private static final int MAX_OFFSET_HOURS = 15;

  private TimeFormat() {}

  static String read(PgType type, String input, ZoneId sessionZone) {
    String text = input.trim().equalsIgnoreCase("epoch") ? "1970-01-01 00:00Z" : input.trim();
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      throw SPECIAL.matcher(text).matches()
          ? PgError.unsupported("The time '" + text + "'", -1)
          : TypeErrors.unknownSpelling(text, type, "2026-01-31 09:30:00");
    }
    try {
      LocalDateTime midnight = date(parts).atStartOfDay();
      LocalDateTime local = PgTimes.plusMicros(midnight, microOfDay(parts));
      ZoneId zone = zone(parts, sessionZone);
      return PgTimes.internal(
          switch (type) {
            case DATE -> midnight;
            case TIMESTAMP -> local;
            default -> PgTimes.toUtc(local, zone);
          },
          type);
    } catch (DateTimeException outOfRange) {
      throw new PgError(
          SqlState.DATETIME_FIELD_OVERFLOW,
          "date/time field value out of range: \"%s\"".formatted(text));
    }
  }

  private static LocalDate date(Matcher parts) {
    int compact = number(parts, "compact");
    LocalDate date =
        parts.group("compact") == null
            ? LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"))
            : LocalDate.of(compact / 10_000, compact / 100 % 100, compact % 100);
    if (date.getYear() == 0) {
      throw new DateTimeException("There is no year 0");
    }
    return date;
  }

  /** PostgreSQL also takes 24:00 and a leap second, and carries them over. */
  private static long microOfDay(Matcher parts) {
    int hour = number(parts, "hour");
    int minute = number(parts, "minute");
    int second = number(parts, "second");
    String half = parts.group("half");
    String fraction = parts.group("fraction");
    int hourOfDay = half == null ? hour : hour % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0);
    long micros =
        ((hourOfDay * 60L + minute) * 60 + second) * PgTimes.MICROS_PER_SECOND
            + (fraction == null ? 0 : (long) Math.rint(Double.parseDouble(fraction) * 1e6));
    if ((half != null && hour > 12)
        || minute > 59
        || second > 60
        || micros > PgTimes.MICROS_PER_DAY) {
      throw new DateTimeException("No such time of day");
    }
    return micros;
  }

  private static ZoneId zone(Matcher parts, ZoneId sessionZone) {
    String offset = parts.group("offset");
    if (offset == null) {
      return parts.group("zone") == null ? sessionZone : TimeZones.ofName(parts.group("zone"));
    }
    boolean hasOneDigit = offset.length() == 1 || offset.charAt(1) == ':';
    ZoneOffset zone = ZoneOffset.of(parts.group("sign") + (hasOneDigit ? "0" : "") + offset);
    if (Math.abs(zone.getTotalSeconds()) / 3600 > MAX_OFFSET_HOURS) {
      throw new DateTimeException("No such offset");
    }
    return zone;
  }

  private static int number(Matcher parts, String group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  /**
   * @param forJson whether to put a T before the time and always give the offset's minutes
   */
  static String write(PgType type, Object value, ZoneId zone, boolean forJson) {
    LocalDateTime time = PgTimes.parse(value, type);
    if (type == PgType.DATE) {
      return value.toString();
    }
    PgTimes.microOfSecond(time);
    String offset = "";
    if (type == PgType.TIMESTAMPTZ) {
      OffsetDateTime zoned = PgTimes.inZone(time, zone);
      time = zoned.toLocalDateTime();
      offset = zoned.getOffset().getTotalSeconds() == 0 ? "+00:00" : zoned.getOffset().getId();
      offset = !forJson && offset.endsWith(":00") ? offset.substring(0, 3) : offset;
    }
    return PgTimes.internal(time, PgType.DATE)
        + (forJson ? 'T' : ' ')
        + PgTimes.clock(time.toLocalTime())
        + offset;
  }
}
