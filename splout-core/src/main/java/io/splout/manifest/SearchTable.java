package io.splout.manifest;

import io.splout.schema.SqlNames;
import java.util.List;

/** The FTS5 table that indexes a table's {@code search} columns. It shares that table's rowids. */
public final class SearchTable {
  private SearchTable() {}

  public static String nameFor(String table) {
    return table + "_search";
  }

  /** Returns the statement that creates it. It reads its text from the table, and keeps no copy. */
  public static String create(String table, List<String> columns) {
    return "CREATE VIRTUAL TABLE %s USING fts5(%s, content=%s)"
        .formatted(
            SqlNames.quote(nameFor(table)), SqlNames.quoteAll(columns), SqlNames.quote(table));
  }

  /** Returns the statement that indexes all the table's rows. */
  public static String fill(String table) {
    return "INSERT INTO %1$s (%1$s) VALUES ('rebuild')".formatted(SqlNames.quote(nameFor(table)));
  }
}
