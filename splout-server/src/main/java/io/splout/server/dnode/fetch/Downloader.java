package io.splout.server.dnode.fetch;

import io.splout.manifest.Manifest;
import io.splout.manifest.TablespaceLayout;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.dnode.store.DiskSpace;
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
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Copies one file to a staging file, from the deploy's source folder or from another DNode. It
 * tries each location until one gives the right bytes, and otherwise throws an {@link
 * OutOfReachException} with the reason for each.
 */
final class Downloader {
  private static final List<Integer> PAUSES_BEFORE_TRIES_MILLIS = List.of(0, 250, 1500);
  private static final String LINK_DOWN = "it is down, or the link from this DNode to it is cut";

  /**
   * A place that the file can be read from, which is the source if {@code peer} is null. {@code
   * checksum} is the checksum that the file must have, once that is known.
   */
  private record Location(
      String name,
      @Nullable String peer,
      Callable<InputStream> open,
      AtomicReference<@Nullable String> checksum) {}

  private final DiskSpace disk;
  private final RateLimiter limiter;
  private final ReceivedBytes received;
  private final PeerClient peers;
  private final Duration readTimeout;
  private final AtomicInteger hungSourceReads = new AtomicInteger();

  Downloader(DiskSpace disk, RateLimiter limiter, ReceivedBytes received, Settings settings) {
    this.disk = disk;
    this.limiter = limiter;
    this.received = received;
    peers = new PeerClient(settings);
    // A read may block for only so long that all attempts fit in the time after which the
    // controller fails the deploy as stalled.
    readTimeout = Duration.ofMillis(Math.max(5000, settings.get(Keys.DEPLOY_STALL_MILLIS) / 6));
  }

  /** Copies the task's whole file, and returns its checksum. */
  String downloadFile(FetchTask task, boolean useSource, Path staged, ProgressListener progress)
      throws IOException, InterruptedException {
    return download(task, task.file(), locations(task, useSource), staged, progress);
  }

  /** Copies the task's file of changes, which only the source folder has. */
  void downloadChanges(FetchTask task, boolean useSource, Path staged, ProgressListener progress)
      throws IOException, InterruptedException {
    Manifest.Changes changes = task.changes().orElseThrow();
    Location source = source(task, TablespaceLayout.changesFile(task.shard()), changes.sha256());
    download(
        task,
        new ShardFile(null, changes.bytes(), changes.sha256()),
        new ArrayList<>(useSource ? List.of(source) : List.of()),
        staged,
        progress);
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
    try (TimeoutReader input = new TimeoutReader(readTimeout, hung)) {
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

  /** Says why a staged file is not the expected one. */
  static String mismatch(ShardFile file, Path staged) throws IOException {
    long bytes = Files.size(staged);
    String sizes =
        bytes == file.bytes() || file.sha256() == null
            ? ""
            : " (%d bytes, where %d were expected)".formatted(bytes, file.bytes());
    return "it does not match its checksum%s. It is damaged, or was replaced. Generate it again."
        .formatted(sizes);
  }
}
