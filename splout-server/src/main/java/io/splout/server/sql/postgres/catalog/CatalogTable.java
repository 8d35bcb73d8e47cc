package io.splout.server.sql.postgres.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.manifest.Manifest;
import io.splout.schema.Column;
import io.splout.schema.ColumnType;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.TextFormat;
import io.splout.server.sql.syntax.StageTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One of the tables that describe a database. They are defined in the file {@code tables.txt}.
 *
 * @param defaults by a column's name, the value that it has in a row that gives it none
 */
public record CatalogTable(
    String schema, String name, List<PgColumn> columns, Map<String, Object> defaults) {
  static final String PG_CATALOG = "pg_catalog";
  static final String INFORMATION_SCHEMA = "information_schema";

  private static final Map<String, CatalogTable> BY_SQLITE_NAME = load();

  /** The same tables as the planner sees them. Each is whole wherever it is, as if replicated. */
  public static final TablespaceSchema SCHEMA =
      new TablespaceSchema(all().stream().map(CatalogTable::declared).toList());

  static Collection<CatalogTable> all() {
    return BY_SQLITE_NAME.values();
  }

  /** Finds a table that a query may name, or returns null. */
  public static @Nullable CatalogTable find(String schema, String name) {
    CatalogTable table = BY_SQLITE_NAME.get(sqliteName(schema, name));
    return table != null && table.isPublic() && table.schema.equals(schema) ? table : null;
  }

  /** Tells whether PostgreSQL has this table of pg_catalog as a function without arguments. */
  public static boolean isFunction(String name) {
    return name.equals("pg_get_keywords");
  }

  public static @Nullable CatalogTable withSqliteName(String name) {
    return BY_SQLITE_NAME.get(name);
  }

  public String sqliteName() {
    return sqliteName(schema, name);
  }

  private static String sqliteName(String schema, String name) {
    return schema.equals(PG_CATALOG) ? name : schema + "_" + name;
  }

  /** Tells whether it is one of PostgreSQL's, and not one that only functions read. */
  boolean isPublic() {
    return schema.equals(PG_CATALOG) || schema.equals(INFORMATION_SCHEMA);
  }

  /** Returns the table to create in SQLite. Its oids are indexed, since functions look them up. */
  public StageTable stage() {
    List<String> names = columns.stream().map(PgColumn::name).toList();
    return new StageTable(
        sqliteName(),
        names,
        columns.stream().map(column -> storedType(column).sqliteType()).toList(),
        names.stream().filter(Set.of("oid", "attrelid")::contains).toList(),
        "the catalog");
  }

  private Manifest.Table declared() {
    List<Column> stored =
        columns.stream().map(column -> new Column(column.name(), storedType(column))).toList();
    return new Manifest.Table(sqliteName(), stored, true, List.of(), true, List.of(), 0);
  }

  private static ColumnType storedType(PgColumn column) {
    return switch (column.type().category()) {
      case BOOLEAN -> ColumnType.LONG;
      case NUMBER -> column.type() == PgType.FLOAT4 ? ColumnType.DOUBLE : ColumnType.LONG;
      default -> ColumnType.STRING;
    };
  }

  private static Map<String, CatalogTable> load() {
    try (InputStream in =
        Objects.requireNonNull(CatalogTable.class.getResourceAsStream("tables.txt"))) {
      Map<String, CatalogTable> tables = new LinkedHashMap<>();
      new String(in.readAllBytes(), UTF_8)
          .replaceAll("\\R +", " ")
          .lines()
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .map(CatalogTable::parse)
          .forEach(table -> tables.put(table.sqliteName(), table));
      return Collections.unmodifiableMap(tables);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static CatalogTable parse(String definition) {
    String[] nameAndColumns = definition.split(": ", 2);
    List<PgColumn> columns = new ArrayList<>();
    Map<String, Object> defaults = new HashMap<>();
    for (String column : nameAndColumns[1].split(", ", -1)) {
      String[] words = column.split(" ", -1);
      PgType type = Objects.requireNonNull(PgType.named(words[1]), column);
      columns.add(new PgColumn(words[0], type));
      if (words.length > 2) {
        defaults.put(
            words[0], TextFormat.read(type, words.length > 3 ? words[3] : "", ZoneOffset.UTC));
      }
    }
    String name = nameAndColumns[0];
    int dot = name.indexOf('.');
    return new CatalogTable(
        dot < 0 ? PG_CATALOG : name.substring(0, dot),
        name.substring(dot + 1),
        List.copyOf(columns),
        Map.copyOf(defaults));
  }
}
