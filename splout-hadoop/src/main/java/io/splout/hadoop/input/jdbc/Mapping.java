package io.splout.hadoop.input.jdbc;

import io.splout.hadoop.input.FileColumn;
import io.splout.schema.ColumnType;

/**
 * How one column of a database is read.
 *
 * @param expression the SQL that selects it, with {@code %s} in the place of its name
 */
record Mapping(FileColumn column, Form form, String expression) {
  static Mapping of(String name, ColumnType type, Form form) {
    return of(FileColumn.of(name, type), form);
  }

  static Mapping of(FileColumn column, Form form) {
    return new Mapping(column, form, "%s");
  }

  Mapping selectedAs(String other) {
    return new Mapping(column, form, other);
  }
}
