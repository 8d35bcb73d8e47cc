package io.splout.server.dnode.fetch;

import io.splout.error.SploutException;
import io.splout.manifest.Manifest;
import io.splout.server.dnode.store.DiskSpace;
import io.splout.server.dnode.store.ShardSetup;
import io.splout.server.dnode.store.ShardStore;
import io.splout.server.dnode.store.StoredShard;
import io.splout.server.sqlite.ShardEngine;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets one shard's or table's file and makes sure that it is sound before it is served. The file is
 * written to a staging folder, compared with its checksum and opened with SQLite, and only then
 * gets its name in the store. A method that fails or is interrupted leaves no file behind.
 */
public final class ShardFetcher {
  private static final Logger LOG = LoggerFactory.getLogger(ShardFetcher.class);

  private final ShardStore store;
  private final ShardEngine engine;
  private final DiskSpace disk;
  private final RateLimiter limiter;
  private final RateLimiter checksumLimiter;
  private final Downloader downloader;
  private final ShardPatcher patcher;
  private final ReceivedBytes received = new ReceivedBytes();

  public ShardFetcher(
      ShardStore store, ShardEngine engine, Settings settings, FetchThrottle fetchThrottle) {
    this.store = store;
    this.engine = engine;
    disk = new DiskSpace(store, settings.get(Keys.MIN_FREE_BYTES));
    long limit = settings.get(Keys.FETCH_BYTES_PER_SECOND);
    limiter = new RateLimiter(() -> fetchThrottle.rate(limit));
    checksumLimiter = new RateLimiter(() -> fetchThrottle.rate(0));
    downloader = new Downloader(disk, limiter, received, settings);
    patcher = new ShardPatcher(disk, checksumLimiter);
  }

  public DiskSpace disk() {
    return disk;
  }

  public ReceivedBytes received() {
    return received;
  }

  public PartialUpload newUpload() {
    return new PartialUpload(disk, limiter);
  }

  /**
   * Reuses an identical file that is already on this DNode, by making a hard link to it. Returns
   * nothing if that file is damaged, or if the link cannot be made.
   *
   * @param progress follows the file's checksum. If it is null, only the file's size and schema are
   *     checked.
   */
  public Optional<StoredShard> link(
      FetchTask task, StoredShard twin, @Nullable ProgressListener progress)
      throws IOException, InterruptedException {
    Path staged = store.newStagingFile();
    try {
      Files.createLink(staged, twin.file());
      boolean sound =
          progress == null
              ? Files.size(staged) == twin.bytes()
              : checksum(staged, progress).equals(twin.sha256());
      return sound ? Optional.of(adopt(task, staged, twin.sha256())) : Optional.empty();
    } catch (IOException | UnsupportedOperationException e) {
      LOG.info("Cannot reuse {}: {}", twin.file(), e.toString());
      return Optional.empty();
    } finally {
      Files.deleteIfExists(staged);
    }
  }

  /** Verifies a finished upload, and moves its file into the store. */
  public StoredShard accept(FetchTask task, PartialUpload upload, ProgressListener progress)
      throws IOException, InterruptedException {
    try (upload) {
      String sha256 = checksum(upload.file(), progress);
      String expected = task.file().sha256();
      if (expected != null && !expected.equals(sha256)) {
        throw SploutException.badInput(
            sourceFile(task) + ", as uploaded: " + Downloader.mismatch(task.file(), upload.file()));
      }
      return adopt(task, upload.file(), sha256);
    }
  }

  /** Copies the whole file from the source or a peer. */
  public StoredShard fetch(FetchTask task, boolean useSource, ProgressListener progress)
      throws IOException, InterruptedException {
    Path staged = store.newStagingFile();
    try {
      return adopt(task, staged, downloader.downloadFile(task, useSource, staged, progress));
    } finally {
      Files.deleteIfExists(staged);
    }
  }

  /**
   * Makes the shard from a copy of its earlier file and the task's changes, which come from the
   * upload if that is whole, and otherwise from the source.
   *
   * @throws OutOfReachException if the changes cannot be had
   * @throws IOException if they do not give the right file
   */
  public StoredShard patch(
      FetchTask task,
      StoredShard base,
      PartialUpload upload,
      boolean useSource,
      ProgressListener progress)
      throws IOException, InterruptedException {
    Manifest.Changes changes = task.changes().orElseThrow();
    boolean uploaded = upload.isWhole();
    Path packed = uploaded ? upload.file() : store.newStagingFile();
    Path staged = store.newStagingFile();
    try {
      if (!uploaded) {
        downloader.downloadChanges(task, useSource, packed, progress);
      } else if (!checksum(packed, progress).equals(changes.sha256())) {
        throw new IOException("the uploaded changes do not match their checksum");
      }
      String sha256 = patcher.patch(base.file(), packed, staged, progress);
      if (!sha256.equals(task.file().sha256())) {
        throw new IOException("the result does not match the manifest's checksum");
      }
      return adopt(task, staged, sha256);
    } finally {
      Files.deleteIfExists(packed);
      Files.deleteIfExists(staged);
    }
  }

  private String checksum(Path file, ProgressListener progress)
      throws IOException, InterruptedException {
    try (InputStream input = Files.newInputStream(file)) {
      return Checksums.of(input, checksumLimiter, progress);
    }
  }

  private StoredShard adopt(FetchTask task, Path staged, String sha256) throws IOException {
    ShardSetup setup = ShardSetup.of(task.version().contents());
    engine.check(staged, setup.initStatements());
    return store.adopt(staged, task.clusterId(), task.id(), sha256, setup);
  }

  private static String sourceFile(FetchTask task) {
    return task.sourceFolder() + "/" + task.id().fileName();
  }
}
