package io.splout.hadoop.row;

import io.splout.json.Json;
import io.splout.schema.BooleanText;
import io.splout.schema.Column;
import io.splout.schema.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a field's UTF-8 text into a value of its column's type, or refuses it. Strings and plainly
 * written numbers go straight from bytes to the row; other spellings take the JDK's parsers.
 */
public final class ValueParser {
  private static final int DIGITS_OF_A_LONG = 18;
  private static final int DIGITS_OF_A_DOUBLE = 15;
  private static final int LONGEST_NUMBER = 1100;
  private static final long NOT_PLAIN = Long.MIN_VALUE;
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?+(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?+\\d++)?+");
  private static final Pattern THOUSANDS = Pattern.compile("[+-]?[1-9]\\d{0,2}\\.000");
  private static final Pattern ROUNDED_BY_SPREADSHEET = Pattern.compile("-?\\d\\.\\d+E\\+\\d\\d");
  private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(inity)?");

  /** A column's format, made ready for reading. */
  private record Style(
      ColumnFormat format, List<byte[]> nullWords, @Nullable NumberStyle numbers, DateStyle dates) {
    static Style of(ColumnFormat format) {
      String locale = format.locale();
      return new Style(
          format,
          format.nullWords().stream().map(word -> word.getBytes(StandardCharsets.UTF_8)).toList(),
          locale == null ? null : new NumberStyle(locale),
          DateStyle.of(format));
    }

    boolean isNullWord(byte[] text, int start, int end) {
      for (int i = 0; i < nullWords.size(); i++) {
        byte[] word = nullWords.get(i);
        if (Arrays.equals(text, start, end, word, 0, word.length)) {
          return true;
        }
      }
      return false;
    }

    boolean hasDecimalPoint() {
      return numbers == null || numbers.hasDecimalPoint();
    }

    /** Rewrites a number without its symbol and its locale's separators. */
    String plainNumber(String value) {
      String symbol = format.symbol();
      String number = symbol == null ? value : NumberStyle.withoutSymbol(value, symbol);
      String plain = numbers == null ? number : numbers.plain(number);
      if (plain == null) {
        throw new NumberFormatException();
      }
      return plain;
    }
  }

  private final Row row;
  private final ColumnType[] types;
  private final Style[] styles;
  private final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
  private final CharBuffer decoded = CharBuffer.allocate(1024);

  public ValueParser(Row row) {
    this(row, Map.of());
  }

  /** Takes the formats by column name. A format of a column that the row lacks is not used. */
  public ValueParser(Row row, Map<String, ColumnFormat> formats) {
    this.row = row;
    types = row.schema().columns().stream().map(Column::type).toArray(ColumnType[]::new);
    styles = new Style[types.length];
    Arrays.fill(styles, Style.of(ColumnFormat.PLAIN));
    for (Map.Entry<String, ColumnFormat> format : formats.entrySet()) {
      int column = row.schema().indexOf(format.getKey());
      if (column >= 0) {
        styles[column] = Style.of(format.getValue());
      }
    }
  }

  public static boolean isNumber(ColumnType type) {
    return switch (type) {
      case INT, LONG, FLOAT, DOUBLE -> true;
      default -> false;
    };
  }

  public static boolean isInfinity(String value) {
    return INFINITY.matcher(value).matches();
  }

  /** Drops padding, and replaces the no-break spaces and typographic minus of pasted values. */
  public static String normalize(String written) {
    return written.replace('\u00a0', ' ').replace('\u202f', ' ').replace('\u2212', '-').strip();
  }

  /** Sets a column from the bytes between {@code start} and {@code end}, which it may keep. */
  public void parse(int column, byte[] text, int start, int end) throws BadValueException {
    ColumnType type = types[column];
    Style style = styles[column];
    if (style.isNullWord(text, start, end)) {
      setMissing(column);
      return;
    }
    boolean done =
        switch (type) {
          case INT, LONG -> plainInteger(column, text, start, end);
          case FLOAT, DOUBLE -> style.hasDecimalPoint() && plainDecimal(column, text, start, end);
          default -> false;
        };
    if (done) {
      return;
    }
    boolean valid = isUtf8(text, start, end);
    if (valid && type == ColumnType.STRING) {
      row.setBytes(column, text, start, end - start);
      return;
    }
    String value = new String(text, start, end - start, StandardCharsets.UTF_8);
    if (!valid) {
      throw refusal(
          column, value, "is not UTF-8. Set 'encoding' to that of the file, such as windows-1252.");
    }
    try {
      convert(column, value);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException | IOException e) {
      throw refusal(column, value, problem(type, style.format(), value.strip()));
    }
  }

  private static String problem(ColumnType type, ColumnFormat format, String value) {
    if (format.datePattern() != null) {
      return "is not a %s in the pattern %s. Correct it, or the column's format."
          .formatted(type, format.datePattern());
    }
    if (format.locale() != null) {
      return "is not a number of the type %s in the locale %s. Correct it, or the column's format."
          .formatted(type, format.locale());
    }
    return "is not %s. %s".formatted(expected(type), Remedies.of(type, value));
  }

