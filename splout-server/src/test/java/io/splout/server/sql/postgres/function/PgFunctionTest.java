package io.splout.server.sql.postgres.function;

import static io.splout.server.sql.postgres.value.PgColumn.ANY_SCALE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.splout.server.sql.postgres.value.BinaryFormat;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.TextFormat;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests what has no counterpart in PostgreSQL: limits, misuse, and values that do not fit. */
class PgFunctionTest {
  @AutoClose private final Templates sqlite = new Templates();

  PgFunctionTest() throws SQLException {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          splout_pg('add', 0.1, 0.2) = 0.3                                    | 1
          typeof(splout_pg('multiply', 0.5, 4))                               | integer
          splout_pg('numeric', 0.1 + 0.2) = 0.3                               | 1
          splout_pg('round', splout_pg('numeric', 2.675), 2)                  | 2.68
          splout_pg('round', 0.2, -30)                                        | 0
          splout_pg('fit_numeric', 99.994, 4, 2)                              | 99.99
          splout_pg('array', 1, NULL, 'a"', 9e999)                            | [1,null,"a\\"",9e999]
          splout_pg('array_element', NULL)                                    | null
          splout_pg('array_get', '[4,5]', 1)                                  | 5
          typeof(splout_pg('array_get', '[4,5]', -1))                         | null
          splout_pg('positions', '[7]', NULL, '[7,8,9]')                      | [0,1,2]
          splout_pg('array_to_string', '[1,null,0]', 'bool', '-', 'UTC')      | t-f
          splout_pg('interval_part', splout_pg('interval', 1, -2, 3), 1)      | -2
          splout_pg('interval', 0, -2, 0) < splout_pg('interval', 0, 0, -1)   | 1
          splout_pg('interval', 1, 0, 0) < splout_pg('interval', 0, 31, 0)    | 1
          splout_pg_time('truncate', 'us', '2026-01-31T09:30:00.123456789Z')  | 2026-01-31T09:30:00.123456Z
          """)
  void answers(String expression, String expected) throws SQLException {
    assertThat(sqlite.run(expression, List.of())).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          splout_pg()                                                           ; 42883
          splout_pg(NULL, 1)                                                    ; 42883
          splout_pg('left', 'a')                                                ; 42883
          splout_pg('left', x'00', 1)                                           ; 42804
          splout_pg('add_days', 'soon', 1)                                      ; 42804
          splout_pg('array_get', '{}', 0)                                       ; 22P02
          splout_pg('fail', '42P01', 'No such table')                           ; 42P01
          splout_pg('divisor', 0)                                               ; 22012
          splout_pg('ln', 0.0)                                                  ; 2201E
          splout_pg('sqrt', -1.0)                                               ; 2201F
          splout_pg('subtract_reals', 9e999, 9e999)                             ; 0A000
          splout_pg('add', 9223372036854775807, 1)                              ; 22003
          splout_pg('fit_numeric', 99.995, 4, 2)                                ; 22003
          splout_pg('repeat', 'ab', 9000000)                                    ; 54000
          splout_pg('lpad', '', 2000000000, 'x')                                ; 54000
          splout_pg('replace', hex(zeroblob(5000)), '0', hex(zeroblob(5000)))   ; 54000
          splout_pg('series', 1, 1000001, 1)                                    ; 54000
          splout_pg('regexp_like', 'a', '((a{200}){200}){200}', '')             ; 54000
          splout_pg('regexp_replace', hex(zeroblob(50000)), '0|0*1{255}', 'g', '') ; 54000
          splout_pg('regexp_like', 'aa', '(a)\\1', '')                          ; 0A000
          """)
  void refuses(String expression, String state) {
    assertThatThrownBy(() -> sqlite.run(expression, List.of()))
        .isInstanceOfSatisfying(
            PgError.class, error -> assertThat(error.state().code()).isEqualTo(state));
  }

  @Test
  void aValueThatDoesNotFitItsTypeIsNeverWritten() {
    assertNotWritten(PgType.INT8, ANY_SCALE, 9.3e18, "bigint out of range");
    assertNotWritten(PgType.INT4, ANY_SCALE, 1L << 31, "integer out of range");
    assertNotWritten(PgType.NUMERIC, 2, 12345678901234.56, "more digits");
    assertNotWritten(PgType.BOOL, ANY_SCALE, 2L, "does not fit");
    assertNotWritten(PgType.TEXT, ANY_SCALE, "a\0", "0x00");
    assertNotWritten(PgType.TIMESTAMP, ANY_SCALE, "2026-01-31T09:30:00Z", "does not fit");
    assertNotWritten(PgType.TIMESTAMP, ANY_SCALE, "2026-01-31T09:30:00.123456789", "date_trunc");
    assertNotWritten(PgType.DATE, ANY_SCALE, "+10000-01-01", "years 1 to 9999");
  }

  @Test
  void theSecondsSince1970KeepTheirMicroseconds() throws SQLException {
    Object epoch =
        sqlite.run("splout_pg('extract', 'epoch', '2026-01-01T00:00:00.000001Z')", List.of());
    assertThat(TextFormat.write(PgType.NUMERIC, 6, Objects.requireNonNull(epoch), ZoneOffset.UTC))
        .isEqualTo("1767225600.000001");
  }

  private static void assertNotWritten(PgType type, int scale, Object value, String reason) {
    assertThatThrownBy(() -> TextFormat.write(type, scale, value, ZoneOffset.UTC))
        .isInstanceOf(PgError.class)
        .hasMessageContaining(reason);
    assertThatThrownBy(() -> BinaryFormat.write(type, scale, value))
        .isInstanceOf(PgError.class)
        .hasMessageContaining(reason);
  }

  @Test
  void randomBytesAreReadOrRefusedCleanly() {
    Random random = new Random(19);
    int refused = 0;
    for (int i = 0; i < 20_000; i++) {
      PgType type = PgType.values()[random.nextInt(PgType.values().length)];
      byte[] bytes = new byte[random.nextInt(6) * 4];
      for (int j = 0; j < bytes.length; j++) {
        bytes[j] = (byte) (random.nextBoolean() ? 0 : random.nextInt());
      }
      try {
        assertThat(BinaryFormat.read(type, ByteBuffer.wrap(bytes))).isNotNull();
      } catch (PgError refusal) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 19_999);
  }
}
