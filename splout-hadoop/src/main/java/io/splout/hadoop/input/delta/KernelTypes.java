package io.splout.hadoop.input.delta;

import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.internal.util.ColumnMapping.ColumnMappingMode;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.GeographyType;
import io.delta.kernel.types.GeometryType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.splout.hadoop.input.delta.DeltaType.Kind;
import java.util.List;

/** Turns Delta Kernel's schemas into records, which can travel to the tasks. */
final class KernelTypes {
  private final ColumnMappingMode mapping;

  KernelTypes(ColumnMappingMode mapping) {
    this.mapping = mapping;
  }

  List<DeltaField> fields(StructType struct) {
    return struct.fields().stream().map(this::field).toList();
  }

  private DeltaField field(StructField field) {
    return new DeltaField(
        field.getName(),
        mapping == ColumnMappingMode.NONE ? field.getName() : ColumnMapping.getPhysicalName(field),
        mapping == ColumnMappingMode.ID ? ColumnMapping.getColumnId(field) : null,
        type(field.getDataType()));
  }

  private DeltaType type(DataType type) {
    if (type instanceof StructType struct) {
      return new DeltaType(Kind.STRUCT, 0, List.of(), fields(struct));
    } else if (type instanceof ArrayType array) {
      return new DeltaType(Kind.ARRAY, 0, List.of(type(array.getElementType())), List.of());
    } else if (type instanceof MapType map) {
      List<DeltaType> entry = List.of(type(map.getKeyType()), type(map.getValueType()));
      return new DeltaType(Kind.MAP, 0, entry, List.of());
    } else if (type instanceof DecimalType decimal) {
      return new DeltaType(Kind.DECIMAL, decimal.getScale(), List.of(), List.of());
    }
    return new DeltaType(primitive(type), 0, List.of(), List.of());
  }

  private static Kind primitive(DataType type) {
    if (type instanceof StringType) {
      return Kind.STRING;
    } else if (type instanceof GeometryType || type instanceof GeographyType) {
      return Kind.BINARY;
    }
    return switch (type.toString()) {
      case "boolean" -> Kind.BOOLEAN;
      case "byte", "short", "integer" -> Kind.INTEGER;
      case "long" -> Kind.LONG;
      case "float" -> Kind.FLOAT;
      case "double" -> Kind.DOUBLE;
      case "binary" -> Kind.BINARY;
      case "date" -> Kind.DATE;
      case "timestamp" -> Kind.TIMESTAMP;
      case "timestamp_ntz" -> Kind.TIMESTAMP_NTZ;
      case "variant" -> Kind.VARIANT;
      default -> throw new IllegalArgumentException("The type '%s' is unknown.".formatted(type));
    };
  }
}
