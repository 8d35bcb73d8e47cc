package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The SQL function through which a translated query calls Java. Its first argument names a {@link
 * Routine}, which is given the others.
 */
public final class PgFunction {
  public static final String FUNCTION = "splout_pg";

  /** The same function, under a name that tells the planner that the result is a time in UTC. */
  public static final String TIME_FUNCTION = "splout_pg_time";

  /** These are called with a NULL too. Any other routine then gives NULL without being called. */
  private static final Set<String> TAKING_NULLS =
      Set.of("array", "array_element", "positions", "string_to_array", "fail");

  private final Map<String, Routine> routines = new HashMap<>();

  /** Threads may share an instance, and with it the regular expressions that it has compiled. */
  public PgFunction() {
    ValueRoutines.addTo(routines);
    NumberRoutines.addTo(routines);
    RealRoutines.addTo(routines);
    TextRoutines.addTo(routines);
    BytesRoutines.addTo(routines);
    new RegexRoutines().addTo(routines);
    TimeRoutines.addTo(routines);
    JsonRoutines.addTo(routines);
  }

  /** Computes a result from internal forms, or fails with a {@link PgError}. */
  public @Nullable Object call(String name, List<@Nullable Object> values) {
    Routine routine = routines.get(name);
    if (routine == null) {
      throw Operands.misuse();
    }
    if (values.contains(null) && !TAKING_NULLS.contains(name)) {
      return null;
    }
    try {
      Object result = routine.apply(new Operands(values));
      if (result instanceof Boolean truth) {
        return truth ? 1L : 0L;
      }
      return result instanceof Integer number ? (Object) number.longValue() : result;
    } catch (DateTimeException outOfRange) {
      throw new PgError(SqlState.DATETIME_FIELD_OVERFLOW, "date/time field value out of range");
    } catch (ArithmeticException overflow) {
      throw new PgError(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow");
    }
  }
}
