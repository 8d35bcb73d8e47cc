package io.splout.hadoop.descriptor;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one of a descriptor's {@code tableInputs}. */
final class InputSections {
  static final List<String> PROPERTIES =
      List.of(
          "paths",
          "inputType",
          "inputSpecs",
          "cascadingColumns",
          "hiveDbName",
          "hiveTableName",
          "hiveFilter",
          "version",
          "catalogUri",
          "catalogProperties",
          "table",
          "jdbcUrl",
          "query",
          "passwordVariable");

  private InputSections() {}

  static InputSpec parse(Section input) {
    String typeName = input.optionalText("inputType").orElse(InputType.TEXT.name());
    InputType type = input.here(() -> InputType.named(typeName));
    TextSpec text =
        input.has("inputSpecs")
            ? TextSections.parse(input.section("inputSpecs", TextSections.PROPERTIES))
            : TextSpec.DEFAULT;
    if (type != InputType.TEXT && !text.equals(TextSpec.DEFAULT)) {
      throw input.refusal(
          "'inputSpecs' describes text, but this is %s. Remove it.".formatted(type));
    }
    onlyFor(input, type, List.of(InputType.DELTA, InputType.ICEBERG), "version");
    onlyFor(input, type, List.of(InputType.ICEBERG), "catalogUri", "catalogProperties");
    onlyFor(input, type, List.of(InputType.ICEBERG, InputType.JDBC), "table");
    onlyFor(input, type, List.of(InputType.JDBC), "jdbcUrl", "query", "passwordVariable");
    List<String> paths = List.of(input.texts("paths"));
    List<String> cascading = List.of(input.texts("cascadingColumns"));
    HiveSpec hive = hive(input);
    LakeSpec lake = type.isLake() ? lake(input) : LakeSpec.LATEST;
    JdbcSpec jdbc = type == InputType.JDBC ? jdbc(input) : null;
    return input.here(() -> new InputSpec(type, paths, text, cascading, hive, lake, jdbc));
  }

  private static void onlyFor(
      Section input, InputType type, List<InputType> types, String... properties) {
    for (String property : properties) {
      if (input.has(property) && !types.contains(type)) {
        throw input.refusal(
            "'%s' needs the 'inputType' %s, not %s."
                .formatted(
                    property, types.stream().map(InputType::name).collect(joining(" or ")), type));
      }
    }
  }

  private static @Nullable HiveSpec hive(Section input) {
    if (Stream.of("hiveDbName", "hiveTableName", "hiveFilter").noneMatch(input::has)) {
      return null;
    }
    String database = input.optionalText("hiveDbName").orElse(HiveSpec.DEFAULT_DATABASE);
    String table = input.text("hiveTableName");
    String filter = input.optionalText("hiveFilter").orElse(null);
    return input.here(() -> new HiveSpec(database, table, filter));
  }

  private static LakeSpec lake(Section input) {
    Long version = input.has("version") ? Long.valueOf(input.longInteger("version")) : null;
    String catalog = input.optionalText("catalogUri").orElse(null);
    String table = input.optionalText("table").orElse(null);
    Map<String, String> properties = input.textsByName("catalogProperties");
    return input.here(() -> new LakeSpec(version, catalog, table, properties));
  }

  private static JdbcSpec jdbc(Section input) {
    String url = input.text("jdbcUrl");
    String table = input.optionalText("table").orElse(null);
    String query = input.optionalText("query").orElse(null);
    String variable =
        input.optionalText("passwordVariable").orElse(JdbcSpec.DEFAULT_PASSWORD_VARIABLE);
    return input.here(() -> new JdbcSpec(url, table, query, variable));
  }
}
