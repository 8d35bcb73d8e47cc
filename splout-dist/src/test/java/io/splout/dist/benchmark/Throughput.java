package io.splout.dist.benchmark;

import io.splout.dist.Shell;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Queries a second: each system's answers are checked, it is warmed up, and then all take turns.
 */
final class Throughput {
  private static final int CHECKED_KEYS = 20;

  private final Workbench bench;
  private final Data data;
  private final Benchmark.Length length;
  private final Report report;
  private final Map<String, Report.Rounds> rates = new HashMap<>();

  Throughput(Workbench bench, Data data, Benchmark.Length length, Report report) {
    this.bench = bench;
    this.data = data;
    this.length = length;
    this.report = report;
  }

  void compare(Nodes serve, Nodes pair, Optional<Postgres> postgres, Optional<Path> datasette)
      throws Exception {
    List<Contender> all = new ArrayList<>(List.of(serve.http(), pair.http()));
    Optional<Path> programs = postgres.map(Postgres::programs);
    programs.ifPresent(
        folder ->
            all.addAll(
                List.of(
                    serve.pgbench(folder, "prepared"),
                    pair.pgbench(folder, "prepared"),
                    serve.pgbench(folder, "simple"))));
    try (Shell peers = bench.shell("peers")) {
      String file = data.sqlite().toString();
      String port = "" + Shell.freePort();
      Shell.Running bare =
          peers.start(
              Workbench.JAVA,
              "-cp",
              System.getProperty("java.class.path"),
              BareServer.class.getName(),
              file,
              port);
      all.add(
          new HttpContender(
                  "Bare Jetty and SQLite",
                  peers,
                  "http://127.0.0.1:" + port,
                  query -> "/" + query + "?" + Query.KEY,
                  "result")
              .awaited(bare));
      List<Contender> compiling = List.copyOf(all);
      if (postgres.isPresent()) {
        postgres.get().load(data.documents(), data.events());
        all.add(postgres.get().through("prepared"));
        all.add(postgres.get().through("simple"));
        report.note("PostgreSQL %s.", postgres.get().version());
      }
      if (datasette.isPresent()) {
        String program = datasette.get().toString();
        port = "" + Shell.freePort();
        Shell.Running server = peers.start(program, "serve", file, "-h", "127.0.0.1", "-p", port);
        all.add(
            new HttpContender(
                    "Datasette",
                    peers,
                    "http://127.0.0.1:" + port,
                    query -> "/whole.json?_shape=objects&sql=" + query.urlEncoded(),
                    "rows")
                .awaited(server));
        report.note("%s.", peers.run(program, "--version").succeeded().strip());
      } else {
        report.note(
            "Datasette is missing. Install it with 'pip install datasette' or from conda-forge, and put it on PATH or pass --datasette.");
      }
      peers.run("sync").succeeded();
      for (Query query : Query.values()) {
        measure(query, all, compiling);
      }
    }
    if (programs.isPresent()) {
      Contender overTwo = pair.pgbench(programs.get(), "prepared");
      judge(Query.COUPON, serve.pgbench(programs.get(), "prepared"), 2);
      judge(Query.COUPON, overTwo, 1.2);
      judge(Query.COUPON, serve.http(), 1.5);
      judge(Query.LOOKUP, serve.pgbench(programs.get(), "prepared"), 1.4);
      noteSpread(pair, overTwo);
    }
    report.table("Queries/s", Query.COUPON.title, Query.LOOKUP.title, Query.GROUP.title);
    for (Contender contender : all) {
      report.line(
          Stream.concat(
                  Stream.of(contender.name()),
                  Stream.of(Query.values())
                      .map(query -> "%,.0f".formatted(rates(contender.name(), query).median())))
              .toArray(String[]::new));
    }
  }

  /** The coupon join's rate, which is measured now unless it has been. */
  double peak(Contender contender) throws Exception {
    Report.Rounds rounds = rates(contender.name(), Query.COUPON);
    if (Double.isNaN(rounds.median())) {
      measure(Query.COUPON, List.of(contender), List.of(contender));
    }
    return rounds.median();
  }

  /** Notes how one QNode's load is shared among the threads of a DNode. */
  private void noteSpread(Nodes pair, Contender contender) throws Exception {
    Map<Path, Long> before = pair.threadTicks();
    load(contender, Query.COUPON, length.seconds());
    Map<Path, Long> used = pair.threadTicks();
    used.replaceAll((thread, ticks) -> ticks - before.getOrDefault(thread, 0L));
    List<Long> busiest = used.values().stream().sorted(Comparator.reverseOrder()).toList();
    double all = busiest.stream().mapToLong(ticks -> ticks).sum();
    report.note(
        "Under one QNode's load, the DNode's two busiest threads had %.0f%% and %.0f%% of its time.",
        100 * busiest.get(0) / all, 100 * busiest.get(1) / all);
  }

  private void measure(Query query, List<Contender> all, List<Contender> compiling)
      throws Exception {
    boolean main = query == Query.COUPON;
    for (Contender contender : all) {
      Workbench.progress("%s, %s: checking and warming up", query.title, contender.name());
      for (int i = 0; i < CHECKED_KEYS; i++) {
        int key = (int) ((data.keys(query) - 1L) * i / (CHECKED_KEYS - 1));
        data.check(contender.name(), query, key, contender.answer(query, key));
      }
      load(contender, query, main && compiling.contains(contender) ? length.warmUp() : 1);
    }
    for (int round = 0; round < length.rounds(); round++) {
      for (Contender contender : all) {
        double rate =
            load(contender, query, main ? length.seconds() : Math.max(1, length.seconds() / 3));
        rates(contender.name(), query).add(rate);
        Workbench.progress("%s, %s: %,.0f/s", query.title, contender.name(), rate);
      }
    }
  }

  private double load(Contender contender, Query query, int seconds) throws Exception {
    Contender.Load load = contender.load(query, data.keys(query), seconds);
    report.failed(query.title + ", " + contender.name(), load.failures());
    return load.perSecond();
  }

  private void judge(Query query, Contender ours, double bound) {
    report.ratio(
        query.title + ", " + ours.name(),
        "%,.0f/s",
        rates(ours.name(), query).median(),
        "PostgreSQL",
        rates("PostgreSQL, prepared", query).median(),
        true,
        bound);
  }

  private Report.Rounds rates(String name, Query query) {
    return rates.computeIfAbsent(name + query, unused -> new Report.Rounds());
  }
}
