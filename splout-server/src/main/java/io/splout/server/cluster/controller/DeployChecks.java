package io.splout.server.cluster.controller;

import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.Deploy;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.StagedCheck;
import io.splout.server.cluster.Version;
import io.splout.wire.DeployStatus.State;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides which QNode runs which check, and records each result in the catalog. A check only reads
 * files that never change, so it does no harm if two QNodes run the same one. The first result
 * counts.
 */
public final class DeployChecks {
  private DeployChecks() {}

  /** Returns the checks that this QNode should be running: at most one for each deploy. */
  public static List<StagedCheck> dueOn(String qnode, Catalog catalog, Members members) {
    return catalog.deploys().stream()
        .flatMap(deploy -> deploy.awaitedCheck().stream())
        .filter(check -> checker(check.version(), members).equals(Optional.of(qnode)))
        .toList();
  }

  /** The oldest QNode that reaches every shard runs the check, or else the oldest of all. */
  private static Optional<String> checker(Version version, Members members) {
    return members.qnodes().stream()
        .filter(
            qnode ->
                version.contents().shards().keySet().stream()
                    .map(shard -> members.holders(version, shard))
                    .allMatch(
                        holders -> holders.stream().anyMatch(qnode.report().reached()::contains)))
        .findFirst()
        .or(() -> members.qnodes().stream().findFirst())
        .map(Members.LiveQNode::name);
  }

  /**
   * Records how a check ended. It changes nothing if the deploy has ended, or has gone past that
   * check.
   *
   * @param failure the rest of a sentence about the check, such as "gave NULL.", or null if it
   *     passed
   */
  public static Catalog record(
      Catalog catalog, StagedCheck check, @Nullable String failure, long now) {
    Deploy deploy = catalog.deploy(check.version().id()).orElse(null);
    if (deploy == null || !deploy.running() || deploy.review().checksPassed() != check.index()) {
      return catalog;
    }
    if (failure == null) {
      return catalog.withDeploy(deploy.reviewed(deploy.review().withCheckPassed(), now));
    }
    String why =
        "The check '%.200s' of %s %.1000s"
            .formatted(check.check().name(), check.version().tablespace(), failure);
    return catalog.withDeploy(deploy.ended(State.FAILED, why, now));
  }
}
