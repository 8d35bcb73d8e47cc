package io.splout.server.qnode.query;

import io.splout.server.qnode.statistics.Shape;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.postgres.syntax.PgText;
import io.splout.server.sql.postgres.translate.Translation;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query in PostgreSQL's SQL that has been translated and compiled for one schema. It is
 * immutable, and all sessions share it. {@link PgQueries} makes it and runs it.
 */
public final class PgQuery {
  private static final int BYTES_OF_A_CHARACTER = 8;

  final String database;

  /** The SQL as its caller wrote it. */
  final String sql;

  final Shape shape;

  /** Null in the empty database. */
  final @Nullable TablespaceSchema schema;

  final Translation translation;

  /** Null if the QNode answers by itself, from the catalog. */
  final @Nullable PreparedQuery onShards;

  PgQuery(
      String database,
      PgText text,
      @Nullable TablespaceSchema schema,
      Translation translation,
      @Nullable PreparedQuery onShards) {
    this.database = database;
    sql = text.sql();
    shape = Shape.of(text);
    this.schema = schema;
    this.translation = translation;
    this.onShards = onShards;
  }

  public List<PgType> parameterTypes() {
    return translation.parameterTypes();
  }

  public List<PgColumn> columns() {
    return translation.columns();
  }

  /** Tells whether its answer depends on the version of the tablespace. */
  public boolean readsTables() {
    return translation.readsUserTables() || !translation.catalogTables().isEmpty();
  }

  long heapBytes() {
    return (long) BYTES_OF_A_CHARACTER
            * (sql.length() + translation.sql().length() + parameterTypes().size())
        + (onShards == null ? 0 : onShards.text.heapBytes() + onShards.compiled.heapBytes());
  }
}
