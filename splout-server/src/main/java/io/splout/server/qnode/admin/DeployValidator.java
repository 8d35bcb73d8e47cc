package io.splout.server.qnode.admin;

import static java.util.Objects.requireNonNullElse;

import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.manifest.Sha256;
import io.splout.manifest.TablespaceFolder;
import io.splout.manifest.TablespaceLayout;
import io.splout.server.cluster.Contents;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.Placement;
import io.splout.server.cluster.controller.Operations.Candidate;
import io.splout.server.dnode.fetch.SourceFolders;
import io.splout.server.sql.syntax.InitStatements;
import io.splout.wire.DeployRequest;
import io.splout.wire.ReplicationEntry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Checks a deploy request before anything in the cluster changes. What the request leaves out, such
 * as the partition map and the manifest, is read from each tablespace's folder.
 */
final class DeployValidator {
  private static final int MAX_TABLESPACES = 500;
  private static final int MAX_REPLICATION = 1000;

  /**
   * Without a manifest, the DNodes' reports carry the shards' checksums, a few thousand at a time.
   * Each batch rewrites the version's contents in ZooKeeper, which limits their number.
   */
  private static final int MAX_SHARDS_WITHOUT_MANIFEST = 10_000;

  private DeployValidator() {}

  /**
   * @param dnodes the live DNodes, and the missing ones that may return
   */
  static List<Candidate> candidates(List<@Nullable DeployRequest> requests, Set<String> dnodes) {
    if (requests.isEmpty() || requests.size() > MAX_TABLESPACES) {
      throw SploutException.badInput(
          "A deploy needs a list of 1 to " + MAX_TABLESPACES + " tablespaces.");
    }
    Set<String> names = new HashSet<>();
    List<Candidate> candidates = new ArrayList<>();
    for (DeployRequest request : requests) {
      if (request == null || request.tablespace() == null || request.dataUri() == null) {
        throw SploutException.badInput("Each item of a deploy needs 'tablespace' and 'data_uri'.");
      }
      String name = TablespaceLayout.checkName(request.tablespace());
      if (!names.add(name)) {
        throw SploutException.badInput("The deploy names '" + name + "' twice. Name it once.");
      }
      TablespaceLayout.checkEngine(requireNonNullElse(request.engine(), TablespaceLayout.ENGINE));
      Contents contents =
          contents(request, source(request, SourceFolders.check(request.dataUri())));
      List<ReplicationEntry> entries = withoutNulls(request.replicationMap(), "replicationMap");
      candidates.add(
          new Candidate(
              name,
              replication(request, entries),
              contents,
              requestedPlacement(entries, contents, dnodes),
              Boolean.TRUE.equals(request.force())));
    }
    return candidates;
  }

  private static DeploySource source(DeployRequest request, String path) {
    if (request.partitionMap() == null) {
      return DeploySource.find(path);
    }
    // Such a request carries all that is needed, so the folder is not read. This QNode may see no
    // folder at that path, or a different one than the client sees.
    boolean whole = request.manifest() != null || Boolean.TRUE.equals(request.upload());
    return whole ? new DeploySource(path, Optional.empty()) : DeploySource.ofStore(path);
  }

