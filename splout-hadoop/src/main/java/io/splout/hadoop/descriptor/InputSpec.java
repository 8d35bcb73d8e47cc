package io.splout.hadoop.descriptor;

import io.splout.error.SploutException;
import io.splout.schema.SqlNames;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of a table's rows.
 *
 * @param paths files, folders or globs on any Hadoop file system; none for a table in a catalog or
 *     a database
 * @param textSpec how the files are written, if they are text
 * @param cascadingColumns names the fields of Cascading's tuples; an item may be {@code "a,b"}
 * @param hive the table, if the type is HIVE
 * @param lake which state of the table to read, if the type is DELTA or ICEBERG
 * @param jdbc the table or the query, if the type is JDBC
 */
public record InputSpec(
    InputType type,
    List<String> paths,
    TextSpec textSpec,
    List<String> cascadingColumns,
    @Nullable HiveSpec hive,
    LakeSpec lake,
    @Nullable JdbcSpec jdbc) {
  public InputSpec {
    paths = List.copyOf(paths);
    cascadingColumns =
        cascadingColumns.stream()
            .flatMap(names -> Arrays.stream(names.split(",", -1)))
            .map(String::strip)
            .toList();
    require(
        (hive != null) == (type == InputType.HIVE),
        hive == null
            ? "A HIVE input needs 'hiveTableName'."
            : "'hiveTableName' needs the 'inputType' HIVE, not " + type + ".");
    require(
        (jdbc != null) == (type == InputType.JDBC), "A JDBC input, and no other, needs 'jdbcUrl'.");
    if (hive != null) {
      require(paths.isEmpty(), "The metastore knows where a HIVE input lies. Remove 'paths'.");
    } else if (jdbc != null || lake.catalogUri() != null) {
      require(paths.isEmpty(), "This input is found by its name. Remove 'paths'.");
    } else {
      require(
          !paths.isEmpty() && paths.stream().noneMatch(String::isBlank),
          "'paths' must name at least one file, folder or glob, and none may be blank.");
      require(
          !type.isLake() || paths.size() == 1,
          "'paths' must name one " + type + " table. Give each table an input of its own.");
    }
    if (type == InputType.CASCADING) {
      require(
          !cascadingColumns.isEmpty() && !cascadingColumns.contains(""),
          "A CASCADING input needs 'cascadingColumns', such as \"day,count\": a name for each field.");
      require(
          cascadingColumns.stream().map(SqlNames::fold).distinct().count()
              == cascadingColumns.size(),
          "'cascadingColumns' has a name twice. Rename one.");
    } else {
      require(
          cascadingColumns.isEmpty(),
          "'cascadingColumns' needs the 'inputType' CASCADING, not " + type + ".");
    }
  }

  public InputSpec(
      InputType type,
      List<String> paths,
      TextSpec textSpec,
      List<String> cascadingColumns,
      @Nullable HiveSpec hive) {
    this(type, paths, textSpec, cascadingColumns, hive, LakeSpec.LATEST, null);
  }

  public InputSpec(InputType type, List<String> paths, TextSpec textSpec) {
    this(type, paths, textSpec, List.of(), null);
  }

  public InputSpec(InputType type, List<String> paths) {
    this(type, paths, TextSpec.DEFAULT);
  }

  public static InputSpec text(TextSpec spec, String... paths) {
    return new InputSpec(InputType.TEXT, List.of(paths), spec);
  }

  public static InputSpec tuple(String... paths) {
    return new InputSpec(InputType.TUPLE, List.of(paths));
  }

  /** Takes the columns as {@code "a,b"}. */
  public static InputSpec cascading(String columns, String... paths) {
    return new InputSpec(
        InputType.CASCADING, List.of(paths), TextSpec.DEFAULT, List.of(columns), null);
  }

  public static InputSpec hive(String dbName, String tableName, @Nullable String filter) {
    HiveSpec table = new HiveSpec(dbName, tableName, filter);
    return new InputSpec(InputType.HIVE, List.of(), TextSpec.DEFAULT, List.of(), table);
  }

  /** Reads a DELTA or an ICEBERG table. Give no path for one in a catalog. */
  public static InputSpec lake(InputType type, LakeSpec state, String... path) {
    return new InputSpec(type, List.of(path), TextSpec.DEFAULT, List.of(), null, state, null);
  }

  public static InputSpec jdbc(JdbcSpec rows) {
    return new InputSpec(
        InputType.JDBC, List.of(), TextSpec.DEFAULT, List.of(), null, LakeSpec.LATEST, rows);
  }

  private static void require(boolean holds, String problem) {
    if (!holds) {
      throw SploutException.badInput(problem);
    }
  }
}
