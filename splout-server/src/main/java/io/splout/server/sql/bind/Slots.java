package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.QueryText;
import io.splout.server.sql.value.Conversion;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values that a bound query takes when it runs. In the bound tree, parameter number n is slot
 * n. A slot is filled from a caller's parameter, from a literal of the caller's SQL, from the
 * caller's token or from the clock, and may be converted on the way.
 */
public final class Slots {
  private static final DateTimeFormatter CLOCK =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private sealed interface Slot {}

  private record Given(int number) implements Slot {}

  /** A literal that is read from each query's own text, so that queries can share a statement. */
  private record Lifted(int token) implements Slot {}

  /** One of the values that a customer's token filters by. */
  private record OfFilter(int index) implements Slot {}

  private record Constant(String text) implements Slot {}

  private record Converted(int slot, Conversion conversion) implements Slot {}

  /** Another slot's value, with the current time in place of {@code 'now'}. */
  private record NowFixed(int slot) implements Slot {}

  private final List<Slot> slots = new ArrayList<>();
  private final Map<Slot, Integer> numbers = new HashMap<>();

  /** Makes the slots of a query that has none, until the binder adds them. */
  public Slots() {}

  Expr given(int number) {
    return add(new Given(number));
  }

  Expr ofFilter(int index) {
    return add(new OfFilter(index));
  }

  Expr lifted(int token) {
    return add(new Lifted(token));
  }

  /** Tells whether the expression's text is known before the query runs. */
  static boolean canFill(Expr expression) {
    return expression instanceof Expr.Parameter
        || (expression instanceof Expr.Literal literal
            && literal.kind() == Expr.Literal.Kind.STRING);
  }

  /** Converts an expression: in a slot if it {@linkplain #canFill can be}, and else in SQLite. */
  Expr convert(Expr expression, Conversion conversion) {
    return canFill(expression)
        ? add(new Converted(slotOf(expression), conversion))
        : Expr.call(Conversion.SQL_FUNCTION, Expr.string(conversion.name()), expression);
  }

  /** Returns a slot with the value of a string or a parameter, or the time if that is 'now'. */
  Expr withNowFixed(Expr expression) {
    return add(new NowFixed(slotOf(expression)));
  }

  private int slotOf(Expr expression) {
    Expr.Parameter parameter =
        expression instanceof Expr.Parameter filled
            ? filled
            : add(new Constant(((Expr.Literal) expression).unquoted()));
    return parameter.number();
  }

  /** Equal slots share a number, so that SQLite sees that two expressions are the same one. */
  private Expr.Parameter add(Slot slot) {
    if (numbers.putIfAbsent(slot, slots.size() + 1) == null) {
      slots.add(slot);
    }
    return new Expr.Parameter(Objects.requireNonNull(numbers.get(slot)));
  }

  /**
   * Works out every slot's value for one run of the query.
   *
   * @param text a query that has the same shape and the same fixed literals as the bound one
   * @throws SploutException if a value cannot be read as what it is compared with
   */
  public List<@Nullable Object> fill(
      QueryText text, List<@Nullable Object> parameters, List<Object> filterValues) {
    List<@Nullable Object> values = new ArrayList<>(slots.size());
    String now = null;
    for (Slot slot : slots) {
      if (slot instanceof Given given) {
        values.add(parameters.get(given.number() - 1));
      } else if (slot instanceof Lifted lifted) {
        values.add(text.value(lifted.token()));
      } else if (slot instanceof OfFilter filter) {
        values.add(filterValues.get(filter.index()));
      } else if (slot instanceof Constant constant) {
        values.add(constant.text());
      } else if (slot instanceof Converted converted) {
        values.add(converted.conversion().apply(values.get(converted.slot() - 1)));
      } else {
        Object value = values.get(((NowFixed) slot).slot() - 1);
        now = now == null ? CLOCK.format(Instant.now()) : now;
        values.add(value instanceof String word && word.equalsIgnoreCase("now") ? now : value);
      }
    }
    return values;
  }
}
