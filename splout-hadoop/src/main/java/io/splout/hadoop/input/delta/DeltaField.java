package io.splout.hadoop.input.delta;

import io.splout.hadoop.input.Encodings;
import io.splout.hadoop.input.FileColumn;
import io.splout.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a Delta Lake table, or a field of a struct.
 *
 * @param physicalName its name in the data files and in the log, which a rename leaves unchanged
 * @param id its Parquet field id if the table maps columns by id, and otherwise null
 */
record DeltaField(String name, String physicalName, @Nullable Integer id, DeltaType type) {
  /** Gives the column that a Parquet file with this field would have. */
  FileColumn column() {
    return switch (type.kind()) {
      case BOOLEAN -> FileColumn.of(name, ColumnType.BOOLEAN);
      case INTEGER -> FileColumn.of(name, ColumnType.INT);
      case LONG -> FileColumn.of(name, ColumnType.LONG);
      case FLOAT -> FileColumn.of(name, ColumnType.FLOAT);
      case DOUBLE -> FileColumn.of(name, ColumnType.DOUBLE);
      case DECIMAL -> Encodings.decimalColumn(name, type.scale());
      case STRING -> FileColumn.of(name, ColumnType.STRING);
      case BINARY -> FileColumn.of(name, ColumnType.BYTES);
      case DATE -> FileColumn.of(name, ColumnType.DATE);
      case TIMESTAMP, TIMESTAMP_NTZ -> FileColumn.of(name, ColumnType.TIMESTAMP);
      case VARIANT, ARRAY, MAP, STRUCT -> FileColumn.of(name, ColumnType.JSON);
    };
  }
}
