package io.splout.dist.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.client.QNodeConnection;
import io.splout.dist.Shell;
import io.splout.wire.DeployStatus;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Times {@code update} and its deploy, against a full build and its deploy, on ten times the rows.
 */
final class Updates {
  private static final String TABLESPACE = "updated";
  private static final int ROWS_CHECKED = 200;

  /** What each round of one kind of change cost. Times are in seconds, and the rest in bytes. */
  private static final class Costs {
    final Report.Rounds making = new Report.Rounds();
    final Report.Rounds deploying = new Report.Rounds();
    final Report.Rounds both = new Report.Rounds();
    final Report.Rounds sent = new Report.Rounds();
    final Report.Rounds newInFolder = new Report.Rounds();
    final Report.Rounds newOnDNode = new Report.Rounds();
  }

  private interface Command {
    void run() throws Exception;
  }

  private final Data data;
  private final int rounds;
  private final Report report;
  private final Builds builds;
  private final Shell shell;
  private final Nodes serve;
  private final Path dnodeFolder;
  private final QNodeConnection qnode;

  Updates(Workbench bench, Data data, int rounds, Report report) throws IOException {
    this.data = data;
    this.rounds = rounds;
    this.report = report;
    builds = new Builds(bench, data);
    shell = bench.shell("updates");
    serve = new Nodes(shell, "`serve`", "serve");
    dnodeFolder = bench.path("updates").resolve("data/dnode/clusters");
    qnode = new QNodeConnection(shell.qnodeUrl());
  }

  void measure() throws Exception {
    Path input = BuildSpeed.tenfold(data);
    Data.Table purchases = data.purchases();
    Data.Table tenfold =
        new Data.Table(
            "tenfold", purchases.schema(), purchases.indexed(), 10 * data.rows(), purchases.row());
    serve.start();
    // The first commands of an installation archive their classes, which no timed one should pay
    // for.
    for (int run = 0; run < 2; run++) {
      builds.generate(Data.COUPONS);
      serve.deploy(builds.folder(Data.COUPONS));
    }
    Costs full = new Costs();
    time(
        full,
        () ->
            builds.generate(TABLESPACE, Builds.SHARDS, List.of(tenfold), List.of(data.products())));
    Costs scattered = new Costs();
    for (int round = 1; round <= rounds; round++) {
      changeScatteredRows(input, round, scattered);
    }
    Costs replaced = new Costs();
    for (int round = 1; round <= rounds; round++) {
      replaceProducts(round, replaced);
    }
    long tableBytes = Files.size(builds.folder(TABLESPACE).resolve("store/table-0.db"));
    serve.stop();
    judge(full, scattered, replaced, tableBytes);
    report.table(
        "%,d rows".formatted(tenfold.rows()),
        "`generate` or `update`, s",
        "`deploy`, s",
        "Bytes sent",
        "New bytes in the folder",
        "New bytes on the DNode");
    line("A full build", full);
    line("1% of rows, scattered", scattered);
    line("One small replicate-all table", replaced);
  }

  /** Each round picks other rows by their hash, and gives them a count that no row had before. */
  private void changeScatteredRows(Path input, int round, Costs costs) throws Exception {
    Path changes =
        DuckDb.write(
            data.folder().resolve("scattered-" + round + ".tsv"),
            "SELECT client_id, category, count + %d FROM %s WHERE hash(client_id, category) %% 100 = %d"
                .formatted(1000 * round, BuildSpeed.csv(input, "\t"), round % 100),
            BuildSpeed.TSV);
    time(
        costs, () -> builds.update("--upsert", "tenfold=" + changes, "--by", "client_id,category"));
    List<String> lines = Files.readAllLines(changes);
    for (int i = 0; i < lines.size(); i += 1 + lines.size() / ROWS_CHECKED) {
      String[] row = lines.get(i).split("\t");
      assertThat(
              value(
                  "SELECT count(*) || ' ' || sum(count) FILTER (WHERE category = '%s') FROM tenfold WHERE client_id = %s"
                      .formatted(row[1], row[0])))
          .isEqualTo("10 " + row[2]);
    }
  }

