package io.splout.hadoop.input.delta;

import io.splout.hadoop.input.Encodings;
import io.splout.hadoop.input.Utf8;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns a data file's values into those of the table's present types. Since the file was written, a
 * type may have been widened, and a struct's fields added, renamed or dropped.
 */
final class TypeConversions {
  private final StoredFields stored;

  TypeConversions(StoredFields stored) {
    this.stored = stored;
  }

  static @Nullable Object apply(UnaryOperator<Object> conversion, @Nullable Object value) {
    return value == null ? null : conversion.apply(value);
  }

  UnaryOperator<Object> to(DeltaType type) {
    return switch (type.kind()) {
      // An integer of any width is stored alike, so it needs no widening.
      case BOOLEAN, INTEGER, LONG, FLOAT, BINARY, DATE, VARIANT -> UnaryOperator.identity();
      case DOUBLE -> value -> value instanceof Double ? value : ((Number) value).doubleValue();
      case DECIMAL -> value -> decimal(value).setScale(type.scale());
      case STRING -> value -> value instanceof byte[] bytes ? new Utf8(bytes) : value;
      case TIMESTAMP ->
          value -> value instanceof LocalDateTime time ? time.toInstant(ZoneOffset.UTC) : value;
      case TIMESTAMP_NTZ -> TypeConversions::wallClock;
      case ARRAY -> array(to(type.elements().get(0)));
      case MAP -> map(to(type.elements().get(0)), to(type.elements().get(1)));
      case STRUCT -> struct(type.fields());
    };
  }

  private static BigDecimal decimal(Object value) {
    return value instanceof BigDecimal number
        ? number
        : BigDecimal.valueOf(((Number) value).longValue());
  }

  private static Object wallClock(Object value) {
    if (value instanceof LocalDate date) {
      return date.atStartOfDay();
    }
    return value instanceof Instant time ? Encodings.wallClock(time) : value;
  }

  private static UnaryOperator<Object> array(UnaryOperator<Object> element) {
    return value -> {
      List<@Nullable Object> items = new ArrayList<>();
      for (Object item : (List<?>) value) {
        items.add(apply(element, item));
      }
      return items;
    };
  }

  private static UnaryOperator<Object> map(
      UnaryOperator<Object> keys, UnaryOperator<Object> values) {
    return value -> {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      ((Map<?, ?>) value)
          .forEach((key, each) -> entries.put(apply(keys, key), apply(values, each)));
      return entries;
    };
  }

  private UnaryOperator<Object> struct(List<DeltaField> fields) {
    List<UnaryOperator<Object>> conversions =
        fields.stream().map(field -> to(field.type())).toList();
    return value -> {
      Map<?, ?> written = (Map<?, ?>) value;
      Map<String, @Nullable Object> members = new LinkedHashMap<>();
      for (int i = 0; i < fields.size(); i++) {
        String name = stored.nameAmong(written.keySet(), fields.get(i));
        members.put(
            fields.get(i).name(),
            name == null ? null : apply(conversions.get(i), written.get(name)));
      }
      return members;
    };
  }
}
