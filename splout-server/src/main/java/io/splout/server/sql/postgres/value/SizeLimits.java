package io.splout.server.sql.postgres.value;

/** Bounds the values that Java builds, because nothing interrupts it while it builds one. */
public final class SizeLimits {
  public static final int MAX_BYTES = 16 << 20;
  public static final int MAX_ELEMENTS = 1_000_000;

  private SizeLimits() {}

  public static void requireBytes(long size) {
    if (size > MAX_BYTES) {
      throw new PgError(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "A function's result would be over the limit of 16 MB.");
    }
  }

  public static void requireElements(long count) {
    if (count > MAX_ELEMENTS) {
      throw new PgError(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "An array, a series or a JSON value would have over 1,000,000 elements.");
    }
  }
}
