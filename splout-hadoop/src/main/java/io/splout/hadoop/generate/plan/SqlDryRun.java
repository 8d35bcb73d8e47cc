package io.splout.hadoop.generate.plan;

import io.splout.hadoop.generate.plan.ShardScript.Step;
import io.splout.manifest.Manifest;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/**
 * Runs the tables' SQL on an empty shard in memory, so that a mistake shows before the job and not
 * at its end. The dry run stops at the first statement that an empty shard cannot judge, and leaves
 * the rest to the job.
 *
 * <p>It also finds the {@link StatementEffects}. Which tables a statement may write, and which
 * schema it leaves, do not depend on the rows, so what holds here holds in every shard.
 */
final class SqlDryRun {
  private static final int MOST_STEPS = 20_000_000;

  /** These statements use files, which may exist only on the tasks' machines. */
  private static final Pattern USES_FILES =
      Pattern.compile("(?i)\\battach\\s|\\bvacuum\\s+(\\w+\\s+)?into\\b|^\\s*(backup|restore)\\b");

  /** Matches a single statement that cannot add, change or hide a row. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(?is)\\s*(pragma|analyze|vacuum|create\\s+(unique\\s+)?index)\\b[^;]*+;?\\s*");

  /** With these, a statement can change a table without opening it. */
  private static final Pattern RAW_ACCESS = Pattern.compile("(?i)writable_schema|sqlite_dbpage");

  private static final Pattern EXPLAIN = Pattern.compile("(?i)explain\\b");

  /** A virtual table writes its shadow tables with SQL of its own, which EXPLAIN does not show. */
  private static final String TRIGGERS_ON_SHADOW_TABLES =
      """
      SELECT t.name
      FROM (SELECT * FROM main.sqlite_schema UNION ALL SELECT * FROM temp.sqlite_schema) AS t,
        main.sqlite_schema AS v
      WHERE t.type = 'trigger' AND v.type = 'table' AND v.rootpage = 0
        AND t.tbl_name LIKE v.name || '_%'
      """;

  private static final Pattern NAMES_MAIN = Pattern.compile("(?i)\\bmain\\W*\\.");

  private static final String ADDED_INDEXES =
      """
      SELECT sql FROM main.sqlite_schema
      WHERE type = 'index' AND tbl_name = '%s' AND name NOT GLOB 'splout_index_*' ORDER BY name
      """;

  private record Stored(int rootPage, String definition) {}

  private final Connection connection;
  private final List<TablePlan> tables;
  private final Map<String, String> changed = new HashMap<>();

  /** Whether everything that the statements have done so far is known. */
  private boolean followed = true;

  private SqlDryRun(Connection connection, List<TablePlan> tables) {
    this.connection = connection;
    this.tables = tables;
  }

  static StatementEffects run(List<TablePlan> tables) throws IOException {
    try (Connection connection = new SQLiteConfig().createConnection("jdbc:sqlite::memory:")) {
      ProgressHandler.setHandler(
          connection,
          MOST_STEPS,
          new ProgressHandler() {
            @Override
            protected int progress() {
              return 1;
            }
          });
      SqlDryRun trial = new SqlDryRun(connection, tables);
      ShardScript script = new ShardScript(tables, Set.of());
      boolean finished =
          script.beforeRows().stream().allMatch(trial::completes)
              && tables.stream().allMatch(trial::acceptsRows)
              && script.afterRows().stream().allMatch(trial::completes);
      Map<String, String> changed = Map.copyOf(trial.changed);
      return finished && trial.followed
          ? new StatementEffects(changed, trial.views(), trial.sharedTables())
          : new StatementEffects(changed, List.of(), Map.of());
    } catch (SQLException e) {
      throw new IOException("Cannot start SQLite: " + e.getMessage(), e);
    }
  }

  private boolean completes(Step step) {
    if (USES_FILES.matcher(step.sql()).find()) {
      loseTrack(step);
      return false;
    }
    try {
      for (String sql : StatementSplitter.split(step.sql())) {
        if (!EXPLAIN.matcher(sql).lookingAt()) {
          follow(step, sql);
        }
      }
      return true;
    } catch (SQLException e) {
      return stop(step, e);
    }
  }

