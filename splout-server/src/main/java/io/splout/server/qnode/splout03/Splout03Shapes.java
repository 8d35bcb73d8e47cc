package io.splout.server.qnode.splout03;

import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.Deploy;
import io.splout.server.cluster.Members;
import io.splout.server.cluster.Version;
import io.splout.server.http.Exchange;
import io.splout.server.qnode.admin.DeployProgress;
import io.splout.server.qnode.admin.Splout03Times;
import io.splout.wire.DNodeDetails;
import io.splout.wire.DeployStatus;
import io.splout.wire.ReplicationEntry;
import io.splout.wire.TablespaceInfo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.http.HttpHeader;

/** Describes the cluster in the JSON shapes of Splout 0.3. */
public final class Splout03Shapes {
  private Splout03Shapes() {}

  /**
   * Returns true if the caller may be Splout 0.3.0's Java client, which fails on any field that it
   * does not know. Later 0.3 servers added a few fields, and those are left out for this client.
   */
  public static boolean isStrictClient(Exchange exchange) {
    String agent = exchange.request().getHeaders().get(HttpHeader.USER_AGENT);
    return agent != null && agent.contains("Google-API-Java-Client");
  }

  static TablespaceInfo tablespace(Version version, Members members) {
    List<ReplicationEntry> entries =
        version.contents().shards().keySet().stream()
            .map(
                shard ->
                    new ReplicationEntry(
                        shard, members.holders(version, shard), version.replication()))
            .toList();
    return new TablespaceInfo(
        version.id(),
        version.contents().partitionMap(),
        version.createdAt(),
        new TablespaceInfo.ReplicationMap(entries));
  }

  static Map<String, Object> dnode(DNodeDetails details, ClusterView view, boolean strict) {
    DNodeDetails.Failure failure = details.lastFailure();
    Map<String, Object> status = new LinkedHashMap<>();
    status.put("systemStatus", failure == null ? "UP" : "Last exception: " + failure.message());
    status.put("lastExceptionTime", failure == null ? -1 : failure.at());
    status.put("upSince", details.upSince());
    // The 0.3 client reads these two counts as 32-bit integers.
    status.put("nQueries", Math.min(details.queries(), Integer.MAX_VALUE));
    status.put("failedQueries", Math.min(details.failedQueries(), Integer.MAX_VALUE));
    status.put("slowQueries", (double) details.slowQueries());
    status.put("average", details.meanMillis());
    status.put("occupiedSpaceInDisk", details.usedBytes());
    status.put("freeSpaceInDisk", details.freeBytes());
    status.put(
        "files",
        details.versions().stream().map(v -> v.folder() + " (" + v.bytes() + " bytes)").toList());
    status.put("httpExchangerAddress", details.url());
    status.put("balanceActionsStateMap", Map.of());
    if (!strict) {
      status.put("tcpAddress", details.name());
      status.put(
          "deploysInProgress",
          view.catalog().deploys().stream()
              .flatMap(deploy -> DeployProgress.of(deploy, view.members()).dnodes().stream())
              .filter(p -> p.dnode().equals(details.name()) && p.shardsDone() < p.shards())
              .count());
    }
    return status;
  }

  static Map<String, Object> deployments(ClusterView view) {
    Map<String, Object> lists = new LinkedHashMap<>();
    List<Map<String, Object>> failed = new ArrayList<>();
    List<Map<String, Object>> finished = new ArrayList<>();
    List<Map<String, Object>> ongoing = new ArrayList<>();
    for (Deploy deploy : view.catalog().deploys()) {
      List<Map<String, Object>> list =
          switch (deploy.state()) {
            case RUNNING -> ongoing;
            case FINISHED -> finished;
            case FAILED, CANCELLED -> failed;
          };
      list.add(0, deployment(deploy, view.members()));
    }
    lists.put("failedDeployments", failed);
    lists.put("finishedDeployments", finished);
    lists.put("ongoingDeployments", ongoing);
    return lists;
  }

  private static Map<String, Object> deployment(Deploy deploy, Members members) {
    Deploy.Origin origin = deploy.origin();
    List<String> log = new ArrayList<>();
    log.add(
        Splout03Times.text(origin.at())
            + " - Started for "
            + String.join(", ", origin.tablespaces())
            + ".");
    log.addAll(deploy.review().changes());
    for (DeployStatus.Progress progress : DeployProgress.of(deploy, members).dnodes()) {
      log.add(
          "%s has %d of %d shards (%d bytes)."
              .formatted(
                  progress.dnode(),
                  progress.shardsDone(),
                  progress.shards(),
                  progress.bytesDone()));
    }
    deploy
        .awaitedCheck()
        .ifPresent(next -> log.add("Running the check '" + next.check().name() + "'."));
    if (!deploy.running()) {
      log.add(
          "%s - %s. %s"
              .formatted(Splout03Times.text(deploy.changedAt()), deploy.state(), deploy.outcome())
              .strip());
    }
    return Map.of(
        "date", Splout03Times.text(origin.at()),
        "version", deploy.version(),
        "logMessages", log,
        "dataURIs", origin.sources(),
        "tablespacesDeployed", origin.tablespaces(),
        "qNode", origin.qnode());
  }
}
