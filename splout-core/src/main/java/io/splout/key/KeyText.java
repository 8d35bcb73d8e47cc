package io.splout.key;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one function that turns a key's values into the text that a partition map orders. */
public final class KeyText {
  private KeyText() {}

  /**
   * Concatenates the fields' texts. A single value for a key of several fields counts as already
   * concatenated. If {@code types} is empty, the types are not known, and every value is taken as
   * text.
   *
   * @throws SploutException with {@link ErrorCode#BAD_KEY} if the values do not fit the types
   */
  public static String of(List<KeyType> types, List<? extends @Nullable Object> values) {
    boolean typed = types.size() == values.size();
    if (values.size() == 1) {
      return (typed ? types.get(0) : KeyType.STRING).text(values.get(0));
    }
    if (!typed && !types.isEmpty()) {
      throw new SploutException(
          ErrorCode.BAD_KEY,
          "The key has %d field(s) %s, but %d values were given. Give one value for each field."
              .formatted(types.size(), types, values.size()));
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < values.size(); i++) {
      text.append((typed ? types.get(i) : KeyType.STRING).text(values.get(i)));
    }
    return text.toString();
  }
}
