package io.splout.server.sql.postgres.function;

import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides jsonb's operator {@code @>}, for values that {@link PgJson} has parsed. */
final class JsonContainment {
  /** Each element of one array may be compared with each one of another. */
  private static final int MAX_COMPARISONS = 20_000_000;

  private int comparisons;

  private JsonContainment() {}

  /** At the top, and only there, an array also contains a scalar that is one of its elements. */
  static boolean holds(Object whole, Object part) {
    boolean isScalarInArray =
        whole instanceof List && !(part instanceof List || part instanceof Map);
    return new JsonContainment().contains(whole, isScalarInArray ? List.of(part) : part);
  }

  private boolean contains(@Nullable Object whole, Object part) {
    if (++comparisons > MAX_COMPARISONS) {
      throw new PgError(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "The JSON values are too large for @> or <@.");
    }
    if (whole instanceof Map<?, ?> members && part instanceof Map<?, ?> wanted) {
      for (Map.Entry<?, ?> member : wanted.entrySet()) {
        if (!contains(members.get(member.getKey()), member.getValue())) {
          return false;
        }
      }
      return true;
    }
    if (whole instanceof List<?> elements && part instanceof List<?> wanted) {
      for (Object element : wanted) {
        if (!anyContains(elements, element)) {
          return false;
        }
      }
      return true;
    }
    if (whole instanceof BigDecimal number && part instanceof BigDecimal wanted) {
      return number.compareTo(wanted) == 0;
    }
    return part.equals(whole);
  }

  private boolean anyContains(List<?> elements, Object part) {
    for (Object element : elements) {
      if (contains(element, part)) {
        return true;
      }
    }
    return false;
  }
}
