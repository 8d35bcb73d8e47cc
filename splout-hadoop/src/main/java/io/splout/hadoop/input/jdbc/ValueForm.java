package io.splout.hadoop.input.jdbc;

import io.splout.hadoop.input.Utf8;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Says how a value is written in the copy of a table. The client passes on the database's own text,
 * and the tasks share the work of parsing it.
 */
enum ValueForm {
  TEXT,
  BYTES,
  /** PostgreSQL's text for bytes: a backslash, an x, and two hexadecimal digits for each byte. */
  HEX,
  /** The letter t or f. */
  BOOLEAN,
  /** An integer or a decimal of any length. */
  EXACT,
  /** A number of 32 bits, which may be written with the digits of a double. */
  FLOAT,
  DOUBLE,
  DATE,
  LOCAL_TIMESTAMP,
  /** A timestamp that is in UTC unless it has an offset. */
  INSTANT;

  private static final int DIGITS_OF_A_LONG = 18;

  /** Gives a value that {@link io.splout.hadoop.input.PlainValues} can store. */
  Object decode(Utf8 text) {
    return switch (this) {
      case TEXT -> text;
      case BYTES -> Arrays.copyOfRange(text.bytes(), text.offset(), text.offset() + text.length());
      case HEX -> HexFormat.of().parseHex(ascii(text), 2, text.length());
      case BOOLEAN -> text.bytes()[text.offset()] == 't';
      case EXACT -> exact(ascii(text));
      case FLOAT -> (float) Double.parseDouble(ascii(text));
      case DOUBLE -> Double.parseDouble(ascii(text));
      case DATE, LOCAL_TIMESTAMP, INSTANT -> SqlTimes.parse(ascii(text), this);
    };
  }

  private static Number exact(String text) {
    if (text.equals("NaN") || text.endsWith("Infinity")) {
      return Double.valueOf(text);
    }
    BigDecimal number = new BigDecimal(text);
    if (number.scale() == 0 && text.length() <= DIGITS_OF_A_LONG) {
      return number.longValue();
    }
    return number;
  }

  private static String ascii(Utf8 text) {
    return new String(text.bytes(), text.offset(), text.length(), StandardCharsets.ISO_8859_1);
  }
}
