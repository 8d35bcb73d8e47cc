package io.splout.server.command.status;

import io.splout.wire.ClusterStatus;
import io.splout.wire.DeployStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Prints the cluster's health, nodes, tablespaces and latest deploys. */
public final class ClusterReport {
  private static final int DEPLOYS_SHOWN = 5;

  private ClusterReport() {}

  public static void print(ClusterStatus status, PrintWriter out) throws IOException {
    out.println("The cluster is " + lower(status.health()) + ".");
    status.problems().forEach(problem -> out.println("  " + problem));
    ReportTables.print(
        out,
        List.of("qnode", "role"),
        status.qnodes(),
        name -> List.of(name, name.equals(status.qnodes().get(0)) ? "controller" : "standby"));
    ReportTables.print(
        out,
        List.of("dnode", "zone", "state", "shards", "bytes"),
        status.dnodes(),
        d -> List.of(d.name(), d.zone(), lower(d.state()), d.shards(), d.bytes()));
    ReportTables.print(
        out,
        List.of("tablespace", "version", "deployed", "shards", "copies", "bytes", "other versions"),
        status.tablespaces(),
        t ->
            List.of(
                t.name(),
                "" + t.version(),
                ReportTables.time(t.createdAt()),
                t.shards(),
                t.replication(),
                t.bytes(),
                t.versions().stream()
                    .filter(v -> v != t.version())
                    .map(String::valueOf)
                    .collect(Collectors.joining(" "))));
    List<ClusterStatus.Deploy> deploys =
        status.deploys().stream()
            .filter(
                d ->
                    d.status().state() == DeployStatus.State.RUNNING
                        || status.deploys().indexOf(d) < DEPLOYS_SHOWN)
            .toList();
    ReportTables.print(
        out,
        List.of("deploy", "started", "tablespaces", "state", "note"),
        deploys,
        d ->
            List.of(
                "" + d.status().version(),
                ReportTables.time(d.startedAt()),
                String.join(" ", d.status().tablespaces()),
                lower(d.status().state()),
                note(d.status())));
  }

  private static String note(DeployStatus deploy) {
    DeployStatus.Checking check = deploy.checking();
    if (check != null) {
      return "check %d of %d: %s".formatted(check.number(), check.checks(), check.name());
    }
    return deploy.state() != DeployStatus.State.RUNNING
        ? deploy.message().replaceAll("\\n *", " ")
        : "%d of %d copies"
            .formatted(
                deploy.dnodes().stream().mapToInt(DeployStatus.Progress::shardsDone).sum(),
                deploy.dnodes().stream().mapToInt(DeployStatus.Progress::shards).sum());
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
