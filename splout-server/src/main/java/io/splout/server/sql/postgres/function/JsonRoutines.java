package io.splout.server.sql.postgres.function;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.splout.server.sql.postgres.value.PgArrayBuilder;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgJson;
import io.splout.server.sql.postgres.value.SizeLimits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Functions on json and jsonb. A part of a value is cut from its text, which keeps json as it was
 * written and jsonb in its normal form.
 */
final class JsonRoutines {
  private static final Pattern INDEX = Pattern.compile("\\s*+[+-]?0*\\d{1,9}");

  /** A member of an object, or an element of an array, whose key is then empty. */
  private record Child(String key, String json) {}

  private JsonRoutines() {}

  static void addTo(Map<String, Routine> all) {
    all.put("json_get", in -> get(json(in), in.value(1) instanceof String key ? key : in.int4(1)));
    all.put(
        "json_get_text",
        in -> asText(get(json(in), in.value(1) instanceof String key ? key : in.int4(1))));
    all.put(
        "jsonb_element",
        in -> get(isContainer(in.text(0)) ? in.text(0) : "[" + in.text(0) + "]", in.int4(1)));
    all.put("json_path", in -> follow(json(in), in.array(1)));
    all.put("json_text", in -> asText(in.text(0)));
    all.put("json_typeof", in -> typeOf(in.text(0)));
    all.put("json_array_length", in -> children(in.text(0), "array").size());
    all.put("json_elements", in -> rows(children(in.text(0), "array"), Child::json));
    all.put(
        "json_elements_text",
        in -> rows(children(in.text(0), "array"), child -> asText(child.json())));
    all.put("json_keys", in -> rows(children(json(in), "object"), Child::key));
    all.put(
        "jsonb_contains",
        in -> JsonContainment.holds(PgJson.parse(in.text(0)), PgJson.parse(in.text(1))));
    all.put("jsonb_has", in -> names(in.text(0)).contains(in.text(1)));
    all.put("jsonb_has_any", in -> in.array(1).stream().anyMatch(names(in.text(0))::contains));
    all.put(
        "jsonb_has_all",
        in -> in.array(1).stream().filter(Objects::nonNull).allMatch(names(in.text(0))::contains));
  }

  /**
   * PostgreSQL refuses to look into JSON that has an escaped NUL anywhere, and parsing finds one.
   */
  private static String json(Operands in) {
    String json = in.text(0);
    if (json.contains("u0000")) {
      PgJson.parse(json);
    }
    return json;
  }

  private static String typeOf(String json) {
    String value = json.stripLeading();
    return switch (value.isEmpty() ? 'n' : value.charAt(0)) {
      case '{' -> "object";
      case '[' -> "array";
      case '"' -> "string";
      case 't', 'f' -> "boolean";
      case 'n' -> "null";
      default -> "number";
    };
  }

  private static boolean isContainer(String json) {
    return typeOf(json).equals("object") || typeOf(json).equals("array");
  }

  private static List<Child> children(String json, String type) {
    if (!typeOf(json).equals(type)) {
      throw Operands.invalid("The function needs a JSON " + type + ", but is given another value.");
    }
    return PgJson.read(json, parser -> children(parser, json));
  }

  private static List<Child> children(JsonParser parser, String json) throws IOException {
    List<Child> children = new ArrayList<>();
    while (!parser.nextToken().isStructEnd()) {
      String key = "";
      if (parser.currentToken() == JsonToken.FIELD_NAME) {
        key = PgJson.string(parser);
        parser.nextToken();
      }
      int start = (int) parser.currentTokenLocation().getCharOffset();
      children.add(new Child(key, json.substring(start, endOfValue(parser, start))));
      SizeLimits.requireElements(children.size());
    }
    return children;
  }

  private static int endOfValue(JsonParser parser, int start) throws IOException {
    if (!parser.currentToken().isStructStart() && parser.currentToken() != JsonToken.VALUE_STRING) {
      return start + parser.getTextLength();
    }
    parser.skipChildren().finishToken();
    return (int) parser.currentLocation().getCharOffset();
  }

  /** Takes a member by its key, the last if there are several, or an element by its index. */
  private static @Nullable String get(String json, Object step) {
    if (step instanceof Integer index) {
      List<Child> elements = typeOf(json).equals("array") ? children(json, "array") : List.of();
      int place = index < 0 ? elements.size() + index : index;
      return place >= 0 && place < elements.size() ? elements.get(place).json() : null;
    }
    List<Child> members = members(json, step);
    return members.isEmpty() ? null : members.get(members.size() - 1).json();
  }

  private static List<Child> members(String json, Object key) {
    return typeOf(json).equals("object")
        ? children(json, "object").stream().filter(member -> key.equals(member.key())).toList()
        : List.of();
  }

  private static @Nullable String follow(String json, List<@Nullable Object> path) {
    String value = json.strip();
    long charactersRead = 0;
    for (Object step : path) {
      if (value == null || !(step instanceof String name)) {
        return null;
      }
      charactersRead += value.length();
      SizeLimits.requireBytes(charactersRead / 8);
      if (typeOf(value).equals("array")) {
        value = INDEX.matcher(name).matches() ? get(value, Integer.parseInt(name.trim())) : null;
      } else {
        List<Child> members = members(value, name);
        if (members.size() > 1) {
          throw PgError.unsupported("A path through a key that a JSON object has twice", -1);
        }
        value = members.isEmpty() ? null : members.get(0).json();
      }
    }
    return value;
  }

  private static @Nullable String asText(@Nullable String json) {
    if (json == null || json.equals("null")) {
      return null;
    }
    return json.startsWith("\"") ? PgJson.read(json, PgJson::string) : json;
  }

  private static String rows(List<Child> children, Function<Child, @Nullable String> row) {
    PgArrayBuilder rows = new PgArrayBuilder();
    children.forEach(child -> rows.add(row.apply(child)));
    return rows.internal();
  }

  /** Returns what the operator ? looks among: an object's keys, an array's elements or a scalar. */
  private static Set<Object> names(String json) {
    Object value = PgJson.parse(json);
    Collection<?> candidates =
        value instanceof Map<?, ?> members
            ? members.keySet()
            : value instanceof List<?> elements ? elements : List.of(value);
    return candidates.stream()
        .filter(String.class::isInstance)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
