package io.splout.dist.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.key.KeyType;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.manifest.Sha256;
import io.splout.schema.Schema;
import io.splout.testing.SampleTablespace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Times one query over every shard of tablespaces that have as many shards as a DNode keeps
 * connections, a few more, and ten times as many. The shards are written here, one row in each.
 */
record ManyShards(Workbench bench, int rounds, Report report) {
  private static final int BASE = 2000;
  private static final String SQL = "SELECT count(*) AS n FROM items";

  void measure() throws Exception {
    double base = millis(BASE);
    for (int shards : List.of(2500, 20_000)) {
      report.ratio(
          "A query over %,d shards".formatted(shards),
          "%,.0f ms",
          millis(shards),
          "over %,d".formatted(BASE),
          base,
          false,
          (double) shards / BASE);
    }
  }

  private double millis(int shards) throws Exception {
    Workbench.progress("Serving %,d shards", shards);
    Nodes serve = new Nodes(bench.shell("shards-" + shards), "`serve`", "serve");
    serve.start();
    serve.deploy(write(bench.path("shards-" + shards).resolve("wide"), shards));
    String url = serve.http().url() + "/api/query/wide?sql=" + SQL.replace(" ", "+");
    Report.Rounds millis = new Report.Rounds();
    for (int warmedShards = 0; warmedShards < 60_000; warmedShards += shards) {
      assertThat(HttpContender.get(url).at("/result/0/n").asInt()).isEqualTo(shards);
    }
    for (int round = 0; round < rounds; round++) {
      millis.add(1000 * Workbench.seconds(() -> HttpContender.get(url)));
    }
    serve.stop();
    return millis.median();
  }

  private static Path write(Path folder, int shards) throws Exception {
    Path store = Files.createDirectories(folder.resolve("store"));
    List<String> keys = IntStream.range(0, shards).mapToObj("k%05d"::formatted).toList();
    List<Manifest.Shard> files = new ArrayList<>();
    for (int shard = 0; shard < shards; shard++) {
      Path file = store.resolve(shard + ".db");
      String url = "jdbc:sqlite:" + file + "?synchronous=OFF&journal_mode=OFF";
      try (Connection sqlite = DriverManager.getConnection(url);
          Statement statement = sqlite.createStatement()) {
        statement.executeUpdate(
            "CREATE TABLE items (key TEXT); CREATE INDEX items_key ON items (key);"
                + " INSERT INTO items VALUES ('%s')".formatted(keys.get(shard)));
      }
      files.add(
          new Manifest.Shard(shard, 1, Files.size(file), Sha256.of(Files.readAllBytes(file))));
    }
    List<String> key = List.of("key");
    Manifest.Table items =
        new Manifest.Table(
            "items", Schema.parse("key:string").columns(), false, key, true, key, shards);
    PartitionMap map = PartitionMap.ofBounds(keys.subList(0, shards - 1));
    SampleTablespace.describe(folder, "wide", map, List.of(KeyType.STRING), List.of(items), files);
    return folder;
  }
}
