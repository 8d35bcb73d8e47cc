package io.splout.settings;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * One setting: its key, its default as a user would type it, and how its text is read.
 *
 * @param parser throws {@link IllegalArgumentException}, saying what was expected, on bad text
 */
public record Setting<T>(String key, String defaultText, Function<String, T> parser) {
  static Setting<String> text(String key, String defaultText) {
    return new Setting<>(key, defaultText, Function.identity());
  }

  /** Makes a setting that has no default. */
  static Setting<Optional<String>> optional(String key) {
    return new Setting<>(key, "", text -> text.isEmpty() ? Optional.empty() : Optional.of(text));
  }

  /** Makes a setting whose items have commas between them. */
  static Setting<List<String>> list(String key) {
    return new Setting<>(
        key,
        "",
        text ->
            Arrays.stream(text.split(",")).map(String::strip).filter(s -> !s.isEmpty()).toList());
  }

  static Setting<Long> number(String key, long defaultValue, long min) {
    return new Setting<>(key, "" + defaultValue, text -> between(text, min, Long.MAX_VALUE));
  }

  static Setting<Integer> count(String key, int defaultValue, int min) {
    return new Setting<>(
        key, "" + defaultValue, text -> (int) between(text, min, Integer.MAX_VALUE));
  }

  /** One of an enum's constants, which users write in lower case. */
  static <E extends Enum<E>> Setting<E> choice(String key, E defaultValue) {
    List<E> choices = List.of(defaultValue.getDeclaringClass().getEnumConstants());
    List<String> names = choices.stream().map(c -> c.name().toLowerCase(Locale.ROOT)).toList();
    return new Setting<>(
        key,
        names.get(choices.indexOf(defaultValue)),
        text -> {
          if (!names.contains(text)) {
            throw new IllegalArgumentException("one of " + String.join(", ", names));
          }
          return choices.get(names.indexOf(text));
        });
  }

  /** Port 0 asks for any free port. */
  static Setting<Integer> port(String key, int defaultValue) {
    return new Setting<>(key, "" + defaultValue, text -> (int) between(text, 0, 65_535));
  }

  /** The environment variable that sets it, such as {@code SPLOUT_QNODE_PORT}. */
  public String environmentName() {
    return "SPLOUT_" + key.toUpperCase(Locale.ROOT).replace('.', '_');
  }

  private static long between(String text, long min, long max) {
    String expected =
        "a whole number "
            + (max >= Integer.MAX_VALUE ? "of at least " + min : "from " + min + " to " + max);
    try {
      long value = Long.parseLong(text);
      if (value >= min && value <= max) {
        return value;
      }
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(expected, e);
    }
    throw new IllegalArgumentException(expected);
  }
}
