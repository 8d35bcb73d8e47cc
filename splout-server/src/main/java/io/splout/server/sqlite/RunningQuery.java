package io.splout.server.sqlite;

import io.splout.error.SploutException;
import io.splout.server.process.HeapBudget;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A query that the engine has accepted. At any time it is either waiting, or owned by the one
 * thread that has claimed it. Only the owner may reply, so there is exactly one reply, no matter
 * which thread stops the query or when.
 */
final class RunningQuery {
  record Origin(String caller, int shape) {}

  final ShardRequest request;
  final BoundStatement query;
  final ShardPool.Shard shard;
  final int shape;
  final long deadlineNanos;
  final Consumer<ShardReply> onReply;

  /** These reserve heap for the query and for its result, until the reply is delivered. */
  final HeapBudget.Lease queryLease;

  final HeapBudget.Lease resultLease;

  /** The {@code nanoTime} at which the query last joined a queue or left one. */
  volatile long sinceNanos;

  /** How many of the scheduler's sweeps have seen it, and how many saw it wait behind others. */
  private int sweeps;

  private int sweepsHeldUp;

  private boolean claimed;
  private @Nullable ShardConnection connection;
  private volatile @Nullable SploutException stopReason;

  RunningQuery(
      ShardRequest request,
      BoundStatement query,
      ShardPool.Shard shard,
      long deadlineNanos,
      HeapBudget budget,
      Consumer<ShardReply> onReply) {
    this.request = request;
    this.query = query;
    this.shard = shard;
    // A request that only prepares the query is always quick, so its history is kept apart from
    // that of real runs.
    int onlyPrepared = request.encoding() == ShardRequest.Encoding.NAMES ? 1 : 0;
    this.shape =
        query.sql().shapeHash() * 31 + request.shard().tablespace().hashCode() + onlyPrepared;
    this.deadlineNanos = deadlineNanos;
    this.onReply = onReply;
    queryLease = budget.lease();
    resultLease = budget.lease();
  }

  boolean isPart() {
    return request.encoding() == ShardRequest.Encoding.PART;
  }

  /** Returns a key that the parts of one merge have in common. */
  Origin origin() {
    return new Origin(request.caller(), shape);
  }

  synchronized void noteSweep(boolean heldUp) {
    sweeps++;
    sweepsHeldUp += heldUp ? 1 : 0;
  }

  /** Tells whether the query has spent half of its time or more behind other queries. */
  synchronized boolean wasMostlyHeldUp() {
    return sweepsHeldUp > 0 && 2 * sweepsHeldUp >= sweeps;
  }

  /** Makes the calling thread the owner. It returns false if the query already has one. */
  synchronized boolean claim() {
    boolean free = !claimed;
    claimed = true;
    return free;
  }

  synchronized boolean isWaiting() {
    return !claimed;
  }

  synchronized boolean isInSqlite() {
    return connection != null;
  }

  /**
   * Gives up ownership, so that the query can wait for another lane. It returns false if the query
   * has been stopped, in which case the caller is still the owner and must reply.
   */
  synchronized boolean unclaim() {
    claimed = stopReason != null;
    return !claimed;
  }

  /**
   * Sets the connection that {@link #stop} interrupts. The owner must set it to null before it
   * gives the connection back.
   */
  synchronized void runOn(@Nullable ShardConnection current) {
    connection = current;
  }

  /**
   * Asks the query to stop. It returns true if the query was waiting, in which case the caller is
   * now the owner and must reply.
   */
  synchronized boolean stop(SploutException reason) {
    if (stopReason == null) {
      stopReason = reason;
    }
    if (connection != null) {
      connection.interrupt();
    }
    return claim();
  }

  @Nullable SploutException stopReason() {
    return stopReason;
  }
}
