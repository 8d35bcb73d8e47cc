package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.PgTimes;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Prints a time as {@code to_char} does. */
final class TimePrinter {
  private static final int LONGEST_NAME = "September".length();

  private TimePrinter() {}

  /**
   * @param zone null for a time that has none
   */
  static @Nullable String print(String format, OffsetDateTime time, @Nullable ZoneId zone) {
    StringBuilder out = new StringBuilder();
    for (TimePattern piece : TimePattern.parse(format)) {
      out.append(piece.isKeyword() ? field(piece, time, zone) : piece.text());
    }
    return format.isEmpty() ? null : out.toString();
  }

  private static String field(TimePattern piece, OffsetDateTime time, @Nullable ZoneId zone) {
    String key = piece.keyword();
    int offset = time.getOffset().getTotalSeconds();
    String sign = offset < 0 ? "-" : "+";
    int hours = Math.abs(offset) / 3600;
    String minutes = PgTimes.padded(Math.abs(offset) / 60 % 60, 2);
    return switch (key) {
      case "MONTH" -> fullName(piece, time.getMonth().name());
      case "DAY" -> fullName(piece, time.getDayOfWeek().name());
      case "MON" -> word(piece, time.getMonth().name().substring(0, 3));
      case "DY" -> word(piece, time.getDayOfWeek().name().substring(0, 3));
      case "AM", "PM" -> word(piece, time.getHour() < 12 ? "AM" : "PM");
      case "A.M.", "P.M." -> word(piece, time.getHour() < 12 ? "A.M." : "P.M.");
      case "TZH" -> word(piece, sign + PgTimes.padded(hours, 2));
      case "TZM" -> word(piece, minutes);
      case "OF" ->
          word(
              piece,
              sign
                  + PgTimes.padded(hours, piece.isPadded() ? 2 : 1)
                  + (offset % 3600 == 0 ? "" : ":" + minutes));
      case "TZ" -> {
        // Java's abbreviations of other zones are not the same as PostgreSQL's.
        if (zone != null && !zone.getId().endsWith("UTC")) {
          throw piece.unsupported();
        }
        yield word(piece, zone == null ? "" : "UTC");
      }
      case "MS" -> fraction(piece, time, 3);
      case "US" -> fraction(piece, time, 6);
      case "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" -> fraction(piece, time, key.charAt(2) - '0');
      default -> numberField(piece, time);
    };
  }

  private static String numberField(TimePattern piece, OffsetDateTime time) {
    String key = piece.keyword();
    int year = TimeFields.yearOf(time);
    int weekday = time.getDayOfWeek().getValue();
    return switch (key) {
      case "YYYY", "YYY", "YY", "Y" -> lastDigits(piece, year);
      case "IYYY", "IYY", "IY", "I" -> lastDigits(piece, time.get(IsoFields.WEEK_BASED_YEAR));
      case "CC" -> number(piece, (year + 99) / 100, 2);
      case "Q" -> number(piece, time.get(IsoFields.QUARTER_OF_YEAR), 1);
      case "MM" -> number(piece, time.getMonthValue(), 2);
      case "WW" -> number(piece, (time.getDayOfYear() + 6) / 7, 2);
      case "IW" -> number(piece, time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2);
      case "W" -> number(piece, (time.getDayOfMonth() + 6) / 7, 1);
      case "DDD" -> number(piece, time.getDayOfYear(), 3);
      case "DD" -> number(piece, time.getDayOfMonth(), 2);
      case "D" -> number(piece, weekday % 7 + 1, 1);
      case "ID" -> number(piece, weekday, 1);
      case "J" -> number(piece, (int) time.getLong(JulianFields.JULIAN_DAY), 1);
      case "HH24" -> number(piece, time.getHour(), 2);
      case "HH12", "HH" -> number(piece, (time.getHour() + 11) % 12 + 1, 2);
      case "MI" -> number(piece, time.getMinute(), 2);
      case "SS" -> number(piece, time.getSecond(), 2);
      case "SSSS", "SSSSS" -> number(piece, time.toLocalTime().toSecondOfDay(), 1);
      default -> throw piece.unsupported();
    };
  }

  private static String fullName(TimePattern piece, String name) {
    return word(piece, name) + " ".repeat(piece.isPadded() ? LONGEST_NAME - name.length() : 0);
  }

  /** Gives a word the case in which its keyword was written. */
  private static String word(TimePattern piece, String upperCase) {
    if (!piece.suffix().isEmpty()) {
      throw piece.unsupported();
    }
    if (piece.text().equals(piece.keyword())) {
      return upperCase;
    }
    int capitals = Character.isUpperCase(piece.text().charAt(0)) ? 1 : 0;
    return upperCase.substring(0, capitals)
        + upperCase.substring(capitals).toLowerCase(Locale.ROOT);
  }

  private static String fraction(TimePattern piece, OffsetDateTime time, int digits) {
    return word(
        piece, PgTimes.padded(time.get(ChronoField.NANO_OF_SECOND), 9).substring(0, digits));
  }

  private static String lastDigits(TimePattern piece, int year) {
    int digits = piece.text().length();
    return number(piece, year % (int) Math.pow(10, digits), digits);
  }

  private static String number(TimePattern piece, int value, int width) {
    String digits = PgTimes.padded(value, piece.isPadded() ? width : 1);
    int last = value / 10 % 10 == 1 || value % 10 > 3 ? 0 : value % 10;
    String ordinal = List.of("th", "st", "nd", "rd").get(last);
    return switch (piece.suffix()) {
      case "th" -> digits + ordinal;
      case "TH" -> digits + ordinal.toUpperCase(Locale.ROOT);
      case "" -> digits;
      default -> throw piece.unsupported();
    };
  }
}
