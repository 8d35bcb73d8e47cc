package io.splout.hadoop.progress;

import io.splout.wire.DeployStatus;
import io.splout.wire.DeployStatus.Progress;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * Shows a deploy on a display: a bar for each DNode, or a line that sums them up, and then its
 * checks.
 */
public record DeployProgress(ProgressDisplay display) implements Consumer<DeployStatus> {
  @Override
  public void accept(DeployStatus status) {
    DeployStatus.Checking checking = status.checking();
    display.show("deploy", checking == null ? copying(status) : checking(status, checking));
  }

  private static ProgressDisplay.Status checking(DeployStatus status, DeployStatus.Checking check) {
    String detail =
        "check %d of %d, '%s' of %s"
            .formatted(check.number(), check.checks(), check.name(), check.tablespace());
    String line = "Deploy %d: running %s.".formatted(status.version(), detail);
    double done = (check.number() - 1.0) / check.checks();
    return new ProgressDisplay.Status(
        line, line, List.of(new ProgressDisplay.Bar("checks", done, detail)));
  }

  private static ProgressDisplay.Status copying(DeployStatus status) {
    List<Progress> dnodes = status.dnodes();
    String line =
        String.format(
            Locale.ROOT,
            "Deploy %d: %d of %d shard copies in place, %.1f MB fetched.",
            status.version(),
            dnodes.stream().mapToInt(Progress::shardsDone).sum(),
            dnodes.stream().mapToInt(Progress::shards).sum(),
            status.bytesSent() / 1e6);
    List<ProgressDisplay.Bar> bars = dnodes.stream().map(DeployProgress::bar).toList();
    return new ProgressDisplay.Status(line, line, bars);
  }

  private static ProgressDisplay.Bar bar(Progress dnode) {
    return new ProgressDisplay.Bar(
        dnode.dnode(),
        dnode.bytes() > 0
            ? (double) dnode.bytesDone() / dnode.bytes()
            : (double) dnode.shardsDone() / Math.max(1, dnode.shards()),
        String.format(
            Locale.ROOT,
            "%d/%d shards, %.1f MB",
            dnode.shardsDone(),
            dnode.shards(),
            dnode.bytesDone() / 1e6));
  }
}
