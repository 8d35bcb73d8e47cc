package io.splout.server.sql.postgres.catalog;

import io.splout.manifest.Manifest;
import io.splout.schema.SqlNames;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.bind.ValueType;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table or a view of a tablespace, as PostgreSQL's clients see it in the schema {@code public}.
 *
 * @param stored for each column, how SQLite holds its values
 * @param table null for a view
 */
public record UserTable(
    String name, List<PgColumn> columns, List<ValueType> stored, Manifest.@Nullable Table table) {

  /** Returns the tables, and then the views whose columns are known. */
  public static List<UserTable> allOf(TablespaceSchema schema) {
    List<UserTable> all = new ArrayList<>();
    for (Manifest.Table table : schema.tables()) {
      all.add(of(table.name(), schema.columnsOf(table.name()), table));
    }
    schema.viewNames().forEach(view -> all.add(of(view, schema.columnsOf(view), null)));
    return all;
  }

  /** Finds a table or a view by its name in any letter case, or returns null. */
  public static @Nullable UserTable find(TablespaceSchema schema, String name) {
    String folded = SqlNames.fold(name);
    for (Manifest.Table table : schema.tables()) {
      if (SqlNames.fold(table.name()).equals(folded)) {
        return of(table.name(), schema.columnsOf(name), table);
      }
    }
    return schema.viewNames().stream()
        .filter(view -> SqlNames.fold(view).equals(folded))
        .map(view -> of(view, schema.columnsOf(view), null))
        .findAny()
        .orElse(null);
  }

  private static UserTable of(
      String name, Map<String, ValueType> stored, Manifest.@Nullable Table table) {
    List<PgColumn> columns = new ArrayList<>();
    stored.forEach((column, type) -> columns.add(new PgColumn(column, typeOf(type))));
    return new UserTable(name, columns, List.copyOf(stored.values()), table);
  }

  private static PgType typeOf(ValueType stored) {
    return switch (stored.resultType()) {
      case INTEGER -> PgType.INT8;
      case REAL -> PgType.FLOAT8;
      case BLOB -> PgType.BYTEA;
      case BOOLEAN -> PgType.BOOL;
      case DATE -> PgType.DATE;
      case TIMESTAMP -> stored.isUtc() ? PgType.TIMESTAMPTZ : PgType.TIMESTAMP;
      case JSON -> PgType.JSON;
      case TEXT, ANY -> PgType.TEXT;
    };
  }
}
