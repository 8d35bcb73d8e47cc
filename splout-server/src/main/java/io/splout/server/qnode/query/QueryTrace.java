package io.splout.server.qnode.query;

import io.splout.error.ErrorCode;
import io.splout.server.qnode.statistics.FinishedQuery;
import io.splout.server.qnode.statistics.QueryMonitor;
import io.splout.server.qnode.statistics.RowCount;
import io.splout.server.qnode.statistics.Shape;
import io.splout.server.qnode.statistics.ShapeTotals;
import io.splout.server.rpc.ShardRequest;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects what becomes known about one run of a query, and gives it to the {@link QueryMonitor}
 * when the run ends. The steps of a run follow one another, so it needs no lock.
 */
final class QueryTrace {
  final long startNanos = System.nanoTime();

  private final QueryMonitor monitor;
  private final FinishedQuery.Request request;
  private @Nullable Shape shape;
  private @Nullable PreparedQuery query;
  private @Nullable Via via;
  private @Nullable List<@Nullable Object> slotValues;

  /**
   * @param shape null if it is not known yet. It is then that of the query that gets compiled.
   */
  QueryTrace(QueryMonitor monitor, FinishedQuery.Request request, @Nullable Shape shape) {
    this.monitor = monitor;
    this.request = request;
    this.shape = shape;
  }

  void compiled(PreparedQuery compiled) {
    query = compiled;
    slotValues = null;
    if (shape == null) {
      shape = monitor.shapeOf(compiled.compiled, compiled.text, compiled.schema);
    }
  }

  void routed(Via route, List<@Nullable Object> values) {
    via = route;
    slotValues = values;
  }

  /** Returns a consumer that records a result, and then passes it on. */
  Consumer<QueryResult> recording(ShardRequest.Encoding encoding, Consumer<QueryResult> onResult) {
    return result -> {
      try {
        if (result instanceof QueryResult.Answer answer) {
          via = answer.via();
          int rows = RowCount.of(answer.rows(), encoding, answer.columns().size());
          record(answer.version(), answer.shards(), rows, null);
        } else {
          failed(((QueryResult.Failed) result).code());
        }
      } finally {
        onResult.accept(result);
      }
    };
  }

  void failed(ErrorCode error) {
    record(0, List.of(), 0, error);
  }

  private void record(long version, List<Integer> shards, int rows, @Nullable ErrorCode error) {
    long nanos = System.nanoTime() - startNanos;
    String route = via == null || error == ErrorCode.UNROUTABLE ? null : via.wireName();
    ShapeTotals totals =
        monitor.record(
            new FinishedQuery(request, nanos, route, version, shards, rows, error), shape);
    if (totals != null && query != null && slotValues != null) {
      totals.offerSample(query.schema, query.compiled.whole(), slotValues);
    }
  }
}
