package io.splout.server.sql.postgres.value;

import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Builds the internal form of an array, one element at a time. */
public final class PgArrayBuilder {
  private final StringJoiner elements = new StringJoiner(",", "[", "]");
  private int count;

  /** Starts an empty array. */
  public PgArrayBuilder() {}

  /** Adds an element, and fails once the array is past the {@link SizeLimits}. */
  public void add(@Nullable Object value) {
    SizeLimits.requireElements(++count);
    SizeLimits.requireBytes(elements.add(PgArrays.element(value)).length());
  }

  public String internal() {
    return elements.toString();
  }
}
