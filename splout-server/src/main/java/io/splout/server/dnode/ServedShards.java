package io.splout.server.dnode;

import io.splout.error.SploutException;
import io.splout.server.dnode.store.ShardSetup;
import io.splout.server.dnode.store.ShardStore;
import io.splout.server.dnode.store.StoredShard;
import io.splout.server.rpc.ShardId;
import io.splout.server.sqlite.AttachedTable;
import io.splout.server.sqlite.ShardEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The set of shards that a DNode serves. Shards are added and removed only through this class,
 * which keeps the files in the {@link ShardStore} and the shards open in the {@link ShardEngine} in
 * step. The files of replicated tables are kept here too, and a shard is open only while all of its
 * version's are there.
 */
final class ServedShards {
  private static final Logger LOG = LoggerFactory.getLogger(ServedShards.class);

  private final ShardStore store;
  private final ShardEngine engine;
  private final Map<ShardId, StoredShard> served = new ConcurrentHashMap<>();
  private final Set<ShardId> lackingTables = new HashSet<>();
  private final Set<ShardId> awaitingDeletion = ConcurrentHashMap.newKeySet();
  private final Map<String, Set<StoredShard>> byChecksum = new HashMap<>();
  private final Map<Path, StoredShard> unusable = new HashMap<>();
  private final Set<ShardId> suspects;
  private final Set<ShardId> unverified = ConcurrentHashMap.newKeySet();
  private final AtomicLong changes = new AtomicLong();

  /** Starts serving every shard that is on disk, except those that cannot be opened. */
  ServedShards(ShardStore store, ShardEngine engine, Set<ShardId> suspects) throws IOException {
    this.suspects = suspects;
    this.store = store;
    this.engine = engine;
    for (StoredShard shard : store.scan(lost -> unusable.put(lost.file(), lost))) {
      try {
        if (shard.bytes() == 0) {
          throw SploutException.badInput(
              "Its file is empty, which SQLite would take for no tables.");
        }
        engine.check(shard.file(), shard.setup().initStatements());
        add(shard);
      } catch (SploutException e) {
        LOG.warn("Not serving {}: {}", shard.id(), e.getMessage());
        unusable.put(shard.file(), shard);
      }
    }
  }

  /** Returns the files of all shards and tables. */
  Collection<StoredShard> all() {
    return served.values();
  }

  /** Returns the shards that can answer, which leaves out those that lack a table's file. */
  synchronized List<StoredShard> queryable() {
    return all().stream()
        .filter(shard -> !shard.id().namesTableFile() && !lackingTables.contains(shard.id()))
        .toList();
  }

  /** Returns a number that grows whenever a shard is added, withdrawn or deleted. */
  long changes() {
    return changes.get();
  }

  /** Returns the bytes that the shards take on disk. Links to the same file count once. */
  long bytes() {
    Map<Object, Long> files = new HashMap<>();
    all().forEach(shard -> files.put(shard.fileIdentity(), shard.bytes()));
    return files.values().stream().mapToLong(Long::longValue).sum();
  }

  @Nullable StoredShard get(ShardId id) {
    return served.get(id);
  }

  /**
   * Returns whether the shard was withdrawn and its file is still in use. It must not be fetched
   * again until then, because the new copy could get the name of the file that is about to be
   * deleted.
   */
  boolean isBeingDeleted(ShardId id) {
    return awaitingDeletion.contains(id);
  }

  /**
   * Returns the shards that may be damaged, and that wait for the {@link DamageDetector}. Any
   * thread may add to the set.
   */
  Set<ShardId> suspects() {
    return suspects;
  }

  /**
   * Returns the shards that were linked to an earlier file without reading it, and whose checksum
   * the {@link DamageDetector} has yet to take. Any thread may add to the set.
   */
  Set<ShardId> unverified() {
    return unverified;
  }

  synchronized List<StoredShard> withChecksum(@Nullable String sha256) {
    return List.copyOf(byChecksum.getOrDefault(sha256, Set.of()));
  }

  synchronized void add(StoredShard shard) {
    if (!shard.id().namesTableFile()) {
      open(shard);
    }
    unusable.remove(shard.file());
    StoredShard replaced = served.put(shard.id(), shard);
    if (replaced != null) {
      unindex(replaced);
    }
    byChecksum.computeIfAbsent(shard.sha256(), key -> new HashSet<>()).add(shard);
    if (shard.id().namesTableFile()) {
      readersOf(shard).forEach(this::open);
    }
    changes.incrementAndGet();
  }

