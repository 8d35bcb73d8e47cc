package io.splout.server.sqlite;

import io.splout.server.process.HeapBudget;
import io.splout.server.process.Workers;
import io.splout.settings.Settings;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts a QNode's {@linkplain Merge merges}, and stops those that take too much time or memory.
 */
public final class Merger implements AutoCloseable {
  private final QueryLimits limits;
  private final HeapBudget budget;
  private final UsageLimiter usage;
  private final @Nullable Path scratchFolder;

  /**
   * The merges that are now running in SQLite, each with the {@code nanoTime} at which it began.
   */
  private final Map<Merge, Long> inSqlite = new ConcurrentHashMap<>();

  private final ScheduledExecutorService watcher =
      Executors.newSingleThreadScheduledExecutor(Workers.daemons("merge-watcher"));
  private boolean loaded;
  private boolean started;

  /**
   * SQLite is not loaded until the first merge, so a QNode that never merges needs no writable
   * folder.
   *
   * @param scratchFolder holds SQLite's native library and temporary files. It is null when a DNode
   *     in this process has already provided such a folder.
   */
  public Merger(
      Settings settings, @Nullable Path scratchFolder, HeapBudget budget, UsageLimiter usage) {
    this.usage = usage;
    this.budget = budget;
    this.limits = QueryLimits.from(settings);
    this.scratchFolder = scratchFolder;
  }

  /** Returns an empty merge, without doing any work yet. The caller must close it. */
  public Merge begin(long deadlineNanos) {
    return new Merge(this, limits, budget, deadlineNanos);
  }

  synchronized void loadSqlite() {
    if (!loaded && scratchFolder != null) {
      NativeLibrary.load(scratchFolder);
    }
    loaded = true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The watch ends with its executor.
  synchronized void enter(Merge merge) {
    if (!started) {
      loadSqlite();
      usage.watch(this::slowMerges);
      watcher.scheduleWithFixedDelay(
          () -> {
            inSqlite.keySet().forEach(Merge::stopIfOverdue);
            usage.tick();
          },
          0,
          UsageLimiter.TICK_MILLIS,
          TimeUnit.MILLISECONDS);
      started = true;
    }
    inSqlite.put(merge, System.nanoTime());
  }

  void leave(Merge merge) {
    inSqlite.remove(merge);
  }

  private Stream<UsageLimiter.SlowQuery> slowMerges() {
    long now = System.nanoTime();
    return inSqlite.entrySet().stream()
        .filter(entered -> now - entered.getValue() > Lane.SHORT.budgetNanos())
        .map(Map.Entry::getKey)
        .map(merge -> new UsageLimiter.SlowQuery(merge.deadlineNanos(), merge::stop));
  }

  @Override
  public void close() {
    watcher.shutdown();
  }
}
