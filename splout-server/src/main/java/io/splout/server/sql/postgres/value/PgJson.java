package io.splout.server.sql.postgres.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes JSON. A parsed value is a Map, a List, a String, a BigDecimal, a Boolean or
 * {@link #NULL}.
 */
public final class PgJson {
  public static final Object NULL = JsonToken.VALUE_NULL;

  private static final JsonFactory FACTORY =
      JsonFactory.builder().disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES).build();

  /** In jsonb a shorter key comes first. */
  private static final Comparator<String> KEY_ORDER =
      Comparator.comparing(
          key -> key.getBytes(UTF_8),
          Comparator.<byte[]>comparingInt(key -> key.length)
              .thenComparing(Arrays::compareUnsigned));

  private static final int MAX_EXPONENT = 1000;

  /** Reads one value, from a parser that is at its first token. */
  public interface Reading<T> {
    T from(JsonParser parser) throws IOException;
  }

  private PgJson() {}

  /** Reads a text that must hold exactly one value. The reading must pass over all of it. */
  public static <T> T read(String text, Reading<T> reading) {
    try (JsonParser parser = FACTORY.createParser(text.toCharArray())) {
      if (parser.nextToken() != null) {
        T result = reading.from(parser);
        if (parser.nextToken() == null) {
          return result;
        }
      }
    } catch (StreamConstraintsException tooLarge) {
      throw new PgError(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "The JSON is nested too deeply, or has a number or a key that is too long.");
    } catch (IOException | NumberFormatException malformed) {
      throw TypeErrors.invalidInput(text, PgType.JSON);
    }
    throw TypeErrors.invalidInput(text, PgType.JSON);
  }

  public static Object parse(String text) {
    return read(text, parser -> tree(parser, new int[1]));
  }

  /**
   * @param values counts the values so far, because a tree is many times as large as its text
   */
  private static Object tree(JsonParser parser, int[] values) throws IOException {
    SizeLimits.requireElements(++values[0]);
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, Object> members = new HashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
          String key = string(parser);
          parser.nextToken();
          members.put(key, tree(parser, values));
        }
        yield members;
      }
      case START_ARRAY -> {
        List<Object> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          elements.add(tree(parser, values));
        }
        yield elements;
      }
      case VALUE_STRING -> string(parser);
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NULL -> NULL;
      default -> {
        BigDecimal number = new BigDecimal(parser.getText());
        if (Math.abs((long) number.scale()) > MAX_EXPONENT) {
          throw PgNumbers.outOfRange(PgType.NUMERIC);
        }
        yield number;
      }
    };
  }

  /** Returns the current string or key, and fails if an escape in it is not a character. */
  public static String string(JsonParser parser) throws IOException {
    String text = parser.getText();
    if (text.indexOf(0) >= 0) {
      throw new PgError(SqlState.UNTRANSLATABLE_CHARACTER, "\\u0000 cannot be converted to text");
    }
    if (text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
      throw TypeErrors.invalidInput("half of a surrogate pair", PgType.JSON);
    }
    return text;
  }

  /** Returns the text that jsonb prints for this JSON. */
  public static String normalized(String text) {
    StringBuilder out = new StringBuilder();
    print(parse(text), out);
    return out.toString();
  }

  private static void print(Object value, StringBuilder out) {
    SizeLimits.requireBytes(out.length());
    String separator = "";
    if (value instanceof Map<?, ?> members) {
      out.append('{');
      for (String key : members.keySet().stream().map(String::valueOf).sorted(KEY_ORDER).toList()) {
        out.append(separator).append(quoted(key)).append(": ");
        print(Objects.requireNonNull(members.get(key)), out);
        separator = ", ";
      }
      out.append('}');
    } else if (value instanceof List<?> elements) {
      out.append('[');
      for (Object element : elements) {
        print(element, out.append(separator));
        separator = ", ";
      }
      out.append(']');
    } else if (value instanceof BigDecimal number) {
      out.append(number.toPlainString());
    } else if (value instanceof String text) {
      out.append(quoted(text));
    } else {
      out.append(value instanceof Boolean ? value : "null");
    }
  }

  public static String quoted(String text) {
    StringBuilder out = new StringBuilder(text.length() + 2).append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int escape = "\"\\\b\f\n\r\t".indexOf(c);
      if (escape >= 0) {
        out.append('\\').append("\"\\bfnrt".charAt(escape));
      } else if (c < ' ') {
        out.append("\\u").append(HexFormat.of().toHexDigits(c));
        SizeLimits.requireBytes(out.length());
      } else {
        out.append(c);
      }
    }
    return out.append('"').toString();
  }

  /** Returns the text that {@code to_json} gives for a value. */
  public static String of(@Nullable Object value, PgType type, int scale, ZoneId zone) {
    if (value == null) {
      return "null";
    }
    if (type.isArray()) {
      StringJoiner elements = new StringJoiner(",", "[", "]");
      for (Object element : PgArrays.elements(TextFormat.text(value, type))) {
        SizeLimits.requireBytes(elements.add(of(element, type.element(), scale, zone)).length());
      }
      return elements.toString();
    }
    return switch (type) {
      case BOOL -> String.valueOf(TextFormat.truth(value));
      case INT2, INT4, INT8, NUMERIC, FLOAT4, FLOAT8, JSON, JSONB -> {
        String text = TextFormat.write(type, scale, value, zone);
        yield value instanceof Double real && real.isInfinite() ? quoted(text) : text;
      }
      case TIMESTAMP, TIMESTAMPTZ -> quoted(TimeFormat.write(type, value, zone, true));
      case RECORD -> throw PgError.unsupported("A record as JSON", -1);
      default -> quoted(TextFormat.write(type, scale, value, zone));
    };
  }
}
