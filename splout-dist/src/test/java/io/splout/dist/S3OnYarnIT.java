package io.splout.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.testing.Spark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A cluster that has neither S3's jars nor its keys builds from S3 to S3. */
@Tag("slow")
class S3OnYarnIT {
  private static final String NO_METADATA = ".env=AWS_EC2_METADATA_DISABLED=true";

  /** The cluster has none of the connectors' jars, and both tables lie on S3. */
  private static void buildLakeTables(Path folder, Shell shell, HadoopCluster cluster, S3Server s3)
      throws Exception {
    Path spark = folder.resolve("spark");
    String rows = " AS SELECT id AS shop, id % 7 AS amount FROM range(1000)";
    List<JsonNode> answers =
        Spark.run(
            spark,
            List.of(
                "CREATE TABLE sales USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')"
                    + rows,
                "DELETE FROM sales WHERE amount = 3",
                "CREATE TABLE iceberg.db.refunds USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')"
                    + rows,
                "DELETE FROM iceberg.db.refunds WHERE amount < 2",
                "SELECT (SELECT count(*) FROM sales) AS sales, count(*) AS refunds FROM iceberg.db.refunds",
                "CALL iceberg.system.rewrite_table_path('db.refunds', '%s', 's3://lake/iceberg')"
                    .formatted(spark.resolve("iceberg/db/refunds"))));
    // Spark has rewritten the Iceberg table's paths for S3, and lists where each file belongs.
    JsonNode moved = answers.get(5).get(0);
    for (String line : Files.readAllLines(Path.of(moved.get("file_list_location").asText()))) {
      String[] paths = line.split(",");
      s3.put(paths[1].replace("s3://lake/", ""), Path.of(paths[0]));
    }
    Path delta = spark.resolve("warehouse/sales");
    try (Stream<Path> files = Files.walk(delta)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!file.getFileName().toString().startsWith(".")) {
          s3.put("delta/" + delta.relativize(file), file);
        }
      }
    }
    shell.splout("connector", "add", "delta").succeeded();
    shell.splout("connector", "add", "iceberg").succeeded();
    Path descriptor =
        Files.writeString(
            folder.resolve("lakes.json"),
            """
        {"name": "lakes", "nPartitions": 2, "partitionedTables": [
          {"name": "sales", "partitionFields": "shop",
           "tableInputs": [{"inputType": "DELTA", "paths": ["s3a://lake/delta"]}]},
          {"name": "refunds", "partitionFields": "shop",
           "tableInputs": [{"inputType": "ICEBERG", "paths": ["s3a://lake/iceberg/metadata/%s"]}]}]}
        """
                .formatted(moved.get("latest_version").asText()));
    JsonNode counts = answers.get(4).get(0);
    assertThat(onYarn(cluster, "generate", "-tf", "file:" + descriptor, "-o", "out"))
        .contains(
            "sales: " + counts.get("sales") + " rows",
            "refunds: " + counts.get("refunds") + " rows");
  }

  private static String onYarn(HadoopCluster cluster, String... arguments) throws Exception {
    List<String> words = new ArrayList<>(List.of(arguments));
    Stream.of("-Dyarn.app.mapreduce.am", "-Dmapreduce.map", "-Dmapreduce.reduce")
        .forEach(container -> words.add(container + NO_METADATA));
    return cluster.splout(words.toArray(String[]::new)).finish().succeeded();
  }

  @Test
  void tasksGetTheConnectorAndTheKeys(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
      throws Exception {
    try (Shell shell = new Shell(folder)) {
      HadoopCluster cluster = new HadoopCluster(shell, folder.resolve("hadoop"));
      S3Server s3 = new S3Server(shell, cluster::start, folder);
      shell.splout("connector", "add", "s3").succeeded();
      s3.put("sales", Files.writeString(folder.resolve("sales"), "a\t1\nb\t2\nc\t3\n"));
      s3.put("shops", Files.writeString(folder.resolve("shops"), "a\nb\n"));
      String descriptor =
          """
          {"name": "shop", "nPartitions": 1, "partitionedTables": [
            {"name": "sales", "schema": "shop:string, amount:int", "partitionFields": "shop",
             "tableInputs": [{"paths": ["s3a://lake/sales"]}]}],
           "replicateAllTables": [
            {"name": "shops", "schema": "shop:string",
             "tableInputs": [{"paths": ["s3a://lake/shops"]}]}]}
          """;
      s3.put("shop.json", Files.writeString(folder.resolve("shop.json"), descriptor));
      onYarn(cluster, "generate", "-tf", "s3a://lake/shop.json", "-o", "s3a://lake/out");
      assertThat(cluster.splout("inspect", "s3a://lake/out/shop").finish().succeeded())
          .contains("sales: 3 rows", "shops: 2 rows");

      s3.put("more", Files.writeString(folder.resolve("more"), "a\t7\nd\t4\n"));
      String updated =
          onYarn(
              cluster,
              "update",
              "-tf",
              "s3a://lake/shop.json",
              "-o",
              "s3a://lake/out",
              "--upsert",
              "sales=s3a://lake/more");
      assertThat(updated).contains("sales: 1 row(s) removed and 2 added");
      assertThat(cluster.splout("inspect", "s3a://lake/out/shop").finish().succeeded())
          .contains("sales: 4 rows", "shops: 2 rows");
      buildLakeTables(folder, shell, cluster, s3);
      await()
          .atMost(Duration.ofSeconds(60))
          .untilAsserted(
              () ->
                  assertThat(cluster.fs("-cat", "/staging/history/{*/*,*/*/*/*/*}/*_conf.xml"))
                      .contains(s3.endpoint())
                      .doesNotContain(S3Server.ACCESS_KEY, S3Server.SECRET_KEY));
    }
  }
}
