package io.splout.server.qnode.admin;

import io.splout.manifest.Manifest;
import io.splout.server.cluster.Contents;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.Placement;
import io.splout.server.cluster.Reach;
import io.splout.server.cluster.Tablespace;
import io.splout.server.cluster.Version;
import io.splout.wire.TablespaceDetails;
import io.splout.wire.TablespaceDetails.Copy;
import io.splout.wire.TablespaceDetails.CopyState;
import io.splout.wire.TablespaceDetails.KeptVersion;
import io.splout.wire.TablespaceDetails.Range;
import io.splout.wire.TablespaceDetails.Shard;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Describes one tablespace in detail, by combining what the catalog says about its versions and
 * shards with what its DNodes report about each copy.
 */
final class TablespaceSummary {
  private TablespaceSummary() {}

  static TablespaceDetails of(Tablespace tablespace, Members members) {
    Version current = tablespace.currentVersion();
    Reach reach = new Reach(members);
    return new TablespaceDetails(
        current.tablespace(),
        current.id(),
        current.replication(),
        current.contents().keyTypes(),
        current.contents().tables(),
        shards(current, members),
        tablespace.versions().stream()
            .sorted(Comparator.comparingLong(Version::id).reversed())
            .map(version -> kept(version, reach))
            .toList());
  }

  static KeptVersion kept(Version version, Reach reach) {
    Contents contents = version.contents();
    return new KeptVersion(
        version.id(),
        version.createdAt(),
        contents.shards().size(),
        contents.shards().values().stream().mapToLong(Contents.ShardFile::bytes).sum()
            + contents.tableFileBytes(),
        contents.tables().isEmpty()
            ? null
            : contents.tables().stream().mapToLong(Manifest.Table::rows).sum(),
        reach.unavailableShards(version).size(),
        version.replication(),
        contents.initStatements());
  }

  private static List<Shard> shards(Version version, Members members) {
    Map<Integer, List<Range>> ranges = new LinkedHashMap<>();
    for (var entry : version.contents().partitionMap().partitionEntries()) {
      ranges
          .computeIfAbsent(entry.shard(), shard -> new ArrayList<>())
          .add(new Range(entry.min(), entry.max()));
    }
    List<Shard> shards = new ArrayList<>();
    ranges.forEach(
        (shard, owned) -> {
          Contents.ShardFile file = version.contents().shard(shard);
          List<Copy> copies =
              version.placement().of(shard).stream()
                  .map(copy -> describe(copy, version, shard, members))
                  .toList();
          shards.add(new Shard(shard, owned, file.rows(), file.bytes(), copies));
        });
    return shards;
  }

  private static Copy describe(Placement.Copy copy, Version version, int shard, Members members) {
    CopyState state = state(copy, version, shard, members);
    boolean fetchFailed =
        state == CopyState.PENDING
            && members.holding(copy.dnode(), version).failing().contains(shard);
    return new Copy(copy.dnode(), state, fetchFailed);
  }

  private static CopyState state(Placement.Copy copy, Version version, int shard, Members members) {
    if (members.holds(copy.dnode(), version, shard)) {
      return copy.leaving() ? CopyState.LEAVING : CopyState.READY;
    }
    return members.dnodes().containsKey(copy.dnode()) ? CopyState.PENDING : CopyState.MISSING;
  }
}
