package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.postgres.catalog.CatalogTable;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SessionState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A query in SQLite's SQL that means what one in PostgreSQL's does. It is immutable, and serves
 * every session for as long as the tablespace's schema stays the same.
 *
 * @param inputs one for each placeholder of {@code sql}, in order
 */
public record Translation(
    String sql,
    List<PgType> parameterTypes,
    List<PgColumn> columns,
    Set<CatalogTable> catalogTables,
    boolean readsUserTables,
    List<Input> inputs) {

  /** Works out the value of one placeholder for one run of the query. */
  public interface Input {
    @Nullable Object value(List<@Nullable Object> parameters, SessionState session);
  }

  /**
   * Returns the values of the placeholders.
   *
   * @param parameters the client's values, in the internal forms of {@link #parameterTypes}
   */
  public List<@Nullable Object> values(List<@Nullable Object> parameters, SessionState session) {
    List<@Nullable Object> values = new ArrayList<>(inputs.size());
    for (Input input : inputs) {
      values.add(input.value(parameters, session));
    }
    return values;
  }
}
