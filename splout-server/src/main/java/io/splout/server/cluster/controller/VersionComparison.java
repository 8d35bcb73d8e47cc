package io.splout.server.cluster.controller;

import static io.splout.schema.SqlNames.fold;
import static java.util.Objects.requireNonNullElse;

import io.splout.manifest.Manifest.Table;
import io.splout.manifest.SearchTable;
import io.splout.schema.Column;
import io.splout.schema.SqlNames;
import io.splout.server.cluster.Contents;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * Compares a tablespace's new version with its live one, by what their manifests say. An objection
 * is a difference that would break callers, or that looks like a broken build. Any other difference
 * is a note. Names are matched as SQLite matches them, whatever their case.
 */
final class VersionComparison {
  /**
   * In a table this small, losing many of the rows or a column's last value does not suggest a
   * broken build.
   */
  private static final long SMALL_TABLE_ROWS = 1000;

  /** Anything that a query can name after FROM. */
  private record Relation(String kind, String name, List<String> columns) {}

  private final Contents live;
  private final Contents next;
  private final List<String> objections = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  VersionComparison(String tablespace, Contents live, Contents next) {
    this.live = live;
    this.next = next;
    if (live.tables().isEmpty()) {
      if (!next.tables().isEmpty()) {
        notes.add("the version that it replaces has no manifest, so nothing was compared");
      }
    } else if (next.tables().isEmpty()) {
      objections.add(
          "the new version has no manifest that lists its tables, so they can be neither compared nor routed");
    } else {
      compareOrigins(tablespace);
      compareRelations();
      Map<String, Table> nextTables = byName(next.tables(), Table::name);
      for (Table before : live.tables()) {
        Table after = nextTables.get(fold(before.name()));
        if (after != null) {
          compareRouting(before, after);
          compareRows(before, after);
          compareColumns(before, after);
        }
      }
    }
  }

  List<String> objections() {
    return objections;
  }

  List<String> notes() {
    return notes;
  }

  /**
   * Some tablespaces are always deployed under another name than they were generated with. So a
   * foreign name is an objection only where the live version has the tablespace's own.
   */
  private void compareOrigins(String tablespace) {
    String name = next.generatedAs();
    if (name != null && !name.equalsIgnoreCase(tablespace) && !name.equals(live.generatedAs())) {
      (tablespace.equalsIgnoreCase(live.generatedAs()) ? objections : notes)
          .add("the folder was generated as the tablespace " + name);
    }
  }

  private void compareRelations() {
    Map<String, Relation> added = relations(next);
    for (Relation before : relations(live).values()) {
      Relation after = added.remove(fold(before.name()));
      if (after == null) {
        objections.add("the %s %s is gone".formatted(before.kind(), before.name()));
        continue;
      }
      Map<String, String> addedColumns = byName(after.columns(), name -> name);
      for (String column : before.columns()) {
        String spelling = addedColumns.remove(fold(column));
        if (spelling == null) {
          objections.add("the column %s.%s is gone".formatted(before.name(), column));
        } else if (!spelling.equals(column)) {
          notes.add("%s.%s is now spelt %s".formatted(before.name(), column, spelling));
        }
      }
      addedColumns
          .values()
          .forEach(column -> notes.add("the column %s.%s is new".formatted(after.name(), column)));
    }
    added.values().forEach(it -> notes.add("the %s %s is new".formatted(it.kind(), it.name())));
  }

  private static Map<String, Relation> relations(Contents contents) {
    List<Relation> all = new ArrayList<>();
    for (Table table : contents.tables()) {
      all.add(
          new Relation("table", table.name(), table.columns().stream().map(Column::name).toList()));
      if (!table.search().isEmpty()) {
        all.add(new Relation("search table", SearchTable.nameFor(table.name()), table.search()));
      }
    }
    contents.views().forEach(view -> all.add(new Relation("view", view.name(), view.columns())));
    return byName(all, Relation::name);
  }

  /** With one shard, every query finds every row, however the table is partitioned. */
  private void compareRouting(Table before, Table after) {
    if (next.shards().size() == 1) {
      return;
    }
    boolean wasWhole = live.shards().size() == 1;
    if (!after.proven() && (before.proven() || wasWhole)) {
      objections.add(
          "%s can no longer be routed, so its queries would need a key".formatted(after.name()));
    } else if (before.replicated() != after.replicated() || !key(before).equals(key(after))) {
      // A caller that gives the earlier key, or any key, would silently miss rows.
      (after.replicated() ? notes : objections)
          .add("%s was %s, and is now %s".formatted(after.name(), layout(before), layout(after)));
    }
  }

  private static List<String> key(Table table) {
    return table.partitionFields().stream().map(SqlNames::fold).toList();
  }

  private static String layout(Table table) {
    if (table.replicated()) {
      return "in every shard";
    }
    return table.partitionFields().isEmpty()
        ? "partitioned by a computed key"
        : "partitioned by " + String.join(", ", table.partitionFields());
  }

  private void compareRows(Table before, Table after) {
    if (before.rows() < 0 || after.rows() < 0 || before.rows() == after.rows()) {
      return;
    }
    String change =
        format("%s goes from %,d to %,d rows", after.name(), before.rows(), after.rows());
    double lost = (double) (before.rows() - after.rows()) / before.rows();
    double allowed = requireNonNullElse(after.maxShrink(), Table.DEFAULT_MAX_SHRINK);
    if (before.rows() > SMALL_TABLE_ROWS && lost > allowed) {
      objections.add(
          format("%s, a loss of %.1f%%, and its maxShrink is %s", change, 100 * lost, allowed));
    } else {
      notes.add(change);
    }
  }

  private void compareColumns(Table before, Table after) {
    Map<String, Column> columns = byName(after.columns(), Column::name);
    for (Column old : before.columns()) {
      Column column = columns.get(fold(old.name()));
      if (column == null) {
        continue;
      }
      String name = after.name() + "." + column.name();
      if (!column.type().equals(old.type())) {
        notes.add("%s was %s, and is now %s".formatted(name, old.type(), column.type()));
      }
      long hadValues = values(before, old);
      if (hadValues > 0 && after.rows() > 0 && values(after, column) == 0) {
        (Math.max(before.rows(), after.rows()) > SMALL_TABLE_ROWS ? objections : notes)
            .add(format("%s is now all NULL, and had a value in %,d rows", name, hadValues));
      }
    }
  }

  /** Returns how many rows have a value in the column, or -1 if that is not known. */
  private static long values(Table table, Column column) {
    Map<String, Long> nulls = table.nulls();
    return nulls == null || table.rows() < 0
        ? -1
        : table.rows() - nulls.getOrDefault(column.name(), 0L);
  }

  private static <T> Map<String, T> byName(List<T> items, Function<T, String> name) {
    Map<String, T> found = new LinkedHashMap<>();
    items.forEach(item -> found.put(fold(name.apply(item)), item));
    return found;
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
