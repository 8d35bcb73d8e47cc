package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.TimeField;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** Works out how many digits after the point PostgreSQL gives a numeric result. */
final class Scales {
  private static final int MOST_DIGITS = 1000;

  private Scales() {}

  /** Returns {@link PgColumn#ANY_SCALE} where the digits depend on the values. */
  static int of(String function, List<Value> arguments) {
    int scale =
        switch (function) {
          case "+", "-", "%", "@", "mod", "abs" -> fromArguments(arguments, Math::max);
          case "*" -> fromArguments(arguments, Integer::sum);
          case "ceil", "ceiling", "floor", "sign", "div" -> 0;
          case "round", "trunc" -> arguments.size() == 1 ? 0 : asked(arguments.get(1));
          case "extract" -> ofField(arguments.get(0), arguments.get(1).type());
          default -> PgColumn.ANY_SCALE;
        };
    return scale > MOST_DIGITS ? PgColumn.ANY_SCALE : scale;
  }

  private static int fromArguments(List<Value> arguments, IntBinaryOperator combine) {
    return arguments.stream().anyMatch(argument -> argument.scale() < 0)
        ? PgColumn.ANY_SCALE
        : arguments.stream().mapToInt(Value::scale).reduce(0, combine);
  }

  private static int asked(Value digits) {
    return digits.constant() instanceof Long count
        ? Math.max(0, count.intValue())
        : PgColumn.ANY_SCALE;
  }

  private static int ofField(Value field, PgType source) {
    if (!(field.constant() instanceof String name)) {
      return PgColumn.ANY_SCALE;
    }
    TimeField unit = TimeField.named(name);
    // An unknown unit fails when the query runs, so its scale does not matter.
    if (unit == null || source == PgType.DATE) {
      return 0;
    }
    return switch (unit) {
      case EPOCH, SECOND -> 6;
      case MILLISECOND -> 3;
      case JULIAN -> PgColumn.ANY_SCALE;
      default -> 0;
    };
  }
}
