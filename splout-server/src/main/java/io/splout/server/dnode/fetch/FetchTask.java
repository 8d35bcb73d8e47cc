package io.splout.server.dnode.fetch;

import io.splout.manifest.Manifest;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.Version;
import io.splout.server.rpc.ShardId;
import java.util.List;
import java.util.Optional;

/**
 * A shard, or a table file, that this DNode has to fetch, and the places where it may be found.
 *
 * @param peers the other DNodes that may hold the shard
 * @param deploying whether the shard's deploy is still running, in which case its source folder is
 *     likely to be intact
 */
public record FetchTask(
    String clusterId, Version version, int shard, List<String> peers, boolean deploying) {
  public ShardId id() {
    return version.shardId(shard);
  }

  public ShardFile file() {
    return version.contents().file(id());
  }

  /**
   * Returns whether the deploying client is waiting to upload the file, in case this DNode cannot
   * fetch it.
   */
  public boolean mayBeUploaded() {
    return deploying && version.contents().uploadOffered();
  }

  /**
   * Returns the changes that make this file from an earlier one. A repair uses none, because the
   * folder that held them may be gone by then.
   */
  public Optional<Manifest.Changes> changes() {
    return deploying ? Optional.ofNullable(file().changes()) : Optional.empty();
  }

  String sourceFolder() {
    return version.contents().source();
  }
}
