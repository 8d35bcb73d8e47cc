package io.splout.hadoop.input.jdbc;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * Parses dates and timestamps as databases print them, such as {@code 0044-03-15 09:30:00.5+00 BC}.
 * The drivers' own classes are avoided, since they go through the machine's time zone.
 */
final class SqlTimes {
  private static final String BEFORE_CHRIST = " BC";
  private static final int NANO_DIGITS = 9;

  private SqlTimes() {}

  /**
   * Gives back the text itself if it is no day of the calendar, such as {@code infinity} or {@code
   * 0000-00-00}. A string column then keeps it, and any other makes its row a bad one.
   */
  static Object parse(String text, ValueForm form) {
    int yearEnd = text.indexOf('-', 1);
    if (yearEnd < 0) {
      return text;
    }
    try {
      boolean beforeChrist = text.endsWith(BEFORE_CHRIST);
      int year = number(text, 0, yearEnd);
      LocalDate date =
          LocalDate.of(
              beforeChrist ? 1 - year : year, pair(text, yearEnd + 1), pair(text, yearEnd + 4));
      if (form == ValueForm.DATE) {
        return date;
      }
      int end = text.length() - (beforeChrist ? BEFORE_CHRIST.length() : 0);
      return timestamp(date, text.substring(yearEnd + 7, end), form);
    } catch (DateTimeException | NumberFormatException | IndexOutOfBoundsException e) {
      return text;
    }
  }

  private static Object timestamp(LocalDate date, String time, ValueForm form) {
    int end = "09:30:00".length();
    int nanos = 0;
    if (time.startsWith(".", end)) {
      int start = ++end;
      while (end < time.length() && Character.isDigit(time.charAt(end))) {
        end++;
      }
      nanos = number(time, start, end);
      for (int digits = end - start; digits < NANO_DIGITS; digits++) {
        nanos *= 10;
      }
    }
    LocalDateTime local = date.atTime(pair(time, 0), pair(time, 3), pair(time, 6), nanos);
    if (form == ValueForm.LOCAL_TIMESTAMP) {
      return local;
    }
    return local.toInstant(
        end == time.length() ? ZoneOffset.UTC : ZoneOffset.of(time.substring(end)));
  }

  private static int pair(String text, int start) {
    return number(text, start, start + 2);
  }

  private static int number(String text, int start, int end) {
    return Integer.parseInt(text, start, end, 10);
  }
}
