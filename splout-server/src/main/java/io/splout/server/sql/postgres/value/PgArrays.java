package io.splout.server.sql.postgres.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and makes the internal form of arrays, which is JSON that SQLite can read too. */
public final class PgArrays {
  private PgArrays() {}

  public static String of(List<? extends @Nullable Object> values) {
    PgArrayBuilder array = new PgArrayBuilder();
    values.forEach(array::add);
    return array.internal();
  }

  /** Returns the JSON text that stands for one value in an array. */
  public static String element(@Nullable Object value) {
    if (value instanceof String text) {
      return PgJson.quoted(text);
    }
    if (value instanceof Double real && real.isInfinite()) {
      return real > 0 ? "9e999" : "-9e999";
    }
    if (value instanceof byte[]) {
      throw PgError.unsupported("An array of bytea", -1);
    }
    return String.valueOf(value);
  }

  public static List<@Nullable Object> elements(String internal) {
    return PgJson.read(internal, PgArrays::read);
  }

  private static List<@Nullable Object> read(JsonParser parser) throws IOException {
    if (parser.currentToken() != JsonToken.START_ARRAY) {
      throw new IOException("Not an array");
    }
    List<@Nullable Object> values = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      SizeLimits.requireElements(values.size() + 1L);
      switch (parser.currentToken()) {
        case VALUE_NULL -> values.add(null);
        case VALUE_STRING -> values.add(parser.getText());
        case VALUE_NUMBER_INT -> values.add(parser.getLongValue());
        case VALUE_NUMBER_FLOAT -> values.add(parser.getDoubleValue());
        default -> throw severalDimensions();
      }
    }
    return values;
  }

  static PgError severalDimensions() {
    return PgError.unsupported("An array with several dimensions or with its own bounds", -1);
  }
}
