package io.splout.server.qnode.postgres.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.server.rpc.ValueReader;
import io.splout.server.sql.postgres.value.BinaryFormat;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.TextFormat;
import java.nio.charset.CharacterCodingException;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows of SQLite's values into DataRow messages. Integers, reals and texts go from bytes to
 * bytes, and other values by way of their internal forms.
 */
public final class DataRows {
  private static final double[] POWERS_OF_TEN = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};

  private final Outbox out;

  public DataRows(Outbox out) {
    this.out = out;
  }

  /**
   * Writes the reader's next row.
   *
   * @throws PgError if a value does not fit its column's type. Nothing of the row is then sent.
   */
  public void write(ValueReader values, List<PgColumn> columns, Formats formats, ZoneId zone) {
    out.begin('D').int16(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      PgColumn column = columns.get(i);
      try {
        value(values, column, formats.isBinary(i), zone);
      } catch (PgError e) {
        out.dropUnfinished();
        throw new PgError(
            e.state(), "column \"%.100s\": %s".formatted(column.name(), e.getMessage()));
      }
    }
    out.end();
  }

  private void value(ValueReader values, PgColumn column, boolean binary, ZoneId zone) {
    PgType type = column.type();
    byte stored = values.nextType();
    if (stored == ValueReader.NULL) {
      values.skip();
      out.int32(-1);
    } else if (stored == ValueReader.INTEGER && type == PgType.INT8) {
      if (binary) {
        out.int32(Long.BYTES).int64(values.nextInteger());
      } else {
        decimal(values.nextInteger(), 0);
      }
    } else if (stored == ValueReader.REAL && type == PgType.FLOAT8) {
      double real = values.nextReal();
      if (binary) {
        out.int32(Long.BYTES).int64(Double.doubleToRawLongBits(real));
      } else if (!shortReal(real)) {
        formatted(real, column, false, zone);
      }
    } else if (stored == ValueReader.TEXT && (type == PgType.TEXT || type == PgType.VARCHAR)) {
      int length = values.nextLength();
      int at = out.int32(length).reserve(length);
      values.copyNext(out.array(), at);
      Utf8.require(out.array(), at, at + length);
    } else {
      formatted(Objects.requireNonNull(read(values)), column, binary, zone);
    }
  }

  /** Reads one value in its internal form, and fails if it is text that PostgreSQL cannot hold. */
  public static @Nullable Object read(ValueReader values) {
    if (values.nextType() == ValueReader.TEXT) {
      byte[] text = new byte[values.nextLength()];
      values.copyNext(text, 0);
      Utf8.require(text, 0, text.length);
      return new String(text, UTF_8);
    }
    try {
      return values.next();
    } catch (CharacterCodingException e) {
      throw new IllegalStateException("Only text is decoded", e);
    }
  }

  private void formatted(Object value, PgColumn column, boolean binary, ZoneId zone) {
    byte[] bytes =
        binary
            ? BinaryFormat.write(column.type(), column.scale(), value)
            : TextFormat.write(column.type(), column.scale(), value, zone).getBytes(UTF_8);
    out.int32(bytes.length).put(bytes);
  }

  /**
   * Writes a real that has few decimals, such as a price, and tells whether it was one. No two
   * decimals of up to 15 digits give the same double, so the first that gives this one is its
   * shortest form. PostgreSQL uses an exponent outside this range.
   */
  private boolean shortReal(double real) {
    if (Math.abs(real) >= 1e-4) {
      for (int decimals = 0; decimals < POWERS_OF_TEN.length; decimals++) {
        double digits = Math.rint(real * POWERS_OF_TEN[decimals]);
        if (Math.abs(digits) < 1e15 && digits / POWERS_OF_TEN[decimals] == real) {
          decimal((long) digits, decimals);
          return true;
        }
      }
    }
    return false;
  }

  /** Writes a number as text, with a point before its last {@code decimals} digits. */
  private void decimal(long number, int decimals) {
    int digits = 1;
    for (long rest = number / 10; rest != 0; rest /= 10) {
      digits++;
    }
    digits = Math.max(digits, decimals + 1);
    int length = digits + (number < 0 ? 1 : 0) + (decimals > 0 ? 1 : 0);
    int at = out.int32(length).reserve(length) + length;
    byte[] bytes = out.array();
    long rest = number;
    for (int i = 1; i <= digits; i++) {
      bytes[--at] = (byte) ('0' + Math.abs(rest % 10));
      rest /= 10;
      if (i == decimals) {
        bytes[--at] = '.';
      }
    }
    if (number < 0) {
      bytes[at - 1] = '-';
    }
  }
}
