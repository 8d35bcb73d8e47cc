package io.splout.client;

import io.splout.error.Spelling;
import io.splout.error.SploutException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row, read by index from 0 or by column name. As in SQL, a name's case does not matter; of
 * several columns with one name, the first is meant. A getter refuses a value of another type.
 */
public final class Row {
  private final List<String> columns;
  private final List<ValueType> types;
  private final Map<String, Integer> indexes;
  private final List<@Nullable Object> values;

  Row(
      List<String> columns,
      List<ValueType> types,
      Map<String, Integer> indexes,
      List<@Nullable Object> values) {
    this.columns = columns;
    this.types = types;
    this.indexes = indexes;
    this.values = values;
  }

  /**
   * Returns the values, each of which is a {@code Long}, {@code Double}, {@code String}, {@code
   * byte[]} or null.
   */
  public List<@Nullable Object> values() {
    return values;
  }

  public @Nullable Object get(int index) {
    return values.get(index);
  }

  public @Nullable Object get(String column) {
    return get(indexOf(column));
  }

  /**
   * Gives the value as its column's type: a {@code Boolean}, a {@link LocalDate}, an {@link
   * Instant} for a timestamp with an offset, or a {@link LocalDateTime} for one without. Any other
   * value is as {@link #get} gives it, and so is one that does not fit its column's type.
   */
  public @Nullable Object getObject(int index) {
    Object value = get(index);
    Object converted =
        switch (types.get(index)) {
          case BOOLEAN -> truth(value);
          case DATE, TIMESTAMP -> value instanceof String text ? TimeValues.parse(text) : null;
          default -> null;
        };
    return converted == null ? value : converted;
  }

  public @Nullable Object getObject(String column) {
    return getObject(indexOf(column));
  }

  public boolean isNull(int index) {
    return get(index) == null;
  }

  public boolean isNull(String column) {
    return get(column) == null;
  }

  /** Refuses NULL. Ask {@link #isNull} first if the column may hold one. */
  public long getLong(int index) {
    return typed(index, Long.class, "an integer");
  }

  public long getLong(String column) {
    return getLong(indexOf(column));
  }

  /** Takes an integer too, as the nearest double. Refuses NULL. */
  public double getDouble(int index) {
    return typed(index, Number.class, "a number").doubleValue();
  }

  public double getDouble(String column) {
    return getDouble(indexOf(column));
  }

  public @Nullable String getString(int index) {
    return isNull(index) ? null : typed(index, String.class, "text");
  }

  public @Nullable String getString(String column) {
    return getString(indexOf(column));
  }

  public byte @Nullable [] getBytes(int index) {
    return isNull(index) ? null : typed(index, byte[].class, "a BLOB");
  }

  public byte @Nullable [] getBytes(String column) {
    return getBytes(indexOf(column));
  }

  /** Takes 0 and 1, and refuses any other value and NULL. */
  public boolean getBoolean(int index) {
    Boolean truth = truth(get(index));
    if (truth == null) {
      throw wrongType(index, "0 or 1");
    }
    return truth;
  }

  public boolean getBoolean(String column) {
    return getBoolean(indexOf(column));
  }

  public @Nullable LocalDate getLocalDate(int index) {
    return time(index, LocalDate.class, "a date");
  }

  public @Nullable LocalDate getLocalDate(String column) {
    return getLocalDate(indexOf(column));
  }

  /** Refuses a timestamp with an offset, which {@link #getInstant} reads. */
  public @Nullable LocalDateTime getLocalDateTime(int index) {
    return time(index, LocalDateTime.class, "a timestamp without an offset");
  }

  public @Nullable LocalDateTime getLocalDateTime(String column) {
    return getLocalDateTime(indexOf(column));
  }

  /** Refuses a timestamp without an offset, because only the caller can know its time zone. */
  public @Nullable Instant getInstant(int index) {
    return time(index, Instant.class, "a timestamp with an offset");
  }

  public @Nullable Instant getInstant(String column) {
    return getInstant(indexOf(column));
  }

  @Override
  public String toString() {
    return values.toString();
  }

  private int indexOf(String column) {
    Integer index = indexes.get(column);
    if (index == null) {
      throw SploutException.badInput(
          "The result has no column '%s'.".formatted(column)
              + Spelling.didYouMean(column, columns));
    }
    return index;
  }

  private <T> T typed(int index, Class<T> type, String wanted) {
    Object value = get(index);
    if (value != null && type.isInstance(value)) {
      return type.cast(value);
    }
    throw wrongType(index, wanted);
  }

  private static @Nullable Boolean truth(@Nullable Object value) {
    if (value instanceof Long number && (number == 0 || number == 1)) {
      return number == 1;
    }
    return null;
  }

  private <T extends Temporal> @Nullable T time(int index, Class<T> type, String wanted) {
    if (isNull(index)) {
      return null;
    }
    String text = typed(index, String.class, wanted);
    Temporal time = TimeValues.parse(text);
    if (type.isInstance(time)) {
      return type.cast(time);
    }
    throw SploutException.badInput(
        "The column '%s' holds '%.100s', not %s. Read it with get%s()."
            .formatted(
                columns.get(index),
                text,
                wanted,
                time == null ? "String" : time.getClass().getSimpleName()));
  }

  private SploutException wrongType(int index, String wanted) {
    Object value = get(index);
    return SploutException.badInput(
        "The column '%s' holds %s, not %s. Read it with get(), or convert it in the SQL."
            .formatted(
                columns.get(index),
                value == null ? "NULL" : "a " + value.getClass().getSimpleName(),
                wanted));
  }
}