  /** Runs one statement, and notes the tables that it may write, alter or drop. */
  private void follow(Step step, String sql) throws SQLException {
    Map<String, Stored> before = storedTables();
    StatementBytecode program = StatementBytecode.of(connection, sql);
    noteWrites(step, before, program.written());
    noteWrites(step, before, program.writtenByTriggers());
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    }
    Map<String, Stored> after = storedTables();
    before.forEach(
        (name, was) -> {
          Stored now = after.get(name);
          if (now == null || !now.definition().equals(was.definition())) {
            noteChange(step, name);
          }
        });
    // A temporary table hides the table of the same name, and would take its rows.
    texts("SELECT name FROM temp.sqlite_schema WHERE type IN ('table', 'view')")
        .forEach(name -> noteChange(step, name));
    // A real shard has no journal, so a rollback does not do there what it does here.
    if (program.rollsBack()
        || RAW_ACCESS.matcher(sql).find()
        || !texts(TRIGGERS_ON_SHADOW_TABLES).isEmpty()) {
      loseTrack(step);
    }
  }

  /** Checks the INSERT of a table's own rows, and notes what the triggers on it may do. */
  private boolean acceptsRows(TablePlan table) {
    Step insert = ShardScript.insert(table, 1);
    try {
      StatementBytecode program = StatementBytecode.of(connection, insert.sql());
      Step trigger = new Step("A trigger on '%s'".formatted(table.name()), insert.sql());
      noteWrites(trigger, storedTables(), program.writtenByTriggers());
      if (program.skipsRows()) {
        noteChange(trigger, table.name());
      }
      return true;
    } catch (SQLException e) {
      return stop(insert, e);
    }
  }

  private boolean stop(Step step, SQLException failure) {
    if (failure.getErrorCode() == SQLiteErrorCode.SQLITE_ERROR.code) {
      throw step.refusal(failure);
    }
    // The statement ran too long, or broke a constraint that real rows may satisfy.
    loseTrack(step);
    return false;
  }

  /** Assumes that every table changes, unless the text of each statement rules that out. */
  private void loseTrack(Step step) {
    followed = false;
    if (!tables.stream()
        .flatMap(table -> table.statements().all())
        .allMatch(sql -> HARMLESS.matcher(sql).matches())) {
      String reason = step.place() + " cannot be checked on an empty shard";
      tables.forEach(table -> changed.putIfAbsent(table.name(), reason));
    }
  }

  private void noteWrites(Step step, Map<String, Stored> stored, Set<Integer> rootPages) {
    stored.forEach(
        (name, table) -> {
          if (rootPages.contains(table.rootPage())) {
            noteChange(step, name);
          }
        });
  }

  private void noteChange(Step step, String name) {
    for (TablePlan table : tables) {
      if (SqlNames.fold(table.name()).equals(SqlNames.fold(name))) {
        changed.putIfAbsent(table.name(), step.place() + " may change it");
      }
    }
  }

  private Map<String, Stored> storedTables() throws SQLException {
    Map<String, Stored> stored = new HashMap<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT name, rootpage, sql FROM main.sqlite_schema WHERE type = 'table'")) {
      while (rows.next()) {
        stored.put(rows.getString(1), new Stored(rows.getInt(2), rows.getString(3)));
      }
    }
    return stored;
  }

  /**
   * Finds the replicated tables that are the same in every shard, and so can have one file. None
   * can if something in a shard may need them in that very file: a virtual table that a statement
   * made, or a view that names the schema. Nor can SQLite attach files of different encodings.
   */
  private Map<String, List<String>> sharedTables() throws SQLException {
    List<String> virtual =
        texts("SELECT name FROM main.sqlite_schema WHERE type = 'table' AND rootpage = 0");
    if (virtual.size() > tables.stream().filter(table -> !table.search().isEmpty()).count()
        || texts("SELECT sql FROM main.sqlite_schema WHERE type = 'view'").stream()
            .anyMatch(NAMES_MAIN.asPredicate())
        || !texts("PRAGMA encoding").contains("UTF-8")) {
      return Map.of();
    }
    Map<String, List<String>> shared = new HashMap<>();
    for (TablePlan table : tables) {
      if (table.replicated()
          && !changed.containsKey(table.name())
          && shared.size() < Manifest.TableFile.MAX_FILES) {
        shared.put(table.name(), texts(ADDED_INDEXES.formatted(table.name().replace("'", "''"))));
      }
    }
    return shared;
  }

  private List<Manifest.View> views() throws SQLException {
    List<Manifest.View> views = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT name, sql FROM main.sqlite_schema WHERE type = 'view' ORDER BY name")) {
      while (rows.next()) {
        List<String> columns = columnsOf(rows.getString(1));
        if (!columns.isEmpty()) {
          views.add(new Manifest.View(rows.getString(1), columns, rows.getString(2)));
        }
      }
    }
    return views;
  }

  /**
   * SQLite accepts a view that cannot be read, such as one of a missing table. Such a view has no
   * columns.
   */
  private List<String> columnsOf(String view) {
    try {
      return texts(
          "SELECT name FROM pragma_table_info('%s', 'main')".formatted(view.replace("'", "''")));
    } catch (SQLException e) {
      return List.of();
    }
  }

  private List<String> texts(String query) throws SQLException {
    List<String> texts = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        texts.add(rows.getString(1));
      }
    }
    return texts;
  }
}
