package io.splout.hadoop.input.jdbc;

import java.util.List;

/**
 * A table or a query, as it stands after FROM. A query is in brackets there, where a statement that
 * writes is a syntax error.
 *
 * @param table the parts of a table's name; none for a query
 */
record Relation(String sql, List<String> table) {
  static Relation ofQuery(String query) {
    // The line break ends a comment on the query's last line.
    return new Relation("(" + query.replaceFirst("[;\\s]+$", "") + "\n)", List.of());
  }

  /** In {@code columns}, the relation is called q. */
  String select(String columns) {
    return "SELECT " + columns + " FROM " + sql + " q";
  }
}
