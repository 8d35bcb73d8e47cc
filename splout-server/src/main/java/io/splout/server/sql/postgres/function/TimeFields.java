package io.splout.server.sql.postgres.function;

import static io.splout.server.sql.postgres.value.PgTimes.MICROS_PER_HOUR;
import static io.splout.server.sql.postgres.value.PgTimes.MICROS_PER_MINUTE;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgInterval;
import io.splout.server.sql.postgres.value.PgTimes;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.postgres.value.TimeField;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.util.EnumSet;
import java.util.Set;

/** Takes fields from times and intervals, and truncates times to a field. */
final class TimeFields {
  private static final Set<TimeField> WITHIN_DAY =
      EnumSet.range(TimeField.MICROSECOND, TimeField.HOUR);
  private static final Set<TimeField> OF_ZONE =
      EnumSet.range(TimeField.TIMEZONE, TimeField.TIMEZONE_MINUTE);
  private static final long SECONDS_PER_DAY = 86_400;

  /** In an interval's epoch, a year has 365.25 days. */
  private static final long SECONDS_PER_YEAR = 31_557_600;

  private TimeFields() {}

  static BigDecimal of(String name, OffsetDateTime time, PgType type) {
    TimeField field = named(name);
    if ((type == PgType.DATE && WITHIN_DAY.contains(field))
        || (type != PgType.TIMESTAMPTZ && OF_ZONE.contains(field))) {
      throw notFor(name, type.sqlName());
    }
    return switch (field) {
      case MICROSECOND, MILLISECOND, SECOND ->
          seconds(field, time.getSecond() * PgTimes.MICROS_PER_SECOND + micros(time));
      case EPOCH ->
          BigDecimal.valueOf(time.toEpochSecond() * PgTimes.MICROS_PER_SECOND + micros(time), 6);
      case JULIAN ->
          BigDecimal.valueOf(time.toLocalTime().toNanoOfDay(), 9)
              .divide(BigDecimal.valueOf(SECONDS_PER_DAY), MathContext.DECIMAL128)
              .add(BigDecimal.valueOf(time.getLong(JulianFields.JULIAN_DAY)));
      default -> BigDecimal.valueOf(whole(field, time));
    };
  }

  private static int micros(OffsetDateTime time) {
    return PgTimes.microOfSecond(time.toLocalDateTime());
  }

  private static int whole(TimeField field, OffsetDateTime time) {
    int year = yearOf(time);
    int offset = time.getOffset().getTotalSeconds();
    return switch (field) {
      case MINUTE -> time.getMinute();
      case HOUR -> time.getHour();
      case DAY -> time.getDayOfMonth();
      case WEEK -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case MONTH -> time.getMonthValue();
      case QUARTER -> time.get(IsoFields.QUARTER_OF_YEAR);
      case DECADE -> year / 10;
      case CENTURY -> (year + 99) / 100;
      case MILLENNIUM -> (year + 999) / 1000;
      case DOW -> time.getDayOfWeek().getValue() % 7;
      case ISODOW -> time.getDayOfWeek().getValue();
      case DOY -> time.getDayOfYear();
      case ISOYEAR -> time.get(IsoFields.WEEK_BASED_YEAR);
      case TIMEZONE -> offset;
      case TIMEZONE_HOUR -> offset / 3600;
      case TIMEZONE_MINUTE -> offset / 60 % 60;
      default -> year;
    };
  }

  /** An offset can move a time out of the years that are served. */
  static int yearOf(OffsetDateTime time) {
    if (time.getYear() < 1 || time.getYear() > 9999) {
      throw PgTimes.outOfRange();
    }
    return time.getYear();
  }

  static BigDecimal of(String name, PgInterval interval) {
    TimeField field = named(name);
    int years = interval.months() / 12;
    int months = interval.months() % 12;
    long days = (long) months * PgInterval.DAYS_PER_MONTH + interval.days();
    return switch (field) {
      case MICROSECOND, MILLISECOND, SECOND ->
          seconds(field, interval.micros() % MICROS_PER_MINUTE);
      case MINUTE -> BigDecimal.valueOf(interval.micros() / MICROS_PER_MINUTE % 60);
      case HOUR -> BigDecimal.valueOf(interval.micros() / MICROS_PER_HOUR);
      case DAY -> BigDecimal.valueOf(interval.days());
      case MONTH -> BigDecimal.valueOf(months);
      case QUARTER -> BigDecimal.valueOf(months / 3 + 1L);
      case YEAR -> BigDecimal.valueOf(years);
      case DECADE -> BigDecimal.valueOf(years / 10);
      case CENTURY -> BigDecimal.valueOf(years / 100);
      case MILLENNIUM -> BigDecimal.valueOf(years / 1000);
      case EPOCH ->
          BigDecimal.valueOf(years * SECONDS_PER_YEAR + days * SECONDS_PER_DAY)
              .add(BigDecimal.valueOf(interval.micros(), 6));
      default -> throw notFor(name, PgType.INTERVAL.sqlName());
    };
  }

  private static BigDecimal seconds(TimeField unit, long micros) {
    return BigDecimal.valueOf(
        micros, unit == TimeField.SECOND ? 6 : unit == TimeField.MILLISECOND ? 3 : 0);
  }

  /** Truncates on the zone's clocks. A unit shorter than a day keeps the time's own offset. */
  static LocalDateTime truncated(String name, LocalDateTime utc, ZoneId zone) {
    TimeField field = named(name);
    OffsetDateTime time = PgTimes.inZone(utc, zone);
    if (WITHIN_DAY.contains(field)) {
      ChronoUnit unit =
          switch (field) {
            case MICROSECOND -> ChronoUnit.MICROS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case SECOND -> ChronoUnit.SECONDS;
            case MINUTE -> ChronoUnit.MINUTES;
            default -> ChronoUnit.HOURS;
          };
      return time.truncatedTo(unit).withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
    }
    LocalDate date = time.toLocalDate();
    int year = yearOf(time);
    LocalDate first =
        switch (field) {
          case DAY -> date;
          case WEEK -> date.with(DayOfWeek.MONDAY);
          case MONTH -> date.withDayOfMonth(1);
          case QUARTER -> date.with(IsoFields.DAY_OF_QUARTER, 1);
          case YEAR -> date.withDayOfYear(1);
          case DECADE -> LocalDate.ofYearDay(year - year % 10, 1);
          case CENTURY -> LocalDate.ofYearDay(year - (year - 1) % 100, 1);
          case MILLENNIUM -> LocalDate.ofYearDay(year - (year - 1) % 1000, 1);
          default -> throw unknown(name);
        };
    return PgTimes.toUtc(first.atStartOfDay(), zone);
  }

  private static TimeField named(String name) {
    TimeField field = TimeField.named(name);
    if (field == null) {
      throw unknown(name);
    }
    return field;
  }

  private static PgError unknown(String name) {
    return Operands.invalid("unit \"%.100s\" not recognized".formatted(name));
  }

  private static PgError notFor(String name, String type) {
    return new PgError(
        SqlState.FEATURE_NOT_SUPPORTED,
        "unit \"%s\" not supported for type %s".formatted(name, type));
  }
}
