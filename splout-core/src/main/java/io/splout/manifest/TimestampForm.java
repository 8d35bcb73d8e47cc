package io.splout.manifest;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/**
 * How all the values of a timestamp column are spelled. Every value is ISO text with seconds, a
 * year of four digits, and a fraction only if it is not zero. {@link
 * io.splout.schema.TimestampText} writes that text. The form tells a QNode whether the order of
 * that text is also the order in time.
 */
public enum TimestampForm {
  /** No value has an offset, as in {@code 2026-01-31T09:30:00.5}. Text order is time order. */
  LOCAL,

  /**
   * Every value ends in {@code Z} and none has a fraction, so text order is time order. A column
   * that holds only NULLs has this form too.
   */
  UTC_SECONDS,

  /**
   * Every value ends in {@code Z} and some have a fraction. As text, {@code 09:30:00Z} comes after
   * {@code 09:30:00.500Z}, so the values are in time order only once the {@code Z} is removed.
   */
  UTC;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
