package io.splout.server.sql.postgres.value;

import static io.splout.server.sql.postgres.value.PgType.BOOL;
import static io.splout.server.sql.postgres.value.PgType.CHAR;
import static io.splout.server.sql.postgres.value.PgType.FLOAT4;
import static io.splout.server.sql.postgres.value.PgType.FLOAT8;
import static io.splout.server.sql.postgres.value.PgType.INT2;
import static io.splout.server.sql.postgres.value.PgType.INT4;
import static io.splout.server.sql.postgres.value.PgType.INT8;
import static io.splout.server.sql.postgres.value.PgType.JSON;
import static io.splout.server.sql.postgres.value.PgType.JSONB;
import static io.splout.server.sql.postgres.value.PgType.NAME;
import static io.splout.server.sql.postgres.value.PgType.NUMERIC;
import static io.splout.server.sql.postgres.value.PgType.NUMERIC_ARRAY;
import static io.splout.server.sql.postgres.value.PgType.OID;
import static io.splout.server.sql.postgres.value.PgType.REGCLASS;
import static io.splout.server.sql.postgres.value.PgType.REGNAMESPACE;
import static io.splout.server.sql.postgres.value.PgType.REGTYPE;
import static io.splout.server.sql.postgres.value.PgType.TEXT;
import static io.splout.server.sql.postgres.value.PgType.TIMESTAMPTZ;
import static io.splout.server.sql.postgres.value.PgType.UNKNOWN;
import static io.splout.server.sql.postgres.value.PgType.VARCHAR;

import io.splout.server.sql.postgres.value.PgType.Category;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Set;

