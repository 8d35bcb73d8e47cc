package io.splout.server.sql.postgres.value;

import static io.splout.server.sql.postgres.value.PgTimes.MICROS_PER_DAY;
import static io.splout.server.sql.postgres.value.PgTimes.MICROS_PER_HOUR;
import static io.splout.server.sql.postgres.value.PgTimes.MICROS_PER_MINUTE;
import static io.splout.server.sql.postgres.value.PgTimes.MICROS_PER_SECOND;

import java.math.BigDecimal;
import java.time.LocalTime;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text format of intervals. It reads PostgreSQL's own spellings and ISO 8601's. */
final class IntervalFormat {
  private static final String NUMBER = "(?:\\d{1,18}(?:\\.\\d{0,30})?|\\.\\d{1,30})";
  private static final Pattern ISO =
      Pattern.compile(
          "P(?=.)(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?"
              .replace("#", "(-?" + NUMBER + ")"));
  private static final List<TimeField> ISO_UNITS =
      List.of(
          TimeField.YEAR,
          TimeField.MONTH,
          TimeField.WEEK,
          TimeField.DAY,
          TimeField.HOUR,
          TimeField.MINUTE,
          TimeField.SECOND);
  private static final Pattern QUANTITY =
      Pattern.compile("([+-]?" + NUMBER + ")\\s*+([a-z]++)(?:[\\s,]++|$|(?<=\\d[dhms])(?=\\d))");
  private static final Pattern YEARS_AND_MONTHS =
      Pattern.compile("([+-]?)(\\d{1,9})-(0?\\d|1[01])(?:\\s++|$)");
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?:([+-]?\\d{1,9})\\s++)?([+-]?)(\\d{1,10}):([0-5]?\\d)(?::([0-5]?\\d)(\\.\\d{1,30})?)?");
  private static final Pattern SECONDS = Pattern.compile("[+-]?" + NUMBER);

  private final String input;
  private final Set<TimeField> given = EnumSet.noneOf(TimeField.class);
  private PgInterval sum = new PgInterval(0, 0, 0);

  private IntervalFormat(String input) {
    this.input = input;
  }

  static PgInterval read(String input) {
    IntervalFormat reader = new IntervalFormat(input);
    try {
      Matcher iso = ISO.matcher(input);
      if (iso.matches()) {
        reader.readIso(iso);
      } else {
        reader.readWords(input.toLowerCase(Locale.ROOT).trim());
      }
    } catch (ArithmeticException overflow) {
      throw reader.overflow();
    } catch (PgError error) {
      throw error.state() == SqlState.DATETIME_FIELD_OVERFLOW ? reader.overflow() : error;
    }
    return reader.sum;
  }

  private void readIso(Matcher parts) {
    for (int i = 0; i < ISO_UNITS.size(); i++) {
      if (parts.group(i + 1) != null) {
        add(parts.group(i + 1), ISO_UNITS.get(i));
      }
    }
  }

  private void readWords(String words) {
    boolean isAgo = words.endsWith(" ago");
    String rest =
        words.substring(words.startsWith("@") ? 1 : 0, words.length() - (isAgo ? 4 : 0)).trim();
    Matcher parts = YEARS_AND_MONTHS.matcher(rest);
    if (parts.lookingAt()) {
      add(parts.group(1) + parts.group(2), TimeField.YEAR);
      add(parts.group(1) + parts.group(3), TimeField.MONTH);
      rest = rest.substring(parts.end());
    }
    for (parts = QUANTITY.matcher(rest); parts.lookingAt(); parts = QUANTITY.matcher(rest)) {
      TimeField unit = TimeField.named(parts.group(2));
      if (unit == null) {
        throw unreadable();
      }
      add(parts.group(1), unit);
      rest = rest.substring(parts.end());
    }
    parts = CLOCK.matcher(rest);
    if (parts.matches()) {
      readClock(parts);
    } else if (SECONDS.matcher(rest).matches() && !isAgo) {
      add(rest, TimeField.SECOND);
    } else if (!rest.isEmpty() || given.isEmpty()) {
      throw unreadable();
    }
    sum = isAgo ? sum.negated() : sum;
  }

  private void readClock(Matcher parts) {
    if (parts.group(1) != null) {
      add(parts.group(1), TimeField.DAY);
    }
    String sign = parts.group(2);
    add(sign + parts.group(3), TimeField.HOUR);
    add(sign + parts.group(4), TimeField.MINUTE);
    add(sign + Objects.requireNonNullElse(parts.group(5), "0"), TimeField.SECOND);
    double fraction = parts.group(6) == null ? 0 : Double.parseDouble(parts.group(6));
    add(sign + (long) Math.rint(fraction * MICROS_PER_SECOND), TimeField.MICROSECOND);
  }

  /** A fraction of a unit passes down to smaller ones, but a fraction of a year stops at months. */
  private void add(String number, TimeField unit) {
    if (!given.add(unit)) {
      throw TypeErrors.invalidInput(input, PgType.INTERVAL);
    }
    BigDecimal quantity = new BigDecimal(number);
    long whole = quantity.longValue();
    double fraction = quantity.subtract(BigDecimal.valueOf(whole)).doubleValue();
    sum =
        sum.plus(
            switch (unit) {
              case MILLENNIUM -> months(whole, fraction, 12_000);
              case CENTURY -> months(whole, fraction, 1200);
              case DECADE -> months(whole, fraction, 120);
              case YEAR -> months(whole, fraction, 12);
              case MONTH ->
                  PgInterval.of(whole, 0, 0).plus(days(0, fraction, PgInterval.DAYS_PER_MONTH));
              case WEEK -> days(whole, fraction, 7);
              case DAY -> days(whole, fraction, 1);
              case HOUR -> micros(whole, fraction, MICROS_PER_HOUR);
              case MINUTE -> micros(whole, fraction, MICROS_PER_MINUTE);
              case SECOND -> micros(whole, fraction, MICROS_PER_SECOND);
              case MILLISECOND -> micros(whole, fraction, 1000);
              case MICROSECOND -> micros(whole, fraction, 1);
              default -> throw TypeErrors.invalidInput(input, PgType.INTERVAL);
            });
  }

  private static PgInterval months(long whole, double fraction, int size) {
    return PgInterval.of(Math.multiplyExact(whole, size) + (long) Math.rint(fraction * size), 0, 0);
  }

  private static PgInterval days(long whole, double fraction, int size) {
    double extra = fraction * size;
    return PgInterval.of(0, Math.multiplyExact(whole, size) + (long) extra, 0)
        .plus(micros(0, extra % 1, MICROS_PER_DAY));
  }

  private static PgInterval micros(long whole, double fraction, long size) {
    double extra = fraction * (double) size;
    long rounded = (long) extra + (long) Math.rint(extra % 1);
    return PgInterval.of(0, 0, Math.addExact(Math.multiplyExact(whole, size), rounded));
  }

  private PgError overflow() {
    return new PgError(
        SqlState.INTERVAL_FIELD_OVERFLOW,
        "interval field value out of range: \"%.100s\"".formatted(input));
  }

  private PgError unreadable() {
    return TypeErrors.unknownSpelling(input, PgType.INTERVAL, "1 year 2 months 3 days 04:05:06");
  }

  /**
   * Writes the style {@code postgres}, in which a positive part after a negative one has a plus.
   */
  static String write(PgInterval interval) {
    StringJoiner text = new StringJoiner(" ");
    int[] counts = {interval.months() / 12, interval.months() % 12, interval.days()};
    String[] units = {" year", " mon", " day"};
    String plus = "";
    for (int i = 0; i < counts.length; i++) {
      int count = counts[i];
      if (count != 0) {
        text.add((count > 0 ? plus : "") + count + units[i] + (count == 1 ? "" : "s"));
        plus = count < 0 ? "+" : "";
      }
    }
    long micros = interval.micros();
    if (micros != 0 || text.length() == 0) {
      LocalTime withinHour = LocalTime.ofNanoOfDay(Math.abs(micros % MICROS_PER_HOUR) * 1000);
      text.add(
          (micros < 0 ? "-" : plus)
              + PgTimes.padded(Math.abs(micros / MICROS_PER_HOUR), 2)
              + PgTimes.clock(withinHour).substring(2));
    }
    return text.toString();
  }
}
