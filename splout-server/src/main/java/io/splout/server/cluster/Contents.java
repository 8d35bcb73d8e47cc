package io.splout.server.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.splout.key.KeyType;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.server.rpc.ShardId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The data that a version consists of: its shard files, its tables, and the map from keys to
 * shards. If its folder has no manifest, {@code keyTypes}, {@code tables} and {@code views} are
 * empty.
 *
 * @param source the URI of the folder that holds the shard files
 * @param uploadOffered whether the client that started the deploy can upload those files to DNodes
 *     that cannot read the folder
 * @param generatedAs the tablespace's name in its manifest, or null if that is not known
 * @param checks what must hold of the version before it goes live
 */
public record Contents(
    String source,
    boolean uploadOffered,
    PartitionMap partitionMap,
    List<KeyType> keyTypes,
    List<Manifest.Table> tables,
    List<Manifest.View> views,
    Map<Integer, ShardFile> shards,
    List<String> initStatements,
    @Nullable String generatedAs,
    List<Manifest.Check> checks) {

  /**
   * What is known about one shard's file.
   *
   * @param rows the number of rows, or null without a manifest
   * @param sha256 the file's checksum. If neither a manifest nor the deploy request gave one, it is
   *     null, and {@code bytes} is 0, until the deploy commits with what the DNodes measured.
   * @param changes how to make the file from an earlier one, or null if it must be copied whole
   */
  public record ShardFile(
      @Nullable Long rows,
      long bytes,
      @Nullable String sha256,
      @JsonInclude(JsonInclude.Include.NON_NULL) Manifest.@Nullable Changes changes) {
    public static final ShardFile UNKNOWN = new ShardFile(null, 0, null);

    public ShardFile(@Nullable Long rows, long bytes, @Nullable String sha256) {
      this(rows, bytes, sha256, null);
    }
  }

  public Contents {
    // These properties are optional in a stored catalog.
    views = views == null ? List.of() : views;
    checks = checks == null ? List.of() : checks;
    shards = Collections.unmodifiableMap(new TreeMap<>(shards));
  }

  public ShardFile shard(int shard) {
    return Objects.requireNonNull(shards.get(shard));
  }

  /**
   * Returns the files of the replicated tables, by the {@linkplain ShardId#numberOfTableFile
   * numbers in their ids}. A DNode that holds any shard needs all of them.
   */
  public Map<Integer, ShardFile> tableFiles() {
    Map<Integer, ShardFile> files = new TreeMap<>();
    for (Manifest.Table table : tables) {
      Manifest.TableFile file = table.file();
      if (file != null) {
        files.put(
            ShardId.numberOfTableFile(file.number()),
            new ShardFile(table.rows(), file.bytes(), file.sha256()));
      }
    }
    return files;
  }

  public long tableFileBytes() {
    return tableFiles().values().stream().mapToLong(ShardFile::bytes).sum();
  }

  /** Returns a shard's or a table's file, or {@link ShardFile#UNKNOWN} if the version lacks it. */
  public ShardFile file(ShardId id) {
    return (id.namesTableFile() ? tableFiles() : shards)
        .getOrDefault(id.shard(), ShardFile.UNKNOWN);
  }

  public Contents withShards(Map<Integer, ShardFile> changed) {
    return new Contents(
        source,
        uploadOffered,
        partitionMap,
        keyTypes,
        tables,
        views,
        changed,
        initStatements,
        generatedAs,
        checks);
  }
}
