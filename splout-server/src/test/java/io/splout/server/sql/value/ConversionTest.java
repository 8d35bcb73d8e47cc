package io.splout.server.sql.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.schema.TimestampText;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A converted time must compare with a stored one, as plain text, as java.time compares the two.
 */
class ConversionTest {
  private static final List<LocalDateTime> TIMES =
      Stream.of(
              "2025-12-31T23:59:59.999999999",
              "2026-01-01T00:00",
              "2026-01-01T00:00:00.000001",
              "2026-01-01T00:00:00.5",
              "2026-01-01T00:00:00.5001",
              "2026-01-01T00:00:01",
              "2026-01-01T00:00:10",
              "2026-01-09T10:00",
              "2026-01-10T00:00")
          .map(LocalDateTime::parse)
          .toList();

  @Test
  void aTimeWithAnOffsetComparesWithColumnsInUtc() {
    for (LocalDateTime column : TIMES) {
      String stored = TimestampText.of(column.toInstant(ZoneOffset.UTC));
      for (LocalDateTime time : TIMES) {
        String written =
            DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                time.atOffset(ZoneOffset.UTC).withOffsetSameInstant(ZoneOffset.of("-05:30")));
        int order = column.compareTo(time);
        assertOrder(stored.replace("Z", ""), Conversion.UTC_WITHOUT_Z.apply(written), order);
        assertOrder(Conversion.TIME_KEY.apply(stored), Conversion.TIME_KEY.apply(written), order);
        assertThat(stored.equals(Conversion.UTC_TIMESTAMP.apply(written))).isEqualTo(order == 0);
        if (column.getNano() == 0) {
          assertOrder(stored, Conversion.UTC_SECONDS.apply(written), order);
        }
      }
    }
  }

  @Test
  void aTimeWithoutAnOffsetComparesWithLocalTimesAndDates() {
    for (LocalDateTime column : TIMES) {
      LocalDate day = column.toLocalDate();
      for (LocalDateTime time : TIMES) {
        String written = time.toString().replace('T', ' ');
        assertOrder(
            TimestampText.of(column),
            Conversion.LOCAL_TIMESTAMP.apply(written),
            column.compareTo(time));
        assertOrder(day, Conversion.DATE.apply(written), day.atStartOfDay().compareTo(time));
      }
    }
  }

  @Test
  void theBoundsOfASecondEncloseEveryStoredTimeInIt() {
    for (LocalDateTime time : TIMES) {
      String stored = TimestampText.of(time.toInstant(ZoneOffset.UTC));
      assertOrder(Conversion.START_OF_SECOND.apply(stored), stored, -1);
      assertOrder(Conversion.END_OF_SECOND.apply(stored), stored, 1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-01-31 09:30+01:00", "2026-01-31", "never"})
  void removingAKeyGivesBackTheValue(String value) {
    assertThat(Conversion.REMOVE_KEY.apply(Conversion.ADD_KEY.apply(value))).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource({
    "DATE, 2026-02-30, but is not one",
    "DATE, 31/01/2026, but is not one",
    "DATE, 2026-01-31T09:30Z, has an offset",
    "LOCAL_TIMESTAMP, 2026-01-31 09:30+01, has an offset",
    "BOOLEAN, maybe, Write TRUE or FALSE"
  })
  void aValueThatCannotBeComparedIsRefused(Conversion conversion, String value, String message) {
    assertThatThrownBy(() -> conversion.apply(value)).hasMessageContaining(message);
  }

  private static void assertOrder(Object left, Object right, int expected) {
    assertThat(Integer.signum(left.toString().compareTo(right.toString())))
        .as("%s against %s", left, right)
        .isEqualTo(Integer.signum(expected));
  }
}
