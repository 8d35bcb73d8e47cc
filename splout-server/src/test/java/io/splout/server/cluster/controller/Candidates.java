package io.splout.server.cluster.controller;

import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.server.cluster.Contents;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.Placement;
import io.splout.server.cluster.controller.Operations.Candidate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** Makes tablespaces for tests to deploy. They have sizes and checksums, but no files. */
final class Candidates {
  private Candidates() {}

  /**
   * Each shard's checksum is derived from its number and size. A size of 0 stands for a folder
   * without a manifest.
   */
  static Candidate of(String name, int replication, int shards, IntToLongFunction size) {
    return of(name, replication, shards, size, List.of());
  }

  static Candidate of(
      String name,
      int replication,
      int shards,
      IntToLongFunction size,
      List<Manifest.Check> checks) {
    Map<Integer, ShardFile> files = new HashMap<>();
    for (int shard = 0; shard < shards; shard++) {
      long bytes = size.applyAsLong(shard);
      files.put(
          shard, bytes == 0 ? ShardFile.UNKNOWN : new ShardFile(1L, bytes, shard + "-" + bytes));
    }
    PartitionMap map = PartitionMap.ofBounds(Collections.nCopies(shards - 1, "k"));
    Contents contents =
        new Contents(
            "file:/" + name,
            false,
            map,
            List.of(),
            List.of(),
            List.of(),
            files,
            List.of(),
            null,
            checks);
    return new Candidate(name, replication, contents, new Placement(Map.of(), Map.of(), Map.of()));
  }
}
