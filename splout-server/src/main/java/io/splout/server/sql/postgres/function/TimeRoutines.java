package io.splout.server.sql.postgres.function;

import static io.splout.server.sql.postgres.value.PgTimes.MICROS_PER_DAY;
import static io.splout.server.sql.postgres.value.PgTimes.MICROS_PER_SECOND;
import static io.splout.server.sql.postgres.value.PgTimes.POSTGRES_EPOCH;
import static io.splout.server.sql.postgres.value.PgTimes.internal;

import io.splout.server.sql.postgres.value.PgArrayBuilder;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgInterval;
import io.splout.server.sql.postgres.value.PgNumbers;
import io.splout.server.sql.postgres.value.PgTimes;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.postgres.value.TimeZones;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;

/**
 * Arithmetic on dates, timestamps and intervals. A time without a zone is treated as one in UTC.
 */
final class TimeRoutines {
  private static final int SECONDS_PER_DAY = 86_400;

  private TimeRoutines() {}

  static void addTo(Map<String, Routine> all) {
    all.put("add_days", in -> internal(in.time(0).plusDays(in.int8(1)), PgType.DATE));
    all.put("days_between", in -> ChronoUnit.DAYS.between(in.time(1), in.time(0)));
    all.put("add_interval", in -> timestamp(plus(in.time(0), in.interval(1), in.zone(2)), in, 0));
    all.put(
        "subtract_interval",
        in -> timestamp(plus(in.time(0), in.interval(1).negated(), in.zone(2)), in, 0));
    all.put("subtract_times", in -> difference(in.time(0), in.time(1)).internal());
    all.put("age", in -> age(in.clock(0, 2), in.clock(1, 2)).internal());
    all.put("interval", in -> PgInterval.of(in.int8(0), in.int8(1), in.int8(2)).internal());
    all.put("interval_part", in -> part(in.interval(0), in.int4(1)));
    all.put("add_intervals", in -> in.interval(0).plus(in.interval(1)).internal());
    all.put("subtract_intervals", in -> in.interval(0).plus(in.interval(1).negated()).internal());
    all.put("negate_interval", in -> in.interval(0).negated().internal());
    all.put(
        "multiply_interval", in -> scaled(in.interval(0), part -> part * in.real(1)).internal());
    all.put("divide_interval", TimeRoutines::divide);
    all.put("extract", in -> PgNumbers.numeric(field(in)));
    all.put("date_part", in -> field(in).doubleValue());
    all.put(
        "extract_from_interval",
        in -> PgNumbers.numeric(TimeFields.of(in.text(0), in.interval(1))));
    all.put("interval_date_part", in -> TimeFields.of(in.text(0), in.interval(1)).doubleValue());
    all.put(
        "truncate",
        in -> timestamp(TimeFields.truncated(in.text(0), in.time(1), in.zone(2)), in, 1));
    all.put("zone_id", in -> TimeZones.ofName(in.text(0)).getId());
    all.put("date_bin", in -> timestamp(bin(in.interval(0), in.time(1), in.time(2)), in, 1));
    all.put("from_epoch", in -> internal(fromEpoch(in.real(0)), PgType.TIMESTAMPTZ));
    all.put("make_date", in -> internal(date(in), PgType.DATE));
    all.put(
        "make_timestamp",
        in -> internal(atTime(date(in), in.int4(3), in.int4(4), in.real(5)), PgType.TIMESTAMP));
    all.put("time_series", TimeRoutines::series);
    all.put(
        "to_char",
        in -> TimePrinter.print(in.text(1), in.clock(0, 2), in.has(2) ? in.zone(2) : null));
    all.put("to_date", in -> internal(TimeScanner.scan(in.text(1), in.text(0)), PgType.DATE));
    all.put(
        "to_timestamp",
        in ->
            internal(
                PgTimes.toUtc(TimeScanner.scan(in.text(1), in.text(0)), in.zone(2)),
                PgType.TIMESTAMPTZ));
  }

  /** Makes a timestamp that has a zone if that argument has one. */
  private static String timestamp(LocalDateTime time, Operands in, int argument) {
    PgType type = in.timeType(argument);
    return internal(time, type == PgType.DATE ? PgType.TIMESTAMP : type);
  }

  private static BigDecimal field(Operands in) {
    return TimeFields.of(in.text(0), in.clock(1, 2), in.timeType(1));
  }

  private static long part(PgInterval interval, int index) {
    return switch (index) {
      case 0 -> interval.months();
      case 1 -> interval.days();
      default -> interval.micros();
    };
  }

  /** Months and then days move the zone's clocks, and the rest is elapsed time. */
  private static LocalDateTime plus(LocalDateTime utc, PgInterval interval, ZoneId zone) {
    LocalDateTime time = utc;
    if (interval.months() != 0) {
      time =
          PgTimes.toUtc(
              PgTimes.inZone(time, zone).toLocalDateTime().plusMonths(interval.months()), zone);
    }
    if (interval.days() != 0) {
      time =
          PgTimes.toUtc(
              PgTimes.inZone(time, zone).toLocalDateTime().plusDays(interval.days()), zone);
    }
    return PgTimes.plusMicros(time, interval.micros());
  }

