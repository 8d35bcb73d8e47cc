package io.splout.server.sql.postgres.catalog;

import io.splout.schema.SqlNames;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.postgres.syntax.PgTokens;
import io.splout.server.sql.postgres.value.PgArrays;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows of the catalog's tables for one query, from what its caller may read. Each row is
 * written as the names and values of the columns that differ from their defaults.
 */
public final class CatalogRows {
  private static final Map<String, Long> SCHEMAS =
      new TreeMap<>(
          Map.of(
              CatalogTable.PG_CATALOG,
              11L,
              PgClass.PUBLIC,
              2200L,
              CatalogTable.INFORMATION_SCHEMA,
              13_000L));
  private static final long HEAP = 2;
  private static final long BTREE = 403;
  private static final long DEFAULT_COLLATION = 100;

  private final String database;
  private final List<String> databases;
  private final Map<String, String> settings;
  private final String user;
  private final List<PgClass> classes;

  /**
   * @param databases the names of those that the caller may read
   * @param settings the session's, by name
   */
  public CatalogRows(
      String database,
      List<String> databases,
      TablespaceSchema schema,
      Map<String, String> settings) {
    this.database = database;
    this.databases = databases;
    this.settings = settings;
    user = settings.getOrDefault("session_authorization", "");
    classes = PgClass.allOf(schema);
  }

  /** Returns the table's rows, with each value in its internal form. */
  public List<List<@Nullable Object>> of(CatalogTable table) {
    return rows(table.sqliteName())
        .map(
            row -> {
              List<@Nullable Object> values = new ArrayList<>();
              for (PgColumn column : table.columns()) {
                values.add(row.getOrDefault(column.name(), table.defaults().get(column.name())));
              }
              return values;
            })
        .toList();
  }

  private Stream<Map<String, Object>> rows(String table) {
    return switch (table) {
      case "pg_namespace" ->
          SCHEMAS.entrySet().stream()
              .map(each -> row("oid", each.getValue(), "nspname", each.getKey()));
      case "pg_database" ->
          databases.stream()
              .map(name -> row("oid", Integer.toUnsignedLong(name.hashCode()), "datname", name));
      case "pg_tablespace" -> Stream.of(row("oid", 1663, "spcname", "pg_default"));
      case "pg_roles", "pg_user" -> Stream.of(row("rolname", user, "usename", user));
      case "pg_am" ->
          Stream.of(
              row("oid", HEAP, "amname", "heap", "amtype", "t"),
              row("oid", BTREE, "amname", "btree", "amtype", "i"));
      case "pg_settings" ->
          settings.entrySet().stream()
              .map(each -> row("name", each.getKey(), "setting", each.getValue()));
      case "pg_get_keywords" ->
          PgTokens.reserved().stream().sorted().map(word -> row("word", word));
      case "pg_type" -> Arrays.stream(PgType.values()).map(CatalogRows::type);
      case "pg_class" -> classes.stream().map(this::relation);
      case "pg_tables", "information_schema_tables" ->
          ofKinds(table.startsWith("pg") ? "r" : "rv").map(this::relation);
      case "pg_views", "information_schema_views" -> ofKinds("v").map(this::relation);
      case "pg_stat_user_tables" ->
          ofKinds("r").filter(each -> each.schema().equals(PgClass.PUBLIC)).map(this::relation);
      case "pg_index", "pg_indexes" -> ofKinds("i").map(CatalogRows::index);
      case "pg_attribute" -> classes.stream().flatMap(this::columns);
      case "information_schema_columns" -> ofKinds("rv").flatMap(this::columns);
      case "information_schema_schemata" ->
          SCHEMAS.keySet().stream()
              .map(
                  name -> row("catalog_name", database, "schema_name", name, "schema_owner", user));
      case "splout_names" ->
          Stream.concat(
              classes.stream().flatMap(CatalogRows::names),
              Arrays.stream(PgType.values()).flatMap(CatalogRows::names));
      default -> Stream.empty();
    };
  }

  private Stream<PgClass> ofKinds(String kinds) {
    return classes.stream().filter(each -> kinds.contains(each.kind()));
  }

  /** Describes a relation in the columns of every table that has one row for each. */
  private Map<String, Object> relation(PgClass relation) {
    boolean isIndexed =
        classes.stream()
            .anyMatch(
                other -> other.index() != null && other.index().table().oid() == relation.oid());
    boolean isView = relation.kind().equals("v");
    Map<String, Object> row = row();
    put(row, relation.oid(), "oid", "relid");
    put(row, relation.name(), "relname", "tablename", "viewname", "table_name");
    put(row, relation.schema(), "schemaname", "table_schema");
    put(row, database, "table_catalog");
    put(row, user, "tableowner", "viewowner");
    put(row, SCHEMAS.get(relation.schema()), "relnamespace");
    put(row, relation.kind(), "relkind");
    if (relation.index() == null) {
      // Without a list of privileges, tools would take the owner to have all of them.
      put(row, PgArrays.of(List.of(quoted(user) + "=r/" + quoted(user))), "relacl");
    }
    put(row, isView ? "VIEW" : "BASE TABLE", "table_type");
    put(row, isView ? 0 : relation.index() == null ? HEAP : BTREE, "relam");
    put(row, relation.columns().size(), "relnatts");
    put(row, (double) (float) relation.rows(), "reltuples");
    put(row, Math.max(0, relation.rows()), "n_live_tup");
    put(row, isIndexed, "relhasindex", "hasindexes");
    return row;
  }

