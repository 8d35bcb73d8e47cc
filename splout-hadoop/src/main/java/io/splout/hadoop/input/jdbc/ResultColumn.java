package io.splout.hadoop.input.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A column as the database describes it.
 *
 * @param jdbcType a constant of {@link java.sql.Types}
 * @param typeName the database's own name for the type, in lower case
 */
record ResultColumn(String name, int jdbcType, String typeName, int precision, int scale) {
  static List<ResultColumn> allOf(ResultSetMetaData result) throws SQLException {
    List<ResultColumn> columns = new ArrayList<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      columns.add(
          new ResultColumn(
              result.getColumnLabel(i),
              result.getColumnType(i),
              String.valueOf(result.getColumnTypeName(i)).toLowerCase(Locale.ROOT),
              result.getPrecision(i),
              result.getScale(i)));
    }
    return columns;
  }
}
