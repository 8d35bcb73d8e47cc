package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.Casts;
import io.splout.server.sql.postgres.value.PgArrayBuilder;
import io.splout.server.sql.postgres.value.PgArrays;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgJson;
import io.splout.server.sql.postgres.value.PgNumbers;
import io.splout.server.sql.postgres.value.PgTimes;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SizeLimits;
import io.splout.server.sql.postgres.value.SqlState;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The routines behind SQL's own syntax, such as casts and arrays. */
final class ValueRoutines {
  private ValueRoutines() {}

  static void addTo(Map<String, Routine> all) {
    all.put("cast", in -> Casts.cast(in.value(0), in.type(1), in.scale(2), in.type(3), in.zone(4)));
    all.put("to_json", in -> PgJson.of(in.value(0), in.type(1), in.scale(2), in.zone(3)));
    all.put("glob", in -> LikePatterns.toGlob(in.text(0), in.text(1)));
    all.put(
        "numeric", in -> in.value(0) instanceof Long whole ? whole : PgNumbers.numeric(in.real(0)));
    all.put("fit_numeric", in -> fitNumeric(in.decimal(0), in.int4(1), in.scale(2)));
    all.put("fit_time", in -> PgTimes.internal(fitTime(in.time(0), in.int4(1)), in.timeType(0)));
    all.put("row_count", in -> PgNumbers.rowCount(in.int8(0)));
    all.put("fail", ValueRoutines::fail);
    all.put("array", in -> PgArrays.of(in.values()));
    all.put("array_element", in -> PgArrays.element(in.has(0) ? in.value(0) : null));
    all.put("array_get", in -> element(in.array(0), in.int8(1)));
    all.put("positions", ValueRoutines::positions);
    all.put("array_to_string", in -> join(in.array(0), in.type(1), in.text(2), in.zone(3)));
  }

  private static Object fail(Operands in) {
    PgError error =
        PgError.fromTagged("SQLSTATE " + in.text(0) + ": " + (in.has(1) ? in.value(1) : ""));
    throw error == null ? Operands.misuse() : error;
  }

  private static Object fitNumeric(BigDecimal value, int precision, int scale) {
    BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
    if (rounded.precision() > precision) {
      throw new PgError(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "numeric field overflow");
    }
    return PgNumbers.numeric(rounded);
  }

  /** PostgreSQL rounds a half away from its epoch, and so downwards before the year 2000. */
  private static LocalDateTime fitTime(LocalDateTime time, int digits) {
    BigDecimal fraction =
        BigDecimal.valueOf(time.get(ChronoField.NANO_OF_SECOND), 9)
            .setScale(
                Math.max(0, Math.min(digits, 6)),
                time.isBefore(PgTimes.POSTGRES_EPOCH)
                    ? RoundingMode.HALF_DOWN
                    : RoundingMode.HALF_UP);
    return time.withNano(0).plusNanos(fraction.movePointRight(9).longValue());
  }

  private static @Nullable Object element(List<@Nullable Object> elements, long index) {
    return index >= 0 && index < elements.size() ? elements.get((int) index) : null;
  }

  private static String positions(Operands in) {
    int longest = 0;
    for (int i = 0; i < in.values().size(); i++) {
      longest = Math.max(longest, in.has(i) ? in.array(i).size() : 0);
    }
    PgArrayBuilder positions = new PgArrayBuilder();
    IntStream.range(0, longest).forEach(positions::add);
    return positions.internal();
  }

  private static String join(
      List<@Nullable Object> elements, PgType type, String separator, ZoneId zone) {
    StringJoiner text = new StringJoiner(separator);
    for (Object element : elements) {
      if (element != null) {
        text.add(Casts.exactText(element, type, PgColumn.ANY_SCALE, zone));
        SizeLimits.requireBytes(text.length());
      }
    }
    return text.toString();
  }
}
