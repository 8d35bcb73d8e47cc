package io.splout.server.qnode;

import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.Deploy;
import io.splout.server.cluster.Reach;
import io.splout.server.cluster.Version;
import io.splout.server.process.metrics.Metrics;
import io.splout.server.qnode.admin.DeployProgress;
import io.splout.wire.DeployStatus.Progress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;

/**
 * Publishes the cluster's health, as this QNode sees it, as metrics that operators can alert on.
 */
final class ClusterGauges {
  private final Metrics metrics;
  private final ControlPlane control;

  private ClusterGauges(Metrics metrics, ControlPlane control) {
    this.metrics = metrics;
    this.control = control;
  }

  static void addTo(Metrics metrics, ControlPlane control) {
    metrics.gauge(
        "zookeeper.connected", "1 while ZooKeeper is reached", () -> control.isConnected() ? 1 : 0);
    ClusterGauges gauges = new ClusterGauges(metrics, control);
    gauges.add("dnodes", "Live DNodes", view -> view.members().dnodes().size());
    gauges.addShards(
        "shards.unavailable",
        "Current shards of which some QNode reaches no copy",
        Reach::unavailableShards);
    gauges.addShards(
        "shards.underreplicated",
        "Current shards with fewer copies than asked for",
        (reach, v) -> reach.shardsWithFewerCopies(v, v.replication()));
    gauges.add(
        "deploys.running",
        "Deploys in flight",
        view -> view.catalog().deploys().stream().filter(Deploy::running).count());
    gauges.add(
        "deploy.needed.bytes",
        "What running deploys need on all DNodes",
        view -> sum(view, Progress::bytes));
    gauges.add(
        "deploy.done.bytes",
        "How much of that has arrived",
        view -> sum(view, Progress::bytesDone));
  }

  private void add(String name, String description, ToLongFunction<ClusterView> value) {
    metrics.gauge(
        name,
        description,
        () -> control.hasView() ? (double) value.applyAsLong(control.view()) : Double.NaN);
  }

  private void addShards(
      String name, String description, BiFunction<Reach, Version, List<Integer>> shards) {
    metrics.gaugeByTablespace(
        name,
        description,
        () -> control.hasView() ? countShards(control.view(), shards) : Map.of());
  }

  private static Map<String, Integer> countShards(
      ClusterView view, BiFunction<Reach, Version, List<Integer>> shards) {
    Reach reach = new Reach(view.members());
    Map<String, Integer> counts = new HashMap<>();
    view.catalog()
        .tablespaces()
        .forEach(
            (name, tablespace) ->
                counts.put(name, shards.apply(reach, tablespace.currentVersion()).size()));
    return counts;
  }

  private static long sum(ClusterView view, ToLongFunction<Progress> part) {
    return view.catalog().deploys().stream()
        .flatMap(deploy -> DeployProgress.of(deploy, view.members()).dnodes().stream())
        .mapToLong(part)
        .sum();
  }
}
