package io.splout.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of a QNode's slow-query log.
 *
 * @param caller who sent the query. It is never a token.
 * @param protocol {@code http} or {@code postgres}
 * @param sql as the caller wrote it
 * @param route null if the query failed before its shards were chosen
 * @param version the version that answered, or null if the query failed
 * @param shards the shards that answered
 * @param error the code of a query that failed
 */
public record SlowQuery(
    String at,
    long millis,
    String tablespace,
    String caller,
    String protocol,
    String sql,
    List<String> params,
    @Nullable String route,
    @Nullable Long version,
    List<Integer> shards,
    long rows,
    @Nullable String error) {}
