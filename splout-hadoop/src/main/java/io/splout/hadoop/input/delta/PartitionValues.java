package io.splout.hadoop.input.delta;

import io.splout.error.SploutException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses the log's partition values into the Java values that a Parquet column would give. */
final class PartitionValues {
  private PartitionValues() {}

  static @Nullable Object of(DataFile file, DeltaField column) {
    for (Map.Entry<String, String> entry : file.partitionValues().entrySet()) {
      if (entry.getKey().equalsIgnoreCase(column.physicalName())) {
        try {
          return parse(entry.getValue(), column.type());
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
          throw SploutException.badInput(
              "The Delta Lake log gives %s the value '%s' for the partition column '%s', which is not a valid %s. Write that partition again."
                  .formatted(file.path(), entry.getValue(), column.name(), column.type().kind()));
        }
      }
    }
    return null;
  }

  private static Object parse(String text, DeltaType type) {
    return switch (type.kind()) {
      case STRING -> text;
      case BINARY -> text.getBytes(StandardCharsets.UTF_8);
      case BOOLEAN -> truth(text);
      case INTEGER -> Integer.valueOf(text);
      case LONG -> Long.valueOf(text);
      case FLOAT -> Float.valueOf(spellInfinity(text));
      case DOUBLE -> Double.valueOf(spellInfinity(text));
      case DECIMAL -> new BigDecimal(text).setScale(type.scale());
      case DATE -> LocalDate.parse(text);
      case TIMESTAMP -> time(text).toInstant();
      case TIMESTAMP_NTZ -> time(text).toLocalDateTime();
      case VARIANT, ARRAY, MAP, STRUCT -> throw new IllegalArgumentException();
    };
  }

  private static Boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  /** Writers in Rust and Python spell infinity as "inf". */
  private static String spellInfinity(String text) {
    return text.replaceFirst("inf$", "Infinity");
  }

  /**
   * A time with no offset is in UTC, as Delta Kernel takes it. A bare date is left from before the
   * column was widened.
   */
  private static OffsetDateTime time(String text) {
    String iso = text.contains(":") ? text.replace(' ', 'T') : text + "T00:00";
    TemporalAccessor time =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, OffsetDateTime::from, LocalDateTime::from);
    return time instanceof LocalDateTime local
        ? local.atOffset(ZoneOffset.UTC)
        : (OffsetDateTime) time;
  }
}
