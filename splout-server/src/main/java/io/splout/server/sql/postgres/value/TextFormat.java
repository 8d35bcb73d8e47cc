package io.splout.server.sql.postgres.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Converts between internal forms and the text that PostgreSQL reads and prints. */
public final class TextFormat {
  private static final int MAX_NAME_BYTES = 63;
  private static final Pattern OCTAL = Pattern.compile("[0-3][0-7][0-7]");

  private TextFormat() {}

  /** Returns the internal form, or fails with a {@link PgError}. */
  public static Object read(PgType type, String text, ZoneId zone) {
    return switch (type) {
      case BOOL -> readBoolean(text);
      case INT2, INT4, INT8, OID -> PgNumbers.readInteger(text, type);
      case REGCLASS, REGTYPE, REGNAMESPACE -> {
        if (text.isEmpty() || !Character.isDigit(text.charAt(0))) {
          throw PgError.unsupported("A name for a " + type.sqlName() + " without a cast", -1);
        }
        yield PgNumbers.readInteger(text, type);
      }
      case NUMERIC -> PgNumbers.readNumeric(text);
      case FLOAT4, FLOAT8 -> PgNumbers.readReal(text, type);
      case CHAR -> readChar(text);
      case NAME -> readName(text(text, type));
      case VARCHAR, TEXT, UNKNOWN -> text(text, type);
      case BYTEA -> text.startsWith("\\x") ? readHex(text.substring(2)) : readEscaped(text);
      case DATE, TIMESTAMP, TIMESTAMPTZ -> TimeFormat.read(type, text, zone);
      case INTERVAL -> IntervalFormat.read(text).internal();
      case JSON ->
          PgJson.read(
              text,
              parser -> {
                parser.skipChildren();
                return text;
              });
      case JSONB -> PgJson.normalized(text);
      case VOID -> "";
      case RECORD -> throw PgError.unsupported("A record as input", -1);
      default -> ArrayFormat.read(type, text, zone);
    };
  }

  /**
   * Prints a value, or fails with a {@link PgError} if it does not fit the type.
   *
   * @param scale see {@link PgColumn#scale}
   */
  public static String write(PgType type, int scale, Object value, ZoneId zone) {
    return switch (type) {
      case BOOL -> truth(value) ? "t" : "f";
      case INT2, INT4, INT8, OID -> Long.toString(PgNumbers.integer(value, type));
      // The query has looked the name up already if there is one.
      case REGCLASS, REGTYPE, REGNAMESPACE ->
          value instanceof String name ? name : Long.toString(PgNumbers.integer(value, type));
      case NUMERIC -> PgNumbers.shown(value, scale).toPlainString();
      case FLOAT4, FLOAT8 -> PgNumbers.writeReal(PgNumbers.real(value), type);
      case CHAR, NAME, VARCHAR, TEXT, UNKNOWN, JSON, JSONB -> text(value, type);
      case BYTEA -> "\\x" + HexFormat.of().formatHex(bytes(value));
      case DATE, TIMESTAMP, TIMESTAMPTZ -> TimeFormat.write(type, value, zone, false);
      case INTERVAL -> IntervalFormat.write(PgInterval.parse(value));
      case VOID -> "";
      case RECORD ->
          PgArrays.elements(text(value, type)).stream()
              .map(TextFormat::writeField)
              .collect(Collectors.joining(",", "(", ")"));
      default -> ArrayFormat.write(type, scale, text(value, type), zone);
    };
  }

  /** A record does not say what types its fields have, and only an integer shows its own. */
  private static String writeField(@Nullable Object field) {
    if (field != null && !(field instanceof Long)) {
      throw PgError.unsupported("A record of anything but integers as a result", -1);
    }
    return Objects.toString(field, "");
  }

  static boolean truth(Object value) {
    if (value instanceof Long number && (number == 0 || number == 1)) {
      return number == 1;
    }
    throw TypeErrors.mismatch(value, PgType.BOOL);
  }

  /** Returns a value that must be text, which in PostgreSQL never has a NUL. */
  public static String text(Object value, PgType type) {
    if (!(value instanceof String text)) {
      throw TypeErrors.mismatch(value, type);
    }
    if (text.indexOf(0) >= 0) {
      throw new PgError(
          SqlState.CHARACTER_NOT_IN_REPERTOIRE,
          "invalid byte sequence for encoding \"UTF8\": 0x00");
    }
    return text;
  }

  public static byte[] bytes(Object value) {
    if (value instanceof byte[] bytes) {
      return bytes;
    }
    throw TypeErrors.mismatch(value, PgType.BYTEA);
  }

  /** PostgreSQL accepts any prefix of its words for true and false that is not ambiguous. */
  private static long readBoolean(String text) {
    return switch (text.trim().toLowerCase(Locale.ROOT)) {
      case "t", "tr", "tru", "true", "y", "ye", "yes", "on", "1" -> 1;
      case "f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0" -> 0;
      default -> throw TypeErrors.invalidInput(text, PgType.BOOL);
    };
  }

  private static String readChar(String text) {
    if (!text.isEmpty()
        && (text.charAt(0) > 127 || (text.charAt(0) == '\\' && text.length() > 1))) {
      throw PgError.unsupported("A \"char\" that is escaped or is not ASCII", -1);
    }
    return text.isEmpty() ? "" : text.substring(0, 1);
  }

  private static String readName(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length <= MAX_NAME_BYTES) {
      return text;
    }
    int end = MAX_NAME_BYTES;
    while ((bytes[end] & 0xC0) == 0x80) {
      end--;
    }
    return new String(bytes, 0, end, UTF_8);
  }

  /** Reads pairs of hexadecimal digits, with any spaces between the pairs. */
  public static byte[] readHex(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length() / 2);
    int i = 0;
    while (i < text.length()) {
      if (" \t\n\r".indexOf(text.charAt(i)) >= 0) {
        i++;
      } else if (i + 1 < text.length()
          && HexFormat.isHexDigit(text.charAt(i))
          && HexFormat.isHexDigit(text.charAt(i + 1))) {
        bytes.write(HexFormat.fromHexDigits(text, i, i + 2));
        i += 2;
      } else {
        throw new PgError(SqlState.INVALID_PARAMETER_VALUE, "invalid hexadecimal data");
      }
    }
    return bytes.toByteArray();
  }

  /** Reads bytea's escape format, where a backslash comes before another or an octal number. */
  public static byte[] readEscaped(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
    int start = 0;
    for (int i = text.indexOf('\\'); i >= 0; i = text.indexOf('\\', start)) {
      bytes.writeBytes(text.substring(start, i).getBytes(UTF_8));
      if (text.startsWith("\\", i + 1)) {
        bytes.write('\\');
        start = i + 2;
      } else if (OCTAL.matcher(text).region(i + 1, text.length()).lookingAt()) {
        start = i + 4;
        bytes.write(Integer.parseInt(text, i + 1, start, 8));
      } else {
        throw TypeErrors.invalidInput(text, PgType.BYTEA);
      }
    }
    bytes.writeBytes(text.substring(start).getBytes(UTF_8));
    return bytes.toByteArray();
  }
}