  private void replaceProducts(int round, Costs costs) throws Exception {
    List<String> lines = new ArrayList<>(Files.readAllLines(data.file(data.products())));
    lines.set(0, "category0\tsub0\tnovelty" + round);
    Path products = Files.write(data.folder().resolve("new-products.tsv"), lines);
    time(costs, () -> builds.update("--replace", "promotional_products=" + products));
    assertThat(
            value(
                "SELECT group_concat(product) FROM promotional_products WHERE product LIKE 'novelty%'"))
        .isEqualTo("novelty" + round);
  }

  /** Runs a command that makes a version, and deploys that version. */
  private void time(Costs costs, Command make) throws Exception {
    Path folder = builds.folder(TABLESPACE);
    Map<Object, Long> inFolder = files(folder);
    Map<Object, Long> onDNode = files(dnodeFolder);
    shell.run("sync").succeeded();
    double making =
        Workbench.seconds(
            () -> {
              make.run();
              return null;
            });
    double deploying = serve.deploy(folder);
    Workbench.progress("Made a version in %.1f s, and deployed it in %.1f s", making, deploying);
    costs.making.add(making);
    costs.deploying.add(deploying);
    costs.both.add(making + deploying);
    long version = answer("SELECT 1").get("version").asLong();
    costs.sent.add(qnode.get("/api/deploy/" + version, DeployStatus.class).bytesSent());
    costs.newInFolder.add(bytesAdded(inFolder, files(folder)));
    costs.newOnDNode.add(bytesAdded(onDNode, files(dnodeFolder)));
  }

  private void judge(Costs full, Costs scattered, Costs replaced, long tableBytes) {
    report.ratio(
        "`update` and `deploy` of 1% of rows",
        "%.1f s",
        scattered.both.median(),
        "a full build and deploy",
        full.both.median(),
        false,
        0.33);
    double percent = 100 * scattered.sent.median() / full.sent.median();
    report.target(
        "Sent for 1% of rows",
        "%.2f%% of a full build".formatted(percent), "at most 2%", percent <= 2);
    double seconds = replaced.both.median();
    report.target(
        "`update` and `deploy` of one small replicate-all table",
        "%.1f s".formatted(seconds),
        "at most 5 s",
        seconds <= 5);
    double sent = replaced.sent.range().getMax();
    report.target(
        "Sent for that table",
        "%,.0f bytes".formatted(sent),
        "its file: %,d bytes".formatted(tableBytes),
        sent <= tableBytes);
  }

  private void line(String title, Costs costs) {
    report.line(
        title,
        "%.1f".formatted(costs.making.median()),
        "%.1f".formatted(costs.deploying.median()),
        "%,.0f".formatted(costs.sent.median()),
        "%,.0f".formatted(costs.newInFolder.median()),
        "%,.0f".formatted(costs.newOnDNode.median()));
  }

  private JsonNode answer(String sql) {
    return qnode.post("/api/sql/" + TABLESPACE, Map.of("sql", sql), JsonNode.class);
  }

  private String value(String sql) {
    return answer(sql).at("/rows/0/0").asText();
  }

  private static long bytesAdded(Map<Object, Long> before, Map<Object, Long> after) {
    return after.entrySet().stream()
        .filter(file -> !before.containsKey(file.getKey()))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  /**
   * Returns the size of each file, with all hard links to it counted once. The key has the file's
   * time too, because a new file may get the inode of a deleted one.
   */
  private static Map<Object, Long> files(Path folder) throws IOException {
    Map<Object, Long> sizes = new HashMap<>();
    Files.walkFileTree(
        folder,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes facts) {
            sizes.put(List.of(facts.fileKey(), facts.lastModifiedTime()), facts.size());
            return FileVisitResult.CONTINUE;
          }

          /** The DNode deletes old versions during the walk. */
          @Override
          public FileVisitResult visitFileFailed(Path file, IOException gone) {
            return FileVisitResult.CONTINUE;
          }
        });
    return sizes;
  }
}
