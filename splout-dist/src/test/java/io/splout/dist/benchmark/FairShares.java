package io.splout.dist.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.splout.dist.Shell;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Times an indexed look-up across shards while six connections send heavy queries. */
record FairShares(Workbench bench, Data data, Benchmark.Length length, Report report) {
  private static final String TABLESPACE = "shares";
  private static final int HEAVY_CONNECTIONS = 6;
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final double TARGET_MILLIS = 500;

  private static final String LOOK_UP =
      "SELECT client_id FROM retail_top_categories WHERE count = 5 AND category = 'category7'";

  /** Each reads every row. The second also gives the QNode many rows to merge. */
  private static final List<String> HEAVY =
      List.of(
          "SELECT category, count(*), sum(client_id) FROM retail_top_categories GROUP BY category",
          "SELECT client_id % 50000 AS bucket, sum(count) AS total FROM retail_top_categories"
              + " GROUP BY bucket ORDER BY total DESC LIMIT 10");

  void measure(Builds builds) throws Exception {
    builds.generateIndexed(TABLESPACE, data.purchases(), "count, category");
    List<String> tokens =
        IntStream.rangeClosed(0, HEAVY_CONNECTIONS).mapToObj(i -> "benchmark-reader-" + i).toList();
    Shell shell = bench.shell("shares");
    Nodes serve = Nodes.secured(shell, tokens);
    serve.start();
    serve.deploy(builds.folder(TABLESPACE));

    String own = tokens.get(0);
    LookUps lookUps = new LookUps(shell.qnodeUrl(), own, expectedClients());
    lookUps.millis(1);
    report.table(
        "A look-up across shards, ms", "Median", "Slowest", "Heavy queries: answered", "failed");
    time("Alone", lookUps, List.of());
    time(
        "Beside six connections of another token",
        lookUps,
        Collections.nCopies(HEAVY_CONNECTIONS, tokens.get(1)));
    time("Beside six other tokens", lookUps, tokens.subList(1, tokens.size()));
    time(
        "Beside six connections of its own token",
        lookUps,
        Collections.nCopies(HEAVY_CONNECTIONS, own));
    serve.stop();
  }

  private List<Integer> expectedClients() {
    Data.Table purchases = data.purchases();
    return IntStream.range(0, purchases.rows())
        .parallel()
        .mapToObj(purchases.row())
        .filter(row -> row.get(1).equals("category7") && row.get(2).equals(5))
        .map(row -> (Integer) row.get(0))
        .toList();
  }

  private void time(String title, LookUps lookUps, List<String> heavyTokens) throws Exception {
    LongAdder answered = new LongAdder();
    LongAdder failed = new LongAdder();
    ExecutorService connections = Executors.newCachedThreadPool();
    List<Future<?>> heavy = new ArrayList<>();
    Report.Rounds millis;
    try {
      for (String token : heavyTokens) {
        String url = urlOf(lookUps.qnode(), HEAVY.get(heavy.size() % HEAVY.size()));
        heavy.add(connections.submit(() -> repeat(url, token, answered, failed)));
      }
      millis = lookUps.millis(heavy.isEmpty() ? 1 : length.seconds() * length.rounds());
      assertThat(heavy).as("The heavy queries still run").noneMatch(Future::isDone);
    } finally {
      connections.shutdownNow();
    }
    double slowest = millis.range().getMax();
    Workbench.progress("%s: %.1f ms, at most %.1f", title, millis.median(), slowest);
    report.line(
        title,
        "%.1f".formatted(millis.median()),
        "%.1f".formatted(slowest),
        answered.toString(),
        failed.toString());
    if (!heavy.isEmpty()) {
      report.target(
          "The slowest indexed look-up across shards. " + title,
          "%.0f ms".formatted(slowest),
          "under %.0f ms".formatted(TARGET_MILLIS),
          slowest < TARGET_MILLIS);
    }
  }

  /** Sends a query again and again, until the thread is interrupted. */
  private static Void repeat(String url, String token, LongAdder answered, LongAdder failed)
      throws Exception {
    while (true) {
      try {
        HttpContender.get(url, token);
        answered.increment();
      } catch (IOException e) {
        // Six of these at once may well reach their deadline.
        Workbench.progress("A heavy query failed: %s", e.getMessage());
        failed.increment();
      }
    }
  }

  private static String urlOf(String qnode, String sql) {
    return qnode + "/api/sql/" + TABLESPACE + "?sql=" + URLEncoder.encode(sql, UTF_8);
  }

  private record LookUps(String qnode, String token, List<Integer> expected) {
    /** Repeats the look-up for this long, checks each answer, and returns the time of each. */
    Report.Rounds millis(int seconds) throws Exception {
      Report.Rounds millis = new Report.Rounds();
      long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
      while (System.nanoTime() - end < 0) {
        List<Integer> clients = new ArrayList<>();
        long began = System.nanoTime();
        HttpContender.get(urlOf(qnode, LOOK_UP), token)
            .get("rows")
            .forEach(row -> clients.add(row.get(0).asInt()));
        millis.add((System.nanoTime() - began) / 1e6);
        assertThat(clients.stream().sorted().toList()).isEqualTo(expected);
        OpenLoop.sleepUntil(System.nanoTime() + PAUSE_NANOS);
      }
      return millis;
    }
  }
}
