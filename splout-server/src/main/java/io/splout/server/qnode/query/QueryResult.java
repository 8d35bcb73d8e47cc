package io.splout.server.qnode.query;

import io.splout.error.ErrorCode;
import io.splout.server.sql.bind.ResultType;
import java.nio.ByteBuffer;
import java.util.List;

/** How one run of a query ended. */
public sealed interface QueryResult {
  /** Returns the same result, for a caller who may not learn which shards were asked. */
  QueryResult withoutRoute();

  /**
   * The whole result, from one version.
   *
   * @param types one for each column
   * @param rows in the encoding that was asked for
   */
  record Answer(
      long version,
      Via via,
      List<Integer> shards,
      List<String> columns,
      List<ResultType> types,
      ByteBuffer rows,
      long millis)
      implements QueryResult {
    @Override
    public Answer withoutRoute() {
      return new Answer(version, Via.SQL, List.of(), columns, types, rows, millis);
    }
  }

  record Failed(ErrorCode code, String message) implements QueryResult {
    @Override
    public Failed withoutRoute() {
      return code == ErrorCode.UNAVAILABLE
          ? new Failed(code, "The cluster cannot answer this query now. Try again.")
          : this;
    }
  }
}
