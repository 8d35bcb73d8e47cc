package io.splout.server.qnode.replica;

import io.splout.server.process.Workers;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which slow calls are also sent to a second replica, which is called hedging. It checks
 * all waiting calls at short intervals instead of setting a timer for each, so a call that is
 * answered in time costs only one entry in a lock-free queue.
 *
 * <p>Hedges add load, so they have two limits. Their total number is at most a percentage of all
 * calls. And because a few long queries can be most of the load, the number that run at once is
 * also limited to a percentage of the overdue calls.
 */
public final class Hedger implements AutoCloseable {
  private static final int SWEEP_MILLIS = 10;
  private static final Logger LOG = LoggerFactory.getLogger(Hedger.class);

  /**
   * Hedges are paid for from a token bucket. Each call adds the configured percentage to it, and
   * each hedge takes this much.
   */
  private static final int TOKENS_PER_HEDGE = 100;

  private static final int MAX_TOKENS = 10 * TOKENS_PER_HEDGE;
  private static final int MIN_CONCURRENT_HEDGES = 2;

  private final Queue<ReplicaCall> arrivals = new ConcurrentLinkedQueue<>();
  private final List<ReplicaCall> waiting = new ArrayList<>();
  private final long delayNanos;
  private final int percent;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Workers.daemons("hedger"));
  private final AtomicBoolean started = new AtomicBoolean();
  private int tokens;

  public Hedger(Settings settings) {
    delayNanos = TimeUnit.MILLISECONDS.toNanos(settings.get(Keys.HEDGE_DELAY_MILLIS));
    percent = Math.min(100, settings.get(Keys.HEDGE_PERCENT));
    tokens = percent == 0 ? 0 : MAX_TOKENS;
  }

  /**
   * Watches a call until it ends. The first call starts the timer, so a cluster without replicas
   * never runs it.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The sweeps end with their executor.
  void watch(ReplicaCall call) {
    arrivals.add(call);
    if (!started.get() && !timer.isShutdown() && started.compareAndSet(false, true)) {
      timer.scheduleWithFixedDelay(this::sweep, 0, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  @Override
  public void close() {
    timer.shutdown();
  }

  private void sweep() {
    for (ReplicaCall call = arrivals.poll(); call != null; call = arrivals.poll()) {
      tokens = Math.min(MAX_TOKENS, tokens + percent);
      if (!call.isOver()) {
        waiting.add(call);
      }
    }
    waiting.removeIf(ReplicaCall::isOver);
    if (waiting.isEmpty()) {
      return;
    }
    long nowNanos = System.nanoTime();
    try {
      // Leaving an unresponsive DNode does not double any work, so it does not count as a hedge.
      waiting.forEach(ReplicaCall::failOverIfUnresponsive);
      hedge(waiting.stream().filter(call -> call.waitedNanos(nowNanos) >= delayNanos).toList());
    } catch (RuntimeException e) {
      LOG.error("Cannot send a query to a further replica", e);
    }
  }

  private void hedge(List<ReplicaCall> overdue) {
    long room =
        MIN_CONCURRENT_HEDGES
            + (long) overdue.size() * percent / 100
            - overdue.stream().filter(ReplicaCall::isRacing).count();
    for (ReplicaCall call : overdue) {
      if (room <= 0 || tokens < TOKENS_PER_HEDGE) {
        return;
      }
      if (call.hedge()) {
        room--;
        tokens -= TOKENS_PER_HEDGE;
      }
    }
  }
}
