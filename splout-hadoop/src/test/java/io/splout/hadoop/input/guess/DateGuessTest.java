package io.splout.hadoop.input.guess;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.hadoop.row.ColumnFormat;
import io.splout.schema.ColumnType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DateGuessTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2026-01-31;2026/2/1            | date      |
          5 March 2026                   | date      |
          2026-01-31;2026-02-01 09:30:00 | timestamp |
          01/02/2026;31/01/2026          | date      | d/M/yyyy
          01/02/2026;01/31/2026          | date      | M/d/yyyy
          31.01.2026 09:30               | timestamp | d.M.yyyy
          """)
  void oneValueThatHasOneReadingDecidesForTheWholeColumn(
      String values, String type, String pattern) {
    assertThat(dates(values).guess(null))
        .isEqualTo(
            new Guess(
                ColumnType.parse(type),
                new ColumnFormat(pattern, null, null, null, List.of()),
                List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          31/01/2026;01/31/2026                    | is not written like the dates above it
          31/12/99                                 | whose century is not known
          2026-01-31T09:30:00Z;2026-01-31T09:30:00 | has an offset from UTC
          """)
  void valuesThatDisagreeAreAskedAbout(String values, String problem) {
    assertThat(dates(values).guess(null).questions())
        .extracting(Question::problem)
        .singleElement()
        .asString()
        .contains(problem);
  }

  @Test
  void aQuestionShowsTheDateThatEachAnswerGives() {
    assertThat(dates("01/02/2026").guess(null).questions().get(0).text("day"))
        .contains("--date-pattern day=d/M/yyyy  reads it as 2026-02-01")
        .contains("--date-pattern day=M/d/yyyy  reads it as 2026-01-02")
        .contains("--type day=string");
  }

  @ParameterizedTest
  @ValueSource(strings = {"31/02/2026", "2026-13-01", "1.2.30", "May", "20260131"})
  void impossibleDaysVersionsAndNumbersAreNotTaken(String value) {
    assertThat(new DateGuess(ColumnFormat.PLAIN).add(value)).isFalse();
  }

  private static DateGuess dates(String values) {
    DateGuess guess = new DateGuess(ColumnFormat.PLAIN);
    for (String value : values.split(";", -1)) {
      assertThat(guess.add(value)).as(value).isTrue();
    }
    return guess;
  }
}
