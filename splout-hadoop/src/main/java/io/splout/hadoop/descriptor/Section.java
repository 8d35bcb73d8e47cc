package io.splout.hadoop.descriptor;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.error.Spelling;
import io.splout.error.SploutException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A JSON object of a descriptor that knows its place, so that every refusal can name it. */
final class Section {
  private final JsonNode node;
  private final String place;

  Section(JsonNode node, String place, List<String> known) {
    this.node = node;
    this.place = place;
    if (!node.isObject()) {
      throw refusal("this must be a JSON object.");
    }
    for (Map.Entry<String, JsonNode> property : node.properties()) {
      String name = property.getKey();
      if (!known.contains(name)) {
        throw refusal(
            "the property '%s' is not known.%s".formatted(name, Spelling.didYouMean(name, known)));
      }
    }
  }

  boolean has(String name) {
    return node.hasNonNull(name);
  }

  String text(String name) {
    if (!node.path(name).isTextual()) {
      throw refusal("'%s' must be given, as a string.".formatted(name));
    }
    return node.path(name).asText();
  }

  Optional<String> optionalText(String name) {
    return has(name) ? Optional.of(text(name)) : Optional.empty();
  }

  JsonNode json() {
    return node;
  }

  Section section(String name, List<String> known) {
    return new Section(node.path(name), place + ", " + name, known);
  }

  int integer(String name) {
    if (!node.path(name).isInt()) {
      throw refusal("'%s' must be given, as a whole number.".formatted(name));
    }
    return node.path(name).asInt();
  }

  double number(String name) {
    if (!node.path(name).isNumber()) {
      throw refusal("'%s' must be a number.".formatted(name));
    }
    return node.path(name).asDouble();
  }

  long longInteger(String name) {
    return node.path(name).isLong() ? node.path(name).asLong() : integer(name);
  }

  /** A list of strings. One string is a list of one. */
  String[] texts(String name) {
    List<JsonNode> items = items(name);
    if (!items.stream().allMatch(JsonNode::isTextual)) {
      throw refusal("'%s' must be a list of strings.".formatted(name));
    }
    return items.stream().map(JsonNode::asText).toArray(String[]::new);
  }

  /** Reads an object whose values are strings. */
  Map<String, String> textsByName(String name) {
    JsonNode object = node.path(name);
    if (has(name) && !(object.isObject() && object.valueStream().allMatch(JsonNode::isTextual))) {
      throw refusal("'%s' must be an object whose values are strings.".formatted(name));
    }
    Map<String, String> texts = new HashMap<>();
    object.properties().forEach(each -> texts.put(each.getKey(), each.getValue().asText()));
    return texts;
  }

  List<Section> sections(String name, List<String> known) {
    List<Section> sections = new ArrayList<>();
    for (JsonNode item : items(name)) {
      sections.add(new Section(item, "%s, %s[%d]".formatted(place, name, sections.size()), known));
    }
    return sections;
  }

  private List<JsonNode> items(String name) {
    if (!has(name)) {
      return List.of();
    }
    JsonNode value = node.path(name);
    return value.isArray() ? value.valueStream().toList() : List.of(value);
  }

  /**
   * Runs a constructor, and puts this section's place before the message of any error that it
   * throws.
   */
  <T> T here(Supplier<T> constructor) {
    try {
      return constructor.get();
    } catch (SploutException e) {
      throw refusal(e.getMessage());
    }
  }

  SploutException refusal(String problem) {
    return SploutException.badInput(place + ": " + problem);
  }
}
