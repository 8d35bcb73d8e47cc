package io.splout.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.splout.error.SploutException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One statement and what it binds. The QNode finds its shards from the SQL, unless a key or a
 * partition names one. Each method returns a changed copy.
 */
public final class Query {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private final String tablespace;
  private final ObjectNode body;

  private Query(String tablespace, ObjectNode body) {
    this.tablespace = tablespace;
    this.body = body;
  }

  public static Query of(String tablespace, String sql) {
    return new Query(tablespace, JSON.objectNode().put("sql", sql));
  }

  /**
   * Runs it on one key's shard: one string, integer or {@link LocalDate} for each field of the key.
   * A time that {@link #params} takes stands for its date if it is midnight, and is otherwise
   * refused.
   */
  public Query key(@Nullable Object... fields) {
    ArrayNode key = JSON.arrayNode();
    for (Object field : fields) {
      key.add(keyField(field));
    }
    return with("key", key);
  }

  /**
   * Runs it on the shard with this number, or on any shard for {@code random}. Give no key then.
   */
  public Query partition(String partition) {
    return with("partition", JSON.textNode(partition));
  }

  /**
   * Binds each {@code ?} to null, a number, boolean, string or byte array, or to a {@link
   * LocalDate}, {@code LocalDateTime}, {@code Instant}, {@code OffsetDateTime}, {@code
   * ZonedDateTime} or {@code java.util.Date}. The last four are sent in UTC.
   */
  public Query params(@Nullable Object... values) {
    ArrayNode list = JSON.arrayNode();
    for (Object value : values) {
      list.add(parameter(value));
    }
    return with("params", list);
  }

  /** Binds each {@code :name}, to the same kinds of value as {@link #params}. */
  public Query namedParams(Map<String, ? extends @Nullable Object> values) {
    ObjectNode named = JSON.objectNode();
    values.forEach((name, value) -> named.set(name, parameter(value)));
    return with("params", named);
  }

  String path() {
    return "/api/sql/" + QNodeConnection.segment(tablespace);
  }

  JsonNode body() {
    return body;
  }

  private Query with(String field, JsonNode value) {
    ObjectNode changed = body.deepCopy();
    changed.set(field, value);
    return new Query(tablespace, changed);
  }

  private static String keyField(@Nullable Object field) {
    if (field == null) {
      // A NULL field routes as the empty text. A lone null would mean no key at all.
      return "";
    }
    if (field instanceof CharSequence || field instanceof Number) {
      return field.toString();
    }
    LocalDate date = TimeValues.key(field);
    if (date == null) {
      throw SploutException.badInput(
          "A key's field must be a string, an integer or a LocalDate, not a %s."
              .formatted(field.getClass().getTypeName()));
    }
    return date.toString();
  }

  private static JsonNode parameter(@Nullable Object value) {
    if (value == null) {
      return JSON.nullNode();
    }
    if (value instanceof CharSequence) {
      return JSON.textNode(value.toString());
    }
    if (value instanceof byte[] bytes) {
      return JSON.objectNode().put("base64", bytes.clone());
    }
    if (value instanceof Double || value instanceof Float) {
      // The value goes through its text, so that 5.3f is 5.3, as generate stores it.
      return real(Double.parseDouble(value.toString()));
    }
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte
        || value instanceof BigInteger
        || value instanceof BigDecimal
        || value instanceof Boolean) {
      return JSON.pojoNode(value);
    }
    String time = TimeValues.parameter(value);
    if (time != null) {
      return JSON.textNode(time);
    }
    throw SploutException.badInput(
        "A parameter must be null, a number, a boolean, a string, a byte[], a date or a timestamp such as an Instant, not a %s."
            .formatted(value.getClass().getTypeName()));
  }

  private static JsonNode real(double value) {
    if (Double.isNaN(value)) {
      throw SploutException.badInput("SQLite has no NaN. Bind null in its place.");
    }
    return Double.isInfinite(value)
        ? JSON.rawValueNode(new RawValue(value > 0 ? "9e999" : "-9e999"))
        : JSON.numberNode(value);
  }
}
