package io.splout.server.sql.plan;

import io.splout.key.PartitionMap;
import io.splout.server.sql.bind.BoundQuery;
import io.splout.server.sql.bind.TablespaceSchema;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Chooses between one shard and several for each run of one bound query. Everything that does not
 * depend on the values or on the partition map is worked out when the planner is made.
 */
final class ShardPlanner {
  private final List<PinnedTable> tables;
  private final List<PinnedTable> withoutRanges;
  private final String prefix;

  /** The plan for a run that needs several shards. */
  private final Plan acrossShards;

  /**
   * @throws Unprovable if the query's rows could be anywhere, whatever its values are
   */
  ShardPlanner(BoundQuery query, TablespaceSchema schema, int maxRows) {
    QueryBlocks blocks = new QueryBlocks(query.relation());
    PlanRequirements.requireRoutable(blocks, schema);
    Equalities equalities = new Equalities(blocks);
    TextSearch.requireRowIdsOnlyJoin(blocks, equalities);
    tables = blocks.pinnedTables(equalities);
    withoutRanges = tables.stream().map(PinnedTable::withoutRange).toList();
    prefix = query.prefix();
    acrossShards =
        tables.isEmpty() ? new Plan.AnyShard() : stages(query, blocks, equalities, maxRows);
  }

  private static Plan stages(
      BoundQuery query, QueryBlocks blocks, Equalities equalities, int maxRows) {
    try {
      return new Plan.Merge(
          new StagePlanner(blocks, equalities, maxRows, false).plan(query.relation()), List.of());
    } catch (Unprovable e) {
      return e.refusal();
    }
  }

  Plan acrossShards() {
    return acrossShards;
  }

  Plan plan(List<@Nullable Object> slotValues, PartitionMap map) {
    TreeSet<Integer> shards = new TreeSet<>();
    if (PinnedTable.addShards(tables, slotValues, map, shards) && shards.size() <= 1) {
      return shards.isEmpty() ? new Plan.AnyShard() : new Plan.OneShard(shards.first());
    }
    if (!(acrossShards instanceof Plan.Merge merge)) {
      return acrossShards;
    }
    if (prefix.equals(StageExplanation.PREFIX)) {
      return new Plan.Merge(StageExplanation.of(merge.stages(), slotValues, map), List.of());
    }
    if (!prefix.isEmpty()) {
      return shards.isEmpty() ? new Plan.AnyShard() : new Plan.OneShard(shards.first());
    }
    return new Plan.Merge(merge.stages(), List.copyOf(shards));
  }

  /** Adds the shards of the keys that the query names. A range of keys names none. */
  void addShardsOfKeys(List<@Nullable Object> slotValues, PartitionMap map, Set<Integer> shards) {
    PinnedTable.addShards(withoutRanges, slotValues, map, shards);
  }
}
