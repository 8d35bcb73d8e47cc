package io.splout.hadoop.input.guess;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.hadoop.row.ColumnFormat;
import io.splout.schema.ColumnType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnGuessTest {
  @ParameterizedTest
  @CsvSource({
    "TRUE;false, boolean",
    "t;f, boolean",
    "f;f, string",
    "08001;28001, string",
    "red;green;7, string",
    ";, string",
    "1;;2, long",
    "2026-01-31, date"
  })
  void theValuesDecideTheType(String values, String type) {
    assertThat(column("c", values).guess(true))
        .isEqualTo(new Guess(ColumnType.parse(type), ColumnFormat.PLAIN, List.of()));
  }

  @Test
  void markersOfMissingValuesAreNullOnlyInATypedColumn() {
    assertThat(column("c", "1;NA;2;-").guess(true).format().nullWords()).containsExactly("NA", "-");
    assertThat(column("c", "ES;NA;FR").guess(true)).isEqualTo(Guess.text(List.of()));
  }

  @ParameterizedTest
  @CsvSource({
    "weight, 1;2;unknown, --null-word weight=unknown",
    "weight, 5 kg;7 kg, --symbol weight=kg",
    "order_date, 46000;46001, number for a day"
  })
  void aDoubtfulColumnIsAskedAbout(String name, String values, String expected) {
    assertThat(column(name, values).guess(true).questions().get(0).text(name)).contains(expected);
  }

  @Test
  void numbersAreNotTakenForDaysUnlessTheNameSuggestsIt() {
    assertThat(column("salary", "46000;46001").guess(true).questions()).isEmpty();
  }

  @Test
  void aKeyStaysTextIfItsTypeCannotBeInAKey() {
    ColumnGuess prices = column("c", "1.5;2.5");
    ColumnGuess ids = column("c", "1;2");
    assertThat(prices.asKey(prices.guess(true)).type()).isEqualTo(ColumnType.STRING);
    assertThat(ids.asKey(ids.guess(true)).type()).isEqualTo(ColumnType.LONG);
  }

  private static ColumnGuess column(String name, String values) {
    ColumnGuess guess = new ColumnGuess(name, null, ColumnFormat.PLAIN);
    List.of(values.split(";", -1)).forEach(guess::add);
    return guess;
  }
}
