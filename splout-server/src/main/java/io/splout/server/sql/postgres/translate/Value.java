package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.syntax.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A translated expression.
 *
 * @param sql gives the value in its type's internal form
 * @param scale for a numeric, the digits that it shows after the point
 * @param constant the value itself, if it is known already and is not NULL
 * @param parameter the number of the client's parameter that it is, or 0
 */
record Value(Expr sql, PgType type, int scale, @Nullable Object constant, int parameter) {
  static final Value NULL = of(Expr.Literal.NULL, PgType.UNKNOWN);

  static Value of(Expr sql, PgType type) {
    return new Value(sql, type, type.isInteger() ? 0 : PgColumn.ANY_SCALE, null, 0);
  }

  /**
   * Makes a value whose type SQLite's SQL does not show, such as a parameter. The binder must learn
   * that it is a time in UTC, since those do not compare rightly as plain text.
   */
  static Value opaque(Expr sql, PgType type) {
    return of(
        type == PgType.TIMESTAMPTZ ? Sql.of("splout_pg_time('fit_time', ?1, 6)", sql) : sql, type);
  }

  static Value bool(Expr sql) {
    return of(sql, PgType.BOOL);
  }

  static List<Expr> sqlOf(List<Value> values) {
    return values.stream().map(Value::sql).toList();
  }

  /** Returns another value of the same type and scale. */
  Value with(Expr other) {
    return new Value(other, type, scale, null, 0);
  }

  /** Returns the same value as one of a type that has the same internal form. */
  Value as(PgType other) {
    return new Value(sql, other, scale, constant, parameter);
  }

  Value withScale(int digits) {
    return new Value(sql, type, digits, constant, parameter);
  }

  boolean isNull() {
    return sql.equals(Expr.Literal.NULL);
  }
}
