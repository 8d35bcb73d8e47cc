package io.splout.server.sql.postgres.catalog;

import io.splout.manifest.Manifest;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table, a view or an index, all of which PostgreSQL lists in {@code pg_class}.
 *
 * @param kind {@code r} for a table, {@code v} for a view and {@code i} for an index
 * @param rows how many it has, or -1 if that is not known
 * @param index null unless it is an index
 */
record PgClass(
    long oid,
    String schema,
    String name,
    String kind,
    List<PgColumn> columns,
    long rows,
    @Nullable Index index) {
  static final String PUBLIC = "public";

  private static final long FIRST_SYSTEM_OID = 12_000;
  private static final long FIRST_USER_OID = 16_384;
  private static final Pattern INDEX_TERM =
      Pattern.compile("\\s*(.*?)(\\s+asc|\\s+(desc))?\\s*", Pattern.CASE_INSENSITIVE);

  /**
   * @param descending for each of the index's columns, whether it is sorted downwards
   */
  record Index(PgClass table, List<Boolean> descending) {}

  /**
   * Lists the catalog's own tables, then the tablespace's tables and views, and then its indexes.
   */
  static List<PgClass> allOf(TablespaceSchema schema) {
    List<PgClass> all = new ArrayList<>();
    for (CatalogTable table : CatalogTable.all()) {
      if (table.isPublic() && !CatalogTable.isFunction(table.name())) {
        long oid = FIRST_SYSTEM_OID + all.size();
        all.add(new PgClass(oid, table.schema(), table.name(), "r", table.columns(), -1, null));
      }
    }
    long oid = FIRST_USER_OID;
    Map<PgClass, List<String>> indexes = new LinkedHashMap<>();
    for (UserTable user : UserTable.allOf(schema)) {
      Manifest.Table stored = user.table();
      String kind = stored == null ? "v" : "r";
      long rows = stored == null ? -1 : stored.rows();
      PgClass table = new PgClass(oid++, PUBLIC, user.name(), kind, user.columns(), rows, null);
      all.add(table);
      indexes.put(table, stored == null ? List.of() : stored.indexes());
    }
    Set<String> taken =
        all.stream().map(PgClass::name).collect(Collectors.toCollection(HashSet::new));
    for (Map.Entry<PgClass, List<String>> entry : indexes.entrySet()) {
      for (String terms : entry.getValue()) {
        all.add(entry.getKey().index(oid++, terms, taken));
      }
    }
    return all;
  }

  /** Makes an index of this table from its terms, and names it as PostgreSQL would. */
  private PgClass index(long indexOid, String terms, Set<String> takenNames) {
    List<PgColumn> indexed = new ArrayList<>();
    List<Boolean> descending = new ArrayList<>();
    for (String term : terms.split(",", -1)) {
      Matcher parts = INDEX_TERM.matcher(term);
      String written = parts.matches() ? parts.group(1).replaceAll("^\"|\"$", "") : term;
      indexed.add(
          columns.stream()
              .filter(column -> column.name().equalsIgnoreCase(written))
              .findFirst()
              .orElse(new PgColumn(written, PgType.TEXT)));
      descending.add(parts.group(3) != null);
    }
    String stem =
        indexed.stream().map(PgColumn::name).collect(Collectors.joining("_", name + "_", "_idx"));
    String unique = stem;
    for (int i = 1; !takenNames.add(unique); i++) {
      unique = stem + i;
    }
    return new PgClass(indexOid, schema, unique, "i", indexed, rows, new Index(this, descending));
  }
}
