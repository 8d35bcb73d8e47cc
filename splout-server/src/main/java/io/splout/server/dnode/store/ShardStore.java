package io.splout.server.dnode.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.fasterxml.jackson.core.type.TypeReference;
import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.server.process.Folders;
import io.splout.server.rpc.ShardId;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a DNode's shard files on disk, each at {@code clusters/<cluster
 * id>/<tablespace>/<version>/<shard>.<sha256>.db}, and the files of replicated tables beside them.
 * A file gets such a name only when it is whole and synced. So after a crash the file names alone
 * say what the DNode holds, and it can serve those shards before it has heard from ZooKeeper.
 */
public final class ShardStore {
  private static final Logger LOG = LoggerFactory.getLogger(ShardStore.class);
  private static final String FORMAT_VERSION = "2";
  private static final Set<String> READABLE_FORMATS = Set.of("1", FORMAT_VERSION);
  private static final String SETUP = "setup.json";

  /** Format 1 has this file in the place of {@link #SETUP}, and no table files. */
  private static final String INIT_STATEMENTS = "init-statements.json";

  private static final Pattern SHARD =
      Pattern.compile("((?:table-)?\\d{1,9})\\.([0-9a-f]{64})\\.db");

  private final Path clusters;
  private final Path staging;
  private final Path format;

  /**
   * Opens the data folder, and deletes the half-fetched files that a crash left. The caller must
   * hold the folder's lock.
   */
  public ShardStore(Path folder) throws IOException {
    clusters = folder.resolve("clusters");
    staging = folder.resolve(".staging");
    format = folder.resolve("format-version");
    String found = Files.exists(format) ? Files.readString(format).strip() : FORMAT_VERSION;
    if (!READABLE_FORMATS.contains(found)) {
      throw SploutException.badInput(
          "%s has format version %s, and this release reads 1 to %s. Upgrade Splout, or set another dnode.data.folder."
              .formatted(folder, found, FORMAT_VERSION));
    }
    Folders.delete(staging);
    Files.createDirectories(staging);
    Files.createDirectories(clusters);
    writeIfChanged(format, (found + "\n").getBytes(UTF_8));
  }

  /**
   * Marks the folder with this release's format, which earlier releases refuse. A DNode does this
   * only as it joins a cluster, so one that was started too early can go back to its old release.
   */
  public void markCurrentFormat() throws IOException {
    writeIfChanged(format, (FORMAT_VERSION + "\n").getBytes(UTF_8));
  }

  /**
   * Returns the folder for files that need not outlive the process. It is on the same disk as the
   * shards.
   */
  public Path staging() {
    return staging;
  }

  public long freeBytes() {
    return staging.toFile().getUsableSpace();
  }

  public Path newStagingFile() {
    return staging.resolve(UUID.randomUUID() + ".part");
  }

  /**
   * Returns every shard and table file on disk. One whose setup cannot be read is passed to {@code
   * onUnusable} instead.
   */
  public List<StoredShard> scan(Consumer<StoredShard> onUnusable) throws IOException {
    List<StoredShard> shards = new ArrayList<>();
    Map<Path, Optional<ShardSetup>> setups = new HashMap<>();
    try (Stream<Path> files = Files.walk(clusters, 4)) {
      for (Path file : files.toList()) {
        Matcher name = SHARD.matcher(file.getFileName().toString());
        Path path = clusters.relativize(file);
        if (path.getNameCount() == 4 && name.matches()) {
          try {
            Optional<ShardSetup> setup =
                setups.computeIfAbsent(path.getParent(), version -> setupBeside(file));
            StoredShard shard = describe(file, path, name, setup.orElse(ShardSetup.NONE));
            if (setup.isPresent()) {
              shards.add(shard);
            } else {
              onUnusable.accept(shard);
            }
          } catch (IOException | SploutException | NumberFormatException e) {
            LOG.warn("Ignoring {}: {}", file, e.toString());
          }
        }
      }
    }
    return shards;
  }

  /** Moves a verified staging file to its name as a shard, in a way that survives a crash. */
  public StoredShard adopt(
      Path staged, String clusterId, ShardId id, String sha256, ShardSetup setup)
      throws IOException {
    sync(staged);
    Path version = folderOf(clusterId, id);
    Path file = version.resolve(id.fileName().replace(".db", "." + sha256 + ".db"));
    synchronized (this) {
      Files.createDirectories(version);
      writeIfChanged(version.resolve(SETUP), Json.write(setup));
      Files.move(staged, file, ATOMIC_MOVE);
    }
    sync(version);
    return new StoredShard(clusterId, id, file, Files.size(file), sha256, setup);
  }

