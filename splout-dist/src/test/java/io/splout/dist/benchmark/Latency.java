package io.splout.dist.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Percentiles of the coupon join at half of peak load: undisturbed, and during a deploy, in turn.
 */
record Latency(Data data, Benchmark.Length length, Deploys deploys, Report report) {
  private static final double[] PERCENTILES = {50, 90, 99, 99.9, 100};

  void measure(Nodes nodes, double peak) throws Exception {
    String name = nodes.http().name();
    OpenLoop driver = new OpenLoop(nodes.http(), data.keys(Query.COUPON), peak / 2);
    Callable<?> waiting =
        () -> {
          OpenLoop.sleepUntil(System.nanoTime() + TimeUnit.SECONDS.toNanos(length.seconds()));
          return null;
        };
    List<OpenLoop.Outcome> calm = new ArrayList<>();
    List<OpenLoop.Outcome> deploying = new ArrayList<>();
    report.failed("warming up the driver, " + name, driver.during(waiting).failures());
    for (int round = 0; round < length.rounds(); round++) {
      Path changed = deploys.changedCopy();
      calm.add(driver.during(waiting));
      deploying.add(driver.during(() -> nodes.deploy(changed)));
      Workbench.progress(
          "p99, %s: %.2f ms; in a deploy %.2f ms",
          name, calm.get(round).millis(99), deploying.get(round).millis(99));
    }
    report.table(
        "%s at %,.0f/s, ms".formatted(name, peak / 2), "p50", "p90", "p99", "p99.9", "Slowest");
    line("Undisturbed", name, calm);
    line("During a deploy", name, deploying);
    double p99 = median(calm, 99);
    report.target(
        "p99 at half of peak, " + name, "%.2f ms".formatted(p99), "at most 2 ms", p99 <= 2);
    double first = deploying.get(0).millis(99);
    report.target(
        "p99 during the first deploy, " + name,
        "%.1f ms".formatted(first),
        "at most 10 ms",
        first <= 10);
  }

  private void line(String title, String name, List<OpenLoop.Outcome> outcomes) {
    report.failed(
        title + ", " + name, outcomes.stream().mapToLong(OpenLoop.Outcome::failures).sum());
    report.line(
        Stream.concat(
                Stream.of(title),
                Arrays.stream(PERCENTILES)
                    .mapToObj(percentile -> "%.2f".formatted(median(outcomes, percentile))))
            .toArray(String[]::new));
  }

  private static double median(List<OpenLoop.Outcome> outcomes, double percentile) {
    Report.Rounds rounds = new Report.Rounds();
    outcomes.forEach(outcome -> rounds.add(outcome.millis(percentile)));
    return rounds.median();
  }
}
