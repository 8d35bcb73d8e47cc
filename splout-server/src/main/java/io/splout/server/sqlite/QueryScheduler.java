package io.splout.server.sqlite;

import static java.util.Objects.requireNonNull;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.process.Workers;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardService.Call;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves each query through the {@linkplain Lane lanes} until it ends, and replies exactly once. */
final class QueryScheduler {
  private static final Logger LOG = LoggerFactory.getLogger(QueryScheduler.class);

  /** How many short queries may wait for the disk at once. An SSD serves that many side by side. */
  private static final int OVERLAPPING_READS = 32;

  private final ShardPool pool;
  private final QueryRunner runner;
  private final QueryHistory history;
  private final DiskReads diskReads;
  private final int shortThreads;

  private final ThreadPoolExecutor shortWorkers;
  private final ThreadPoolExecutor longWorkers;

  /**
   * Runs the queries that are parts of a merge. One merge sends many at once, so they have their
   * own queue, where they cannot crowd out other queries.
   */
  private final ThreadPoolExecutor partWorkers;

  /**
   * The queries that were handed to worker threads. Each maps to its task, so that a stopped query
   * can be taken out of its queue.
   */
  private final Map<RunningQuery, Runnable> handedOff = new ConcurrentHashMap<>();

  QueryScheduler(
      Settings settings,
      ShardPool pool,
      QueryRunner runner,
      QueryHistory history,
      DiskReads diskReads) {
    this.diskReads = diskReads;
    this.pool = pool;
    this.runner = runner;
    this.history = history;
    int chosen = settings.get(Keys.QUERY_THREADS);
    int threads = chosen > 0 ? chosen : Runtime.getRuntime().availableProcessors();
    int queued = settings.get(Keys.MAX_QUEUED_QUERIES);
    this.shortThreads = 2 * threads;
    this.shortWorkers = Workers.bounded("query-short", shortThreads, queued);
    this.longWorkers = Workers.bounded("query-long", threads, queued);
    this.partWorkers = Workers.bounded("query-part", threads, queued);
  }

  Call start(RunningQuery running) {
    diskReads.noteQuery();
    if (!diskReads.isBusy()
        && history.isQuick(running.shape)
        && !running.query.mayMakeLargeValues()) {
      ShardReply reply = runner.attempt(running, Lane.CALLER);
      if (reply != null) {
        reply(running, reply);
        return Call.FINISHED;
      }
    }
    try {
      running.queryLease.require(running.query.heapBytes());
    } catch (SploutException refusal) {
      reply(running, ShardReply.Failure.of(refusal));
      return Call.FINISHED;
    }
    enqueue(running, running.isPart() ? Lane.LONG : Lane.SHORT);
    return () -> stop(running, ShardReply.Failure.CANCELLED.toException());
  }

  /**
   * While queries read from the disk, none runs on a network thread, where it would hold up all
   * that follow. They get more threads instead, since one that waits for the disk uses no core.
   */
  void adaptToDisk() {
    diskReads.sample();
    int threads = diskReads.isBusy() ? Math.max(OVERLAPPING_READS, shortThreads) : shortThreads;
    if (threads > shortWorkers.getCorePoolSize()) {
      shortWorkers.setMaximumPoolSize(threads);
      shortWorkers.setCorePoolSize(threads);
    } else if (threads < shortWorkers.getCorePoolSize()) {
      shortWorkers.setCorePoolSize(threads);
      shortWorkers.setMaximumPoolSize(threads);
    }
  }

  /**
   * Ends overdue queries that cannot check the time themselves, because they are in a queue or
   * inside one long step of SQLite.
   */
  void stopOverdue(QueryLimits limits) {
    long now = System.nanoTime();
    for (RunningQuery running : handedOff.keySet()) {
      if (now - running.deadlineNanos >= 0) {
        stop(running, limits.tooSlow());
      } else if (!running.isPart()
          && running.isWaiting()
          && now - running.sinceNanos > limits.queueNanos()) {
        // A merge's parts may wait longer, since they queue behind the other parts of the same
        // merge.
        stop(running, limits.waitedTooLong());
      }
    }
  }

  /** Returns the queries that have run for much longer than the short lane allows, oldest first. */
  List<RunningQuery> slowQueries() {
    long now = System.nanoTime();
    return handedOff.keySet().stream()
        .filter(
            running ->
                running.isInSqlite() && now - running.sinceNanos > 2 * Lane.SHORT.budgetNanos())
        .sorted(Comparator.comparingLong(running -> running.deadlineNanos - now))
        .toList();
  }

  int queuedQueries() {
    return shortWorkers.getQueue().size()
        + longWorkers.getQueue().size()
        + partWorkers.getQueue().size();
  }

  void shutDown() {
    shortWorkers.shutdown();
    longWorkers.shutdown();
    partWorkers.shutdown();
    handedOff.keySet().forEach(running -> stop(running, stopping()));
  }

  static void deliver(Consumer<ShardReply> onReply, ShardReply reply) {
    try {
      onReply.accept(reply);
    } catch (RuntimeException e) {
      LOG.error("Cannot deliver a query's reply", e);
    }
  }

  private void enqueue(RunningQuery running, Lane lane) {
    ThreadPoolExecutor workers =
        running.isPart() ? partWorkers : lane == Lane.SHORT ? shortWorkers : longWorkers;
    running.resultLease.record(0);
    running.sinceNanos = System.nanoTime();
    Runnable task = () -> work(running, lane);
    if (lane == Lane.SHORT || running.isPart()) {
      handedOff.put(running, task);
    } else if (handedOff.replace(running, task) == null) {
      // The query was stopped between the two lanes, and has had its reply.
      return;
    }
    try {
      workers.execute(task);
    } catch (RejectedExecutionException e) {
      stop(running, workers.isShutdown() ? stopping() : overloaded());
    }
  }

  private void work(RunningQuery running, Lane lane) {
    if (!running.claim()) {
      return;
    }
    running.sinceNanos = System.nanoTime();
    ShardReply reply = runner.attempt(running, lane);
    if (reply != null) {
      finish(running, reply);
    } else if (running.unclaim()) {
      enqueue(running, Lane.LONG);
    } else {
      finish(running, ShardReply.Failure.of(requireNonNull(running.stopReason())));
    }
  }

  void stop(RunningQuery running, SploutException reason) {
    if (running.stop(reason)) {
      Runnable task = handedOff.get(running);
      if (task != null && !partWorkers.remove(task) && !longWorkers.remove(task)) {
        shortWorkers.remove(task);
      }
      finish(running, ShardReply.Failure.of(reason));
    }
  }

  private void finish(RunningQuery running, ShardReply reply) {
    handedOff.remove(running);
    reply(running, reply);
  }

  private void reply(RunningQuery running, ShardReply reply) {
    pool.release(running.shard);
    try {
      // The leases end with this call. A receiver that keeps the bytes must take its own lease.
      deliver(running.onReply, reply);
    } finally {
      running.queryLease.close();
      running.resultLease.close();
    }
  }

  private static SploutException stopping() {
    return new SploutException(ErrorCode.UNAVAILABLE, "The DNode is stopping.");
  }

  private static SploutException overloaded() {
    return new SploutException(
        ErrorCode.OVERLOADED,
        "Too many queries are waiting on the DNode. Try again, or raise %s."
            .formatted(Keys.MAX_QUEUED_QUERIES.key()));
  }
}
