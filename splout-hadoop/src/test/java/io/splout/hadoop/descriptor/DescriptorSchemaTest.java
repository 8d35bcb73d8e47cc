package io.splout.hadoop.descriptor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.splout.error.SploutException;
import io.splout.json.Json;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The JSON Schema for editors says what the parser does. */
class DescriptorSchemaTest {
  private static final String SMALLEST =
      "{'name':'t','nPartitions':1,'partitionedTables':[{'name':'a','partitionFields':'k','tableInputs':[{'paths':'in','inputSpecs':{}}]}]}";

  /** One kind of object: where the schema defines it, and where a descriptor has one. */
  record Level(String definition, String place, List<String> parsed) {
    JsonNode schema() throws IOException {
      return Json.MAPPER.readTree(new File("../conf/tablespace.schema.json")).at(definition);
    }

    boolean accepts(String property, @Nullable Object value) throws IOException {
      JsonNode descriptor = Json.MAPPER.readTree(SMALLEST.replace('\'', '"'));
      ObjectNode section = descriptor.withObject(place);
      if (property.equals("partitionByJavaScript") && value != null) {
        section.remove("partitionFields");
      }
      if (property.startsWith("hive")) {
        section.removeAll().put("inputType", "HIVE").put("hiveTableName", "t");
      } else if (property.equals("version")) {
        section.put("inputType", "DELTA");
      } else if (property.startsWith("catalog")) {
        section
            .removeAll()
            .put("inputType", "ICEBERG")
            .put("catalogUri", "http://catalog.example")
            .put("table", "t");
      } else if (property.matches("jdbcUrl|table|query|passwordVariable")) {
        section.removeAll().put("inputType", "JDBC").put("jdbcUrl", "jdbc:sqlite:x");
        section.put(property.equals("query") ? "query" : "table", "t");
      } else if (property.equals("cascadingColumns")) {
        section.put("inputType", "CASCADING");
      } else if (property.equals("quoteEscapeChar")) {
        section.put("quotesChar", "\"");
      }
      section.remove(property);
      if (value != null) {
        section.putPOJO(property, value);
      }
      try {
        Descriptor.parse(Json.write(descriptor), "descriptor");
        return true;
      } catch (SploutException e) {
        return false;
      }
    }
  }

  static Stream<Level> levels() {
    String input = "/partitionedTables/0/tableInputs/0";
    return Stream.of(
        new Level("", "", Descriptor.TABLESPACE),
        new Level("/definitions/table", "/partitionedTables/0", Descriptor.TABLE),
        new Level("/definitions/input", input, InputSections.PROPERTIES),
        new Level("/definitions/inputSpecs", input + "/inputSpecs", TextSections.PROPERTIES),
        new Level(
            "/definitions/columnFormat",
            input + "/inputSpecs/columnFormats/k",
            ColumnFormats.PROPERTIES));
  }

  @ParameterizedTest
  @MethodSource("levels")
  void propertiesTypesAndLimitsAgree(Level level) throws IOException {
    JsonNode properties = level.schema().path("properties");
    assertThat(properties.properties().stream().map(Map.Entry::getKey))
        .containsExactlyInAnyOrderElementsOf(level.parsed());
    assertThat(level.schema().path("additionalProperties").asBoolean(true)).isFalse();
    assertThat(level.accepts("other", "x")).isFalse();
    List<String> required = texts(level.schema().path("required"));
    for (String name : level.parsed()) {
      JsonNode property = properties.path(name);
      assertThat(level.accepts(name, property.path("examples").get(0))).as(name).isTrue();
      // These are needed by the way of partitioning, or the type of input, that is chosen here.
      boolean needed =
          required.contains(name)
              || name.matches(
                  "partitionFields|paths|hiveTableName|cascadingColumns|catalogUri|jdbcUrl|table|query");
      assertThat(level.accepts(name, null)).as("without " + name).isEqualTo(!needed);
      for (var sample :
          Map.of("string", "x", "integer", 1, "boolean", true, "array", List.of(1.5)).entrySet()) {
        String types = property.path("type").toString().replace("number", "integer");
        if (!types.contains(sample.getKey())) {
          assertThat(level.accepts(name, sample.getValue())).as(name + ": " + sample).isFalse();
        }
      }
      for (var limit : Map.of("minimum", -1, "maximum", 1).entrySet()) {
        if (property.has(limit.getKey())) {
          int last = property.path(limit.getKey()).asInt();
          assertThat(level.accepts(name, last)).as(name).isTrue();
          assertThat(level.accepts(name, last + limit.getValue())).as(name).isFalse();
        }
      }
    }
  }

  @Test
  void inputTypesAgree() throws IOException {
    assertThat(texts(levels().toList().get(2).schema().at("/properties/inputType/enum")))
        .isEqualTo(Arrays.stream(InputType.values()).map(InputType::name).toList());
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }
}
