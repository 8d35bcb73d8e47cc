package io.splout.hadoop.input.iceberg;

import io.splout.hadoop.input.Encodings;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.ReadErrors;
import io.splout.schema.ColumnType;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Maps Iceberg's types to column types, and its generic values to those of a Parquet input. */
final class IcebergValues {
  private IcebergValues() {}

  static FileColumn column(Types.NestedField field) {
    String name = field.name();
    return switch (field.type().typeId()) {
      case BOOLEAN -> FileColumn.of(name, ColumnType.BOOLEAN);
      case INTEGER -> FileColumn.of(name, ColumnType.INT);
      case LONG -> FileColumn.of(name, ColumnType.LONG);
      case FLOAT -> FileColumn.of(name, ColumnType.FLOAT);
      case DOUBLE -> FileColumn.of(name, ColumnType.DOUBLE);
      case DECIMAL -> Encodings.decimalColumn(name, ((Types.DecimalType) field.type()).scale());
      case DATE -> FileColumn.of(name, ColumnType.DATE);
      case TIMESTAMP, TIMESTAMP_NANO -> FileColumn.of(name, ColumnType.TIMESTAMP);
      case STRING, TIME, UUID -> FileColumn.of(name, ColumnType.STRING);
      case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> FileColumn.of(name, ColumnType.BYTES);
      case STRUCT, LIST, MAP, VARIANT -> FileColumn.of(name, ColumnType.JSON);
      case UNKNOWN -> FileColumn.untyped(name);
    };
  }

  static void requireReadable(Types.NestedField field) {
    if (TypeUtil.indexById(Types.StructType.of(field)).values().stream()
        .anyMatch(part -> part.type().isVariantType())) {
      throw ReadErrors.variant("The Iceberg column '%s'".formatted(field.name()));
    }
  }

  static @Nullable Object plain(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case TIMESTAMP -> time(value, ((Types.TimestampType) type).shouldAdjustToUTC());
      case TIMESTAMP_NANO -> time(value, ((Types.TimestampNanoType) type).shouldAdjustToUTC());
      case FIXED, BINARY, GEOMETRY, GEOGRAPHY ->
          value instanceof ByteBuffer bytes ? ByteBuffers.toByteArray(bytes) : value;
      case STRING -> value.toString();
      case STRUCT -> struct(type.asStructType(), (StructLike) value);
      case LIST -> list(type.asListType(), (List<?>) value);
      case MAP -> map(type.asMapType(), (Map<?, ?>) value);
      default -> value;
    };
  }

  /**
   * The column's type decides whether a time has a zone, as an imported file may differ on that.
   */
  private static Object time(Object value, boolean zoned) {
    if (value instanceof OffsetDateTime time) {
      return zoned ? time.toInstant() : Encodings.wallClock(time.toInstant());
    }
    return zoned ? ((LocalDateTime) value).toInstant(ZoneOffset.UTC) : value;
  }

  private static Object struct(Types.StructType type, StructLike struct) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    List<Types.NestedField> fields = type.fields();
    for (int i = 0; i < fields.size(); i++) {
      members.put(fields.get(i).name(), plain(fields.get(i).type(), struct.get(i, Object.class)));
    }
    return members;
  }

  private static Object list(Types.ListType type, List<?> list) {
    List<@Nullable Object> items = new ArrayList<>(list.size());
    list.forEach(item -> items.add(plain(type.elementType(), item)));
    return items;
  }

  private static Object map(Types.MapType type, Map<?, ?> map) {
    Map<@Nullable Object, @Nullable Object> pairs = new LinkedHashMap<>();
    map.forEach(
        (key, value) -> pairs.put(plain(type.keyType(), key), plain(type.valueType(), value)));
    return pairs;
  }
}
