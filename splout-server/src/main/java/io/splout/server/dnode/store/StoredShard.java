package io.splout.server.dnode.store;

import io.splout.server.rpc.ShardId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * The file of one shard, or of one replicated table, in the DNode's data folder.
 *
 * @param sha256 the checksum that the file was verified to have when it arrived
 */
public record StoredShard(
    String clusterId, ShardId id, Path file, long bytes, String sha256, ShardSetup setup) {

  /** Returns whether both are files of the same version in the same cluster. */
  public boolean isBeside(StoredShard other) {
    return id.version() == other.id.version()
        && id.tablespace().equals(other.id.tablespace())
        && clusterId.equals(other.clusterId);
  }

  /** Returns a value that is equal for all hard links to the same file. */
  public Object fileIdentity() {
    try {
      Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
      return key == null ? file : key;
    } catch (IOException e) {
      return file;
    }
  }
}
