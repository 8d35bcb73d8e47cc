package io.splout.hadoop.input.guess;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.hadoop.row.ColumnFormat;
import io.splout.schema.ColumnType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumberGuessTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1;-20;300    | long   |    |
          1.5;2        | double |    |
          7.0;8.0      | long   |    |
          inf;1.5      | double |    |
          1.234;5.678  | double |    |
          1,5;2,25     | double | de |
          1.234;2,5    | double | de |
          1,234.5;7    | double | en |
          1,234,567;12 | long   | en |
          $5;$6.50     | double |    | $
          12%;7%       | long   |    | %
          """)
  void valuesWithOneReadingDecideTheTypeAndTheFormat(
      String values, String type, String locale, String symbol) {
    assertThat(numbers(values).guess(null, true))
        .isEqualTo(
            new Guess(
                ColumnType.parse(type),
                new ColumnFormat(null, null, locale, symbol, List.of()),
                List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1,234;5,678             | a decimal separator or a thousands separator
          1.234;5                 | a decimal separator or a thousands separator
          1.5;2,5                 | has another decimal separator
          (5);7                   | may be a negative number
          $5;£6                   | may be in different units
          99999999999999999999;1  | more digits than a long keeps
          0.12345678901234567891  | more digits than a double keeps
          12E3;45E6               | a number or an identifier
          123.456.789;987.654.321 | thousands separators, or an identifier
          """)
  void valuesWithTwoReadingsAreAskedAbout(String values, String problem) {
    assertThat(numbers(values).guess(null, true).questions())
        .extracting(Question::problem)
        .singleElement()
        .asString()
        .contains(problem);
  }

  @Test
  void threeDecimalsAreDoubtedIfTheRestOfTheFileHasDecimalCommas() {
    assertThat(numbers("1.234;5.678").guess(null, false).questions()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"007;12, true", "+34600123456, true", "0.5;0, false", "10;20, false"})
  void leadingZerosAndTelephoneNumbersAreIdentifiers(String values, boolean identifiers) {
    assertThat(numbers(values).areIdentifiers()).isEqualTo(identifiers);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.2.3", "1,23,4", "0x1F", "5 kg", "2026-01-31", "."})
  void otherValuesAreNotTaken(String value) {
    assertThat(new NumberGuess(ColumnFormat.PLAIN).add(value)).isFalse();
  }

  private static NumberGuess numbers(String values) {
    NumberGuess guess = new NumberGuess(ColumnFormat.PLAIN);
    for (String value : values.split(";", -1)) {
      assertThat(guess.add(value)).as(value).isTrue();
    }
    return guess;
  }
}
