package io.splout.hadoop.input.jdbc;

import io.splout.hadoop.input.FileColumn;
import io.splout.schema.ColumnType;

/**
 * A column of a database, with the type that Splout gives it and the way in which it is copied.
 *
 * @param expression the SQL that selects it, with {@code %s} in the place of its name
 */
record MappedColumn(FileColumn column, ValueForm form, String expression) {
  static MappedColumn of(String name, ColumnType type, ValueForm form) {
    return of(FileColumn.of(name, type), form);
  }

  static MappedColumn of(FileColumn column, ValueForm form) {
    return new MappedColumn(column, form, "%s");
  }

  MappedColumn selectedAs(String other) {
    return new MappedColumn(column, form, other);
  }
}
