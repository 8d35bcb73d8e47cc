package io.splout.server.dnode;

import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.Deploy;
import io.splout.server.cluster.Tablespace;
import io.splout.server.cluster.Version;
import io.splout.server.dnode.fetch.FetchTask;
import io.splout.server.dnode.store.ShardSetup;
import io.splout.server.dnode.store.StoredShard;
import io.splout.server.rpc.ShardId;
import io.splout.wire.DeployStatus.State;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one catalog asks of one DNode: which shards it should hold, and which of the shards on its
 * disk it should delete. This class only decides, and the {@link Reconciler} acts.
 */
final class Assignment {
  /** What the DNode should do with a shard that is on its disk. */
  enum Verdict {
    KEEP,
    /**
     * No query can need the file, because it is not the file that the version lists, or its deploy
     * did not finish.
     */
    DELETE_NOW,
    /**
     * The version is no longer kept, but a QNode that has not heard of that yet may still send
     * queries to it.
     */
    DELETE_LATER,
    /**
     * The controller says that other DNodes hold the shard. But a dead DNode's report lasts until
     * its ZooKeeper session expires, so the shard is deleted only if this verdict lasts longer than
     * a session. After a restart under a new name, the "other" DNode is in fact this one.
     */
    DELETE_WHEN_SURE
  }

  private final Catalog catalog;
  private final String dnode;
  private final Map<String, Map<Long, Version>> versions = new HashMap<>();
  private final Map<ShardId, Version> wanted = new LinkedHashMap<>();
  private final IdentityHashMap<Version, ShardSetup> setups = new IdentityHashMap<>();

  Assignment(Catalog catalog, String dnode) {
    this.catalog = catalog;
    this.dnode = dnode;
    for (Version version :
        catalog.versions().sorted(Comparator.comparingInt(this::urgency)).toList()) {
      versions
          .computeIfAbsent(version.tablespace(), name -> new HashMap<>())
          .put(version.id(), version);
      for (int shard : version.placement().copies().keySet()) {
        if (version.placement().staying(shard).contains(dnode)) {
          wanted.put(version.shardId(shard), version);
        }
      }
    }
  }

  Catalog catalog() {
    return catalog;
  }

  /** Returns the {@linkplain Version#key keys} of the versions that are being deployed. */
  Set<String> stagedKeys() {
    return catalog.deploys().stream()
        .flatMap(deploy -> deploy.staged().stream())
        .map(Version::key)
        .collect(Collectors.toSet());
  }

  /** Returns the shards that this DNode should hold, the most urgent first. */
  Map<ShardId, Version> wanted() {
    return wanted;
  }

  /**
   * Returns the files that this DNode should have, the most urgent first. Those are the wanted
   * shards, and the table files of each version of which it should hold a shard, or still keeps
   * one.
   */
  Map<ShardId, Version> wantedFiles(Collection<StoredShard> onDisk) {
    Map<ShardId, Version> files = new LinkedHashMap<>();
    Set<Version> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Consumer<Version> addTableFiles =
        version -> {
          if (seen.add(version)) {
            version
                .contents()
                .tableFiles()
                .keySet()
                .forEach(n -> files.put(version.shardId(n), version));
          }
        };
    wanted.forEach(
        (id, version) -> {
          addTableFiles.accept(version);
          files.put(id, version);
        });
    for (StoredShard shard : onDisk) {
      Version version = versionOf(shard);
      if (version != null && !shard.id().namesTableFile()) {
        addTableFiles.accept(version);
      }
    }
    return files;
  }

  /** Describes how to get a wanted file. Peers that are known to be missing are left out. */
  FetchTask fetchTask(Version version, int shard) {
    boolean isTableFile = version.shardId(shard).namesTableFile();
    Set<String> peers =
        new TreeSet<>(
            isTableFile ? version.placement().dnodes() : version.placement().dnodes(shard));
    version
        .placement()
        .surplus()
        .forEach(
            (peer, shards) -> {
              if (isTableFile || shards.contains(shard)) {
                peers.add(peer);
              }
            });
    peers.removeIf(peer -> peer.equals(dnode) || catalog.missingSince().containsKey(peer));
    boolean deploying = catalog.deploy(version.id()).filter(Deploy::running).isPresent();
    return new FetchTask(catalog.clusterId(), version, shard, List.copyOf(peers), deploying);
  }

  /**
   * Returns the shard's version, or null if the shard belongs to another cluster or the catalog
   * does not list its version.
   */
  @Nullable Version versionOf(StoredShard shard) {
    return isForeign(shard) ? null : listed(shard.id());
  }

  /** Returns whether the shard lies in the folder of another cluster. */
  boolean isForeign(StoredShard shard) {
    return !shard.clusterId().equals(catalog.clusterId());
  }

  /**
   * Returns whether the shard is another cluster's, and this catalog has recovered its version. The
   * catalog then lists this very file, under a version number that none of its own deploys gave to
   * that tablespace.
   */
  boolean isRecovered(StoredShard shard) {
    ShardId id = shard.id();
    Version version = isForeign(shard) ? listed(id) : null;
    if (version == null) {
      return false;
    }
    ShardFile file = version.contents().file(id);
    return shard.sha256().equals(file.sha256())
        && shard.bytes() == file.bytes()
        && shard.setup().equals(setupOf(version))
        && catalog
            .deploy(id.version())
            .filter(deploy -> deploy.origin().tablespaces().contains(id.tablespace()))
            .isEmpty();
  }

  /** Returns whether the shard would be served with other tables than its version lists. */
  boolean hasOtherTables(StoredShard shard) {
    Version version = versionOf(shard);
    return version != null && !shard.setup().tableFiles().equals(setupOf(version).tableFiles());
  }

  private ShardSetup setupOf(Version version) {
    return setups.computeIfAbsent(version, listed -> ShardSetup.of(listed.contents()));
  }

  private @Nullable Version listed(ShardId id) {
    return versions.getOrDefault(id.tablespace(), Map.of()).get(id.version());
  }

  Verdict verdict(StoredShard shard) {
    ShardId id = shard.id();
    // The catalog of another cluster, or an older copy of our own, knows nothing about this shard,
    // so it is no reason to delete it.
    if (isForeign(shard) || id.version() > catalog.lastVersion()) {
      return Verdict.KEEP;
    }
    Version version = versionOf(shard);
    if (version == null) {
      boolean neverServed =
          catalog.deploy(id.version()).filter(d -> d.state() != State.FINISHED).isPresent();
      return neverServed ? Verdict.DELETE_NOW : Verdict.DELETE_LATER;
    }
    ShardFile file = version.contents().file(id);
    if (file.sha256() != null
        && (!file.sha256().equals(shard.sha256()) || file.bytes() != shard.bytes())) {
      return Verdict.DELETE_NOW;
    }
    boolean surplus =
        version.placement().surplus().getOrDefault(dnode, Set.of()).contains(id.shard());
    return surplus ? Verdict.DELETE_WHEN_SURE : Verdict.KEEP;
  }

  /**
   * Ranks a version for fetching: current versions come first, then those being deployed, and then
   * those kept for a rollback.
   */
  private int urgency(Version version) {
    Tablespace tablespace = catalog.tablespaces().get(version.tablespace());
    if (tablespace == null || tablespace.version(version.id()).isEmpty()) {
      return 1;
    }
    return tablespace.current() == version.id() ? 0 : 2;
  }
}
