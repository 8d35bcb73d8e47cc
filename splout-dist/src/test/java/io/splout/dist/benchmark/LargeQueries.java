package io.splout.dist.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Times queries that read many rows, one at a time, through pgbench on both systems. */
record LargeQueries(Data data, Benchmark.Length length, Report report) {
  private static final String TABLE = "retail_top_categories";
  private static final String COVERED = "covered";
  private static final String COVERING_INDEX = "category, count";
  private static final String GROUP_BY =
      "SELECT category, count(*), sum(count) FROM " + TABLE + " GROUP BY category";
  private static final int KEYS = 100;

  void compare(Builds builds, Nodes serve, Postgres postgres) throws Exception {
    Pgbench ours = serve.pgbench(postgres.programs(), "prepared");
    Pgbench theirs = postgres.through("prepared");
    int clients = data.keys(Query.COUPON);
    String in = "SELECT * FROM " + TABLE + " WHERE client_id IN (%s)";
    check(ours, theirs, Data.COUPONS, in.formatted(joined(i -> "" + i * (clients / KEYS), ", ")));
    String randomKeys = joined(i -> "\\set k%d random(0, %d)\n".formatted(i, clients - 1), "");
    String script = randomKeys + in.formatted(joined(i -> ":k" + i, ", "));
    time("`IN` with 100 keys", ours, theirs, Data.COUPONS, script, "--time=2", 1.5);

    String range =
        "SELECT * FROM %s WHERE client_id >= %d AND client_id < %d"
            .formatted(TABLE, clients * 42 / 100, clients * 42 / 100 + Math.min(4000, clients / 2));
    check(ours, theirs, Data.COUPONS, range);
    time("A result of 40,000 rows", ours, theirs, Data.COUPONS, range, "--time=1", 1.5);

    String title = "GROUP BY over %,d rows".formatted(data.rows());
    check(ours, theirs, Data.COUPONS, GROUP_BY);
    time(
        title + ", no index", ours, theirs, Data.COUPONS, GROUP_BY, "--transactions=1", Double.NaN);

    builds.generateIndexed(COVERED, data.purchases(), COVERING_INDEX);
    serve.deploy(builds.folder(COVERED));
    postgres.sql("CREATE INDEX covering ON %s (%s)".formatted(TABLE, COVERING_INDEX), "CHECKPOINT");
    check(ours, theirs, COVERED, GROUP_BY);
    time(title + ", covering index", ours, theirs, COVERED, GROUP_BY, "--transactions=1", 1);
    postgres.sql("DROP INDEX covering");
  }

  private static String joined(IntFunction<String> item, String separator) {
    return IntStream.range(0, KEYS).mapToObj(item).collect(Collectors.joining(separator));
  }

  private static void check(Pgbench ours, Pgbench theirs, String tablespace, String sql)
      throws Exception {
    assertThat(ours.rows(tablespace, sql).stream().sorted().toList())
        .as(sql)
        .isNotEmpty()
        .isEqualTo(theirs.rows(tablespace, sql).stream().sorted().toList());
  }

  private void time(
      String title,
      Pgbench ours,
      Pgbench theirs,
      String tablespace,
      String script,
      String roundLength,
      double bound)
      throws Exception {
    if (roundLength.startsWith("--time")) {
      ours.rate(tablespace, script, 1, "--time=" + length.warmUp());
    }
    Report.Rounds ourMillis = new Report.Rounds();
    Report.Rounds theirMillis = new Report.Rounds();
    for (int round = 0; round < length.rounds(); round++) {
      ourMillis.add(1000 / ours.rate(tablespace, script, 1, roundLength));
      theirMillis.add(1000 / theirs.rate(tablespace, script, 1, roundLength));
    }
    Workbench.progress(
        "%s: %,.2f ms against %,.2f", title, ourMillis.median(), theirMillis.median());
    report.ratio(
        title, "%,.2f ms", ourMillis.median(), "PostgreSQL", theirMillis.median(), false, bound);
  }
}
