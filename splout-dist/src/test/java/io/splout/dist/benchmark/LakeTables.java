package io.splout.dist.benchmark;

import io.splout.testing.Spark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A Delta Lake and an Iceberg table of the same rows, which Spark writes once and the runs share.
 */
final class LakeTables {
  private final Path folder;

  LakeTables(Path folder, Path parquet) throws Exception {
    this.folder = folder;
    if (Files.exists(folder.resolve("whole"))) {
      return;
    }
    Workbench.progress("Making %s", folder);
    Workbench.delete(folder);
    String rows = " AS SELECT * FROM parquet.`%s`".formatted(parquet);
    Spark.run(
        folder,
        List.of(
            "CREATE TABLE t USING delta" + rows, "CREATE TABLE iceberg.db.t USING iceberg" + rows));
    for (String format : List.of("DELTA", "ICEBERG")) {
      Path links = Files.createDirectory(plainFiles(format));
      try (Stream<Path> files = Files.walk(table(format))) {
        for (Path file : files.filter(each -> each.toString().endsWith(".parquet")).toList()) {
          Files.createLink(links.resolve(file.getFileName()), file);
        }
      }
    }
    Files.createFile(folder.resolve("whole"));
  }

  Path table(String format) {
    return folder.resolve(format.equals("DELTA") ? "warehouse/t" : "iceberg/db/t");
  }

  /** Returns a folder of links to the table's data files, with no log beside them. */
  Path plainFiles(String format) {
    return folder.resolve("files-of-" + format);
  }
}
