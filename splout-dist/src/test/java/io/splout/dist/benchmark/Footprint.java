package io.splout.dist.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.splout.dist.Shell;
import java.io.IOException;
import java.net.URLEncoder;

/** What {@code serve} needs: the time to be ready, and the heap for many shards. */
final class Footprint {
  private static final int SHARDS = 1000;

  private Footprint() {}

  /** Restarts a running server, so that it has shards to open, and leaves it stopped. */
  static void start(Nodes serve, int rounds, Report report) throws Exception {
    Report.Rounds seconds = new Report.Rounds();
    for (int round = 0; round < rounds; round++) {
      Workbench.progress("Restarting, round %d", round + 1);
      serve.stop();
      seconds.add(serve.start());
      assertThat(serve.http().answer(Query.COUPON, 0)).hasSize(5);
    }
    serve.stop();
    report.target(
        "`serve` from start to ready",
        "%.2f s".formatted(seconds.median()),
        "at most 3 s",
        seconds.median() <= 3);
  }

  static void heap(Workbench bench, Data data, Report report) throws Exception {
    Builds builds = new Builds(bench, data);
    builds.generate(Data.COUPONS, SHARDS);
    Workbench.progress("Serving %,d shards", SHARDS);
    Shell shell = bench.shell("small-heap");
    shell.export("SPLOUT_JAVA_OPTS", "-Xmx256m");
    Nodes serve = new Nodes(shell, "`serve` in 256 MB", "serve");
    serve.start();
    String sql = URLEncoder.encode("SELECT count(*) AS n FROM " + data.purchases().name(), UTF_8);
    long rows = 0;
    int answered = 0;
    try {
      serve.deploy(builds.folder(Data.COUPONS));
      for (; answered < SHARDS; answered++) {
        String url =
            "%s/api/query/%s?partition=%d&sql=%s"
                .formatted(shell.qnodeUrl(), Data.COUPONS, answered, sql);
        rows += HttpContender.get(url).at("/result/0/n").asLong();
      }
    } catch (IOException | AssertionError e) {
      report.note("In 256 MB: %s", e);
    }
    report.target(
        "1,000 shards in a 256 MB heap",
        "%,d answered, with %,d of %,d rows".formatted(answered, rows, data.rows()),
        "all",
        answered == SHARDS && rows == data.rows());
    serve.stop();
  }
}
