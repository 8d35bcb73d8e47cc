package io.splout.server.dnode.fetch;

import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.Version;
import io.splout.server.rpc.ShardId;
import java.util.List;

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

  String sourceFolder() {
    return version.contents().source();
  }
}
