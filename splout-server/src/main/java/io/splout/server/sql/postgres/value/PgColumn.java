package io.splout.server.sql.postgres.value;

/**
 * A column of a table or of a result.
 *
 * @param scale for a numeric, the digits that it shows after the point, or {@link #ANY_SCALE}
 */
public record PgColumn(String name, PgType type, int scale) {
  /** The scale of a numeric whose digits vary from value to value, such as a quotient. */
  public static final int ANY_SCALE = -1;

  public PgColumn(String name, PgType type) {
    this(name, type, ANY_SCALE);
  }
}