  private void setMissing(int column) {
    if (isNumber(types[column])) {
      row.setMissingNumber(column);
    } else {
      row.setNull(column);
    }
  }

  private boolean plainInteger(int column, byte[] text, int start, int end) {
    boolean negative = start < end && text[start] == '-';
    int first = negative ? start + 1 : start;
    long digits =
        end > first && end - first <= DIGITS_OF_A_LONG ? digits(0, text, first, end) : NOT_PLAIN;
    long value = negative ? -digits : digits;
    if (digits == NOT_PLAIN || (types[column] == ColumnType.INT && value != (int) value)) {
      return false;
    }
    row.setLong(column, value);
    return true;
  }

  /** Up to 15 digits and their power of ten are exact doubles, so one division rounds rightly. */
  private boolean plainDecimal(int column, byte[] text, int start, int end) {
    boolean negative = start < end && text[start] == '-';
    int first = negative ? start + 1 : start;
    int point = first;
    while (point < end && text[point] != '.') {
      point++;
    }
    if (point == first || end - first > DIGITS_OF_A_DOUBLE) {
      return false;
    }
    long whole = digits(0, text, first, point);
    long all = whole == NOT_PLAIN ? NOT_PLAIN : digits(whole, text, point + 1, end);
    if (all == NOT_PLAIN) {
      return false;
    }
    double scale = 1;
    for (int i = point + 1; i < end; i++) {
      scale *= 10;
    }
    row.setDouble(column, (double) (negative ? -all : all) / scale);
    return true;
  }

  private static long digits(long before, byte[] text, int start, int end) {
    long value = before;
    for (int i = start; i < end; i++) {
      int digit = text[i] - '0';
      if (digit < 0 || digit > 9) {
        return NOT_PLAIN;
      }
      value = value * 10 + digit;
    }
    return value;
  }

  private boolean isUtf8(byte[] text, int start, int end) {
    int ascii = start;
    while (ascii < end && text[ascii] >= 0) {
      ascii++;
    }
    if (ascii == end) {
      return true;
    }
    ByteBuffer rest = ByteBuffer.wrap(text, ascii, end - ascii);
    decoder.reset();
    while (rest.hasRemaining()) {
      if (decoder.decode(rest, decoded.clear(), true).isError()) {
        return false;
      }
    }
    return true;
  }

  private void convert(int column, String written) throws IOException {
    String value = normalize(written);
    ColumnType type = types[column];
    Style style = styles[column];
    if (value.isEmpty() || style.format().nullWords().contains(value)) {
      setMissing(column);
      return;
    }
    switch (type) {
      case INT -> row.setLong(column, whole(style.plainNumber(value)).intValueExact());
      case LONG -> row.setLong(column, whole(style.plainNumber(value)).longValueExact());
      case FLOAT, DOUBLE -> real(column, value);
      case BOOLEAN -> row.setLong(column, truth(value));
      case BYTES -> row.setBytes(column, Base64.getDecoder().decode(value));
      case DATE -> row.setString(column, style.dates().date(value));
      case TIMESTAMP -> row.setString(column, style.dates().timestamp(value));
      case JSON -> {
        Json.MAPPER.readTree(value);
        row.setString(column, written);
      }
      case STRING -> row.setString(column, written);
    }
  }

  /** Java's own parsers also take {@code 1d}, hexadecimal, and the digits of other scripts. */
  private static String decimal(String value) {
    if (value.length() > LONGEST_NUMBER || !DECIMAL.matcher(value).matches()) {
      throw new NumberFormatException();
    }
    return value;
  }

  private static BigDecimal whole(String value) {
    BigDecimal number = new BigDecimal(decimal(value));
    if (THOUSANDS.matcher(value).matches()
        || (number.scale() < 0 && ROUNDED_BY_SPREADSHEET.matcher(value).matches())) {
      throw new ArithmeticException();
    }
    return number;
  }

  private void real(int column, String value) {
    if (value.equalsIgnoreCase("NaN")) {
      row.setMissingNumber(column);
    } else if (isInfinity(value)) {
      row.setDouble(
          column, value.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
    } else {
      double number = Double.parseDouble(decimal(styles[column].plainNumber(value)));
      if (Double.isInfinite(number)) {
        throw new ArithmeticException();
      }
      row.setDouble(column, number);
    }
  }

  private static int truth(String value) {
    Boolean truth = BooleanText.parse(value);
    if (truth == null) {
      throw new IllegalArgumentException();
    }
    return truth ? 1 : 0;
  }

  private static String expected(ColumnType type) {
    return switch (type) {
      case INT -> "an int (a whole number of 32 bits)";
      case LONG -> "a long (a whole number of 64 bits)";
      case FLOAT, DOUBLE -> "a number such as 5.3";
      case BOOLEAN -> "a boolean (true, false, yes, no, 1 or 0)";
      case BYTES -> "base64";
      case DATE -> "a date such as 2026-01-31";
      case TIMESTAMP -> "a timestamp such as 2026-01-31T09:30:00Z";
      case JSON -> "JSON";
      case STRING -> "text";
    };
  }

  private BadValueException refusal(int column, String value, String problem) {
    return new BadValueException(row.schema().columns().get(column), value, problem);
  }
}
