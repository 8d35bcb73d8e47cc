package io.splout.server.dnode;

import io.splout.server.dnode.fetch.Checksums;
import io.splout.server.dnode.fetch.RateLimiter;
import io.splout.server.dnode.store.StoredShard;
import io.splout.server.process.Loop;
import io.splout.server.rpc.ShardId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds damaged shard files and stops serving them, after which the {@link Reconciler} sees that
 * they are missing and fetches them again. It checks a file when a query could not read it or its
 * size has changed, and soon after a deploy has reused it. It also slowly checksums all files in
 * the background (scrubbing).
 *
 * <p>A shard is withdrawn only after a check of the file itself. A query's error is not enough,
 * since it may have another cause, and this copy may be the last one.
 */
final class DamageDetector implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DamageDetector.class);
  private static final Duration TICK = Duration.ofMillis(200);
  private static final int SIZE_CHECKS_PER_TICK = 100;
  private static final long CLEARED_NANOS = Duration.ofSeconds(30).toNanos();

  /**
   * The pause between two scrubs lasts as long as scrubbing this many bytes would take, so that a
   * DNode with little data is mostly idle.
   */
  private static final long REST_BYTES = 256 << 20;

  /** This takes about a tenth of a core, so that frequent deploys do not slow queries down. */
  private static final long REUSED_BYTES_PER_SECOND = 100 << 20;

  private final ServedShards servedShards;
  private final Runnable onWithdrawal;
  private final Loop watch = new Loop("shard-watch", TICK, this::watch);
  private final Loop recheck = new Loop("shard-recheck", TICK, this::recheck);
  private final Loop scrub;
  private final Map<ShardId, Long> clearedAtNanos = new HashMap<>();
  private Iterator<StoredShard> round = Collections.emptyIterator();

  DamageDetector(ServedShards servedShards, long scrubBytesPerSecond, Runnable onWithdrawal) {
    this.servedShards = servedShards;
    this.onWithdrawal = onWithdrawal;
    RateLimiter pace = new RateLimiter(scrubBytesPerSecond);
    Duration rest = Duration.ofMillis(1 + 1000 * REST_BYTES / Math.max(1, scrubBytesPerSecond));
    scrub = new Loop("shard-scrub", rest, () -> scrub(pace));
    watch.start();
    recheck.start();
    if (scrubBytesPerSecond > 0) {
      scrub.start();
    }
  }

  /**
   * Looks for files that are gone or have changed in size, and examines the suspect shards. A
   * suspect that proves sound is not examined as a suspect again for a while.
   */
  private void watch() throws InterruptedException {
    if (!round.hasNext()) {
      round = servedShards.all().iterator();
    }
    for (int i = 0; i < SIZE_CHECKS_PER_TICK && round.hasNext(); i++) {
      StoredShard shard = round.next();
      if (shard.file().toFile().length() != shard.bytes()) {
        examine(shard, new RateLimiter(0));
      }
    }
    clearedAtNanos.values().removeIf(at -> System.nanoTime() - at > CLEARED_NANOS);
    for (ShardId id : servedShards.suspects()) {
      if (!clearedAtNanos.containsKey(id)) {
        servedShards.suspects().remove(id);
        StoredShard shard = servedShards.get(id);
        if (shard != null && examine(shard, new RateLimiter(0))) {
          clearedAtNanos.put(id, System.nanoTime());
          if (!id.namesTableFile()) {
            // The query may have failed in one of the tables that the shard reads.
            shard
                .setup()
                .tableFiles()
                .forEach(file -> servedShards.suspects().add(id.tableFile(file.number())));
          }
        }
      }
    }
  }

  /** Checksums the files that deploys have reused since the last time. */
  private void recheck() throws InterruptedException {
    List<ShardId> ids = List.copyOf(servedShards.unverified());
    ids.forEach(servedShards.unverified()::remove);
    examineEachFile(ids, new RateLimiter(REUSED_BYTES_PER_SECOND));
  }

  /**
   * Checksums every file once. The order is random, so that a DNode that restarts often still gets
   * to every file.
   */
  private void scrub(RateLimiter pace) throws InterruptedException {
    List<ShardId> ids = new ArrayList<>(servedShards.all().stream().map(StoredShard::id).toList());
    Collections.shuffle(ids);
    examineEachFile(ids, pace);
  }

  /** Examines the shards that are still served. A file that several of them share is read once. */
  private void examineEachFile(List<ShardId> ids, RateLimiter pace) throws InterruptedException {
    Set<Object> seen = new HashSet<>();
    for (ShardId id : ids) {
      StoredShard shard = servedShards.get(id);
      if (shard != null && seen.add(shard.fileIdentity())) {
        examine(shard, pace);
      }
    }
  }

  /**
   * Checks the shard's file. If it is damaged or unreadable, this withdraws every shard that shares
   * the file, and returns false.
   */
  private boolean examine(StoredShard shard, RateLimiter pace) throws InterruptedException {
    Object identity = shard.fileIdentity();
    String damage;
    boolean opened = false;
    boolean unreadable = false;
    try (InputStream input = Files.newInputStream(shard.file())) {
      opened = true;
      if (Files.size(shard.file()) == shard.bytes()
          && Checksums.of(input, pace, (count, total) -> {}).equals(shard.sha256())) {
        return true;
      }
      damage = "it does not match its checksum";
    } catch (NoSuchFileException e) {
      // Only this hard link is gone, which says nothing about the other links to the same file.
      identity = shard.file();
      damage = "its file is gone";
    } catch (AccessDeniedException e) {
      damage = e.toString();
      unreadable = true;
    } catch (IOException e) {
      if (!opened || Thread.currentThread().isInterrupted()) {
        // An error such as running out of file descriptors says nothing about the file itself.
        LOG.warn("Cannot check {}: {}", shard.file(), e.toString());
        return true;
      }
      damage = e.toString();
      unreadable = true;
    }
    // Files are compared by identity and not by path, which spares a sound copy that has taken the
    // damaged file's name in the meantime.
    for (StoredShard twin : servedShards.withChecksum(shard.sha256())) {
      if (twin.fileIdentity().equals(identity)) {
        LOG.warn("Withdrawing {}, to fetch it again: {}", twin.id(), damage);
        if (unreadable) {
          servedShards.setAside(twin);
        } else {
          servedShards.discard(twin);
        }
      }
    }
    onWithdrawal.run();
    return false;
  }

  @Override
  public void close() {
    watch.close();
    recheck.close();
    scrub.close();
  }
}
