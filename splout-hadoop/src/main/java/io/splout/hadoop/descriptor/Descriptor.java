package io.splout.hadoop.descriptor;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads a tablespace's JSON descriptor. A property that would have no effect is refused. */
public final class Descriptor {
  static final List<String> TABLESPACE =
      List.of(
          "$schema",
          "name",
          "nPartitions",
          "partitionedTables",
          "replicateAllTables",
          "engine",
          "maxBadRows",
          "checks");
  static final List<String> CHECK = List.of("name", "sql");
  static final List<String> TABLE =
      List.of(
          "name",
          "schema",
          "partitionFields",
          "partitionByJavaScript",
          "indexes",
          "insertionOrderBy",
          "search",
          "minRows",
          "maxShrink",
          "initialStatements",
          "preInsertStatements",
          "postInsertStatements",
          "finalStatements",
          "tableInputs");

  private Descriptor() {}

  /** Reads a descriptor. Error messages call it {@code source}, which is usually its path. */
  public static TablespaceSpec parse(byte[] json, String source) {
    JsonNode tree = Json.read(json, JsonNode.class, source);
    if (tree.has("tableInputs") && !tree.has("nPartitions")) {
      throw SploutException.usage(
          "Give --key to describe: the column that rows are looked up by. With none, %s is only a table for another descriptor's 'replicateAllTables'."
              .formatted(source));
    }
    Section root = new Section(tree, source, TABLESPACE);
    refuseRepeatedProperties(json, source);
    root.optionalText("$schema");
    TablespaceBuilder tablespace =
        new TablespaceBuilder(root.text("name"), root.integer("nPartitions"));
    root.optionalText("engine").ifPresent(engine -> root.here(() -> tablespace.engine(engine)));
    if (root.has("maxBadRows")) {
      tablespace.maxBadRows(root.integer("maxBadRows"));
    }
    for (Section section : root.sections("partitionedTables", TABLE)) {
      TableSpec table = table(section);
      section.here(() -> tablespace.partitioned(table));
    }
    for (Section section : root.sections("replicateAllTables", TABLE)) {
      TableSpec table = table(section);
      section.here(() -> tablespace.replicated(table));
    }
    for (Section check : root.sections("checks", CHECK)) {
      tablespace.check(check.text("name"), check.text("sql"));
    }
    return root.here(tablespace::build);
  }

  /** Reads one table of a descriptor by itself. */
  public static TableSpec parseTable(byte[] json, String source) {
    return table(new Section(Json.read(json, JsonNode.class, source), source, TABLE));
  }

  /**
   * Jackson keeps only the last of two properties of one name, which could silently drop tables.
   */
  private static void refuseRepeatedProperties(byte[] json, String source) {
    try {
      Json.MAPPER.reader().with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION).readTree(json);
    } catch (JsonParseException e) {
      throw new SploutException(
          ErrorCode.BAD_INPUT,
          "%s, line %d: %s. Give each property once."
              .formatted(source, e.getLocation().getLineNr(), e.getOriginalMessage()),
          e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static TableSpec table(Section section) {
    TableBuilder table =
        new TableBuilder(section.text("name"))
            .partitionBy(section.texts("partitionFields"))
            .indexes(section.texts("indexes"))
            .insertionOrderBy(section.texts("insertionOrderBy"))
            .search(section.texts("search"))
            .initialStatements(section.texts("initialStatements"))
            .preInsertStatements(section.texts("preInsertStatements"))
            .postInsertStatements(section.texts("postInsertStatements"))
            .finalStatements(section.texts("finalStatements"));
    section.optionalText("schema").ifPresent(schema -> section.here(() -> table.schema(schema)));
    section.optionalText("partitionByJavaScript").ifPresent(table::partitionByJavaScript);
    if (section.has("minRows")) {
      table.minRows(section.longInteger("minRows"));
    }
    if (section.has("maxShrink")) {
      table.maxShrink(section.number("maxShrink"));
    }
    section
        .sections("tableInputs", InputSections.PROPERTIES)
        .forEach(input -> table.inputs(InputSections.parse(input)));
    return section.here(table::build);
  }
}
