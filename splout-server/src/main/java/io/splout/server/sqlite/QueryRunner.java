package io.splout.server.sqlite;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.ShardReply;
import java.sql.SQLException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteErrorCode;

/**
 * Makes one attempt at a query in one lane. It borrows a connection, interrupts the query when its
 * time is up, and turns SQLite's errors into replies.
 */
final class QueryRunner {
  private static final Logger LOG = LoggerFactory.getLogger(QueryRunner.class);
  private static final long UNINTERRUPTIBLE_NANOS = 10 * Lane.SHORT.budgetNanos();

  private final ShardPool pool;
  private final QueryHistory history;
  private final DiskReads diskReads;
  private final QueryLimits limits;
  private final BiConsumer<ShardId, String> onDamage;

  QueryRunner(
      ShardPool pool,
      QueryHistory history,
      DiskReads diskReads,
      QueryLimits limits,
      BiConsumer<ShardId, String> onDamage) {
    this.pool = pool;
    this.history = history;
    this.diskReads = diskReads;
    this.limits = limits;
    this.onDamage = onDamage;
  }

  /**
   * Runs a query that the calling thread has claimed. It returns the reply, or null if the query
   * must move to the next lane, and never throws.
   */
  @Nullable ShardReply attempt(RunningQuery running, Lane lane) {
    try {
      requireWanted(running);
      if (lane == Lane.SHORT && history.isUninterruptible(running.shape)) {
        return null;
      }
      ShardPool.Pooled connection = pool.takeIdle(running.shard);
      if (connection == null) {
        if (lane == Lane.CALLER) {
          return null;
        }
        connection = connect(running);
      }
      return run(running, lane, connection);
    } catch (SploutException e) {
      return ShardReply.Failure.of(e);
    } catch (OutOfMemoryError e) {
      return new ShardReply.Failure(
          ErrorCode.OVERLOADED, "The DNode has no memory for this result now. Try again.");
    } catch (RuntimeException e) {
      LOG.error("A query on {} failed unexpectedly", running.request.shard(), e);
      return new ShardReply.Failure(ErrorCode.INTERNAL, "The query failed. See the DNode's log.");
    }
  }

  private ShardPool.Pooled connect(RunningQuery running) {
    try {
      return pool.connect(running.shard);
    } catch (SQLException e) {
      throw damaged(running.request.shard(), e);
    }
  }

  private @Nullable ShardReply run(RunningQuery running, Lane lane, ShardPool.Pooled pooled) {
    ShardConnection connection = pooled.connection;
    // A shape that is usually slow still gets a brief try, since it may be quick for this key.
    // While the disk is busy every shape seems slow, so the history says nothing then.
    boolean isSlow = history.isSlow(running.shape) && !diskReads.isBusy();
    Lane budget = lane == Lane.SHORT && isSlow ? Lane.CALLER : lane;
    long start = System.nanoTime();
    long allowed = Math.min(budget.budgetNanos(), running.deadlineNanos - start);
    boolean damaged = false;
    boolean interrupted = false;
    running.runOn(connection);
    try {
      return connection.run(
          running.query,
          null,
          running.request.encoding(),
          running.resultLease,
          () -> System.nanoTime() - start >= allowed || running.stopReason() != null);
    } catch (SQLException e) {
      if (e.getErrorCode() == SQLiteErrorCode.SQLITE_INTERRUPT.code) {
        interrupted = true;
        requireWanted(running);
        if (lane == Lane.LONG) {
          throw limits.tooSlow();
        }
        return null;
      }
      damaged = SqliteErrors.isDamage(e);
      throw damaged ? damaged(running.request.shard(), e) : SqliteErrors.explain(e, limits);
    } finally {
      running.runOn(null);
      long end = System.nanoTime();
      if (damaged) {
        pool.discard(pooled);
      } else {
        pool.giveBack(pooled, end, running.isPart());
      }
      if (lane != Lane.LONG && end - start > UNINTERRUPTIBLE_NANOS) {
        history.recordUninterruptible(running.shape);
      } else if (!(interrupted && isSlow)) {
        // A try that was cut short is no sign that a slow shape has become quicker.
        history.record(running.shape, end - start);
      }
    }
  }

  /** Throws if the query has been stopped, or its time is up. */
  private void requireWanted(RunningQuery running) {
    SploutException reason = running.stopReason();
    if (reason != null) {
      throw reason;
    }
    if (System.nanoTime() - running.deadlineNanos >= 0) {
      throw limits.tooSlow();
    }
  }

  private SploutException damaged(ShardId shard, SQLException error) {
    String reason = SqliteErrors.message(error);
    try {
      onDamage.accept(shard, reason);
    } catch (RuntimeException e) {
      LOG.error("Cannot report the damage to {}", shard, e);
    }
    return new SploutException(
        ErrorCode.UNAVAILABLE, "This DNode cannot read its copy of " + shard + ": " + reason);
  }
}