  /**
   * Gives shards of one version a second name, in another cluster's folder, and returns them under
   * that name. No bytes are copied. On a file system without hard links, the files are moved.
   */
  public synchronized List<StoredShard> linkInto(String clusterId, List<StoredShard> shards)
      throws IOException {
    Path version = Files.createDirectories(folderOf(clusterId, shards.get(0).id()));
    writeIfChanged(version.resolve(SETUP), Json.write(shards.get(0).setup()));
    List<StoredShard> linked = new ArrayList<>();
    for (StoredShard shard : shards) {
      Path file = version.resolve(shard.file().getFileName());
      if (Files.exists(shard.file())) {
        Files.deleteIfExists(file);
        try {
          Files.createLink(file, shard.file());
        } catch (IOException | UnsupportedOperationException noLinks) {
          Files.move(shard.file(), file, ATOMIC_MOVE);
        }
      }
      linked.add(
          new StoredShard(
              clusterId, shard.id(), file, shard.bytes(), shard.sha256(), shard.setup()));
    }
    sync(version);
    return linked;
  }

  /**
   * Deletes the shard's file, and its version's and tablespace's folders if they hold no other
   * shard.
   */
  public synchronized void delete(StoredShard shard) throws IOException {
    Files.deleteIfExists(shard.file());
    Path version = folderOf(shard.clusterId(), shard.id());
    if (Files.exists(version)
        && holdsOnly(version, Set.of(SETUP, INIT_STATEMENTS, SavedCatalogs.DESCRIPTION))) {
      Folders.delete(version);
      Path tablespace = clusters.resolve(shard.clusterId()).resolve(shard.id().tablespace());
      if (holdsOnly(tablespace, Set.of())) {
        Files.delete(tablespace);
      }
    }
  }

  private static Optional<ShardSetup> setupBeside(Path file) {
    Path setup = file.resolveSibling(SETUP);
    Path init = file.resolveSibling(INIT_STATEMENTS);
    try {
      if (Files.exists(setup) || !Files.exists(init)) {
        return Optional.of(
            Json.read(Files.readAllBytes(setup), ShardSetup.class, setup.toString()));
      }
      List<String> statements =
          Json.read(
              Files.readAllBytes(init), new TypeReference<List<String>>() {}, init.toString());
      return Optional.of(new ShardSetup(statements, List.of()));
    } catch (IOException | SploutException e) {
      LOG.warn("Not serving the shards in {}: {}", file.getParent(), e.toString());
      return Optional.empty();
    }
  }

  private static StoredShard describe(Path file, Path path, Matcher name, ShardSetup setup)
      throws IOException {
    return new StoredShard(
        path.getName(0).toString(),
        ShardId.ofFile(
            path.getName(1).toString(), Long.parseLong(path.getName(2).toString()), name.group(1)),
        file,
        Files.size(file),
        name.group(2),
        setup);
  }

  Path clusters() {
    return clusters;
  }

  private Path folderOf(String clusterId, ShardId id) {
    return folderOf(clusterId, id.tablespace(), id.version());
  }

  Path folderOf(String clusterId, String tablespace, long version) {
    return clusters.resolve(clusterId).resolve(tablespace).resolve(Long.toString(version));
  }

  /** Writes a file into a version's folder, and returns false if the folder has been deleted. */
  synchronized boolean writeInto(Path version, String name, byte[] bytes) throws IOException {
    if (!Files.exists(version)) {
      return false;
    }
    writeIfChanged(version.resolve(name), bytes);
    return true;
  }

  /**
   * Writes a small file atomically, and syncs it and the folders above it. If the file already has
   * these bytes, nothing is written.
   */
  void writeIfChanged(Path file, byte[] bytes) throws IOException {
    if (Files.exists(file) && Arrays.equals(Files.readAllBytes(file), bytes)) {
      return;
    }
    Path staged = staging.resolve(UUID.randomUUID() + ".tmp");
    try {
      sync(Files.write(staged, bytes));
      Files.move(staged, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(staged);
    }
    for (Path above = file.getParent(); above != null; above = above.getParent()) {
      sync(above);
      if (!above.startsWith(clusters)) {
        break;
      }
    }
  }

  private static boolean holdsOnly(Path folder, Set<String> names) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.allMatch(file -> names.contains(file.getFileName().toString()));
    }
  }

  private static void sync(Path fileOrFolder) throws IOException {
    try (FileChannel channel = FileChannel.open(fileOrFolder)) {
      channel.force(true);
    }
  }
}
