package io.splout.key;

import com.fasterxml.jackson.annotation.JsonValue;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.schema.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The type of one field of a key. It decides which spellings are the same key. */
public enum KeyType {
  INTEGER,
  STRING,
  DATE;

  /** Longer text is not parsed as a number: the cost grows with the square of its length. */
  private static final int LONGEST_NUMBER = 100;

  /** Returns a column's type as a key, or nothing if such a column cannot be part of a key. */
  public static Optional<KeyType> of(ColumnType type) {
    return switch (type) {
      case INT, LONG -> Optional.of(INTEGER);
      case STRING -> Optional.of(STRING);
      case DATE -> Optional.of(DATE);
      default -> Optional.empty();
    };
  }

  /**
   * Returns one field's text. Null gives the empty text. For an integer, 7, "007" and 7.0 are all
   * "7".
   */
  String text(@Nullable Object value) {
    String text = value == null ? "" : value.toString();
    if (this == STRING || value instanceof Long || text.isEmpty()) {
      return text;
    }
    try {
      return this == DATE ? LocalDate.parse(text.strip()).toString() : integerText(text.strip());
    } catch (DateTimeParseException | NumberFormatException | ArithmeticException e) {
      String expected = this == DATE ? "a date such as 2026-01-31" : "a 64-bit integer";
      throw new SploutException(
          ErrorCode.BAD_KEY, "The key '%.100s' is not %s.".formatted(text, expected), e);
    }
  }

  private static String integerText(String text) {
    if (text.length() > LONGEST_NUMBER) {
      throw new NumberFormatException("too long");
    }
    return Long.toString(new BigDecimal(text).longValueExact());
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
