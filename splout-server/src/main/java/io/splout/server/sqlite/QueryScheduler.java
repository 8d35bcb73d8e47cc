package io.splout.server.sqlite;

import static java.util.Objects.requireNonNull;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.process.FairWorkers;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardService.Call;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves each query through the {@linkplain Lane lanes} until it ends, and replies exactly once. In
 * each lane, the callers are served in turn.
 */
final class QueryScheduler {
  private static final Logger LOG = LoggerFactory.getLogger(QueryScheduler.class);

  /** How many short queries may wait for the disk at once. An SSD serves that many side by side. */
  private static final int OVERLAPPING_READS = 32;

  private final ShardPool pool;
  private final QueryRunner runner;
  private final QueryHistory history;
  private final DiskReads diskReads;
  private final QueryLimits limits;
  private final int shortThreads;

  private final FairWorkers shortWorkers;
  private final FairWorkers longWorkers;

  /**
   * These run the queries that are parts of a merge. One merge sends many at once, so they have
   * their own lanes, where they cannot crowd out other queries.
   */
  private final FairWorkers shortPartWorkers;

  private final FairWorkers longPartWorkers;
  private final List<FairWorkers> allWorkers;

  private record Handoff(FairWorkers workers, FairWorkers.Task task) {}

  /**
   * The queries that were handed to worker threads. Each maps to its task, so that a stopped query
   * can be taken out of its queue.
   */
  private final Map<RunningQuery, Handoff> handedOff = new ConcurrentHashMap<>();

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
    this.limits = QueryLimits.from(settings);
    this.shortWorkers = new FairWorkers("query-short", shortThreads, queued);
    this.longWorkers = new FairWorkers("query-long", threads, queued);
    this.shortPartWorkers = new FairWorkers("part-short", threads, queued);
    this.longPartWorkers = new FairWorkers("part-long", threads, queued);
    this.allWorkers = List.of(shortWorkers, longWorkers, shortPartWorkers, longPartWorkers);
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
    enqueue(running, Lane.SHORT);
    return () -> stop(running, ShardReply.Failure.CANCELLED.toException());
  }

  /**
   * While queries read from the disk, none runs on a network thread, where it would hold up all
   * that follow. They get more threads instead, since one that waits for the disk uses no core.
   */
  void adaptToDisk() {
    diskReads.sample();
    shortWorkers.resize(
        diskReads.isBusy() ? Math.max(OVERLAPPING_READS, shortThreads) : shortThreads);
  }

  /**
   * Ends overdue queries that cannot check the time themselves, because they are in a queue or
   * inside one long step of SQLite.
   */
  void stopOverdue() {
    long now = System.nanoTime();
    Set<RunningQuery.Origin> runningParts =
        handedOff.keySet().stream()
            .filter(running -> running.isPart() && !running.isWaiting())
            .map(RunningQuery::origin)
            .collect(Collectors.toSet());
    for (RunningQuery running : handedOff.keySet()) {
      boolean heldUp = isHeldUp(running, runningParts);
      running.noteSweep(heldUp);
      if (now - running.deadlineNanos >= 0) {
        stop(running, heldUp ? limits.timedOutWaiting() : limits.tooSlow());
      } else if (!running.isPart()
          && running.isWaiting()
          && now - running.sinceNanos > limits.queueNanos()) {
        // A merge's parts have no such limit, since they queue behind each other.
        stop(running, limits.waitedTooLong());
      }
    }
  }

  /** A part that waits only for other parts of its own merge is slow, and is not held up. */
  private static boolean isHeldUp(RunningQuery running, Set<RunningQuery.Origin> runningParts) {
    return running.isWaiting()
        && (!running.isPart()
            || runningParts.stream().anyMatch(origin -> !origin.equals(running.origin())));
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
    return allWorkers.stream().mapToInt(FairWorkers::queued).sum();
  }

  void shutDown() {
    allWorkers.forEach(FairWorkers::shutDown);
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
    FairWorkers workers = workersFor(running, lane);
    // A merge over many small shards fills the short lane with parts. Each merge therefore has a
    // turn of its own there, so that it does not hold up its caller's other merges.
    Object turn =
        running.isPart() && lane == Lane.SHORT ? running.origin() : running.request.caller();
    running.resultLease.record(0);
    running.sinceNanos = System.nanoTime();
    FairWorkers.Task task =
        new FairWorkers.Task(
            turn,
            () -> work(running, lane),
            () -> stop(running, workers.isShutDown() ? stopping() : overloaded()));
    Handoff handoff = new Handoff(workers, task);
    if (lane == Lane.SHORT) {
      handedOff.put(running, handoff);
    } else if (handedOff.replace(running, handoff) == null) {
      // The query was stopped between the two lanes, and has had its reply.
      return;
    }
    workers.submit(task);
  }

  private FairWorkers workersFor(RunningQuery running, Lane lane) {
    if (running.isPart()) {
      return lane == Lane.SHORT ? shortPartWorkers : longPartWorkers;
    }
    return lane == Lane.SHORT ? shortWorkers : longWorkers;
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
      Handoff handoff = handedOff.get(running);
      if (handoff != null) {
        handoff.workers().remove(handoff.task());
      }
      finish(running, ShardReply.Failure.of(reason));
    }
  }

  private void finish(RunningQuery running, ShardReply reply) {
    handedOff.remove(running);
    boolean timedOutWaiting =
        reply instanceof ShardReply.Failure failure
            && failure.code() == ErrorCode.QUERY_TIMEOUT
            && running.wasMostlyHeldUp();
    reply(running, timedOutWaiting ? ShardReply.Failure.of(limits.timedOutWaiting()) : reply);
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
