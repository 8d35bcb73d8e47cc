package io.splout.server.process;

import io.splout.error.SploutException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pool of threads that no caller can keep for itself. Callers are told apart by any key.
 *
 * <ul>
 *   <li>Each caller has a queue of its own, and the queues are served in turn.
 *   <li>There is one spare thread, which only a caller with no running task may take. So while one
 *       caller's long tasks hold all the threads, another's task still starts at once.
 *   <li>When too many tasks are waiting, the caller with the longest queue loses its newest.
 * </ul>
 */
public final class FairWorkers {
  private static final Logger LOG = LoggerFactory.getLogger(FairWorkers.class);

  /** A piece of work. Unless it is removed, exactly one of its two actions runs. */
  public static final class Task {
    private final Object caller;
    private final Runnable work;
    private final Runnable onRefused;

    /**
     * @param onRefused runs if there is no room for the task, or if the pool has been shut down. It
     *     may run on the thread that submits a later task, and must not block.
     */
    public Task(Object caller, Runnable work, Runnable onRefused) {
      this.caller = caller;
      this.work = work;
      this.onRefused = onRefused;
    }
  }

  private final ExecutorService executor;
  private final int maxQueued;

  /** The callers that have waiting tasks, in the order of their turns. */
  private final Map<Object, Deque<Task>> queues = new LinkedHashMap<>();

  private final Map<Object, Integer> runningByCaller = new HashMap<>();
  private int threads;
  private int running;
  private int queued;

  /**
   * @param threads how many tasks run at once, not counting the spare thread's
   */
  public FairWorkers(String name, int threads, int maxQueued) {
    this.threads = threads;
    this.maxQueued = maxQueued;
    executor = Executors.newCachedThreadPool(Workers.daemons(name));
  }

  /** Starts the task, queues it or refuses it. This never blocks. */
  public void submit(Task task) {
    Task refused;
    synchronized (this) {
      if (tryStart(task)) {
        return;
      }
      refused = isShutDown() ? task : enqueue(task);
    }
    if (refused != null) {
      refused.onRefused.run();
    }
  }

  /** Starts the task only if it need not wait, and tells whether it did. */
  public synchronized boolean tryStart(Task task) {
    // No waiting task is passed over, because any that could use this thread would have taken it.
    if (isShutDown() || !hasThreadFor(task.caller)) {
      return false;
    }
    start(task);
    return true;
  }

  /** Submits work that has a result. Ending the future early takes the work out of its queue. */
  @SuppressWarnings("FutureReturnValueIgnored") // Those stages act on the future that is returned.
  public <T> CompletableFuture<T> supply(
      Object caller, Supplier<T> work, Supplier<SploutException> refusal) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Task task =
        new Task(
            caller,
            () -> result.completeAsync(work, Runnable::run),
            () -> result.completeExceptionally(refusal.get()));
    submit(task);
    result.whenComplete((value, error) -> remove(task));
    return result;
  }

  /** Takes a task out of its queue. It returns false if the task was not waiting. */
  public synchronized boolean remove(Task task) {
    Deque<Task> queue = queues.get(task.caller);
    if (queue == null || !queue.remove(task)) {
      return false;
    }
    queued--;
    if (queue.isEmpty()) {
      queues.remove(task.caller);
    }
    return true;
  }

  /** Changes the number of threads. Tasks that are running are left to finish. */
  public synchronized void resize(int newThreads) {
    threads = newThreads;
    startWaitingTasks();
  }

  public synchronized int running() {
    return running;
  }

  public synchronized int queued() {
    return queued;
  }

  public boolean isShutDown() {
    return executor.isShutdown();
  }

  /** Refuses the waiting tasks and all later ones. Tasks that are running are left to finish. */
  public void shutDown() {
    List<Task> refused = new ArrayList<>();
    synchronized (this) {
      executor.shutdown();
      queues.values().forEach(refused::addAll);
      queues.clear();
      queued = 0;
    }
    refused.forEach(task -> task.onRefused.run());
  }

  /** Queues the task, and returns the task that must be refused to make room, if any. */
  private @Nullable Task enqueue(Task task) {
    Deque<Task> own = queues.computeIfAbsent(task.caller, caller -> new ArrayDeque<>());
    own.addLast(task);
    if (++queued <= maxQueued) {
      return null;
    }
    Deque<Task> longest = Collections.max(queues.values(), Comparator.comparingInt(Deque::size));
    Task refused = longest.size() > own.size() ? longest.getLast() : task;
    remove(refused);
    return refused;
  }

  private boolean hasThreadFor(Object caller) {
    return running < threads || (running == threads && !runningByCaller.containsKey(caller));
  }

  private void start(Task task) {
    executor.execute(() -> work(task));
    countAsRunning(task);
  }

  private void countAsRunning(Task task) {
    running++;
    runningByCaller.merge(task.caller, 1, Integer::sum);
  }

  private void work(Task first) {
    for (Task task = first; task != null; task = finishAndTakeNext(task)) {
      try {
        task.work.run();
      } catch (RuntimeException | Error e) {
        LOG.error("A task failed unexpectedly", e);
      }
    }
  }

  private synchronized @Nullable Task finishAndTakeNext(Task finished) {
    running--;
    runningByCaller.computeIfPresent(
        finished.caller, (caller, count) -> count == 1 ? null : count - 1);
    Task next = takeNext();
    if (next != null) {
      countAsRunning(next);
      startWaitingTasks();
    }
    return next;
  }

  private void startWaitingTasks() {
    for (Task task = takeNext(); task != null; task = takeNext()) {
      start(task);
    }
  }

  /**
   * Takes the oldest task of the first caller who may have a thread. That caller then goes last.
   */
  private @Nullable Task takeNext() {
    Deque<Task> queue = running > threads ? null : firstQueueWithAThread();
    if (queue == null) {
      return null;
    }
    Task task = queue.removeFirst();
    queued--;
    queues.remove(task.caller);
    if (!queue.isEmpty()) {
      queues.put(task.caller, queue);
    }
    return task;
  }

  private @Nullable Deque<Task> firstQueueWithAThread() {
    for (Map.Entry<Object, Deque<Task>> queue : queues.entrySet()) {
      if (hasThreadFor(queue.getKey())) {
        return queue.getValue();
      }
    }
    return null;
  }
}
