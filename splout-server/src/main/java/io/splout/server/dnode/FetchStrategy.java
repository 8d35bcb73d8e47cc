package io.splout.server.dnode;

import io.splout.server.dnode.fetch.FetchTask;
import io.splout.server.dnode.fetch.OutOfReachException;
import io.splout.server.dnode.fetch.ProgressListener;
import io.splout.server.dnode.fetch.ShardFetcher;
import io.splout.server.dnode.store.StoredShard;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets a file in the cheapest way: from a finished upload, by a hard link to an identical local
 * file, by applying an update's changes to the earlier file, or else whole from the source or a
 * peer.
 */
record FetchStrategy(ShardFetcher fetcher, ServedShards servedShards) {
  private static final Logger LOG = LoggerFactory.getLogger(FetchStrategy.class);

  /** Returns once the file is served. */
  void obtain(FetchState fetch, FetchTask task, boolean useSource, ProgressListener progress)
      throws IOException, InterruptedException {
    if (fetch.upload.isWhole() && fetch.problem == null) {
      servedShards.add(fetcher.accept(task, fetch.upload, progress));
    } else if (!link(task, progress) && !patch(fetch, task, useSource, progress)) {
      servedShards.add(fetcher.fetch(task, useSource, progress));
    }
  }

  /**
   * A deploy links a served file without reading it, so that its time does not grow with the data
   * that stays the same, and leaves the checksum to the {@link DamageDetector}. A repair reads the
   * file first, since damage may be the reason for it.
   */
  private boolean link(FetchTask task, ProgressListener progress)
      throws IOException, InterruptedException {
    for (StoredShard twin : servedShards.withChecksum(task.file().sha256())) {
      boolean trusted = task.deploying() && !servedShards.suspects().contains(twin.id());
      if (serve(fetcher.link(task, twin, trusted ? null : progress))) {
        if (trusted) {
          servedShards.unverified().add(task.id());
        }
        return true;
      }
      servedShards.suspects().add(twin.id());
    }
    for (StoredShard doubtful : servedShards.unusableWithChecksum(task.file().sha256())) {
      // This checksum is not reported as work, since reading a doubtful file again and again would
      // hide that a deploy has stalled.
      if (serve(fetcher.link(task, doubtful, (count, total) -> {}))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns false if the whole file is needed, and throws if the changes must be uploaded first.
   */
  private boolean patch(
      FetchState fetch, FetchTask task, boolean useSource, ProgressListener progress)
      throws IOException, InterruptedException {
    Optional<StoredShard> base =
        task.changes()
            .flatMap(changes -> servedShards.withChecksum(changes.baseSha256()).stream().findAny());
    fetch.hasBase = base.isPresent();
    if (base.isEmpty() || fetch.changesFailed) {
      return false;
    }
    try {
      servedShards.add(fetcher.patch(task, base.get(), fetch.uploadOfChanges, useSource, progress));
      return true;
    } catch (IOException e) {
      boolean outOfReach = e instanceof OutOfReachException;
      if ((outOfReach && task.mayBeUploaded()) || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      LOG.warn("Fetching all of {}, as its changes cannot be used: {}", task.id(), e.getMessage());
      if (!outOfReach) {
        servedShards.suspects().add(base.get().id());
      }
      fetch.changesFailed = true;
      return false;
    }
  }

  private boolean serve(Optional<StoredShard> linked) {
    linked.ifPresent(servedShards::add);
    return linked.isPresent();
  }
}
