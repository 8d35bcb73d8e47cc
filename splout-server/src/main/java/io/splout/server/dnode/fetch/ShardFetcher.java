package io.splout.server.dnode.fetch;

import io.splout.error.SploutException;
import io.splout.manifest.Manifest;
import io.splout.manifest.TablespaceLayout;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.dnode.store.DiskSpace;
import io.splout.server.dnode.store.ShardSetup;
import io.splout.server.dnode.store.ShardStore;
import io.splout.server.dnode.store.StoredShard;
import io.splout.server.sqlite.ShardEngine;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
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
  private static final List<Integer> PAUSES_BEFORE_TRIES_MILLIS = List.of(0, 250, 1500);
  private static final String LINK_DOWN = "it is down, or the link from this DNode to it is cut";

  /** Is told how far a fetch has come. */
  public interface ProgressListener {
    /**
     * Reports that {@code count} more bytes were read, which makes {@code total} in this attempt.
     */
    void advanced(int count, long total);
  }

  /**
   * A place that the file can be read from, which is the source if {@code peer} is null. {@code
   * checksum} is the checksum that the file must have, once that is known.
   */
  private record Location(
      String name,
      @Nullable String peer,
      Callable<InputStream> open,
      AtomicReference<@Nullable String> checksum) {}

  private final ShardStore store;
  private final ShardEngine engine;
  private final DiskSpace disk;
  private final RateLimiter limiter;
  private final RateLimiter checksumLimiter;
  private final PeerClient peers;
  private final ShardPatcher patcher;
  private final ReceivedBytes received = new ReceivedBytes();
  private final Duration patience;
  private final AtomicInteger hungSourceReads = new AtomicInteger();

  public ShardFetcher(
      ShardStore store, ShardEngine engine, Settings settings, FetchThrottle fetchThrottle) {
    this.store = store;
    this.engine = engine;
    disk = new DiskSpace(store, settings.get(Keys.MIN_FREE_BYTES));
    long limit = settings.get(Keys.FETCH_BYTES_PER_SECOND);
    limiter = new RateLimiter(() -> fetchThrottle.rate(limit));
    checksumLimiter = new RateLimiter(() -> fetchThrottle.rate(0));
    peers = new PeerClient(settings);
    patcher = new ShardPatcher(disk, checksumLimiter);
    // A read may block for only so long that all attempts fit in the time after which the
    // controller fails the deploy as stalled.
    patience = Duration.ofMillis(Math.max(5000, settings.get(Keys.DEPLOY_STALL_MILLIS) / 6));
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
            sourceFile(task) + ", as uploaded: " + mismatch(task.file(), upload.file()));
      }
      return adopt(task, upload.file(), sha256);
    }
  }

  /** Copies the whole file from the source or a peer. */
  public StoredShard fetch(FetchTask task, boolean useSource, ProgressListener progress)
      throws IOException, InterruptedException {
    Path staged = store.newStagingFile();
    try {
      return adopt(
          task, staged, download(task, task.file(), locations(task, useSource), staged, progress));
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
        Location source =
            source(task, TablespaceLayout.changesFile(task.shard()), changes.sha256());
        download(
            task,
            new ShardFile(null, changes.bytes(), changes.sha256()),
            new ArrayList<>(useSource ? List.of(source) : List.of()),
            packed,
            progress);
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

  /**
   * Copies a file from the first location that supplies the right one, and returns its checksum.
   * Locations whose failure may be temporary are tried again after a pause, and the others are
   * removed from the list.
   */
  private String download(
      FetchTask task,
      ShardFile file,
      List<Location> locations,
      Path staged,
      ProgressListener progress)
      throws IOException, InterruptedException {
    disk.require(file.bytes());
    ProgressListener counted =
        (count, total) -> {
          received.add(task, count);
          progress.advanced(count, total);
        };
    Map<String, String> reasons = new LinkedHashMap<>();
    for (int pause : PAUSES_BEFORE_TRIES_MILLIS) {
      Thread.sleep(locations.isEmpty() ? 0 : pause);
      for (Location location : List.copyOf(locations)) {
        String peer = location.peer();
        if (peer != null && task.mayBeUploaded() && peers.isSilent(peer)) {
          // An upload is quicker than waiting for this peer again.
          reasons.putIfAbsent(location.name(), location.name() + ": " + LINK_DOWN + ".");
          locations.remove(location);
          continue;
        }
        String reason;
        try {
          boolean isSource = peer == null;
          // Only the source's hung reads are counted. Reads from a peer end by their own timeout,
          // and must still be possible while the source's mount hangs.
          String sha256 =
              copy(location, isSource ? hungSourceReads : new AtomicInteger(), staged, counted);
          String expected = location.checksum().get();
          if (expected == null || expected.equals(sha256)) {
            return sha256;
          }
          reason = mismatch(file, staged);
          // A peer that stops in mid-file looks like a short file, and is worth another try. Any
          // other mismatch would only happen again.
          if (isSource || Files.size(staged) >= file.bytes()) {
            locations.remove(location);
          }
        } catch (FileNotFoundException e) {
          reason = e.getMessage() + ".";
          locations.remove(location);
        } catch (OutOfReachException e) {
          reason = e.getMessage();
        } catch (IOException e) {
          boolean silent = peer != null && peers.noteIfSilent(peer, e);
          reason = silent ? LINK_DOWN + " (" + e.getMessage() + ")." : ReadFailures.explain(e);
        }
        reasons.put(location.name(), location.name() + ": " + reason);
      }
    }
    throw new OutOfReachException(
        String.join(" ", reasons.values()), task.peers().stream().anyMatch(peers::isSilent));
  }

  /**
   * Lists the places to try, in order. The source comes first during the deploy. Afterwards it
   * comes last, because it may have been deleted or overwritten with newer data. Peers that have
   * lately given no answer come after all others.
   */
  private List<Location> locations(FetchTask task, boolean useSource) {
    List<Location> locations = new ArrayList<>();
    for (String peer : task.peers()) {
      AtomicReference<@Nullable String> checksum = new AtomicReference<>(task.file().sha256());
      Callable<InputStream> open =
          () -> peers.open(peer, task, told -> checksum.compareAndSet(null, told));
      locations.add(new Location("DNode " + peer, peer, open, checksum));
    }
    Collections.shuffle(locations);
    if (useSource) {
      locations.add(
          task.deploying() ? 0 : locations.size(),
          source(task, task.id().fileName(), task.file().sha256()));
    }
    List<String> silent = task.peers().stream().filter(peers::isSilent).toList();
    locations.sort(
        Comparator.comparing(place -> place.peer() != null && silent.contains(place.peer())));
    return locations;
  }

  private static Location source(FetchTask task, String name, @Nullable String sha256) {
    return new Location(
        task.sourceFolder() + "/" + name,
        null,
        () -> SourceFolders.open(task.sourceFolder(), name),
        new AtomicReference<>(sha256));
  }

  private String copy(Location location, AtomicInteger hung, Path staged, ProgressListener progress)
      throws IOException, InterruptedException {
    byte[] buffer = new byte[limiter.chunkBytes()];
    try (TimeoutReader input = new TimeoutReader(patience, hung)) {
      int count = input.read(location.open(), buffer);
      try (StagedCopy output = new StagedCopy(staged)) {
        for (long total = 0; count >= 0; count = input.read(location.open(), buffer)) {
          // Free space is checked for each chunk, because other fetches share the disk, and without
          // a manifest the file's size is not known beforehand.
          disk.require(count);
          output.append(buffer, count);
          total += count;
          progress.advanced(count, total);
          limiter.pay(count);
        }
        return output.finish();
      }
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

  private static String mismatch(ShardFile file, Path staged) throws IOException {
    long bytes = Files.size(staged);
    String sizes =
        bytes == file.bytes() || file.sha256() == null
            ? ""
            : " (%d bytes, where %d were expected)".formatted(bytes, file.bytes());
    return "it does not match its checksum%s. It is damaged, or was replaced. Generate it again."
        .formatted(sizes);
  }
}
