package io.splout.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A cluster that has neither S3's jars nor its keys builds from S3 to S3. */
@Tag("slow")
class S3OnYarnIT {
  private static final String NO_METADATA = ".env=AWS_EC2_METADATA_DISABLED=true";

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
      cluster
          .splout(
              "generate",
              "-Dyarn.app.mapreduce.am" + NO_METADATA,
              "-Dmapreduce.map" + NO_METADATA,
              "-Dmapreduce.reduce" + NO_METADATA,
              "-tf",
              "s3a://lake/shop.json",
              "-o",
              "s3a://lake/out")
          .finish()
          .succeeded();
      assertThat(cluster.splout("inspect", "s3a://lake/out/shop").finish().succeeded())
          .contains("sales: 3 rows", "shops: 2 rows");

      s3.put("more", Files.writeString(folder.resolve("more"), "a\t7\nd\t4\n"));
      String updated =
          cluster
              .splout(
                  "update",
                  "-Dyarn.app.mapreduce.am" + NO_METADATA,
                  "-Dmapreduce.map" + NO_METADATA,
                  "-Dmapreduce.reduce" + NO_METADATA,
                  "-tf",
                  "s3a://lake/shop.json",
                  "-o",
                  "s3a://lake/out",
                  "--upsert",
                  "sales=s3a://lake/more")
              .finish()
              .succeeded();
      assertThat(updated).contains("sales: 1 row(s) removed and 2 added");
      assertThat(cluster.splout("inspect", "s3a://lake/out/shop").finish().succeeded())
          .contains("sales: 4 rows", "shops: 2 rows");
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