  private static PgInterval difference(LocalDateTime end, LocalDateTime start) {
    long micros = PgTimes.microsBetween(start, end);
    return PgInterval.of(0, micros / MICROS_PER_DAY, micros % MICROS_PER_DAY);
  }

  /** Subtracts field by field, and borrows the days of the earlier time's month. */
  private static PgInterval age(OffsetDateTime end, OffsetDateTime start) {
    if (end.isBefore(start)) {
      return age(/* end= */ start, /* start= */ end).negated();
    }
    LocalDateTime sameDay = start.toLocalDate().atTime(end.toLocalTime());
    long micros = PgTimes.microsBetween(start.toLocalDateTime(), sameDay);
    int days = end.getDayOfMonth() - start.getDayOfMonth() - (micros < 0 ? 1 : 0);
    int months =
        (end.getYear() - start.getYear()) * 12 + end.getMonthValue() - start.getMonthValue();
    if (days < 0) {
      days += start.toLocalDate().lengthOfMonth();
      months--;
    }
    return new PgInterval(months, days, Math.floorMod(micros, MICROS_PER_DAY));
  }

  private static String divide(Operands in) {
    double divisor = PgNumbers.real(NumberRoutines.divisor(in, 1));
    return scaled(in.interval(0), part -> part / divisor).internal();
  }

  /** A fraction of a month passes down to days, and a fraction of a day to the time. */
  private static PgInterval scaled(PgInterval interval, DoubleUnaryOperator scaling) {
    double months = scaling.applyAsDouble(interval.months());
    double days = scaling.applyAsDouble(interval.days());
    double extraDays = toSixPlaces(months % 1 * PgInterval.DAYS_PER_MONTH);
    double extraSeconds = toSixPlaces((days % 1 + extraDays - (int) extraDays) * SECONDS_PER_DAY);
    double micros =
        Math.rint(
            scaling.applyAsDouble((double) interval.micros())
                + extraSeconds % SECONDS_PER_DAY * 1e6);
    if (Double.isNaN(micros) || Math.abs(micros) >= 0x1p63 || Math.abs(days) > Integer.MAX_VALUE) {
      throw PgInterval.outOfRange();
    }
    long wholeDays = (long) days + (long) extraDays + (long) (extraSeconds / SECONDS_PER_DAY);
    return PgInterval.of((long) months, wholeDays, (long) micros);
  }

  private static double toSixPlaces(double value) {
    return Math.rint(value * 1e6) / 1e6;
  }

  private static LocalDateTime bin(PgInterval stride, LocalDateTime time, LocalDateTime origin) {
    if (stride.months() != 0) {
      throw new PgError(
          SqlState.FEATURE_NOT_SUPPORTED,
          "timestamps cannot be binned into intervals containing months or years");
    }
    if (stride.length() <= 0) {
      throw new PgError(SqlState.DATETIME_FIELD_OVERFLOW, "stride must be greater than zero");
    }
    LocalDateTime exact = time.truncatedTo(ChronoUnit.MICROS);
    return PgTimes.plusMicros(
        exact, -Math.floorMod(PgTimes.microsBetween(origin, exact), stride.length()));
  }

  private static LocalDateTime fromEpoch(double seconds) {
    double since2000 = seconds - (double) POSTGRES_EPOCH.toEpochSecond(ZoneOffset.UTC);
    return PgTimes.plusMicros(POSTGRES_EPOCH, (long) Math.rint(since2000 * 1e6));
  }

  private static LocalDateTime date(Operands in) {
    if (in.int4(0) < 1) {
      throw PgTimes.outOfRange();
    }
    return LocalDate.of(in.int4(0), in.int4(1), in.int4(2)).atStartOfDay();
  }

  private static LocalDateTime atTime(LocalDateTime midnight, int hour, int minute, double second) {
    double micros = Math.rint(second * 1e6);
    long microOfDay = (hour * 60L + minute) * PgTimes.MICROS_PER_MINUTE + (long) micros;
    boolean isInRange = hour >= 0 && hour <= 24 && minute >= 0 && minute < 60 && micros >= 0;
    if (!isInRange || micros > 60.0 * MICROS_PER_SECOND || microOfDay > MICROS_PER_DAY) {
      throw new DateTimeException("No such time of day");
    }
    return PgTimes.plusMicros(midnight, microOfDay);
  }

  private static String series(Operands in) {
    PgInterval step = in.interval(2);
    int direction = Long.signum(step.length());
    if (direction == 0) {
      throw Operands.invalid("step size cannot equal zero");
    }
    LocalDateTime stop = in.time(1);
    ZoneId zone = in.zone(3);
    PgArrayBuilder rows = new PgArrayBuilder();
    for (LocalDateTime time = in.time(0);
        time.compareTo(stop) * direction <= 0;
        time = plus(time, step, zone)) {
      rows.add(timestamp(time, in, 0));
    }
    return rows.internal();
  }
}
