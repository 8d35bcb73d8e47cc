package io.splout.hadoop.generate.plan;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.Statements;
import io.splout.manifest.SearchTable;
import io.splout.schema.SqlNames;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The SQL that makes a shard. Every stage runs for all tables before the next begins, so a table's
 * statements can read the others.
 *
 * @param shared the names of the tables that have a file of their own. A shard has them only while
 *     the statements run.
 */
public record ShardScript(List<TablePlan> tables, Set<String> shared) {
  /** Matches a statement whose result stays right when rows are later added or removed. */
  private static final Pattern IGNORES_ROWS =
      Pattern.compile(
          "(?i)(pragma|analyze|vacuum|reindex|begin|commit|end|(create|drop)\\s+(unique\\s+)?(index|view))\\b");

  /** A statement, and the place in the descriptor to name if it fails. */
  public record Step(String place, String sql) {
    private Step(TablePlan table, String doing, String sql) {
      this("Table '%s': %s".formatted(table.name(), doing), sql);
    }

    public SploutException refusal(SQLException failure) {
      return new SploutException(
          ErrorCode.BAD_INPUT, place + " failed: " + failure.getMessage(), failure);
    }
  }

  /** Closing a shard would silently undo an open transaction. */
  private static final Step NO_OPEN_TRANSACTION =
      new Step("Checking that every BEGIN in the tables' statements has a COMMIT", "BEGIN; COMMIT");

  public List<Step> beforeRows() {
    List<Step> steps = declared("initialStatements", Statements::initial);
    for (TablePlan table : created()) {
      String columns =
          table.schema().columns().stream()
              .map(column -> SqlNames.quote(column.name()) + " " + column.type().sqliteType())
              .collect(Collectors.joining(", "));
      steps.add(
          new Step(
              table,
              "creating it",
              "CREATE TABLE %s (%s)".formatted(SqlNames.quote(table.name()), columns)));
    }
    for (TablePlan table : created()) {
      IntStream.range(0, table.indexes().size())
          .filter(i -> isFilledWithRows(table, i))
          .forEach(i -> steps.add(createIndex(table, i)));
    }
    steps.addAll(declared("preInsertStatements", Statements::preInsert));
    steps.add(NO_OPEN_TRANSACTION);
    return steps;
  }

  /** Makes an INSERT that has a parameter for each column of each row. */
  public static Step insert(TablePlan table, int rows) {
    List<String> names = table.schema().names().stream().map(SqlNames::quote).toList();
    String values = "(" + String.join(",", Collections.nCopies(names.size(), "?")) + ")";
    return new Step(
        table,
        "inserting rows",
        "INSERT INTO %s (%s) VALUES %s"
            .formatted(
                SqlNames.quote(table.name()),
                String.join(",", names),
                String.join(",", Collections.nCopies(rows, values))));
  }

  public List<Step> afterRows() {
    List<Step> steps = declared("postInsertStatements", Statements::postInsert);
    for (TablePlan table : created()) {
      IntStream.range(0, table.indexes().size())
          .filter(i -> !isFilledWithRows(table, i))
          .forEach(i -> steps.add(createIndex(table, i)));
    }
    steps.addAll(declared("finalStatements", Statements::last));
    steps.add(NO_OPEN_TRANSACTION);
    steps.addAll(dropSharedTables());
    // This comes last, because a statement may change the rows, and VACUUM may renumber them.
    for (TablePlan table : tables) {
      if (!table.search().isEmpty() && !shared.contains(table.name())) {
        String doing = "indexing its 'search' columns";
        steps.add(new Step(table, doing, SearchTable.create(table.name(), table.search())));
        steps.add(new Step(table, doing, SearchTable.fill(table.name())));
      }
    }
    return steps;
  }

  private List<Step> dropSharedTables() {
    List<Step> steps = new ArrayList<>();
    for (TablePlan table : created()) {
      if (shared.contains(table.name())) {
        steps.add(
            new Step(
                table,
                "moving it out of the shard",
                "PRAGMA foreign_keys = OFF; DROP TABLE " + SqlNames.quote(table.name())));
      }
    }
    if (!steps.isEmpty() && derivingStep().isPresent()) {
      steps.add(new Step("Freeing the pages of the replicate-all tables", "VACUUM"));
    }
    return steps;
  }

  private List<TablePlan> created() {
    return hasStatements()
        ? tables
        : tables.stream().filter(table -> !shared.contains(table.name())).toList();
  }

  /** Finds the first of the descriptor's statements that may read or write rows. */
  public Optional<Step> derivingStep() {
    return Stream.of(
            declared("initialStatements", Statements::initial),
            declared("preInsertStatements", Statements::preInsert),
            declared("postInsertStatements", Statements::postInsert),
            declared("finalStatements", Statements::last))
        .flatMap(List::stream)
        .filter(
            step ->
                !StatementSplitter.split(step.sql()).stream()
                    .allMatch(sql -> IGNORES_ROWS.matcher(sql).lookingAt()))
        .findFirst();
  }

  public boolean hasStatements() {
    return tables.stream().anyMatch(table -> table.statements().all().findAny().isPresent());
  }

  public boolean hasStatementsBeforeRows() {
    return tables.stream()
        .map(TablePlan::statements)
        .anyMatch(own -> !own.initial().isEmpty() || !own.preInsert().isEmpty());
  }

  /**
   * Tells whether an index is made empty before the rows, and filled along with its table. The rows
   * must have its order, and no statement may be written to run before it exists.
   */
  private boolean isFilledWithRows(TablePlan table, int index) {
    return table.hasOrderOf(table.indexes().get(index))
        && !hasStatementsBeforeRows()
        && tables.stream().allMatch(each -> each.statements().postInsert().isEmpty());
  }

  private static Step createIndex(TablePlan table, int index) {
    // In double quotes, a name that is no longer a column would be indexed as a string.
    String columns =
        table.indexes().get(index).columns().stream()
            .map(
                column ->
                    "`" + column.name().replace("`", "``") + (column.descending() ? "` DESC" : "`"))
            .collect(Collectors.joining(", "));
    return new Step(
        table,
        "indexing it",
        "CREATE INDEX %s ON %s (%s)"
            .formatted(
                SqlNames.quote(indexName(table, index)), SqlNames.quote(table.name()), columns));
  }

  public static String indexName(TablePlan table, int index) {
    return "splout_index_" + table.name() + "_" + index;
  }

  private List<Step> declared(String property, Function<Statements, List<String>> stage) {
    List<Step> steps = new ArrayList<>();
    for (TablePlan table : tables) {
      List<String> statements = stage.apply(table.statements());
      for (int i = 0; i < statements.size(); i++) {
        String sql = statements.get(i);
        String shown = "%s[%d] (%.200s)".formatted(property, i, sql.replaceAll("\\s+", " "));
        steps.add(new Step(table, shown, sql));
      }
    }
    return steps;
  }
}
