package io.splout.server.qnode.postgres.session;

import io.splout.server.qnode.postgres.wire.Formats;
import io.splout.server.sql.postgres.value.PgColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters' values, and its result once it has run. A cursor is one too. */
final class Portal {
  final Prepared statement;
  final List<@Nullable Object> parameters;

  /** The columns of its result, or null if it gives no rows. */
  final @Nullable List<PgColumn> columns;

  final Formats formats;

  /** Whether it outlives the transaction that opened it. */
  boolean hold;

  boolean forwardOnly;
  boolean started;

  /**
   * Its result. This is null until it has run, and again once its rows have all been sent, unless
   * it is a cursor.
   */
  @Nullable ResultRows rows;

  /** Its place among the portals that the session has opened, which {@link Portals} sets. */
  long serial;

  /** The bytes that it is counted as, without its rows. */
  long ownBytes;

  long rowBytes;

  Portal(
      Prepared statement,
      List<@Nullable Object> parameters,
      @Nullable List<PgColumn> columns,
      Formats formats) {
    this.statement = statement;
    this.parameters = parameters;
    this.columns = columns;
    this.formats = formats;
  }
}
