package io.splout.hadoop.deploy;

import io.splout.client.ShardFiles;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.manifest.Sha256;
import io.splout.manifest.TablespaceLayout;
import io.splout.wire.DeployRequest;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** The shard and table files in a deploy's folders. */
final class FolderShards implements ShardFiles {
  private final Configuration conf;
  private final Map<String, Path> stores = new ConcurrentHashMap<>();

  FolderShards(Configuration conf) {
    this.conf = conf;
  }

  void add(String tablespace, Path store) {
    stores.put(tablespace, store);
  }

  @Override
  public long size(String tablespace, String name) throws IOException {
    Path file = file(tablespace, name);
    return PlainFiles.fileSystem(file, conf).getFileStatus(file).getLen();
  }

  @Override
  public InputStream open(String tablespace, String name) throws IOException {
    Path file = file(tablespace, name);
    return PlainFiles.fileSystem(file, conf).open(file);
  }

  List<DeployRequest.Checksum> checksums(String tablespace, Iterable<Integer> shards)
      throws IOException {
    List<DeployRequest.Checksum> checksums = new ArrayList<>();
    for (int shard : shards) {
      String name = TablespaceLayout.shardFile(shard);
      try (InputStream input = open(tablespace, name)) {
        checksums.add(new DeployRequest.Checksum(shard, size(tablespace, name), Sha256.of(input)));
      } catch (FileNotFoundException e) {
        throw new SploutException(
            ErrorCode.BAD_INPUT,
            "Cannot read " + file(tablespace, name) + ", which the partition map names.",
            e);
      }
    }
    return checksums;
  }

  private Path file(String tablespace, String name) {
    return new Path(Objects.requireNonNull(stores.get(tablespace)), name);
  }
}
