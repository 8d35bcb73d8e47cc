package io.splout.server.sql.postgres.value;

import static io.splout.server.sql.postgres.value.PgTimes.MICROS_PER_DAY;
import static io.splout.server.sql.postgres.value.PgTimes.POSTGRES_EPOCH;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts between internal forms and the binary format of PostgreSQL's protocol. */
public final class BinaryFormat {
  private static final int JSONB_VERSION = 1;

  /** A numeric's digits are in base 10,000, so each stands for four decimal digits. */
  private static final BigInteger BASE = BigInteger.valueOf(10_000);

  private static final int DECIMALS_PER_DIGIT = 4;
  private static final int MAX_DIGITS = 500;
  private static final short NEGATIVE = 0x4000;

  private BinaryFormat() {}

  /** Reads all that remains of the buffer, and returns its internal form. */
  public static Object read(PgType type, ByteBuffer value) {
    try {
      Object read = readValue(type, value);
      if (!value.hasRemaining()) {
        return read;
      }
    } catch (BufferUnderflowException tooShort) {
      throw malformed(type);
    }
    throw malformed(type);
  }

  private static Object readValue(PgType type, ByteBuffer in) {
    return switch (type) {
      case BOOL -> in.get() == 0 ? 0L : 1L;
      case INT2 -> (long) in.getShort();
      case INT4 -> (long) in.getInt();
      case INT8 -> in.getLong();
      case OID, REGCLASS, REGTYPE, REGNAMESPACE -> Integer.toUnsignedLong(in.getInt());
      case NUMERIC -> readNumeric(in);
      case FLOAT4, FLOAT8 -> {
        double real = type == PgType.FLOAT4 ? in.getFloat() : in.getDouble();
        if (Double.isNaN(real)) {
          throw PgNumbers.notANumber();
        }
        yield real;
      }
      case CHAR -> {
        byte code = in.get();
        yield TextFormat.read(
            type, code == 0 ? "" : Character.toString(code & 0xFF), ZoneOffset.UTC);
      }
      case NAME, VARCHAR, TEXT, UNKNOWN, JSON, JSONB, VOID, RECORD -> {
        if (type == PgType.JSONB && in.get() != JSONB_VERSION) {
          throw malformed(type);
        }
        yield TextFormat.read(type, utf8(in), ZoneOffset.UTC);
      }
      case BYTEA -> {
        byte[] bytes = new byte[in.remaining()];
        in.get(bytes);
        yield bytes;
      }
      case DATE -> PgTimes.internal(POSTGRES_EPOCH.plusDays(in.getInt()), type);
      case TIMESTAMP, TIMESTAMPTZ ->
          PgTimes.internal(PgTimes.plusMicros(POSTGRES_EPOCH, in.getLong()), type);
      case INTERVAL -> {
        long micros = in.getLong();
        int days = in.getInt();
        yield new PgInterval(in.getInt(), days, micros).internal();
      }
      default -> readArray(type, in);
    };
  }

  /** Decodes all that remains of the buffer, and fails unless it is UTF-8. */
  public static String utf8(ByteBuffer in) {
    try {
      return UTF_8.newDecoder().decode(in).toString();
    } catch (CharacterCodingException malformed) {
      throw new PgError(
          SqlState.CHARACTER_NOT_IN_REPERTOIRE, "invalid byte sequence for encoding \"UTF8\"");
    }
  }

  private static Object readNumeric(ByteBuffer in) {
    int count = Short.toUnsignedInt(in.getShort());
    int weight = in.getShort();
    short sign = in.getShort();
    int scale = in.getShort();
    if (sign != 0 && sign != NEGATIVE) {
      throw PgError.unsupported("A numeric that is NaN or infinite", -1);
    }
    if (count > MAX_DIGITS || Math.abs(weight) > MAX_DIGITS) {
      throw PgNumbers.tooManyDigits();
    }
    BigInteger digits = BigInteger.ZERO;
    for (int i = 0; i < count; i++) {
      int digit = in.getShort();
      if (digit < 0 || digit >= BASE.intValue() || scale < 0) {
        throw malformed(PgType.NUMERIC);
      }
      digits = digits.multiply(BASE).add(BigInteger.valueOf(digit));
    }
    BigDecimal size = new BigDecimal(digits, (count - 1 - weight) * DECIMALS_PER_DIGIT);
    size = size.setScale(Math.min(scale, size.scale()), RoundingMode.DOWN);
    return size.signum() == 0 ? (Object) 0L : PgNumbers.nearest(sign == 0 ? size : size.negate());
  }

  private static String readArray(PgType type, ByteBuffer in) {
    int dimensions = in.getInt();
    in.getInt(); // This says whether there are NULLs, which the elements show anyway.
    if (in.getInt() != type.element().oid()) {
      throw new PgError(
          SqlState.DATATYPE_MISMATCH,
          "binary data has the wrong type of element for " + type.sqlName());
    }
    int count = dimensions == 0 ? 0 : in.getInt();
    if (dimensions < 0 || count < 0) {
      throw malformed(type);
    }
    if (dimensions > 1 || (dimensions == 1 && in.getInt() != firstPosition(type) && count > 0)) {
      throw PgArrays.severalDimensions();
    }
    PgArrayBuilder array = new PgArrayBuilder();
    for (int i = 0; i < count; i++) {
      int length = in.getInt();
      if (length < -1 || length > in.remaining()) {
        throw malformed(type);
      }
      array.add(length < 0 ? null : read(type.element(), in.slice(in.position(), length)));
      in.position(in.position() + Math.max(length, 0));
    }
    return array.internal();
  }

