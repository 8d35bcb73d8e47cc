package io.splout.server.command.token;

import io.splout.error.SploutException;
import io.splout.schema.BooleanText;
import io.splout.schema.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * One {@code --where} flag.
 *
 * @param table null if the condition is for every table that has the column
 * @param text the value as it was typed
 */
record Condition(@Nullable String table, String column, String text) {
  static Condition parse(String flag) {
    String[] sides = flag.split("=", 2);
    String name = sides[0].strip();
    int dot = name.indexOf('.');
    String column = name.substring(dot + 1);
    // An empty value is most likely a shell variable that was never set.
    if (sides.length < 2 || sides[1].isEmpty() || dot == 0 || column.isEmpty()) {
      throw SploutException.usage(
          "--where is '%s', but takes COLUMN=VALUE or TABLE.COLUMN=VALUE.".formatted(flag));
    }
    return new Condition(dot < 0 ? null : name.substring(0, dot), column, sides[1]);
  }

  /**
   * Returns the value for a column whose type is not known. It is a number only if that number is
   * written in exactly this way, so that 007 never becomes 7.
   */
  Object untypedValue() {
    if (text.equals("true") || text.equals("false")) {
      return Boolean.valueOf(text);
    }
    boolean isLong = text.matches("0|-?[1-9]\\d*") && new BigInteger(text).bitLength() < Long.SIZE;
    return isLong ? Long.valueOf(text) : text;
  }

  /** Returns the value in the type of a table's column. */
  Object valueFor(String tableName, Column target) {
    Object value;
    try {
      value =
          switch (target.type()) {
            case INT, LONG -> Long.valueOf(text);
            case FLOAT, DOUBLE -> Double.valueOf(new BigDecimal(text).doubleValue());
            case BOOLEAN -> BooleanText.parse(text);
            case STRING, DATE, TIMESTAMP -> text;
            case BYTES, JSON ->
                throw SploutException.usage(
                    "A token cannot choose rows by %s.%s, which holds %s."
                        .formatted(tableName, target.name(), target.type()));
          };
    } catch (NumberFormatException e) {
      value = null;
    }
    if (value == null) {
      throw SploutException.usage(
          "'%s' is not a value of %s.%s, whose type is %s."
              .formatted(text, tableName, target.name(), target.type()));
    }
    return value;
  }
}
