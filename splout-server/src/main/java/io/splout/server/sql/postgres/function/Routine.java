package io.splout.server.sql.postgres.function;

import org.jspecify.annotations.Nullable;

/** One computation that {@link PgFunction} offers to SQL. */
@FunctionalInterface
interface Routine {
  /** Returns an internal form, or a Boolean or an Integer that stands for one. */
  @Nullable Object apply(Operands operands);
}