  /**
   * Writes a value, or fails with a {@link PgError} if it does not fit the type.
   *
   * @param scale see {@link PgColumn#scale}
   */
  public static byte[] write(PgType type, int scale, Object value) {
    return switch (type) {
      case BOOL -> new byte[] {(byte) (TextFormat.truth(value) ? 1 : 0)};
      case INT2 -> ByteBuffer.allocate(2).putShort((short) PgNumbers.integer(value, type)).array();
      case INT4, OID -> int32((int) PgNumbers.integer(value, type));
      case REGCLASS, REGTYPE, REGNAMESPACE -> {
        if (value instanceof String) {
          throw PgError.unsupported("The binary format of " + type.sqlName(), -1);
        }
        yield int32((int) PgNumbers.integer(value, type));
      }
      case INT8 -> int64(PgNumbers.integer(value, type));
      case NUMERIC -> writeNumeric(PgNumbers.shown(value, scale));
      case FLOAT4 -> int32(Float.floatToIntBits(PgNumbers.single(PgNumbers.real(value))));
      case FLOAT8 -> int64(Double.doubleToLongBits(PgNumbers.real(value)));
      case CHAR -> Arrays.copyOf(TextFormat.text(value, type).getBytes(UTF_8), 1);
      case NAME, VARCHAR, TEXT, UNKNOWN, JSON -> TextFormat.text(value, type).getBytes(UTF_8);
      case JSONB -> ((char) JSONB_VERSION + TextFormat.text(value, type)).getBytes(UTF_8);
      case BYTEA -> TextFormat.bytes(value);
      case DATE -> int32((int) (micros(value, type) / MICROS_PER_DAY));
      case TIMESTAMP, TIMESTAMPTZ -> int64(micros(value, type));
      case INTERVAL -> {
        PgInterval interval = PgInterval.parse(value);
        ByteBuffer out = ByteBuffer.allocate(type.size()).putLong(interval.micros());
        yield out.putInt(interval.days()).putInt(interval.months()).array();
      }
      case VOID -> new byte[0];
      case RECORD -> throw PgError.unsupported("The binary format of a record", -1);
      default -> writeArray(type, scale, PgArrays.elements(TextFormat.text(value, type)));
    };
  }

  private static long micros(Object value, PgType type) {
    return PgTimes.microsBetween(POSTGRES_EPOCH, PgTimes.parse(value, type));
  }

  private static byte[] writeNumeric(BigDecimal value) {
    int fractionDigits = (value.scale() + DECIMALS_PER_DIGIT - 1) / DECIMALS_PER_DIGIT;
    BigInteger rest =
        value.abs().movePointRight(fractionDigits * DECIMALS_PER_DIGIT).toBigInteger();
    Deque<Short> digits = new ArrayDeque<>();
    int count = 0;
    while (rest.signum() > 0) {
      short digit = rest.mod(BASE).shortValue();
      if (digit != 0 || !digits.isEmpty()) {
        digits.addFirst(digit);
      }
      rest = rest.divide(BASE);
      count++;
    }
    ByteBuffer out = ByteBuffer.allocate(Short.BYTES * (4 + digits.size()));
    out.putShort((short) digits.size());
    out.putShort((short) (count == 0 ? 0 : count - 1 - fractionDigits));
    out.putShort(value.signum() < 0 ? NEGATIVE : 0).putShort((short) value.scale());
    digits.forEach(out::putShort);
    return out.array();
  }

  private static byte[] writeArray(PgType type, int scale, List<@Nullable Object> elements) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    boolean hasDimension = !elements.isEmpty() || type.isVector();
    out.writeBytes(int32(hasDimension ? 1 : 0));
    out.writeBytes(int32(elements.contains(null) ? 1 : 0));
    out.writeBytes(int32(type.element().oid()));
    if (hasDimension) {
      out.writeBytes(int32(elements.size()));
      out.writeBytes(int32(firstPosition(type)));
    }
    for (Object element : elements) {
      byte[] bytes = element == null ? new byte[0] : write(type.element(), scale, element);
      out.writeBytes(int32(element == null ? -1 : bytes.length));
      out.writeBytes(bytes);
      SizeLimits.requireBytes(out.size());
    }
    return out.toByteArray();
  }

  private static int firstPosition(PgType type) {
    return type.isVector() ? 0 : 1;
  }

  private static byte[] int32(int value) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(value).array();
  }

  private static byte[] int64(long value) {
    return ByteBuffer.allocate(Long.BYTES).putLong(value).array();
  }

  private static PgError malformed(PgType type) {
    return new PgError(
        SqlState.INVALID_BINARY_REPRESENTATION,
        "incorrect binary data format for type " + type.sqlName());
  }
}
