package io.splout.server.sql.postgres.value;

/**
 * A column of a table or of a result.
 *
 * @param scale for a numeric, the digits that it shows after the point, {@link #ANY_SCALE}, or a
 *     {@link #scaleOfReals}
 */
public record PgColumn(String name, PgType type, int scale) {
  /** The scale of a numeric whose digits vary from value to value, such as a quotient. */
  public static final int ANY_SCALE = -1;

  public PgColumn(String name, PgType type) {
    this(name, type, ANY_SCALE);
  }

  /**
   * Returns the scale of a numeric that shows these digits where SQLite holds a real, and none
   * where it holds an integer. {@code coalesce(round(x, 2), 0)} is such a numeric.
   */
  public static int scaleOfReals(int digits) {
    return ANY_SCALE - digits;
  }

  /** Returns the digits that a numeric's reals show, or {@link #ANY_SCALE}. */
  public static int digitsOfReals(int scale) {
    return scale < ANY_SCALE ? ANY_SCALE - scale : scale;
  }
}
