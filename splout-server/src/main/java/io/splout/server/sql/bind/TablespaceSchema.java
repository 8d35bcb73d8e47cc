package io.splout.server.sql.bind;

import io.splout.json.Json;
import io.splout.manifest.Manifest;
import io.splout.manifest.SearchTable;
import io.splout.manifest.Sha256;
import io.splout.schema.SqlNames;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Select;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The tables and views of one version of a tablespace. Two versions that differ only in their rows
 * have equal schemas, so statements that were prepared for one also serve the other.
 */
public final class TablespaceSchema {
  private final Map<String, Manifest.Table> tables = new LinkedHashMap<>();
  private final Map<String, Views.Usable> views = new LinkedHashMap<>();
  private final Map<String, Manifest.Table> bySearchTable = new LinkedHashMap<>();
  private final List<Manifest.View> declaredViews;
  private final String fingerprint;

  /** Null unless this is the part of a schema that a customer's token names. */
  private final @Nullable Map<String, RowFilter> filters;

  /** Makes the schema of a tablespace that has no views. */
  public TablespaceSchema(List<Manifest.Table> declared) {
    this(declared, List.of());
  }

  /**
   * @param declared empty when the tablespace's folder had no manifest
   */
  public TablespaceSchema(List<Manifest.Table> declared, List<Manifest.View> declaredViews) {
    this(declared, declaredViews, null);
  }

  private TablespaceSchema(
      List<Manifest.Table> declared,
      List<Manifest.View> declaredViews,
      @Nullable Map<String, RowFilter> filters) {
    this.declaredViews = declaredViews;
    this.filters = filters;
    List<Object> facts = new ArrayList<>();
    for (Manifest.Table table : declared) {
      tables.put(SqlNames.fold(table.name()), table);
      if (!table.search().isEmpty()) {
        bySearchTable.put(SqlNames.fold(SearchTable.nameFor(table.name())), table);
      }
      facts.add(
          List.of(
              table.name(),
              table.columns(),
              table.replicated(),
              table.partitionFields(),
              table.proven(),
              table.search(),
              new TreeMap<>(table.timestamps())));
    }
    facts.addAll(declaredViews);
    facts.add(filters == null ? "all rows" : new TreeMap<>(filters));
    fingerprint = Sha256.of(Json.write(facts));
    // A view can be bound only after the views that it reads, so each round may add some more.
    List<Manifest.View> waiting = new ArrayList<>(declaredViews);
    boolean added;
    do {
      added = waiting.removeIf(this::addView);
    } while (added);
  }

  /**
   * Returns the schema of a database that has only some of these tables, with only the rows that
   * pass their filters. It keeps the views that read nothing else. Its tables say that they have -1
   * rows, since their true number is not the caller's to know.
   *
   * @param visible a filter for each table to keep, by the table's name in lower case
   */
  public TablespaceSchema restrictedTo(Map<String, RowFilter> visible) {
    List<Manifest.Table> kept =
        tables.values().stream()
            .filter(table -> visible.containsKey(SqlNames.fold(table.name())))
            .map(Manifest.Table::withoutCounts)
            .toList();
    return new TablespaceSchema(kept, declaredViews, visible);
  }

  public boolean isRestricted() {
    return filters != null;
  }

  /** Returns the filter of a table of which the caller sees only some rows, or else null. */
  @Nullable RowFilter filterOf(Identifier table) {
    RowFilter filter = filters == null ? null : filters.get(table.folded());
    return filter == null || filter.isWholeTable() ? null : filter;
  }

  private boolean addView(Manifest.View view) {
    String name = SqlNames.fold(view.name());
    Views.Usable usable = tables.containsKey(name) ? null : Views.read(view, this);
    if (usable != null) {
      views.put(name, usable);
    }
    return usable != null;
  }

  /** Returns the subquery that stands for a view, or null if no such view can be bound. */
  @Nullable Select view(Identifier name) {
    Views.Usable view = views.get(name.folded());
    return view == null ? null : view.subquery();
  }

  /** Returns the names of the views that can be bound. */
  public List<String> viewNames() {
    return views.values().stream().map(Views.Usable::name).toList();
  }

  /**
   * Returns the columns of one of its {@link #tables} or {@linkplain #viewNames views}, in order.
   */
  public Map<String, ValueType> columnsOf(String name) {
    Manifest.Table table = tables.get(SqlNames.fold(name));
    if (table == null) {
      return Objects.requireNonNull(views.get(SqlNames.fold(name))).columns();
    }
    Map<String, ValueType> columns = new LinkedHashMap<>();
    table.columns().forEach(column -> columns.put(column.name(), ValueType.of(table, column)));
    return columns;
  }

  public Collection<Manifest.Table> tables() {
    return Collections.unmodifiableCollection(tables.values());
  }

  Manifest.@Nullable Table table(Identifier name) {
    return tables.get(name.folded());
  }

  /** Returns the table that a search table of this name indexes, or null if there is none. */
  Manifest.@Nullable Table searchedBy(Identifier name) {
    return bySearchTable.get(name.folded());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof TablespaceSchema schema && fingerprint.equals(schema.fingerprint);
  }

  @Override
  public int hashCode() {
    return fingerprint.hashCode();
  }
}