/** PostgreSQL's explicit casts, except those that look a name up in the catalog. */
public final class Casts {
  private static final Set<PgType> ARITHMETIC = Set.of(INT2, INT4, INT8, NUMERIC, FLOAT4, FLOAT8);
  private static final Set<PgType> LOOKED_UP = Set.of(REGCLASS, REGTYPE, REGNAMESPACE);
  private static final MathContext FLOAT4_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);

  private Casts() {}

  public static boolean exists(PgType from, PgType to) {
    if (from == to) {
      return true;
    }
    if (isString(from) || isString(to)) {
      return !isLookedUp(from) && !isLookedUp(to);
    }
    if (from.isArray() || to.isArray()) {
      return from.isArray()
          && to.isArray()
          && !to.isVector()
          && exists(from.element(), to.element());
    }
    return switch (from) {
      case BOOL, CHAR -> to == INT4;
      case INT2, INT8 -> to.category() == Category.NUMBER;
      case INT4 -> to.category() == Category.NUMBER || to == BOOL || to == CHAR;
      case NUMERIC, FLOAT4, FLOAT8 -> ARITHMETIC.contains(to);
      case OID -> to == INT4 || to == INT8 || LOOKED_UP.contains(to);
      case REGCLASS, REGTYPE, REGNAMESPACE -> to == INT4 || to == INT8 || to == OID;
      case DATE, TIMESTAMP, TIMESTAMPTZ -> to.category() == Category.TIME;
      case JSON -> to == JSONB;
      case JSONB -> to == JSON || to == BOOL || ARITHMETIC.contains(to);
      default -> false;
    };
  }

  private static boolean isString(PgType type) {
    return type == TEXT || type == VARCHAR || type == NAME || type == UNKNOWN;
  }

  private static boolean isLookedUp(PgType type) {
    return LOOKED_UP.contains(type.isArray() ? type.element() : type);
  }

  /**
   * Converts one internal form to another, or fails with a {@link PgError}.
   *
   * @param scale the scale of the value, if it is a numeric. See {@link PgColumn#scale}.
   */
  public static Object cast(Object value, PgType from, int scale, PgType to, ZoneId zone) {
    if (!exists(from, to)) {
      throw new PgError(
          SqlState.CANNOT_COERCE, "cannot cast type " + from.sqlName() + " to " + to.sqlName());
    }
    if (from == to) {
      return value;
    }
    if (from == BOOL && (to == TEXT || to == VARCHAR)) {
      return String.valueOf(TextFormat.truth(value));
    }
    if (isString(from) || isString(to) || to == JSON || to == JSONB) {
      return TextFormat.read(to, exactText(value, from, scale, zone), zone);
    }
    if (from.isArray()) {
      PgArrayBuilder array = new PgArrayBuilder();
      for (Object element : PgArrays.elements(TextFormat.text(value, from))) {
        array.add(
            element == null ? null : cast(element, from.element(), scale, to.element(), zone));
      }
      return array.internal();
    }
    return switch (from) {
      case BOOL -> TextFormat.truth(value) ? 1L : 0L;
      case CHAR -> (long) BinaryFormat.write(from, scale, value)[0];
      case NUMERIC -> fromNumeric(value, to);
      case FLOAT4, FLOAT8 -> fromReal(PgNumbers.real(value), from, to);
      case DATE, TIMESTAMP, TIMESTAMPTZ -> fromTime(PgTimes.parse(value, from), from, to, zone);
      case JSONB -> fromJsonb(PgJson.parse(TextFormat.text(value, from)), to);
      default -> fromInteger(PgNumbers.integer(value, from), from, to);
    };
  }

  /** Prints a value that goes on as text, where even a zero at the end of a number matters. */
  public static String exactText(Object value, PgType type, int scale, ZoneId zone) {
    if (scale == PgColumn.ANY_SCALE && (type == NUMERIC || type == NUMERIC_ARRAY)) {
      throw new PgError(
          SqlState.FEATURE_NOT_SUPPORTED,
          "A cast to text of a numeric whose scale varies is not supported by Splout."
              + " Give it a scale first, as in round(x, 2).");
    }
    return TextFormat.write(type, scale, value, zone);
  }

  private static Object fromInteger(long value, PgType from, PgType to) {
    return switch (to) {
      case BOOL -> value == 0 ? 0L : 1L;
      case CHAR -> {
        if (value != (byte) value) {
          throw PgNumbers.outOfRange(to);
        }
        yield BinaryFormat.read(to, ByteBuffer.wrap(new byte[] {(byte) value}));
      }
      case INT2, INT4, INT8 ->
          PgNumbers.integer(to == INT4 && !from.isInteger() ? (int) value : value, to);
      case NUMERIC -> value;
      case FLOAT4 -> (double) (float) value;
      case FLOAT8 -> (double) value;
      default -> from == INT8 ? PgNumbers.integer(value, to) : PgNumbers.oid(value);
    };
  }

  private static Object fromNumeric(Object value, PgType to) {
    return switch (to) {
      case FLOAT8 -> PgNumbers.real(value);
      case FLOAT4 ->
          value instanceof Long whole
              ? (double) whole.floatValue()
              : (double) PgNumbers.single(PgNumbers.real(value));
      default -> PgNumbers.rounded(PgNumbers.decimal(value), to);
    };
  }

  private static Object fromReal(double value, PgType from, PgType to) {
    return switch (to) {
      case FLOAT4 -> (double) PgNumbers.single(value);
      case FLOAT8 -> value;
      case NUMERIC ->
          from == FLOAT4 && Double.isFinite(value)
              ? PgNumbers.nearest(new BigDecimal(value, FLOAT4_DIGITS))
              : PgNumbers.numeric(value);
      default -> {
        double whole = Math.rint(value);
        if (whole < -0x1p63 || whole >= 0x1p63) {
          throw PgNumbers.outOfRange(to);
        }
        yield PgNumbers.integer((long) whole, to);
      }
    };
  }

  private static String fromTime(LocalDateTime time, PgType from, PgType to, ZoneId zone) {
    if (from == TIMESTAMPTZ) {
      return PgTimes.internal(PgTimes.inZone(time, zone).toLocalDateTime(), to);
    }
    return PgTimes.internal(to == TIMESTAMPTZ ? PgTimes.toUtc(time, zone) : time, to);
  }

  private static Object fromJsonb(Object json, PgType to) {
    if (to == BOOL && json instanceof Boolean truth) {
      return truth ? 1L : 0L;
    }
    if (to != BOOL && json instanceof BigDecimal number) {
      if (to.isInteger()) {
        return PgNumbers.rounded(number, to);
      }
      return to == NUMERIC ? PgNumbers.nearest(number) : PgNumbers.readReal(number.toString(), to);
    }
    throw new PgError(
        SqlState.INVALID_PARAMETER_VALUE, "cannot cast this jsonb value to type " + to.sqlName());
  }
}
