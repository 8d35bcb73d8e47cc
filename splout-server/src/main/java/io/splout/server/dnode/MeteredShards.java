package io.splout.server.dnode;

import io.splout.error.ErrorCode;
import io.splout.server.dnode.fetch.FetchThrottle;
import io.splout.server.process.metrics.QueryMeter;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardService;
import io.splout.wire.DNodeDetails;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Measures every query that a DNode answers, whether it comes from a remote QNode or from a QNode
 * in the same process. The measurements feed the metrics, the DNode's status and the {@link
 * FetchThrottle}.
 */
final class MeteredShards implements ShardService {
  private final ShardService shards;
  private final FetchThrottle fetchThrottle;
  private final QueryMeter meter;
  private final long slowNanos;
  private final LongAdder queries = new LongAdder();
  private final LongAdder failures = new LongAdder();
  private final LongAdder slowQueries = new LongAdder();
  private final LongAdder totalNanos = new LongAdder();

  private volatile DNodeDetails.@Nullable Failure lastFailure;

  MeteredShards(
      ShardService shards, FetchThrottle fetchThrottle, QueryMeter meter, int slowMillis) {

    this.shards = shards;
    this.fetchThrottle = fetchThrottle;
    this.meter = meter;

    slowNanos = TimeUnit.MILLISECONDS.toNanos(slowMillis);
  }

  @Override
  public Call query(ShardRequest request, Consumer<ShardReply> onReply) {
    fetchThrottle.noteQuery();
    long start = System.nanoTime();
    return shards.query(
        request,
        reply -> {
          try {
            record(request, reply, System.nanoTime() - start);
          } finally {
            onReply.accept(reply);
          }
        });
  }

  long queries() {
    return queries.sum();
  }

  long failures() {
    return failures.sum();
  }

  long slowQueries() {
    return slowQueries.sum();
  }

  double meanMillis() {
    return totalNanos.sum() / 1e6 / Math.max(1, queries.sum());
  }

  DNodeDetails.@Nullable Failure lastFailure() {
    return lastFailure;
  }

  private void record(ShardRequest request, ShardReply reply, long nanos) {
    ErrorCode error = null;
    // A QNode cancels a query whose hedge has won or whose client has left. Neither is a failure.
    if (reply instanceof ShardReply.Failure failure && failure.code() != ErrorCode.CANCELLED) {
      error = failure.code();
      failures.increment();
      lastFailure = new DNodeDetails.Failure(System.currentTimeMillis(), failure.message());
    }
    meter.record(request.shard().tablespace(), nanos, null, error);
    queries.increment();
    totalNanos.add(nanos);
    if (nanos >= slowNanos) {
      slowQueries.increment();
    }
  }
}
