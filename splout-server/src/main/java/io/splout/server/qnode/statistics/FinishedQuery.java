package io.splout.server.qnode.statistics;

import io.splout.error.ErrorCode;
import io.splout.server.auth.Caller;
import io.splout.server.sql.syntax.Parameters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is recorded of one run of a query.
 *
 * @param route null if it failed before its shards were chosen
 * @param version the version that answered. It means nothing if the query failed.
 * @param error null if it was answered
 */
public record FinishedQuery(
    Request request,
    long nanos,
    @Nullable String route,
    long version,
    List<Integer> shards,
    int rows,
    @Nullable ErrorCode error) {

  /** A query as its caller sent it. The tablespace may not exist. */
  public record Request(
      Caller caller, Protocol protocol, String tablespace, String sql, Parameters parameters) {}

  public enum Protocol {
    HTTP,
    POSTGRES;

    String wireName() {
      return this == HTTP ? "http" : "postgres";
    }
  }
}
