package io.splout.hadoop.generate.sample;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;
import java.util.function.ObjDoubleConsumer;

/**
 * Reads ranges of the input on all cores. Their keys are handed to the calling thread in the order
 * of the ranges, whichever is read first, so every run gets the same sample. A reader that is ahead
 * waits.
 */
final class RangeReaders implements AutoCloseable {
  private static final int THREADS = Runtime.getRuntime().availableProcessors();
  private static final int KEYS_IN_A_BATCH = 1024;
  private static final int WAITING_BATCHES = 16;

  /** A reader may hold a whole row group, and those seldom take more than this. */
  private static final long LARGEST_GROUP_BYTES = 128 << 20;

  interface KeySink {
    void add(String key, double bytes) throws InterruptedException;
  }

  /** Reads one range, and returns how many bad rows it found. */
  interface Task {
    long read(KeySink keys) throws IOException, InterruptedException;
  }

  private record WeightedKey(String key, double bytes) {}

  /**
   * A range that is being read, or that waits for a thread.
   *
   * @param batches its keys, which an empty batch ends
   */
  private record StartedRange(
      BlockingQueue<List<WeightedKey>> batches,
      Future<Long> badRows,
      long heapBytes,
      ObjDoubleConsumer<String> onKey,
      LongConsumer onEnd) {}

  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final Deque<StartedRange> unfinished = new ArrayDeque<>();
  private long freeHeapBytes = Runtime.getRuntime().maxMemory() / 8;

  /**
   * Starts a range, after finishing as many earlier ones as it takes to make room.
   *
   * @param onEnd receives the task's result, after all its keys
   */
  void start(long rangeBytes, Task task, ObjDoubleConsumer<String> onKey, LongConsumer onEnd)
      throws IOException, InterruptedException {
    long heapBytes = Math.min(rangeBytes, LARGEST_GROUP_BYTES);
    while (unfinished.size() >= 4 * THREADS
        || (heapBytes > freeHeapBytes && !unfinished.isEmpty())) {
      finishOldest();
    }
    freeHeapBytes -= heapBytes;
    BlockingQueue<List<WeightedKey>> batches = new ArrayBlockingQueue<>(WAITING_BATCHES);
    unfinished.add(
        new StartedRange(
            batches, threads.submit(() -> run(task, batches)), heapBytes, onKey, onEnd));
  }

  private long run(Task task, BlockingQueue<List<WeightedKey>> batches)
      throws IOException, InterruptedException {
    List<WeightedKey> batch = new ArrayList<>();
    try {
      long badRows =
          task.read(
              (key, bytes) -> {
                batch.add(new WeightedKey(key, bytes));
                if (batch.size() == KEYS_IN_A_BATCH) {
                  batches.put(List.copyOf(batch));
                  batch.clear();
                }
              });
      if (!batch.isEmpty()) {
        batches.put(batch);
      }
      return badRows;
    } finally {
      if (!threads.isShutdown()) {
        batches.put(List.of());
      }
    }
  }

  void finishAll() throws IOException, InterruptedException {
    while (!unfinished.isEmpty()) {
      finishOldest();
    }
  }

  private void finishOldest() throws IOException, InterruptedException {
    StartedRange oldest = unfinished.remove();
    for (var batch = oldest.batches.take(); !batch.isEmpty(); batch = oldest.batches.take()) {
      batch.forEach(each -> oldest.onKey.accept(each.key, each.bytes));
    }
    freeHeapBytes += oldest.heapBytes;
    try {
      oldest.onEnd.accept(oldest.badRows.get());
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      } else if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
