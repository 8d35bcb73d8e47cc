package io.splout.server.auth;

import static io.splout.server.auth.CustomerTokens.refusal;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import io.splout.json.Json;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The claims of a customer's token. They are read strictly: whatever could be understood in two
 * ways is refused, since one of those ways might show rows that the signer did not mean to show.
 */
record Claims(@Nullable String subject, @Nullable Instant notBefore, CustomerGrant grant) {
  private static final int MAX_VALUES = 1000;
  private static final long LAST_SECOND = Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();
  private static final ObjectReader READER =
      Json.MAPPER.reader().with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

  /** Reads a token's payload, or throws the reason why the token is refused. */
  static Claims parse(byte[] json) {
    JsonNode claims = read(json);
    if (!claims.isObject()) {
      throw refusal("The token's claims must be a JSON object.");
    }
    Instant expires = time("exp", required(claims, "exp"));
    JsonNode tablespace = required(claims, "tablespace");
    if (!tablespace.isTextual() || tablespace.textValue().isEmpty()) {
      throw refusal("The token's 'tablespace' must be the name of one tablespace.");
    }
    return new Claims(
        claims.hasNonNull("sub") ? subject(claims.get("sub")) : null,
        claims.hasNonNull("nbf") ? time("nbf", claims.get("nbf")) : null,
        new CustomerGrant(tablespace.textValue(), expires, tables(required(claims, "rows"))));
  }

  /** Tells whether a payload, which may be anything, has the claim {@code rows}. */
  static boolean hasRows(byte[] json) {
    try {
      return Json.MAPPER.readTree(json).has("rows");
    } catch (IOException e) {
      return false;
    }
  }

  private static JsonNode read(byte[] json) {
    try {
      return READER.readTree(json);
    } catch (IOException e) {
      String reason =
          e instanceof JsonProcessingException bad ? bad.getOriginalMessage() : e.getMessage();
      throw refusal("The token's claims are not valid JSON: %.200s.".formatted(reason));
    }
  }

  private static JsonNode required(JsonNode claims, String name) {
    if (!claims.hasNonNull(name)) {
      throw refusal(
          "The token lacks the claim '%s'. It needs 'exp', 'tablespace' and 'rows'."
              .formatted(name));
    }
    return claims.get(name);
  }

  private static Instant time(String name, JsonNode seconds) {
    if (!seconds.isNumber() || seconds.doubleValue() < 0 || seconds.doubleValue() > LAST_SECOND) {
      throw refusal(
          "The token's '%s' must be a number of seconds, not milliseconds, since 1970."
              .formatted(name));
    }
    return Instant.ofEpochMilli(Math.round(seconds.doubleValue() * 1000));
  }

  private static @Nullable String subject(JsonNode subject) {
    if (!subject.isTextual() && !subject.isIntegralNumber()) {
      throw refusal("The token's 'sub' must be text.");
    }
    return subject.asText().isEmpty() ? null : subject.asText();
  }

  private static Map<String, Map<String, List<Object>>> tables(JsonNode rows) {
    if (!rows.isObject()) {
      throw refusal(
          "The token's 'rows' must be an object, such as {\"orders\": {\"customer_id\": 42}}.");
    }
    Map<String, Map<String, List<Object>>> tables = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (Map.Entry<String, JsonNode> table : rows.properties()) {
      requireNew(seen, "table", table.getKey());
      tables.put(table.getKey(), columns(table.getKey(), table.getValue()));
    }
    return Collections.unmodifiableMap(tables);
  }

  private static Map<String, List<Object>> columns(String table, JsonNode filter) {
    if (!filter.isObject()) {
      throw refusal(
          ("In the token's 'rows', the table '%.100s' must have an object of columns and values,"
                  + " or {} for all its rows.")
              .formatted(table));
    }
    Map<String, List<Object>> columns = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (Map.Entry<String, JsonNode> column : filter.properties()) {
      requireNew(seen, "column", column.getKey());
      columns.put(column.getKey(), values(table + "." + column.getKey(), column.getValue()));
    }
    return Collections.unmodifiableMap(columns);
  }

  private static void requireNew(Set<String> seen, String kind, String name) {
    if (name.isEmpty() || !isPlainText(name)) {
      throw refusal("In the token's 'rows', a %s's name is empty or is not text.".formatted(kind));
    } else if (!seen.add(SqlNames.fold(name))) {
      throw refusal(
          "The token's 'rows' names the %s '%.100s' twice. Letter case does not tell names apart."
              .formatted(kind, name));
    }
  }

  private static List<Object> values(String column, JsonNode values) {
    if (!values.isArray()) {
      return List.of(value(column, values));
    } else if (values.size() > MAX_VALUES) {
      throw refusal(
          "In the token's 'rows', %.200s has %d values, and the limit is %d."
              .formatted(column, values.size(), MAX_VALUES));
    }
    return values.valueStream().map(value -> value(column, value)).toList();
  }

  private static Object value(String column, JsonNode value) {
    if (value.isIntegralNumber() && value.canConvertToLong()) {
      return value.longValue();
    } else if (value.isFloatingPointNumber() && Double.isFinite(value.doubleValue())) {
      return value.doubleValue();
    } else if (value.isBoolean()) {
      return value.booleanValue();
    } else if (value.isTextual() && isPlainText(value.textValue())) {
      return value.textValue();
    }
    String need =
        value.isNumber()
            ? "a number that fits in 64 bits"
            : value.isTextual()
                ? "valid Unicode without NUL"
                : "a number, a text, true or false, or a list of those";
    throw refusal("In the token's 'rows', %.200s must be %s.".formatted(column, need));
  }

  /**
   * Tells whether a text reaches SQLite as it is. Half of a surrogate pair would become a question
   * mark, and a NUL may end the text early, so either could match another customer's value.
   */
  private static boolean isPlainText(String text) {
    return text.indexOf('\0') < 0 && UTF_8.newEncoder().canEncode(text);
  }
}
