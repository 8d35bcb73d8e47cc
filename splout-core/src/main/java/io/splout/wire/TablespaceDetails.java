package io.splout.wire;

import io.splout.key.KeyType;
import io.splout.manifest.Manifest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code GET /api/tablespace/{tablespace}/details}. Whoever may read the whole
 * tablespace may see it, so it names no folder. Without a manifest, {@code keyTypes} and {@code
 * tables} are empty, and every {@code rows} is null.
 *
 * @param version the current version, which every field but {@code versions} describes
 * @param shards in the order of their keys
 * @param versions the kept ones, the newest first
 */
public record TablespaceDetails(
    String name,
    long version,
    int replication,
    List<KeyType> keyTypes,
    List<Manifest.Table> tables,
    List<Shard> shards,
    List<KeptVersion> versions) {

  /**
   * @param ranges one, unless a partition map from elsewhere gives the shard several
   * @param rows how many rows of partitioned tables it holds
   */
  public record Shard(
      int shard, List<Range> ranges, @Nullable Long rows, long bytes, List<Copy> copies) {}

  /** The keys with {@code min < key <= max}, compared as text. Null is unbounded. */
  public record Range(@Nullable String min, @Nullable String max) {}

  /** {@code fetchFailed} marks a pending copy that its DNode could not get at its last attempt. */
  public record Copy(String dnode, CopyState state, boolean fetchFailed) {}

  public enum CopyState {
    READY,
    /** It answers queries until the copy that replaces it is ready. */
    LEAVING,
    /** Its DNode is live, and does not have it yet. */
    PENDING,
    /** Its DNode is not live. */
    MISSING
  }

  /** {@code shardsUnavailable} have no live copy. */
  public record KeptVersion(
      long version,
      long createdAt,
      int shards,
      long bytes,
      @Nullable Long rows,
      int shardsUnavailable,
      int replication,
      List<String> initStatements) {}
}
