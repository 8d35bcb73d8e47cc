package io.splout.server.qnode.query;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.key.KeyText;
import io.splout.key.PartitionMap;
import io.splout.server.qnode.replica.RoutingTable;
import io.splout.server.sql.plan.Plan;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses where one execution goes: by what its caller says, or else by the query's plan. */
record ShardChoice(Via via, Plan plan) {
  /**
   * @throws SploutException if the caller's key or partition is wrong
   */
  static ShardChoice of(
      Target target,
      PreparedQuery query,
      List<@Nullable Object> slotValues,
      RoutingTable.Route route,
      VisibleRows visible) {
    PartitionMap map = route.partitionMap();
    if (visible.schema().isRestricted()) {
      return ofCustomer(target, query, slotValues, map, visible.hidesShards());
    }
    if (target instanceof Target.ByKey key) {
      int shard = map.shardOf(KeyText.of(route.keyTypes(), key.values()));
      Set<Integer> askedFor = query.compiled.shardsAskedFor(slotValues, map);
      if (askedFor.size() > (askedFor.contains(shard) ? 1 : 0)) {
        throw new SploutException(
            ErrorCode.BAD_KEY,
            "The SQL asks for rows of another key, which the shard of the given key does not hold."
                + " Leave the key out, and the shards are found from the SQL.");
      }
      return new ShardChoice(Via.KEY, new Plan.OneShard(shard));
    }
    if (target instanceof Target.ByPartition partition) {
      requireShard(query.tablespace, partition.shard(), route);
      return new ShardChoice(Via.PARTITION, new Plan.OneShard(partition.shard()));
    }
    if (target instanceof Target.AnyShard) {
      return new ShardChoice(Via.ANY, new Plan.AnyShard());
    }
    return bySql(query, slotValues, map);
  }

  /**
   * A customer is answered as by one database, which has no shards. So a key changes nothing, and
   * whether a query is refused must not depend on which keys share a shard.
   */
  private static ShardChoice ofCustomer(
      Target target,
      PreparedQuery query,
      List<@Nullable Object> slotValues,
      PartitionMap map,
      boolean hidesShards) {
    if (target instanceof Target.ByPartition) {
      throw new SploutException(
          ErrorCode.FORBIDDEN,
          "A customer's token may not choose a partition. Leave it out, and the shards are found"
              + " from the token and the SQL.");
    }
    if (hidesShards
        && map.partitionEntries().size() > 1
        && query.compiled.planAcrossShards() instanceof Plan.Refused refused) {
      return new ShardChoice(Via.ANY, refused);
    }
    return bySql(query, slotValues, map);
  }

  private static ShardChoice bySql(
      PreparedQuery query, List<@Nullable Object> slotValues, PartitionMap map) {
    if (map.partitionEntries().size() == 1) {
      return new ShardChoice(Via.SQL, new Plan.OneShard(map.partitionEntries().get(0).shard()));
    }
    Plan plan = query.compiled.plan(slotValues, map);
    if (plan instanceof Plan.OneShard) {
      return new ShardChoice(Via.SQL, plan);
    }
    return new ShardChoice(plan instanceof Plan.Merge ? Via.MERGED : Via.ANY, plan);
  }

  private static void requireShard(String tablespace, int shard, RoutingTable.Route route) {
    if (!route.replicas().containsKey(shard) && !route.partitionMap().shards().contains(shard)) {
      List<Integer> shards = route.partitionMap().shards();
      throw SploutException.badInput(
          "The tablespace %s has no partition %d. Its partitions are %d to %d."
              .formatted(tablespace, shard, shards.get(0), shards.get(shards.size() - 1)));
    }
  }
}
