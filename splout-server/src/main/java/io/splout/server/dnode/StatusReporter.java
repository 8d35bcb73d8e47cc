package io.splout.server.dnode;

import io.splout.server.dnode.store.ShardStore;
import io.splout.server.dnode.store.StoredShard;
import io.splout.server.rpc.ShardId;
import io.splout.wire.DNodeDetails;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Builds a DNode's answer to {@code GET /status}: its disk use, its shards and its query
 * statistics. Operators see it through a QNode.
 */
record StatusReporter(
    String name,
    String url,
    long upSince,
    ShardStore store,
    ServedShards servedShards,
    MeteredShards shards) {
  DNodeDetails details() {
    List<DNodeDetails.Stored> versions =
        servedShards.all().stream()
            .collect(
                Collectors.groupingBy(
                    shard -> String.valueOf(shard.file().getParent()),
                    TreeMap::new,
                    Collectors.toList()))
            .entrySet()
            .stream()
            .map(entry -> stored(entry.getKey(), entry.getValue()))
            .toList();

    return new DNodeDetails(
        name,
        url,
        upSince,
        servedShards.bytes(),
        store.freeBytes(),
        versions,
        shards.queries(),
        shards.failures(),
        shards.slowQueries(),
        shards.meanMillis(),
        shards.lastFailure());
  }

  private static DNodeDetails.Stored stored(String folder, List<StoredShard> shards) {
    return new DNodeDetails.Stored(
        shards.get(0).id().tablespace(),
        shards.get(0).id().version(),
        shards.stream()
            .map(StoredShard::id)
            .filter(id -> !id.namesTableFile())
            .map(ShardId::shard)
            .sorted()
            .toList(),
        shards.stream().mapToLong(StoredShard::bytes).sum(),
        folder);
  }
}
