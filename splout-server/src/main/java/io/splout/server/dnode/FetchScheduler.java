package io.splout.server.dnode;

import io.splout.error.SploutException;
import io.splout.server.dnode.fetch.FetchTask;
import io.splout.server.dnode.fetch.OutOfReachException;
import io.splout.server.dnode.fetch.PartialUpload;
import io.splout.server.dnode.fetch.ReceivedBytes;
import io.splout.server.dnode.fetch.ShardFetcher;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.UploadedFile;
import io.splout.wire.DeployUpload.Receipt;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the fetches of the shards that a DNode lacks, a few at a time, and retries those that fail.
 * Only the {@link Reconciler}'s thread schedules fetches, and a pool of workers runs them.
 */
final class FetchScheduler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FetchScheduler.class);
  private static final long LONGEST_PAUSE_MILLIS = 30_000;
  private static final long LONGEST_PAUSE_FOR_UPLOAD_MILLIS = 3000;

  private final ShardFetcher fetcher;
  private final FetchStrategy strategy;
  private final ServedShards servedShards;
  private final Runnable onEnd;
  private final ExecutorService workers;
  private final Map<ShardId, FetchState> fetches = new ConcurrentHashMap<>();
  private final AtomicLong workDone = new AtomicLong();

  /**
   * The versions whose source could not be read, each with the reason. Their other shards skip the
   * source, instead of each waiting for it to fail again.
   */
  private final Map<String, String> sourceFailed = new ConcurrentHashMap<>();

  FetchScheduler(ShardFetcher fetcher, ServedShards servedShards, int parallelism, Runnable onEnd) {
    this.fetcher = fetcher;
    strategy = new FetchStrategy(fetcher, servedShards);
    this.servedShards = servedShards;
    this.onEnd = onEnd;
    workers = Executors.newFixedThreadPool(parallelism, task -> new Thread(task, "fetch"));
  }

  /**
   * Makes the running fetches match the list of missing shards. It starts new fetches in the list's
   * order, retries the failed ones that are due, and cancels those that are not listed.
   */
  void schedule(List<FetchTask> missing) {
    Set<ShardId> ids = missing.stream().map(FetchTask::id).collect(Collectors.toSet());
    for (FetchState fetch : List.copyOf(fetches.values())) {
      if (!ids.contains(fetch.id)) {
        fetches.remove(fetch.id);
        if (fetch.attempt != null) {
          fetch.attempt.cancel(true);
        }
        fetch.closeUploads();
      }
    }
    sourceFailed
        .keySet()
        .retainAll(missing.stream().map(task -> task.version().key()).collect(Collectors.toSet()));
    Map<Long, Long> bytesByDeploy = bytesNotYetBegun(missing);
    for (FetchTask task : missing) {
      FetchState fetch =
          fetches.computeIfAbsent(
              task.id(), id -> new FetchState(task, fetcher.newUpload(), fetcher.newUpload()));
      fetch.task = task;
      if (!fetch.busy && fetch.isDue() && servedShards.get(fetch.id) == null) {
        start(fetch, fetch.attempts > 0 ? 0 : bytesByDeploy.getOrDefault(fetch.id.version(), 0L));
      }
    }
  }

  /**
   * Stores one piece of an uploaded file. If this DNode does not wait for that file, the receipt
   * says that all of it has arrived, so that the sender stops.
   *
   * @param heldByPeer whether another DNode has the shard. The upload is then needed only if this
   *     DNode cannot reach its peers.
   */
  Receipt receive(UploadedFile file, boolean heldByPeer, long size, long offset, byte[] piece)
      throws IOException {
    FetchState fetch = fetches.get(file.shard());
    PartialUpload upload = fetch == null ? null : fetch.takeOffer(file.changes(), heldByPeer);
    if (fetch == null || upload == null) {
      return new Receipt(size, 0, 0);
    }
    Receipt receipt =
        upload.accept(
            size,
            offset,
            piece,
            count -> {
              workDone.addAndGet(count);
              received().add(fetch.task, count);
            });
    if (upload.isWhole()) {
      onEnd.run();
    }
    return receipt;
  }

  ReceivedBytes received() {
    return fetcher.received();
  }

  Collection<FetchState> all() {
    return fetches.values();
  }

  @Nullable String whySourceFailed(String versionKey) {
    return sourceFailed.get(versionKey);
  }

  long workDone() {
    return workDone.get();
  }

  /**
   * Returns, for each deploy that does not fit on the disk, the bytes that it still needs. Such a
   * deploy is refused as a whole, before any of it is copied.
   */
  private Map<Long, Long> bytesNotYetBegun(List<FetchTask> missing) {
    Map<Long, Long> bytes = new HashMap<>();
    for (FetchTask task : missing) {
      FetchState known = fetches.get(task.id());
      if (task.deploying()
          && (known == null || known.attempts == 0)
          && servedShards.withChecksum(task.file().sha256()).isEmpty()) {
        bytes.merge(task.version().id(), task.file().bytes(), Long::sum);
      }
    }
    bytes.values().removeIf(fetcher.disk()::fits);
    return bytes;
  }

  private void start(FetchState fetch, long bytesNeeded) {
    try {
      fetcher.disk().require(bytesNeeded);
    } catch (SploutException refusal) {
      fetch.problem = refusal.getMessage();
      return;
    }
    fetch.busy = true;
    int attempts = ++fetch.attempts;
    fetch.attempt = workers.submit(() -> attempt(fetch, attempts));
  }

  private void attempt(FetchState fetch, int attempts) {
    FetchTask task = fetch.task;
    try {
      boolean skipSource = task.mayBeUploaded() && sourceFailed.containsKey(task.version().key());
      strategy.obtain(
          fetch,
          task,
          !skipSource,
          (count, total) -> {
            fetch.bytes = total;
            workDone.addAndGet(count);
          });
      fetch.problem = null;
      fetch.outOfReach = false;
    } catch (Exception | LinkageError e) {
      if (e instanceof InterruptedException || Thread.currentThread().isInterrupted()) {
        return;
      }
      fetch.bytes = 0;
      if (e instanceof OutOfReachException outOfReach && task.mayBeUploaded()) {
        String reason = "%.1000s".formatted(e.getMessage());
        if (sourceFailed.putIfAbsent(task.version().key(), reason) == null) {
          LOG.info("Asking for an upload of {}: {}", task.version().key(), e.getMessage());
        }
        fetch.cutFromPeer = outOfReach.isCutFromPeer();
        fetch.outOfReach = true;
        fetch.pause(Math.min(LONGEST_PAUSE_FOR_UPLOAD_MILLIS, 100L * attempts));
        return;
      }
      boolean explained = e instanceof SploutException || e instanceof OutOfReachException;
      fetch.problem =
          "cannot get %s: %.1000s".formatted(fetch.id, explained ? e.getMessage() : e.toString());
      fetch.pause(Math.min(LONGEST_PAUSE_MILLIS, 1000L * attempts));
      LOG.warn("This DNode {}", fetch.problem);
    } finally {
      fetch.bytes = 0;
      fetch.busy = false;
      onEnd.run();
    }
  }

  @Override
  public void close() {
    workers.shutdownNow();
    try {
      workers.awaitTermination(5, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    fetches.values().forEach(FetchState::closeUploads);
  }
}
