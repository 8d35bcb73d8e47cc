package io.splout.server.qnode.merge;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.process.FairWorkers;
import io.splout.server.process.Workers;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardReply.Failure;
import io.splout.server.rpc.ShardService;
import io.splout.server.sqlite.Timeouts;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each query across shards runs. A query keeps one thread from its first part to its
 * result, so the number of threads limits how many run at once.
 *
 * <p>A query that finds the long lane full is tried in the short lane, where it may run only
 * briefly. If that is not enough, it gives up all that it holds, waits for its caller's turn in the
 * long lane, and starts again there. So a short query never waits for a long one to end.
 */
final class MergeScheduler implements AutoCloseable {
  private static final long SHORT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final int SWEEP_MILLIS = 25;

  /** One try at a query. It holds its result until it is closed. */
  interface Attempt extends AutoCloseable {
    /** Runs the query on the calling thread, and never throws. */
    ShardReply run();

    /** Makes {@link #run} fail soon. Any thread may call it. */
    void stop(SploutException reason);

    @Override
    void close();
  }

  private final FairWorkers shortLane;
  private final FairWorkers longLane;
  private final int maxQueryMillis;
  private final Set<Job> unfinished = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Workers.daemons("merge-timer"));

  @SuppressWarnings("FutureReturnValueIgnored") // The sweeps end with their executor.
  MergeScheduler(Settings settings) {
    int threads = settings.get(Keys.MAX_MERGES);
    int queued = settings.get(Keys.MAX_QUEUED_MERGES);
    shortLane = new FairWorkers("merge-short", threads, queued);
    longLane = new FairWorkers("merge-long", threads, queued);
    maxQueryMillis = settings.get(Keys.MAX_QUERY_MILLIS);
    timer.scheduleWithFixedDelay(
        () -> unfinished.forEach(Job::checkTime), 0, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Returns how many queries can run at once: each lane has its threads and a spare one. */
  static int mostAtOnce(Settings settings) {
    return 2 * (settings.get(Keys.MAX_MERGES) + 1);
  }

  /** Like {@link ShardService#query}, this never throws or blocks, and replies exactly once. */
  ShardService.Call start(
      String caller, long deadlineNanos, Supplier<Attempt> attempts, Consumer<ShardReply> onReply) {
    Job job = new Job(caller, deadlineNanos, attempts, onReply);
    unfinished.add(job);
    if (!longLane.tryStart(job.longTask)) {
      shortLane.submit(job.shortTask);
    }
    return () -> job.stop(Failure.CANCELLED.toException());
  }

  int running() {
    return shortLane.running() + longLane.running();
  }

  int queued() {
    return shortLane.queued() + longLane.queued();
  }

  @Override
  public void close() {
    timer.shutdown();
    shortLane.shutDown();
    longLane.shutDown();
    unfinished.forEach(job -> job.stop(stopping()));
  }

  static SploutException stopping() {
    return new SploutException(ErrorCode.UNAVAILABLE, "The QNode is stopping.");
  }

  private static SploutException overloaded() {
    return new SploutException(
        ErrorCode.OVERLOADED,
        "Too many queries across shards are waiting on the QNode. Try again, or raise %s or %s."
            .formatted(Keys.MAX_MERGES.key(), Keys.MAX_QUEUED_MERGES.key()));
  }

  /** A query, from its arrival to its reply. Whoever takes it out of {@code unfinished} replies. */
  private final class Job {
    private final long arrivalNanos = System.nanoTime();
    private final long deadlineNanos;
    private final Supplier<Attempt> attempts;
    private final Consumer<ShardReply> onReply;
    private final FairWorkers.Task shortTask;
    private final FairWorkers.Task longTask;

    /** The attempt that is running, or null while the query waits. */
    private @Nullable Attempt current;

    private long attemptStartNanos;
    private boolean inShortLane;
    private boolean outgrewShortLane;
    private @Nullable SploutException stopReason;

    Job(
        String caller,
        long deadlineNanos,
        Supplier<Attempt> attempts,
        Consumer<ShardReply> onReply) {
      this.deadlineNanos = deadlineNanos;
      this.attempts = attempts;
      this.onReply = onReply;
      Runnable refuse = () -> stop(shortLane.isShutDown() ? stopping() : overloaded());
      shortTask = new FairWorkers.Task(caller, () -> run(true), refuse);
      longTask = new FairWorkers.Task(caller, () -> run(false), refuse);
    }

    private void run(boolean isShort) {
      try (Attempt attempt = attempts.get()) {
        if (!begin(attempt, isShort)) {
          return;
        }
        ShardReply reply = attempt.run();
        ShardReply outcome = end(reply);
        if (outcome != null) {
          reply(outcome);
          return;
        }
      } catch (Error e) {
        reply(new Failure(ErrorCode.INTERNAL, "The query failed. See the QNode's log."));
        throw e;
      }
      longLane.submit(longTask);
    }

    /** Returns false if the query was stopped while it waited, and so has had its reply. */
    private synchronized boolean begin(Attempt attempt, boolean isShort) {
      current = stopReason == null ? attempt : null;
      inShortLane = isShort;
      outgrewShortLane = false;
      attemptStartNanos = System.nanoTime();
      return current != null;
    }

    /** Returns what to tell the caller, or null if the query must start again in the long lane. */
    private synchronized @Nullable ShardReply end(ShardReply reply) {
      current = null;
      if (!(reply instanceof Failure failure)) {
        return reply;
      }
      if (outgrewShortLane && failure.code() == ErrorCode.CANCELLED) {
        return stopReason == null ? null : Failure.of(stopReason);
      }
      boolean mostlyWaited = attemptStartNanos - arrivalNanos > deadlineNanos - attemptStartNanos;
      return failure.code() == ErrorCode.QUERY_TIMEOUT && mostlyWaited
          ? Failure.of(timedOutWaiting())
          : failure;
    }

    void checkTime() {
      long now = System.nanoTime();
      synchronized (this) {
        // An attempt that is running minds the deadline itself.
        if (current != null) {
          if (inShortLane && now - attemptStartNanos > SHORT_NANOS) {
            outgrewShortLane = true;
            current.stop(Failure.CANCELLED.toException());
          }
          return;
        }
      }
      if (now - deadlineNanos >= 0) {
        stop(timedOutWaiting());
      }
    }

    void stop(SploutException reason) {
      synchronized (this) {
        if (stopReason != null) {
          return;
        }
        stopReason = reason;
        if (current != null) {
          current.stop(reason);
          return;
        }
      }
      shortLane.remove(shortTask);
      longLane.remove(longTask);
      reply(Failure.of(reason));
    }

    private SploutException timedOutWaiting() {
      return Timeouts.whileWaiting("QNode", Keys.MAX_MERGES, maxQueryMillis);
    }

    private void reply(ShardReply reply) {
      if (unfinished.remove(this)) {
        onReply.accept(reply);
      }
    }
  }
}