  /** Opens the shard in the engine, or closes it there if one of its table files is missing. */
  private void open(StoredShard shard) {
    List<AttachedTable> tables = new ArrayList<>();
    for (ShardSetup.TableFile needed : shard.setup().tableFiles()) {
      StoredShard file = served.get(shard.id().tableFile(needed.number()));
      if (file == null
          || !file.clusterId().equals(shard.clusterId())
          || !file.sha256().equals(needed.sha256())) {
        lackingTables.add(shard.id());
        var unused = engine.retire(shard.id());
        return;
      }
      tables.add(new AttachedTable(needed.table(), needed.searched(), file.file()));
    }
    engine.open(shard.id(), shard.file(), tables, shard.setup().initStatements());
    lackingTables.remove(shard.id());
  }

  private List<StoredShard> readersOf(StoredShard tableFile) {
    return all().stream()
        .filter(shard -> !shard.id().namesTableFile() && shard.isBeside(tableFile))
        .toList();
  }

  /**
   * Moves served shards of one version into another cluster's folder. Each keeps its old name until
   * all are served under their new ones, so queries go on meanwhile.
   */
  synchronized void moveTo(String clusterId, List<StoredShard> shards) throws IOException {
    // The table files go first, so that each shard finds them in its new folder.
    List<StoredShard> present =
        shards.stream()
            .filter(s -> s.equals(served.get(s.id())))
            .sorted(Comparator.comparing(s -> !s.id().namesTableFile()))
            .toList();
    if (!present.isEmpty()) {
      store.linkInto(clusterId, present).forEach(this::add);
      // A query that began before this may have yet to open a file by its old name.
      CompletableFuture<?>[] running =
          present.stream()
              .map(shard -> engine.earlierFilesUnused(shard.id()))
              .toArray(CompletableFuture[]::new);
      var unused =
          CompletableFuture.allOf(running).thenRunAsync(() -> present.forEach(this::delete));
    }
  }

  /**
   * Refuses new queries on the shard at once, and deletes its file when the running queries have
   * ended.
   */
  void discard(StoredShard shard) {
    withdraw(shard, () -> delete(shard));
  }

  /**
   * Refuses new queries on the shard, but keeps its file, which cannot be read now and may yet be
   * sound.
   */
  void setAside(StoredShard shard) {
    withdraw(shard, () -> keepUnusable(shard));
  }

  /**
   * Returns the files with this checksum that were set aside or could not be opened at start. They
   * may be readable by now.
   */
  synchronized List<StoredShard> unusableWithChecksum(@Nullable String sha256) {
    return unusable.values().stream().filter(shard -> shard.sha256().equals(sha256)).toList();
  }

  private synchronized void keepUnusable(StoredShard shard) {
    unusable.put(shard.file(), shard);
    awaitingDeletion.remove(shard.id());
    changes.incrementAndGet();
  }

  private synchronized void withdraw(StoredShard shard, Runnable afterLastReader) {
    if (shard.equals(served.get(shard.id()))) {
      // The shard is marked before it is forgotten, so that the reconciler never sees it as simply
      // missing and fetches it too early.
      awaitingDeletion.add(shard.id());
      forget(shard);
      CompletableFuture<Void> unread =
          shard.id().namesTableFile()
              ? engine.retireReadersOf(shard.file())
              : engine.retire(shard.id());
      var unused = unread.thenRunAsync(afterLastReader);
    }
  }

  /**
   * Stops counting the shard as held, so that another can take its id. Its file stays on disk, and
   * a fetch of the same bytes may link to it.
   */
  synchronized void displace(StoredShard shard) {
    forget(shard);
    unusable.put(shard.file(), shard);
  }

  private void forget(StoredShard shard) {
    served.remove(shard.id(), shard);
    lackingTables.remove(shard.id());
    if (shard.id().namesTableFile()) {
      readersOf(shard).forEach(this::open);
    }
    unindex(shard);
    changes.incrementAndGet();
  }

  /** Deletes the unusable files that are unwanted. The others stay until a fetch replaces them. */
  synchronized void deleteUnusable(Predicate<StoredShard> unwanted) {
    for (StoredShard shard : unusable.values().stream().filter(unwanted).toList()) {
      unusable.remove(shard.file());
      delete(shard);
    }
  }

  private void unindex(StoredShard shard) {
    byChecksum.computeIfPresent(
        shard.sha256(), (key, twins) -> twins.remove(shard) && twins.isEmpty() ? null : twins);
  }

  private void delete(StoredShard shard) {
    try {
      store.delete(shard);
    } catch (IOException e) {
      LOG.warn("Could not delete {}: {}", shard.file(), e.toString());
    } finally {
      awaitingDeletion.remove(shard.id());
      changes.incrementAndGet();
    }
  }

  boolean holdsAnyOf(String tablespace) {
    return all().stream().anyMatch(shard -> shard.id().tablespace().equals(tablespace));
  }
}
