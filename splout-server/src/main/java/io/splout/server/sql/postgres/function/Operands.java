package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.PgArrays;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgInterval;
import io.splout.server.sql.postgres.value.PgNumbers;
import io.splout.server.sql.postgres.value.PgTimes;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.postgres.value.TextFormat;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments of a {@link Routine}. Anyone can call one in SQL, so each is checked when read. */
record Operands(List<@Nullable Object> values) {
  static PgError misuse() {
    return new PgError(
        SqlState.UNDEFINED_FUNCTION,
        PgFunction.FUNCTION + "() is for the QNode's own use. Leave it out of the query.");
  }

  static PgError invalid(String message) {
    return new PgError(SqlState.INVALID_PARAMETER_VALUE, message);
  }

  /** Tells whether this argument is given and is not NULL. */
  boolean has(int index) {
    return index < values.size() && values.get(index) != null;
  }

  Object value(int index) {
    Object value = index < values.size() ? values.get(index) : null;
    if (value == null) {
      throw misuse();
    }
    return value;
  }

  String text(int index) {
    return TextFormat.text(value(index), PgType.TEXT);
  }

  byte[] bytes(int index) {
    return TextFormat.bytes(value(index));
  }

  int int4(int index) {
    return (int) PgNumbers.integer(value(index), PgType.INT4);
  }

  long int8(int index) {
    return PgNumbers.integer(value(index), PgType.INT8);
  }

  double real(int index) {
    return PgNumbers.real(value(index));
  }

  BigDecimal decimal(int index) {
    return PgNumbers.decimal(value(index));
  }

  /**
   * Reads a number of digits after the point. It is cut to 1,000 either way, since no real has
   * digits that far out.
   */
  int scale(int index) {
    return Math.max(-1000, Math.min(1000, int4(index)));
  }

  /** Reads a date or a timestamp, as {@link PgTimes} holds it. */
  LocalDateTime time(int index) {
    return PgTimes.parse(text(index));
  }

  PgType timeType(int index) {
    return PgTimes.typeOf(text(index));
  }

  /** Reads a time as the clocks of a zone show it. One without a zone stays as it is. */
  OffsetDateTime clock(int index, int zoneIndex) {
    return timeType(index) == PgType.TIMESTAMPTZ
        ? PgTimes.inZone(time(index), zone(zoneIndex))
        : time(index).atOffset(ZoneOffset.UTC);
  }

  PgInterval interval(int index) {
    return PgInterval.parse(value(index));
  }

  List<@Nullable Object> array(int index) {
    return PgArrays.elements(text(index));
  }

  /** Reads the id of a zone, and gives UTC if it is left out. */
  ZoneId zone(int index) {
    return has(index) ? ZoneId.of(text(index)) : ZoneOffset.UTC;
  }

  PgType type(int index) {
    PgType type = PgType.named(text(index));
    if (type == null) {
      throw misuse();
    }
    return type;
  }
}
