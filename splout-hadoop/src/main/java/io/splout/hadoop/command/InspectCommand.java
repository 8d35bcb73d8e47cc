package io.splout.hadoop.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.cli.CommonOptions;
import io.splout.error.SploutException;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.logging.HadoopLogs;
import io.splout.json.Json;
import io.splout.manifest.Manifest;
import io.splout.manifest.TablespaceLayout;
import io.splout.schema.Schema;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code splout inspect}: what a tablespace folder holds, and whether it is intact. */
@Command(
    name = "inspect",
    description = "Describes a generated folder, and verifies its checksums.")
final class InspectCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DIR", description = "A tablespace's folder: a path or a URI.")
  private String folder;

  @Mixin private CommonOptions common;
  @Spec private CommandSpec command;

  @Override
  public Integer call() throws IOException {
    HadoopLogs.configure(common.verbose());
    Path path = new Path(folder);
    FileSystem fileSystem = PlainFiles.fileSystem(path, new Configuration());
    Inspection inspection = Inspection.of(fileSystem, fileSystem.makeQualified(path));
    PrintWriter out = command.commandLine().getOut();
    printTables(inspection.folder().manifest(), out);
    printShards(inspection, out);
    if (!inspection.brokenShards().isEmpty()) {
      throw SploutException.badInput(
          "Shards %s of %s are damaged or missing. Generate it again."
              .formatted(inspection.brokenShards(), inspection.path()));
    }
    inspection
        .otherFiles()
        .forEach(
            (file, finding) -> {
              if (finding != Inspection.Finding.VERIFIED) {
                throw SploutException.badInput(
                    "store/%s of %s is damaged or missing. Generate it again."
                        .formatted(file.name(), inspection.path()));
              }
            });
    return 0;
  }

  private static void printTables(@Nullable Manifest manifest, PrintWriter out) {
    if (manifest == null) {
      out.printf(
          "A folder of Splout 0.3: it has no manifest, and so no row counts or checksums.%n");
      return;
    }
    out.printf("Tablespace %s%n", manifest.name());
    for (Manifest.Table table : manifest.tables()) {
      String layout =
          table.replicated()
              ? "replicated"
              : "partitioned by "
                  + (table.partitionFields().isEmpty()
                      ? "a script"
                      : String.join(", ", table.partitionFields()));
      out.printf(Locale.ROOT, "%n%s: %,d rows, %s%n", table.name(), table.rows(), layout);
      out.printf("  columns: %s%n", new Schema(table.columns()));
      Manifest.TableFile file = table.file();
      if (file != null) {
        out.printf(
            Locale.ROOT,
            "  file: %s, %,d bytes%n",
            TablespaceLayout.tableFile(file.number()),
            file.bytes());
      }
      manifest.snapshots().stream()
          .filter(snapshot -> snapshot.table().equals(table.name()))
          .forEach(snapshot -> out.printf("  read from: %s%n", snapshot.state()));
      table.indexes().forEach(index -> out.printf("  index: %s%n", index));
    }
  }

  private static void printShards(Inspection inspection, PrintWriter out) {
    String line = "%5s %13s %15s  %-9s  %s%n";
    out.printf("%n" + line, "shard", "rows", "bytes", "checksum", "keys");
    for (Inspection.Shard shard : inspection.shards()) {
      out.printf(
          line,
          shard.range().shard(),
          shard.rows() == null ? "-" : String.format(Locale.ROOT, "%,d", shard.rows()),
          String.format(Locale.ROOT, "%,d", shard.bytes()),
          shard.finding().name().toLowerCase(Locale.ROOT),
          "(" + bound(shard.range().min()) + ", " + bound(shard.range().max()) + "]");
    }
    LongSummaryStatistics bytes =
        inspection.shards().stream().mapToLong(Inspection.Shard::bytes).summaryStatistics();
    double skew =
        bytes.getSum() == 0 ? 0 : 100 * ((double) bytes.getMax() / bytes.getAverage() - 1);
    out.printf(
        Locale.ROOT,
        "%n%,d bytes in %d shard(s). Skew: the largest is %.1f%% above the mean.%n",
        bytes.getSum(),
        bytes.getCount(),
        skew);
  }

  /** As JSON, so that a key's control characters do not reach the terminal. */
  private static String bound(@Nullable String key) {
    return key == null ? "..." : new String(Json.write(key), UTF_8);
  }
}
