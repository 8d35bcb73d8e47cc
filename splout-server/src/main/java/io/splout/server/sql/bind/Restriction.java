package io.splout.server.sql.bind;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.manifest.Manifest;
import io.splout.schema.Column;
import io.splout.schema.SqlNames;
import io.splout.server.sql.syntax.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The tables and rows that a token names, once they have been checked against a schema.
 *
 * @param filters for each table that the token names, by its name in lower case
 * @param values what the filters compare with, as SQLite binds them
 * @param namesEveryKey whether it lists the partition keys of each partitioned table that it names
 */
public record Restriction(
    Map<String, RowFilter> filters, List<Object> values, boolean namesEveryKey) {
  /** At this size and above, a double cannot tell two neighbouring integers apart. */
  private static final double INEXACT_INTEGERS = 0x1p53;

  /**
   * @param rows for each table, the values that some of its columns must have
   * @throws SploutException if the token does not fit the schema
   */
  public static Restriction of(
      Map<String, Map<String, List<Object>>> rows, TablespaceSchema schema) {
    Map<String, RowFilter> filters = new TreeMap<>();
    List<Object> values = new ArrayList<>();
    boolean namesEveryKey = true;
    for (Map.Entry<String, Map<String, List<Object>>> named : new TreeMap<>(rows).entrySet()) {
      Manifest.Table table = tableOf(named.getKey(), schema);
      RowFilter filter = filterOf(table, named.getValue(), values);
      if (filters.put(SqlNames.fold(table.name()), filter) != null) {
        throw refusal("names the table '%s' twice. Name it once.", table.name());
      }
      List<String> filtered = filter.terms().stream().map(RowFilter.Term::column).toList();
      namesEveryKey &= table.replicated() || filtered.containsAll(table.partitionFields());
    }
    return new Restriction(filters, List.copyOf(values), namesEveryKey);
  }

  private static Manifest.Table tableOf(String name, TablespaceSchema schema) {
    Manifest.Table table = schema.table(Identifier.of(name));
    if (table == null) {
      // No names are suggested, since the token's holder is not entitled to know the others.
      throw refusal(
          "names '%.100s', which is not a table of the tablespace's manifest. Name tables, and not"
              + " their views or search tables.",
          name);
    }
    if (!table.proven()) {
      throw refusal(
          "names the table '%s', whose columns and shards are not known for certain. Generate it"
              + " without a JavaScript key, and without statements that change it.",
          table.name());
    }
    return table;
  }

  /** Makes a table's filter, and adds its values to those of the earlier tables. */
  private static RowFilter filterOf(
      Manifest.Table table, Map<String, List<Object>> wanted, List<Object> values) {
    List<RowFilter.Term> terms = new ArrayList<>();
    for (Map.Entry<String, List<Object>> entry : new TreeMap<>(wanted).entrySet()) {
      Column column = columnOf(table, entry.getKey());
      terms.add(new RowFilter.Term(column.name(), values.size(), entry.getValue().size()));
      for (Object value : entry.getValue()) {
        Object stored = stored(value, ValueType.of(table, column));
        if (stored == null) {
          throw refusal(
              "compares %s.%s with %.60s, which that column cannot be compared with exactly. Give"
                  + " a value of the column's type.",
              table.name(), column.name(), value);
        }
        values.add(stored);
      }
    }
    return new RowFilter(List.copyOf(terms));
  }

  private static Column columnOf(Manifest.Table table, String name) {
    return table.columns().stream()
        .filter(column -> SqlNames.fold(column.name()).equals(SqlNames.fold(name)))
        .findAny()
        .orElseThrow(
            () ->
                refusal(
                    "filters '%s' by '%.100s', which is not one of its columns. Sign a token that"
                        + " names a column of the table.",
                    table.name(), name));
  }

  /**
   * Returns the value as a column of this type holds it, or null if there is any doubt. SQLite
   * would convert more, and so take the customers "007" and "7e0" for the customer 7.
   */
  private static @Nullable Object stored(Object value, ValueType type) {
    return switch (type.resultType()) {
      case INTEGER -> asInteger(value);
      case REAL -> value instanceof Number ? value : null;
      case BOOLEAN -> value instanceof Boolean truth ? Long.valueOf(truth ? 1 : 0) : null;
      case TEXT -> value instanceof String || value instanceof Long ? value.toString() : null;
      // Comparing times that may or may not have an offset can fail on a row that is hidden.
      case DATE, TIMESTAMP ->
          value instanceof String && type != ValueType.STORED_TIMESTAMP ? value : null;
      case BLOB, JSON, ANY -> null;
    };
  }

  private static @Nullable Object asInteger(Object value) {
    if (value instanceof Double real) {
      boolean exact = real == Math.rint(real) && Math.abs(real) < INEXACT_INTEGERS;
      return exact ? Long.valueOf(real.longValue()) : null;
    }
    try {
      Long whole = Long.valueOf(value.toString());
      return whole.toString().equals(value.toString()) ? whole : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // That annotation is not on the class path.
  private static SploutException refusal(String problem, Object... names) {
    return new SploutException(ErrorCode.FORBIDDEN, "The token " + problem.formatted(names));
  }
}
