package io.splout.hadoop.generate.shard;

import io.splout.hadoop.generate.plan.TablePlan;
import io.splout.hadoop.row.Row;
import io.splout.manifest.TimestampForm;
import io.splout.schema.Column;
import io.splout.schema.ColumnType;
import io.splout.schema.Schema;
import io.splout.schema.SqlNames;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The kinds of value seen so far in each timestamp column of one table. Each shard reports its own
 * survey, and their union decides the forms in the manifest.
 *
 * @param kinds by the column's declared name
 */
public record TimestampSurvey(Map<String, Set<TimestampKind>> kinds) {
  /** Starts a survey in which no value has been seen. */
  public static TimestampSurvey empty(TablePlan table) {
    Map<String, Set<TimestampKind>> kinds = new TreeMap<>();
    for (Column column : table.schema().columns()) {
      if (column.type() == ColumnType.TIMESTAMP) {
        kinds.put(column.name(), EnumSet.noneOf(TimestampKind.class));
      }
    }
    return new TimestampSurvey(kinds);
  }

  /** Reads the values back from a shard, for when statements may have changed its rows. */
  static TimestampSurvey scan(Connection shard, TablePlan table) throws SQLException {
    TimestampSurvey survey = empty(table);
    for (String column : survey.kinds.keySet()) {
      if (isStored(shard, table.name(), column)) {
        scan(shard, table.name(), column, survey.kindsOf(column));
      } else {
        survey.kindsOf(column).add(TimestampKind.OTHER);
      }
    }
    return survey;
  }

  private static void scan(Connection shard, String table, String column, Set<TimestampKind> seen)
      throws SQLException {
    String sql =
        "SELECT %1$s FROM main.%2$s WHERE %1$s IS NOT NULL"
            .formatted(SqlNames.quote(column), SqlNames.quote(table));
    try (Statement statement = shard.createStatement();
        ResultSet values = statement.executeQuery(sql)) {
      while (!seen.contains(TimestampKind.OTHER) && values.next()) {
        seen.add(TimestampKind.ofAny(values.getObject(1)));
      }
    }
  }

  /** A statement may have dropped or renamed the column, or put a view in the table's place. */
  private static boolean isStored(Connection shard, String table, String column)
      throws SQLException {
    try (PreparedStatement select =
        shard.prepareStatement(
            """
            SELECT 1 FROM main.sqlite_schema AS t, pragma_table_info(?1, 'main') AS c
            WHERE t.type = 'table' AND t.name = ?1 COLLATE NOCASE AND c.name = ?2 COLLATE NOCASE
            """)) {
      select.setString(1, table);
      select.setString(2, column);
      try (ResultSet found = select.executeQuery()) {
        return found.next();
      }
    }
  }

  /** Returns what notes the timestamps of each row that comes from an input. */
  Consumer<Row> observer(Schema schema) {
    int[] columns = kinds.keySet().stream().mapToInt(schema::indexOf).toArray();
    List<Set<TimestampKind>> seen = List.copyOf(kinds.values());
    return row -> {
      for (int i = 0; i < columns.length; i++) {
        if (!row.isNull(columns[i])) {
          int column = columns[i];
          seen.get(i)
              .add(
                  TimestampKind.ofInput(
                      row.buffer(column), row.offset(column), row.length(column)));
        }
      }
    };
  }

  /** Gives the survey's own set for a column, so that the caller can add to it. */
  Set<TimestampKind> kindsOf(String column) {
    return Objects.requireNonNull(kinds.get(column));
  }

  /** Returns what this survey and another of the same table have seen between them. */
  TimestampSurvey with(TimestampSurvey other) {
    Map<String, Set<TimestampKind>> both = new TreeMap<>();
    kinds.forEach(
        (column, seen) -> {
          Set<TimestampKind> union = EnumSet.noneOf(TimestampKind.class);
          union.addAll(seen);
          union.addAll(other.kinds.getOrDefault(column, Set.of()));
          both.put(column, union);
        });
    return new TimestampSurvey(both);
  }

  /** Gives the form of each column that has one. */
  public Map<String, TimestampForm> forms() {
    Map<String, TimestampForm> forms = new TreeMap<>();
    kinds.forEach(
        (column, seen) -> {
          if (seen.equals(Set.of(TimestampKind.LOCAL))) {
            forms.put(column, TimestampForm.LOCAL);
          } else if (!seen.contains(TimestampKind.LOCAL) && !seen.contains(TimestampKind.OTHER)) {
            boolean fractions = seen.contains(TimestampKind.UTC_WITH_FRACTION);
            forms.put(column, fractions ? TimestampForm.UTC : TimestampForm.UTC_SECONDS);
          }
        });
    return forms;
  }
}