  private Stream<Map<String, Object>> columns(PgClass relation) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (PgColumn column : relation.columns()) {
      PgType type = column.type();
      Map<String, Object> row = type(type);
      put(row, relation.oid(), "attrelid");
      put(row, relation.name(), "table_name");
      put(row, relation.schema(), "table_schema");
      put(row, database, "table_catalog", "udt_catalog");
      put(row, column.name(), "attname", "column_name");
      put(row, rows.size() + 1, "attnum", "ordinal_position");
      put(row, Integer.toString(rows.size() + 1), "dtd_identifier");
      put(row, type.isArray() ? "ARRAY" : type.sqlName(), "data_type");
      if (type.isInteger() || type == PgType.FLOAT8) {
        put(row, type.isInteger() ? Byte.SIZE * type.size() : 53, "numeric_precision");
        put(row, 2, "numeric_precision_radix");
        put(row, type.isInteger() ? 0 : null, "numeric_scale");
      } else if (type.category() == PgType.Category.TIME) {
        put(row, type == PgType.DATE ? 0 : 6, "datetime_precision");
      }
      rows.add(row);
    }
    return rows.stream();
  }

  /** Describes a type in the columns of {@code pg_type}, and in those that a column repeats. */
  private static Map<String, Object> type(PgType type) {
    Map<String, Object> row = row("typdelim", ",", "typcategory", categoryOf(type));
    boolean isPseudo = Set.of(PgType.VOID, PgType.RECORD, PgType.UNKNOWN).contains(type);
    PgType array = type.array();
    String prefix = type.isArray() && !type.isVector() ? "array_" : type.typeName();
    put(row, type.oid(), "oid", "atttypid");
    put(row, type.typeName(), "typname", "udt_name");
    put(row, type.size(), "typlen", "attlen");
    put(row, type.size() > 0 && type.size() <= Long.BYTES, "typbyval", "attbyval");
    put(row, type.size() > 0 ? "p" : "x", "attstorage");
    put(row, isPseudo ? "p" : "b", "typtype");
    put(row, type.isArray() ? type.element().oid() : 0, "typelem");
    put(row, array == null ? 0 : array.oid(), "typarray");
    put(row, prefix + "in", "typinput");
    put(row, prefix + "out", "typoutput");
    put(row, prefix + "recv", "typreceive");
    put(row, prefix + "send", "typsend");
    put(
        row,
        type.category() == PgType.Category.TEXT ? DEFAULT_COLLATION : 0,
        "typcollation",
        "attcollation");
    return row;
  }

  private static String categoryOf(PgType type) {
    return switch (type.category()) {
      case BOOLEAN -> "B";
      case NUMBER -> "N";
      case TEXT -> "S";
      case TIME -> "D";
      case ARRAY -> "A";
      case OTHER -> type == PgType.INTERVAL ? "T" : "U";
    };
  }

  private static Map<String, Object> index(PgClass relation) {
    PgClass.Index index = Objects.requireNonNull(relation.index());
    List<@Nullable Object> numbers = new ArrayList<>();
    List<@Nullable Object> options = new ArrayList<>();
    List<String> terms = new ArrayList<>();
    for (PgColumn column : relation.columns()) {
      boolean descending = index.descending().get(terms.size());
      numbers.add(index.table().columns().indexOf(column) + 1L);
      // The first bit means DESC, and the second NULLS FIRST, which DESC implies.
      options.add(descending ? 3L : 0L);
      terms.add(quoted(column.name()) + (descending ? " DESC" : ""));
    }
    Map<String, Object> row = row("schemaname", relation.schema(), "indexname", relation.name());
    put(row, relation.oid(), "indexrelid");
    put(row, index.table().oid(), "indrelid");
    put(row, index.table().name(), "tablename");
    put(row, terms.size(), "indnatts", "indnkeyatts");
    put(row, PgArrays.of(numbers), "indkey");
    put(row, PgArrays.of(options), "indoption");
    put(row, PgArrays.of(Collections.nCopies(terms.size(), 0L)), "indcollation", "indclass");
    put(
        row,
        "CREATE INDEX %s ON public.%s USING btree (%s)"
            .formatted(
                quoted(relation.name()), quoted(index.table().name()), String.join(", ", terms)),
        "indexdef");
    return row;
  }

  private static Stream<Map<String, Object>> names(PgClass relation) {
    String qualified = relation.schema() + "." + relation.name();
    boolean isVisible = !relation.schema().equals(CatalogTable.INFORMATION_SCHEMA);
    String shown = isVisible ? quoted(relation.name()) : qualified;
    return Stream.of(qualified, isVisible ? relation.name() : qualified)
        .map(name -> row("kind", "class", "oid", relation.oid(), "name", name, "shown", shown));
  }

  private static Stream<Map<String, Object>> names(PgType type) {
    return Stream.of(
            type.typeName(), type.sqlName(), CatalogTable.PG_CATALOG + "." + type.typeName())
        .map(name -> row("kind", "type", "oid", type.oid(), "name", name, "shown", type.sqlName()));
  }

  private static String quoted(String name) {
    return name.matches("[a-z_][a-z0-9_]*") && !PgTokens.isReserved(name)
        ? name
        : SqlNames.quote(name);
  }

  private static Map<String, Object> row(Object... namesAndValues) {
    Map<String, Object> row = new HashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      put(row, namesAndValues[i + 1], (String) namesAndValues[i]);
    }
    return row;
  }

  private static void put(Map<String, Object> row, @Nullable Object value, String... columns) {
    for (String column : columns) {
      if (value instanceof Boolean truth) {
        row.put(column, truth ? 1L : 0L);
      } else if (value instanceof Integer number) {
        row.put(column, number.longValue());
      } else if (value != null) {
        row.put(column, value);
      }
    }
  }
}
