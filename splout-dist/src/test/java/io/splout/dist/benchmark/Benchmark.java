package io.splout.dist.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The benchmark's command: makes the data, runs the chosen parts and prints their report. */
@Command(
    name = "benchmark",
    description = "Measures Splout against its peers.",
    showDefaultValues = true,
    sortOptions = false)
public final class Benchmark implements Callable<Integer> {
  enum Part {
    SERVE,
    LARGE,
    COLD,
    SHARDS,
    ROUTING,
    STAGES,
    LATENCY,
    CUSTOMERS,
    SHARES,
    BUILD,
    LAKES,
    SCALE,
    SHAPES,
    UPDATE,
    DEPLOY,
    START
  }

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      description =
          "Of serve, large, cold, shards, routing, stages, latency, customers, shares, build, lakes, scale, shapes, update, deploy and start. All by default.")
  private Set<Part> only;

  @Option(names = "--rows", description = "Rows of the coupon join's table.")
  private int rows = 10_000_000;

  @Option(
      names = "--seconds",
      description = "Length of a round of coupon joins. Other queries get a third.")
  private int seconds = 3;

  @Option(names = "--rounds", description = "Rounds of each measure but the builds.")
  private int rounds = 3;

  @Option(names = "--build-rounds", description = "Rounds of the builds.")
  private int buildRounds = 1;

  @Option(names = "--warm-up", description = "Seconds of load that warm up a Java server.")
  private int warmUp = 10;

  @Option(
      names = "--work",
      description = "Keeps the data for the next run. PostgreSQL's user must be able to enter it.")
  private Path work = Path.of(System.getProperty("java.io.tmpdir"), "splout-benchmark");

  @Option(names = "--datasette", description = "The datasette program, if it is not on PATH.")
  private Path datasette;

  @Option(
      names = "--earlier",
      description = "The bin/splout of an earlier release, which also builds the shapes.")
  private Path earlier;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  private boolean help;

  /** How long the measures are. */
  record Length(int seconds, int rounds, int warmUp) {}

  public static void main(String[] arguments) {
    Locale.setDefault(Locale.ROOT);
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    System.exit(
        new CommandLine(new Benchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Set<Part> parts = only == null ? EnumSet.allOf(Part.class) : only;
    boolean load =
        parts.contains(Part.SERVE)
            || parts.contains(Part.ROUTING)
            || parts.contains(Part.CUSTOMERS)
            || parts.contains(Part.COLD)
            || parts.contains(Part.LATENCY);
    if (rows < 20_000
        || rows % 10 != 0
        || Math.min(Math.min(seconds, warmUp), Math.min(rounds, buildRounds)) < 1) {
      System.err.println(
          "Error: --rows must be a multiple of 10, from 20000. Lengths and rounds start at 1.");
      return 2;
    }
    if (load && Workbench.onPath("wrk").isEmpty()) {
      System.err.println("Error: wrk is not on PATH. Install it with 'apt-get install wrk'.");
      return 1;
    }
    Path caller = Path.of(System.getProperty("benchmark.caller", "")).toAbsolutePath();
    work = Files.createDirectories(caller.resolve(work));
    earlier = earlier == null ? null : caller.resolve(earlier);
    Optional<Path> datasetteProgram =
        Optional.ofNullable(datasette)
            .map(caller::resolve)
            .or(() -> Workbench.onPath("datasette"))
            .filter(Files::isExecutable);
    Report report = new Report();
    long began = System.nanoTime();
    try (Workbench bench = new Workbench(work)) {
      measure(parts, bench, datasetteProgram, report);
    } finally {
      report.note(
          "%,d rows. Medians of %d round(s); of %d for the builds. A round of coupon joins takes %d s. The run took %.0f s.",
          rows, rounds, buildRounds, seconds, (System.nanoTime() - began) / 1e9);
      report.note("The descriptor declares no index and no `insertionOrderBy`.");
      System.out.print(report.markdown());
    }
    return report.hasFailures() ? 1 : 0;
  }

  private void measure(
      Set<Part> parts, Workbench bench, Optional<Path> datasetteProgram, Report report)
      throws Exception {
    Data data = Data.in(work, rows);
    Builds builds = new Builds(bench, data);
    BuildSpeed speed = new BuildSpeed(bench, data, buildRounds, report);
    if (parts.contains(Part.BUILD)) {
      speed.fromEachFormat();
    }
    if (parts.contains(Part.LAKES)) {
      speed.fromLakeTables();
    }
    if (parts.contains(Part.SCALE)) {
      speed.atScale();
    }
    if (parts.contains(Part.SHAPES)) {
      speed.ofOtherShapes(Optional.ofNullable(earlier));
    }
    if (parts.contains(Part.UPDATE)) {
      new Updates(bench, data, rounds, report).measure();
    }
    Optional<Postgres> postgres = Optional.empty();
    if (anyOf(parts, Part.SERVE, Part.LARGE, Part.COLD, Part.STAGES)) {
      postgres = Postgres.start(bench, data);
      if (postgres.isEmpty()) {
        report.note(
            "PostgreSQL is missing. Install it with 'apt-get install postgresql', or put its initdb on PATH.");
      }
    }
    if (parts.contains(Part.STAGES)) {
      Nodes nodes = new Nodes(bench.shell("stages"), "`serve`", "serve");
      nodes.start();
      new Stages(data, rounds, report).compare(builds, nodes, postgres);
      nodes.stop();
    }
    if (parts.contains(Part.SHARDS)) {
      new ManyShards(bench, rounds, report).measure();
    }
    Length length = new Length(seconds, rounds, warmUp);
    if (parts.contains(Part.CUSTOMERS)) {
      new Customers(bench, data, length, report).measure(builds);
    }
    if (parts.contains(Part.SHARES)) {
      new FairShares(bench, data, length, report).measure(builds);
    }
    if (!EnumSet.of(
            Part.CUSTOMERS,
            Part.SHARES,
            Part.STAGES,
            Part.SHARDS,
            Part.BUILD,
            Part.LAKES,
            Part.SCALE,
            Part.SHAPES,
            Part.UPDATE)
        .containsAll(parts)) {
      builds.generate(Data.COUPONS);
      if (postgres.isPresent() && anyOf(parts, Part.SERVE, Part.LARGE)) {
        postgres.get().loadCoupons();
      }
      measureServers(parts, bench, builds, postgres, datasetteProgram, report);
    }
  }

  private static boolean anyOf(Set<Part> parts, Part... wanted) {
    return !Collections.disjoint(parts, List.of(wanted));
  }

  private void measureServers(
      Set<Part> parts,
      Workbench bench,
      Builds builds,
      Optional<Postgres> postgres,
      Optional<Path> datasetteProgram,
      Report report)
      throws Exception {
    Length length = new Length(seconds, rounds, warmUp);
    Data data = Data.in(work, rows);
    Deploys deploys = new Deploys(bench, builds.folder(Data.COUPONS), report);
    Nodes serve = new Nodes(bench.shell("serve"), "`serve`", "serve");
    serve.start();
    serve.deploy(builds.folder(Data.COUPONS));
    if (parts.contains(Part.SERVE) || parts.contains(Part.ROUTING)) {
      builds.generate(Data.EXTRAS);
      serve.deploy(builds.folder(Data.EXTRAS));
    }
    if (anyOf(parts, Part.SERVE, Part.LATENCY, Part.COLD)) {
      Nodes pair = new Nodes(bench.shell("pair"), "QNode and DNode", "qnode", "dnode");
      pair.start();
      pair.deploy(builds.folder(Data.COUPONS));
      Throughput throughput = new Throughput(bench, data, length, report);
      if (parts.contains(Part.SERVE)) {
        pair.deploy(builds.folder(Data.EXTRAS));
        throughput.compare(serve, pair, postgres, datasetteProgram);
      }
      if (parts.contains(Part.LATENCY)) {
        for (Nodes nodes : List.of(serve, pair)) {
          new Latency(data, length, deploys, report).measure(nodes, throughput.peak(nodes.http()));
        }
      }
      if (parts.contains(Part.COLD) && postgres.isPresent()) {
        ColdStarts cold = new ColdStarts(data, report);
        Pgbench overOne = serve.pgbench(postgres.get().programs(), "prepared");
        Pgbench overTwo = pair.pgbench(postgres.get().programs(), "prepared");
        double httpPeak = throughput.peak(serve.http());
        double pgbenchPeak = throughput.peak(overOne);
        throughput.peak(overTwo);
        cold.fromDisk(serve, overOne, rounds);
        cold.fromDisk(pair, overTwo, rounds);
        cold.afterRestart(serve, serve.http(), httpPeak);
        cold.afterRestart(serve, overOne, pgbenchPeak);
      }
      pair.stop();
    }
    if (parts.contains(Part.LARGE) && postgres.isPresent()) {
      new LargeQueries(data, length, report).compare(builds, serve, postgres.get());
    }
    if (parts.contains(Part.ROUTING)) {
      new Routing(data, length, report).measure(serve);
    }
    if (parts.contains(Part.DEPLOY)) {
      deploys.compare(serve, rounds);
    }
    if (parts.contains(Part.START)) {
      Footprint.start(serve, rounds, report);
      Footprint.heap(bench, Data.in(work, Math.min(rows, 200_000)), report);
    }
  }
}
