package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgTimes;
import io.splout.server.sql.postgres.value.SqlState;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.temporal.ChronoField;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads a time as {@code to_timestamp} does. PostgreSQL guesses at text that strays from its
 * format, and this refuses such text. Either may end before the other.
 */
final class TimeScanner {
  private final String text;
  private final Map<ChronoField, Integer> fields = new EnumMap<>(ChronoField.class);
  private boolean hasTwelveHours;
  private int position;

  private TimeScanner(String text) {
    this.text = text;
  }

  static LocalDateTime scan(String format, String text) {
    TimeScanner scanner = new TimeScanner(text);
    List<TimePattern> pieces = TimePattern.parse(format);
    for (int i = 0; i < pieces.size() && scanner.position < text.length(); i++) {
      TimePattern piece = pieces.get(i);
      if (piece.isKeyword()) {
        scanner.field(piece, i + 1 < pieces.size() && pieces.get(i + 1).isKeyword());
      } else {
        scanner.require(!Character.isDigit(piece.text().charAt(0)) && scanner.take(piece.text()));
      }
    }
    scanner.require(
        scanner.position == text.length() || !Character.isDigit(text.charAt(scanner.position)));
    return scanner.time();
  }

  /**
   * @param isFullWidth whether a number needs all its digits, because no separator ends it
   */
  private void field(TimePattern piece, boolean isFullWidth) {
    if (!piece.suffix().isEmpty() || (isFullWidth && !piece.isPadded())) {
      throw piece.unsupported();
    }
    String key = piece.keyword();
    hasTwelveHours |= Set.of("HH", "HH12", "AM", "PM").contains(key);
    switch (key) {
      case "YYYY" -> set(ChronoField.YEAR, number(4, true));
      case "MM" -> set(ChronoField.MONTH_OF_YEAR, number(2, isFullWidth));
      case "MON", "MONTH" -> set(ChronoField.MONTH_OF_YEAR, month(key.equals("MON")));
      case "DD" -> set(ChronoField.DAY_OF_MONTH, number(2, isFullWidth));
      case "HH24", "HH12", "HH" -> set(ChronoField.HOUR_OF_DAY, number(2, isFullWidth));
      case "MI" -> set(ChronoField.MINUTE_OF_HOUR, number(2, isFullWidth));
      case "SS" -> set(ChronoField.SECOND_OF_MINUTE, number(2, isFullWidth));
      case "MS", "US" -> {
        int start = position;
        int digits = number(key.equals("MS") ? 3 : 6, isFullWidth);
        set(ChronoField.NANO_OF_SECOND, digits * (int) Math.pow(10, 9 - (position - start)));
      }
      case "AM", "PM" -> {
        boolean isMorning = take("AM");
        require(isMorning || take("PM"));
        set(ChronoField.AMPM_OF_DAY, isMorning ? 0 : 1);
      }
      default -> throw piece.unsupported();
    }
  }

  private int number(int width, boolean isFullWidth) {
    int start = position;
    while (position < Math.min(start + width, text.length())
        && text.charAt(position) >= '0'
        && text.charAt(position) <= '9') {
      position++;
    }
    require(position - start >= (isFullWidth ? width : 1));
    return Integer.parseInt(text, start, position, 10);
  }

  private int month(boolean isShort) {
    for (Month month : Month.values()) {
      if (take(isShort ? month.name().substring(0, 3) : month.name())) {
        return month.getValue();
      }
    }
    throw mismatch();
  }

  private LocalDateTime time() {
    int year = fields.getOrDefault(ChronoField.YEAR, 0);
    if (year == 0) {
      throw PgTimes.outOfRange();
    }
    int hour = fields.getOrDefault(ChronoField.HOUR_OF_DAY, 0);
    if (hasTwelveHours) {
      require(hour >= 1 && hour <= 12);
      hour = hour % 12 + 12 * fields.getOrDefault(ChronoField.AMPM_OF_DAY, 0);
    }
    return LocalDateTime.of(
        year,
        fields.getOrDefault(ChronoField.MONTH_OF_YEAR, 1),
        fields.getOrDefault(ChronoField.DAY_OF_MONTH, 1),
        hour,
        fields.getOrDefault(ChronoField.MINUTE_OF_HOUR, 0),
        fields.getOrDefault(ChronoField.SECOND_OF_MINUTE, 0),
        fields.getOrDefault(ChronoField.NANO_OF_SECOND, 0));
  }

  private void set(ChronoField field, int value) {
    require(fields.put(field, value) == null);
  }

  private boolean take(String expected) {
    boolean isNext = text.regionMatches(true, position, expected, 0, expected.length());
    position += isNext ? expected.length() : 0;
    return isNext;
  }

  private void require(boolean condition) {
    if (!condition) {
      throw mismatch();
    }
  }

  private PgError mismatch() {
    return new PgError(
        text.chars().anyMatch(Character::isDigit)
            ? SqlState.FEATURE_NOT_SUPPORTED
            : SqlState.INVALID_DATETIME_FORMAT,
        "\"%.100s\" does not follow its format exactly, which Splout requires.".formatted(text));
  }
}