  private static Contents contents(DeployRequest request, DeploySource found) {
    boolean upload = Boolean.TRUE.equals(request.upload());
    String source = found.store();
    Optional<TablespaceFolder> folder = found.folder();
    PartitionMap map =
        request.partitionMap() != null
            ? new PartitionMap(withoutNulls(request.partitionMap(), "partitionMap"))
            : folder.orElseThrow().partitionMap();
    List<String> init =
        new ArrayList<>(folder.map(TablespaceFolder::initStatements).orElse(List.of()));
    List<String> requested = withoutNulls(request.initStatements(), "initStatements");
    init.removeAll(requested);
    init.addAll(requested);
    InitStatements.check(init);
    Manifest manifest =
        request.manifest() != null
            ? request.manifest()
            : folder.map(TablespaceFolder::manifest).orElse(null);

    Map<Integer, ShardFile> shards = new TreeMap<>();
    if (manifest == null) {
      map.shards().forEach(shard -> shards.put(shard, ShardFile.UNKNOWN));
      if (shards.size() > MAX_SHARDS_WITHOUT_MANIFEST) {
        throw SploutException.badInput(
            "A folder without a manifest may have %d shards. Generate it with this release."
                .formatted(MAX_SHARDS_WITHOUT_MANIFEST));
      }
      addChecksums(request, shards);
      return new Contents(
          source, upload, map, List.of(), List.of(), List.of(), shards, init, null, List.of());
    }
    manifest
        .shards()
        .forEach(
            s ->
                shards.put(s.shard(), new ShardFile(s.rows(), s.bytes(), s.sha256(), s.changes())));
    if (!manifest.partitionMapSha256().equals(Sha256.of(Json.write(map)))
        || !shards.keySet().equals(Set.copyOf(map.shards()))) {
      throw SploutException.badInput(
          "The partition map is not the one that %s was generated with, so keys would be looked up in the wrong shards. Send the folder's own, or none."
              .formatted(source));
    }
    checkTableFiles(manifest);
    return new Contents(
        source,
        upload,
        map,
        manifest.keyTypes(),
        manifest.tables(),
        manifest.views(),
        shards,
        init,
        manifest.name(),
        manifest.checks());
  }

  private static void checkTableFiles(Manifest manifest) {
    Set<Integer> numbers = new HashSet<>();
    for (Manifest.Table table : manifest.tables()) {
      Manifest.TableFile file = table.file();
      if (file != null && !(table.replicated() && numbers.add(file.number()))) {
        throw SploutException.badInput(
            "The manifest gives the table %.200s a file, but the table is partitioned or the file is another table's. Generate the tablespace again."
                .formatted(table.name()));
      }
    }
  }

  private static void addChecksums(DeployRequest request, Map<Integer, ShardFile> shards) {
    for (DeployRequest.Checksum file : withoutNulls(request.checksums(), "checksums")) {
      if (!shards.containsKey(file.shard())
          || file.bytes() < 0
          || file.sha256() == null
          || !file.sha256().matches("[0-9a-f]{64}")) {
        throw SploutException.badInput(
            "Each of 'checksums' needs a 'shard' of the partition map, its 'bytes', and its 'sha256' in lower-case hex.");
      }
      shards.put(file.shard(), new ShardFile(null, file.bytes(), file.sha256()));
    }
  }

  private static int replication(DeployRequest request, List<ReplicationEntry> entries) {
    int implied =
        entries.stream()
            .mapToInt(
                entry ->
                    Math.max(
                        entry.expectedReplicationFactor(),
                        Set.copyOf(withoutNulls(entry.nodes(), "nodes")).size()))
            .reduce(1, Math::max);
    int replication = requireNonNullElse(request.replication(), implied);
    if (replication < 1 || replication > MAX_REPLICATION) {
      throw SploutException.badInput(
          "The replication must be from 1 to %d, not %d.".formatted(MAX_REPLICATION, replication));
    }
    return replication;
  }

  /**
   * Returns the placement that the request asks for, without the DNodes that the cluster does not
   * know. The controller places the remaining copies.
   */
  private static Placement requestedPlacement(
      List<ReplicationEntry> entries, Contents contents, Set<String> known) {
    Map<Integer, List<Placement.Copy>> copies = new TreeMap<>();
    for (ReplicationEntry entry : entries) {
      if (contents.shards().containsKey(entry.shard())) {
        copies.put(
            entry.shard(),
            withoutNulls(entry.nodes(), "nodes").stream()
                .distinct()
                .filter(known::contains)
                .map(dnode -> new Placement.Copy(dnode, false))
                .toList());
      }
    }
    return new Placement(copies, Map.of(), Map.of());
  }

  private static <T> List<T> withoutNulls(@Nullable List<T> list, String name) {
    if (list != null && list.stream().anyMatch(Objects::isNull)) {
      throw SploutException.badInput("'" + name + "' holds a null. Remove it.");
    }
    return requireNonNullElse(list, List.of());
  }
}
