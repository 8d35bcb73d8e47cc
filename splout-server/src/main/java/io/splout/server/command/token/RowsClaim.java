package io.splout.server.command.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.splout.error.Spelling;
import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.manifest.Manifest;
import io.splout.schema.Column;
import io.splout.schema.SqlNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The claim {@code rows} of a token, as the flags {@code --where} and {@code --table} give it. */
public final class RowsClaim {
  private static final Comparator<String> AS_SQL_NAMES = Comparator.comparing(SqlNames::fold);

  private final Map<String, Map<String, List<Object>>> rows = new TreeMap<>(AS_SQL_NAMES);

  private RowsClaim() {}

  /**
   * @param deployed gives the tablespace's tables. It is called only if a condition names no table.
   */
  public static RowsClaim of(
      List<String> where, List<String> tables, Supplier<List<Manifest.Table>> deployed) {
    if (where.isEmpty() && tables.isEmpty()) {
      throw SploutException.usage(
          "Say what the token sees, with --where COLUMN=VALUE, --table TABLE or both.");
    }
    List<Condition> conditions = where.stream().map(Condition::parse).toList();
    RowsClaim claim = new RowsClaim();
    if (conditions.stream().anyMatch(condition -> condition.table() == null)) {
      claim.addTyped(conditions, tables, deployed.get());
      return claim;
    }
    tables.forEach(claim::filterOf);
    for (Condition condition : conditions) {
      if (condition.table() != null) {
        claim.add(condition.table(), condition.column(), condition.untypedValue());
      }
    }
    return claim;
  }

  public ObjectNode json() {
    ObjectNode json = Json.MAPPER.createObjectNode();
    rows.forEach(
        (table, filter) -> {
          ObjectNode columns = json.putObject(table);
          filter.forEach(
              (column, values) ->
                  columns.putPOJO(column, values.size() == 1 ? values.get(0) : values));
        });
    return json;
  }

  /** Returns a line for each table, which says what the token sees of it. */
  public List<String> describe() {
    return rows.entrySet().stream()
        .map(table -> table.getKey() + ": " + describe(table.getValue()))
        .toList();
  }

  private static String describe(Map<String, List<Object>> filter) {
    return filter.isEmpty()
        ? "every row"
        : filter.entrySet().stream()
            .map(column -> describe(column.getKey(), column.getValue()))
            .collect(Collectors.joining(" and "));
  }

  private static String describe(String column, List<Object> values) {
    return values.size() == 1
        ? column + " = " + new String(Json.write(values.get(0)), UTF_8)
        : column + " in " + new String(Json.write(values), UTF_8);
  }

  /**
   * Adds the tables that are named, and those that have all the columns of the conditions that name
   * no table. One that has only some of those columns would show more than was meant.
   */
  private void addTyped(
      List<Condition> conditions, List<String> tables, List<Manifest.Table> deployed) {
    List<Condition> general = conditions.stream().filter(each -> each.table() == null).toList();
    for (Manifest.Table table : deployed) {
      if (general.stream().allMatch(each -> columnOf(table, each.column()).isPresent())) {
        filterOf(table.name());
      }
    }
    if (rows.isEmpty()) {
      throw noTableHas(general.stream().map(Condition::column).distinct().toList(), deployed);
    }
    tables.forEach(name -> filterOf(tableOf(deployed, name).name()));
    for (Condition condition : conditions) {
      if (condition.table() != null) {
        Manifest.Table table = tableOf(deployed, condition.table());
        add(table, requireColumn(table, condition.column()), condition);
      }
    }
    for (Manifest.Table table : deployed) {
      if (rows.containsKey(table.name())) {
        requireProven(table);
        general.forEach(
            each -> columnOf(table, each.column()).ifPresent(column -> add(table, column, each)));
      }
    }
  }

  private void add(Manifest.Table table, Column column, Condition condition) {
    add(table.name(), column.name(), condition.valueFor(table.name(), column));
  }

  private void add(String table, String column, Object value) {
    filterOf(table).computeIfAbsent(column, absent -> new ArrayList<>()).add(value);
  }

  /** Returns a table's filter, after adding the table if it is new. */
  private Map<String, List<Object>> filterOf(String table) {
    return rows.computeIfAbsent(table, absent -> new TreeMap<>(AS_SQL_NAMES));
  }

  /** A QNode would refuse the whole token for one such table. */
  private static void requireProven(Manifest.Table table) {
    if (!table.proven()) {
      throw SploutException.usage(
          ("A token cannot name the table %s, whose columns and shards are not known for certain."
                  + " Name the others, as in --where TABLE.COLUMN=VALUE.")
              .formatted(table.name()));
    }
  }

  private static Manifest.Table tableOf(List<Manifest.Table> deployed, String name) {
    return deployed.stream()
        .filter(table -> AS_SQL_NAMES.compare(table.name(), name) == 0)
        .findFirst()
        .orElseThrow(
            () ->
                SploutException.usage(
                    "The tablespace has no table '%s'.".formatted(name)
                        + Spelling.didYouMean(
                            name, deployed.stream().map(Manifest.Table::name).toList())));
  }

  private static Optional<Column> columnOf(Manifest.Table table, String name) {
    return table.columns().stream()
        .filter(column -> AS_SQL_NAMES.compare(column.name(), name) == 0)
        .findFirst();
  }

  private static Column requireColumn(Manifest.Table table, String name) {
    return columnOf(table, name)
        .orElseThrow(
            () ->
                SploutException.usage(
                    "The table %s has no column '%s'.".formatted(table.name(), name)
                        + Spelling.didYouMean(name, columnNames(List.of(table)))));
  }

  private static SploutException noTableHas(List<String> columns, List<Manifest.Table> deployed) {
    if (deployed.isEmpty()) {
      return SploutException.usage("The tablespace has no manifest, so its tables are not known.");
    } else if (columns.size() > 1) {
      return SploutException.usage(
          "No table has all the columns %s. Give each as --where TABLE.COLUMN=VALUE."
              .formatted(String.join(", ", columns)));
    }
    return SploutException.usage(
        "No table has the column '%s'.".formatted(columns.get(0))
            + Spelling.didYouMean(columns.get(0), columnNames(deployed)));
  }

  private static List<String> columnNames(List<Manifest.Table> tables) {
    return tables.stream().flatMap(table -> table.columns().stream()).map(Column::name).toList();
  }
}
