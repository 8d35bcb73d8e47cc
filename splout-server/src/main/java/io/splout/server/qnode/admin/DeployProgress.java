package io.splout.server.qnode.admin;

import io.splout.server.cluster.Deploy;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.StagedCheck;
import io.splout.server.cluster.Version;
import io.splout.wire.DeployStatus;
import io.splout.wire.DeployStatus.Progress;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Works out how far a deploy has come, by comparing the shards and bytes that it assigns to each
 * DNode with those that the DNode reports.
 */
public final class DeployProgress {
  private DeployProgress() {}

  public static DeployStatus of(Deploy deploy, Members members) {
    Map<String, Progress> dnodes = new TreeMap<>();
    for (Version version : deploy.staged()) {
      version
          .contents()
          .shards()
          .forEach(
              (shard, file) -> {
                for (String dnode : version.placement().staying(shard)) {
                  boolean done = members.holds(dnode, version, shard);
                  add(
                      dnodes,
                      new Progress(dnode, done ? 1 : 0, 1, done ? file.bytes() : 0, file.bytes()));
                }
              });
      long tableBytes = version.contents().tableFileBytes();
      for (String dnode : version.placement().dnodes()) {
        boolean hasTables = !members.holding(dnode, version).shards().isEmpty();
        if (dnodes.containsKey(dnode)) {
          add(dnodes, new Progress(dnode, 0, 0, hasTables ? tableBytes : 0, tableBytes));
        }
      }
      for (String dnode : List.copyOf(dnodes.keySet())) {
        add(dnodes, new Progress(dnode, 0, 0, members.holding(dnode, version).bytesArriving(), 0));
      }
    }
    return new DeployStatus(
        deploy.version(),
        deploy.state(),
        deploy.origin().tablespaces(),
        deploy.outcome(),
        List.copyOf(dnodes.values()),
        DeployUploads.needed(deploy, members),
        deploy.review().changes(),
        deploy.awaitedCheck().map(check -> checking(deploy, check)).orElse(null),
        deploy.running() ? members.bytesReceived(deploy) : deploy.bytesSent());
  }

  private static DeployStatus.Checking checking(Deploy deploy, StagedCheck check) {
    return new DeployStatus.Checking(
        check.version().tablespace(),
        check.check().name(),
        check.index() + 1,
        deploy.checks().size());
  }

  private static void add(Map<String, Progress> dnodes, Progress more) {
    dnodes.merge(
        more.dnode(),
        more,
        (a, b) ->
            new Progress(
                a.dnode(),
                a.shardsDone() + b.shardsDone(),
                a.shards() + b.shards(),
                a.bytesDone() + b.bytesDone(),
                a.bytes() + b.bytes()));
  }
}
