package io.splout.wire;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One tablespace of a {@code POST /api/deploy}. What it leaves out, the QNode reads from the
 * tablespace's folder.
 *
 * @param dataUri the folder's {@code store}
 * @param replicationMap where to put each shard at first; the cluster chooses if it is absent
 * @param upload whether the caller will send the shards that the deploy's status asks for
 * @param checksums of every shard, for a folder without a manifest
 * @param force whether to go on although the comparison with the live version objects. The
 *     tablespace's checks run all the same.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record DeployRequest(
    @Nullable String tablespace,
    @JsonProperty("data_uri") @Nullable String dataUri,
    @Nullable List<PartitionMap.Entry> partitionMap,
    @Nullable List<ReplicationEntry> replicationMap,
    @Nullable List<String> initStatements,
    @Nullable String engine,
    @Nullable Integer replication,
    @Nullable Manifest manifest,
    @Nullable Boolean upload,
    @Nullable List<Checksum> checksums,
    @Nullable Boolean force) {

  /** A request that is not forced. */
  public DeployRequest(
      @Nullable String tablespace,
      @Nullable String dataUri,
      @Nullable List<PartitionMap.Entry> partitionMap,
      @Nullable List<ReplicationEntry> replicationMap,
      @Nullable List<String> initStatements,
      @Nullable String engine,
      @Nullable Integer replication,
      @Nullable Manifest manifest,
      @Nullable Boolean upload,
      @Nullable List<Checksum> checksums) {
    this(
        tablespace,
        dataUri,
        partitionMap,
        replicationMap,
        initStatements,
        engine,
        replication,
        manifest,
        upload,
        checksums,
        null);
  }

  /** A shard's file as the caller sees it. */
  public record Checksum(int shard, long bytes, @Nullable String sha256) {}

  /** A deploy of a folder that the QNode can read itself. */
  public static DeployRequest of(String tablespace, String dataUri, int replication) {
    return new DeployRequest(
        tablespace, dataUri, null, null, null, null, replication, null, null, null);
  }

  /** Returns the same request with {@code force} set. */
  public DeployRequest forced() {
    return new DeployRequest(
        tablespace,
        dataUri,
        partitionMap,
        replicationMap,
        initStatements,
        engine,
        replication,
        manifest,
        upload,
        checksums,
        true);
  }
}
