package io.splout.hadoop.input.guess;

import io.splout.hadoop.input.guess.Question.Answer;
import io.splout.hadoop.row.ColumnFormat;
import io.splout.hadoop.row.DateStyle;
import io.splout.schema.ColumnType;
import java.time.DateTimeException;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the pattern and the type that fit all the dates and times of one column. */
final class DateGuess {
  /** Stands for the spellings that are read without a pattern. */
  private static final String NO_PATTERN = "";

  /** A two-digit year that would be this one or later may well be of the last century. */
  private static final int FIRST_DOUBTFUL_YEAR = 2040;

  private static final Pattern NUMERIC =
      Pattern.compile("\\d\\d?([/.-])\\d\\d?\\1(\\d{4}|\\d\\d)(?:[ T].*)?");
  private static final Pattern VERSION = Pattern.compile("(\\d\\.\\d+|\\d+\\.\\d)\\.\\d\\d");
  private static final Pattern YEAR_FIRST = Pattern.compile("\\d{4}[/.-]\\d\\d?[/.-]\\d.*");
  private static final Pattern MONTH_NAME =
      Pattern.compile("(?i)\\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ /-]\\d");
  private static final List<String> WITH_MONTH_NAME =
      List.of(
          NO_PATTERN,
          "d-MMM-yy",
          "d MMM yy",
          "d/MMM/yyyy",
          "MMM-d-yyyy",
          "yyyy-MMM-d",
          "[MMMM][MMM] yyyy",
          "MMM-yyyy",
          "EEE, d MMM yyyy[ HH:mm:ss O]",
          "EEEE, MMMM d, yyyy");

  private final ColumnFormat given;
  private final Map<String, DateStyle> styles = new HashMap<>();

  /** The patterns that read every date so far, each with the latest year that it found. */
  private Map<String, Integer> fitting = Map.of();

  private @Nullable String misfit;
  private @Nullable String zoned;
  private @Nullable String unzoned;
  private String first = "";
  private boolean timed;
  private long count;

  DateGuess(ColumnFormat given) {
    this.given = given;
  }

  long count() {
    return count;
  }

  String first() {
    return first;
  }

  /** Takes the value if it is a date under some pattern, and says whether it was. */
  boolean add(String value) {
    Map<String, Integer> still = read(value, fitting.keySet());
    if (still.isEmpty()) {
      still = read(value, patternsFor(value));
      if (still.isEmpty()) {
        return false;
      }
      if (count > 0) {
        misfit = Objects.requireNonNullElse(misfit, value);
        still = fitting;
      }
    }
    fitting = still;
    first = count++ == 0 ? value : first;
    return true;
  }

  private Map<String, Integer> read(String value, Iterable<String> patterns) {
    Map<String, Integer> years = new LinkedHashMap<>();
    for (String pattern : patterns) {
      TemporalAccessor parsed = parse(value, pattern);
      if (parsed != null) {
        int year = DateStyle.local(parsed).getYear();
        years.put(pattern, Math.max(year, fitting.getOrDefault(pattern, year)));
        timed |= parsed.query(TemporalQueries.localTime()) != null;
        if (parsed.query(TemporalQueries.zone()) == null) {
          unzoned = Objects.requireNonNullElse(unzoned, value);
        } else {
          zoned = Objects.requireNonNullElse(zoned, value);
        }
      }
    }
    return years;
  }

  private @Nullable TemporalAccessor parse(String value, String pattern) {
    try {
      TemporalAccessor parsed = style(pattern).parse(value);
      DateStyle.local(parsed);
      return parsed;
    } catch (DateTimeException notInThisPattern) {
      return null;
    }
  }

  private DateStyle style(String pattern) {
    return pattern.equals(NO_PATTERN)
        ? DateStyle.UNAMBIGUOUS
        : styles.computeIfAbsent(
            pattern, unseen -> DateStyle.of(pattern, given.firstYear(), given.locale()));
  }

  private List<String> patternsFor(String value) {
    String pattern = given.datePattern();
    if (pattern != null) {
      return List.of(pattern);
    }
    Matcher numeric = NUMERIC.matcher(value);
    if (numeric.matches() && !VERSION.matcher(value).matches()) {
      List<String> orders =
          numeric.group(2).length() == 2
              ? List.of("d/M/yy", "M/d/yy", "yy/M/d")
              : List.of("d/M/yyyy", "M/d/yyyy");
      return orders.stream().map(order -> order.replace("/", numeric.group(1))).toList();
    }
    if (YEAR_FIRST.matcher(value).matches()) {
      return List.of(NO_PATTERN);
    }
    return MONTH_NAME.matcher(value).find() ? WITH_MONTH_NAME : List.of();
  }

  /** Decides the type and the pattern. {@code declared} is the type that the user gave, if any. */
  Guess guess(@Nullable ColumnType declared) {
    List<Question> questions = new ArrayList<>();
    String pattern = fitting.keySet().stream().findFirst().orElse(NO_PATTERN);
    if (misfit != null) {
      questions.add(
          Question.about(
              misfit, "is not written like the dates above it, such as '%s'.".formatted(first)));
    } else if (fitting.size() > 1) {
      questions.add(
          Question.about(
              first,
              "can be read as more than one date.",
              fitting.keySet().stream().map(this::answer).toList()));
    }
    boolean shortYears =
        given.firstYear() == null && pattern.contains("yy") && !pattern.contains("yyy");
    if (shortYears && fitting.values().stream().anyMatch(year -> year >= FIRST_DOUBTFUL_YEAR)) {
      questions.add(
          Question.about(
              first,
              "is among dates whose century is not known.",
              new Answer("--first-year", "1900", "reads years as 1900 to 1999"),
              new Answer("--first-year", "1940", "reads years as 1940 to 2039"),
              new Answer("--first-year", "2000", "reads years as 2000 to 2099")));
    }
    if (declared == null && zoned != null && unzoned != null) {
      questions.add(
          Question.about(
              zoned,
              "has an offset from UTC, but '%s' has none.".formatted(unzoned),
              new Answer("--type", "timestamp", "turns only the times with an offset to UTC")));
    }
    return new Guess(
        Objects.requireNonNullElse(declared, timed ? ColumnType.TIMESTAMP : ColumnType.DATE),
        new ColumnFormat(
            pattern.equals(NO_PATTERN) ? given.datePattern() : pattern,
            given.firstYear(),
            given.locale(),
            null,
            List.of()),
        questions);
  }

  private Answer answer(String pattern) {
    return new Answer(
        "--date-pattern",
        pattern,
        "reads it as " + DateStyle.local(style(pattern).parse(first)).toLocalDate());
  }
}
