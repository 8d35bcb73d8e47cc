package io.splout.hadoop.generate.plan;

import io.splout.error.Spelling;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TableSpec;
import io.splout.hadoop.descriptor.TablespaceSpec;
import io.splout.hadoop.hook.PartitionScript;
import io.splout.hadoop.hook.TableRecord;
import io.splout.hadoop.row.Row;
import io.splout.hadoop.row.sort.SortColumn;
import io.splout.schema.ColumnType;
import io.splout.schema.Schema;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a spec into a plan before any job starts. It finds each table's schema, checks the names,
 * keys, scripts and SQL, and adds the indexes that lookups and joins need.
 */
public final class TablespacePlanner {
  private static final int MOST_COLUMNS_COVERED = 4;
  private static final Pattern DIRECTED = Pattern.compile("(?i)(.*[^\\s:])[\\s:]+(asc|desc)");

  private TablespacePlanner() {}

  public static TablespacePlan plan(TablespaceSpec spec, List<TableInput> inputs)
      throws IOException {
    List<TableColumns.Resolved> schemas = new ArrayList<>();

    for (TableSpec table : spec.tables()) {
      TableColumns.Resolved resolved =
          TableColumns.of(
              table,
              inputs.stream()
                  .filter(input -> input.table() == schemas.size())
                  .map(TableInput::source)
                  .toList());
      schemas.add(resolved);
    }
    return planWithSchemas(spec, schemas);
  }

  /** Plans tables whose schemas are known, so that their inputs are not needed. */
  public static TablespacePlan planWithSchemas(
      TablespaceSpec spec, List<TableColumns.Resolved> schemas) throws IOException {
    Set<String> partitionedColumns = new HashSet<>();
    for (int i = 0; i < schemas.size(); i++) {
      if (!spec.tables().get(i).replicated()) {
        schemas
            .get(i)
            .schema()
            .names()
            .forEach(name -> partitionedColumns.add(SqlNames.fold(name)));
      }
    }
    List<TablePlan> tables = new ArrayList<>();
    for (int i = 0; i < schemas.size(); i++) {
      tables.add(table(spec.tables().get(i), schemas.get(i), partitionedColumns));
    }
    checkKeysAgree(tables.stream().filter(table -> !table.key().isEmpty()).toList());
    tables.forEach(TablespacePlanner::checkScript);
    return new TablespacePlan(
        spec.name(), spec.partitions(), tables, spec.maxBadRows(), SqlDryRun.run(tables));
  }

  private static TablePlan table(
      TableSpec table, TableColumns.Resolved resolved, Set<String> partitionedColumns) {
    Schema schema = resolved.schema();
    List<String> key =
        table.partitionFields().stream()
            .map(name -> column(table, schema, "partitionFields", name))
            .distinct()
            .toList();
    List<SortColumn> order = new ArrayList<>(key.stream().map(SortColumn::ascending).toList());
    extend(order, columns(table, schema, "insertionOrderBy", table.insertionOrderBy()));
    List<Index> indexes = new ArrayList<>();
    table.indexes().stream()
        .map(terms -> new Index(columns(table, schema, "indexes", terms), 0))
        .distinct()
        .forEach(indexes::add);
    if (table.replicated()) {
      schema.names().stream()
          .filter(name -> partitionedColumns.contains(SqlNames.fold(name)))
          .forEach(name -> ensureJoinIndex(indexes, name, schema, order));
    } else if (!key.isEmpty()) {
      ensureIndex(indexes, order, new Index(order, key.size()));
    }
    return new TablePlan(
        table.name(),
        schema,
        key,
        order,
        indexes,
        searchColumns(table, schema),
        table.statements(),
        table.hooks(),
        table.minRows(),
        resolved.gaps());
  }

