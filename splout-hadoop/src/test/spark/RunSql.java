import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs the statements in a file, one on each line, and writes a JSON array of rows for each. */
public final class RunSql {
  private RunSql() {}

  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    Map<String, Object> settings =
        Map.ofEntries(
            Map.entry("spark.master", "local[2]"),
            Map.entry("spark.driver.host", "127.0.0.1"),
            Map.entry("spark.driver.bindAddress", "127.0.0.1"),
            Map.entry("spark.ui.enabled", "false"),
            Map.entry("spark.local.dir", folder.resolve("spark-scratch").toString()),
            Map.entry("spark.sql.warehouse.dir", folder.resolve("warehouse").toString()),
            Map.entry("spark.sql.session.timeZone", "UTC"),
            Map.entry("spark.sql.shuffle.partitions", "1"),
            Map.entry("spark.sql.codegen.wholeStage", "false"),
            Map.entry("spark.sql.jsonGenerator.ignoreNullFields", "false"),
            Map.entry("spark.databricks.delta.snapshotPartitions", "1"),
            Map.entry(
                "spark.sql.extensions",
                "io.delta.sql.DeltaSparkSessionExtension,"
                    + "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions"),
            Map.entry(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog"),
            Map.entry("spark.sql.catalog.iceberg", "org.apache.iceberg.spark.SparkCatalog"),
            Map.entry("spark.sql.catalog.iceberg.type", "hadoop"),
            Map.entry("spark.sql.catalog.iceberg.cache-enabled", "false"),
            Map.entry("spark.sql.catalog.iceberg.warehouse", folder.resolve("iceberg").toString()));
    List<String> answers = new ArrayList<>();
    try (SparkSession spark = SparkSession.builder().config(settings).getOrCreate()) {
      spark.sparkContext().setLogLevel("ERROR");
      for (String statement : Files.readAllLines(Path.of(arguments[1]))) {
        Dataset<Row> rows = spark.sql(statement);
        boolean hasColumns = rows.columns().length > 0;
        answers.add(hasColumns ? rows.toJSON().collectAsList().toString() : "[]");
      }
    }
    Files.writeString(Path.of(arguments[2]), answers.toString());
  }
}