  /**
   * Indexes a replicated table's column that a partitioned table also has. If the table is narrow,
   * the index holds whole rows, so a join never has to read the table itself. The columns of {@code
   * insertionOrderBy} come before the rest, so that their order is kept.
   */
  private static void ensureJoinIndex(
      List<Index> indexes, String column, Schema schema, List<SortColumn> order) {
    boolean narrow =
        schema.columns().size() <= MOST_COLUMNS_COVERED
            && schema.columns().stream()
                .noneMatch(c -> c.type() == ColumnType.BYTES || c.type() == ColumnType.JSON);
    List<SortColumn> columns = new ArrayList<>(List.of(SortColumn.ascending(column)));
    if (narrow) {
      extend(columns, order);
      extend(columns, schema.names().stream().map(SortColumn::ascending).toList());
    }
    ensureIndex(indexes, columns.subList(0, 1), new Index(columns, 1));
  }

  private static List<String> searchColumns(TableSpec table, Schema schema) {
    List<String> names =
        table.search().stream()
            .map(name -> column(table, schema, "search", name))
            .distinct()
            .toList();
    for (String name : names) {
      if (schema.columns().get(schema.indexOf(name)).type() != ColumnType.STRING) {
        throw SploutException.badInput(
            "Table '%s': 'search' names '%s', but it takes only string columns."
                .formatted(table.name(), name));
      }
    }
    if (!names.isEmpty() && schema.indexOf("rowid") >= 0) {
      throw SploutException.badInput(
          "Table '%s': a table with 'search' cannot have a column named 'rowid'. Rename the column."
              .formatted(table.name()));
    }
    return names;
  }

  private static void extend(List<SortColumn> columns, List<SortColumn> more) {
    for (SortColumn column : more) {
      if (columns.stream().noneMatch(earlier -> earlier.name().equals(column.name()))) {
        columns.add(column);
      }
    }
  }

  /**
   * Adds the automatic index, unless a declared one already begins with the {@code needed} columns.
   */
  private static void ensureIndex(List<Index> indexes, List<SortColumn> needed, Index automatic) {
    for (int i = 0; i < indexes.size(); i++) {
      List<SortColumn> declared = indexes.get(i).columns();
      if (Collections.indexOfSubList(declared, needed) == 0) {
        indexes.set(i, new Index(declared, automatic.lookupColumns()));
        return;
      }
    }
    indexes.add(automatic);
  }

  private static List<SortColumn> columns(
      TableSpec table, Schema schema, String property, List<String> terms) {
    List<SortColumn> columns = new ArrayList<>();
    for (String term : terms) {
      Matcher directed = DIRECTED.matcher(term);
      // A column may itself be named "item desc".
      boolean hasDirection = schema.indexOf(term) < 0 && directed.matches();
      columns.add(
          new SortColumn(
              column(table, schema, property, hasDirection ? directed.group(1) : term),
              hasDirection && directed.group(2).equalsIgnoreCase("desc")));
    }
    return columns;
  }

  private static String column(TableSpec table, Schema schema, String property, String name) {
    int position = schema.indexOf(name);
    if (position < 0) {
      throw SploutException.badInput(
          "Table '%s': '%s' names '%s', which is not a column.%s"
              .formatted(table.name(), property, name, Spelling.didYouMean(name, schema.names())));
    }
    return schema.columns().get(position).name();
  }

  private static void checkScript(TablePlan table) {
    String source = table.hooks().partitionScript();
    try {
      if (source != null) {
        new PartitionScript(source, new TableRecord(new Row(table.schema())));
      }
    } catch (SploutException e) {
      throw SploutException.badInput(
          "Table '%s': 'partitionByJavaScript' is not valid: %s"
              .formatted(table.name(), e.getMessage()));
    }
  }

  private static void checkKeysAgree(List<TablePlan> partitioned) {
    for (TablePlan table : partitioned) {
      TablePlan first = partitioned.get(0);
      if (!table.keyTypes().equals(first.keyTypes())) {
        throw SploutException.badInput(
            "The key of '%s' is %s, but that of '%s' is %s. Give the partition fields of all tables the same types."
                .formatted(first.name(), first.keyTypes(), table.name(), table.keyTypes()));
      }
    }
  }
}
