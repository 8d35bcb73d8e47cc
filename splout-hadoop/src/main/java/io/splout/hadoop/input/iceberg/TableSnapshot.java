package io.splout.hadoop.input.iceberg;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.LakeSpec;
import io.splout.hadoop.input.hive.HiveInput;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/**
 * The state of a table that an input names.
 *
 * @param name what messages call the table
 * @param snapshot null if nothing was ever written to the table
 * @param schema the table's present schema, or for a named snapshot the one that it was written
 *     with
 */
record TableSnapshot(
    String name, TableMetadata metadata, @Nullable Snapshot snapshot, Schema schema) {
  private static final int NEWEST_FORMAT = 3;
  private static final int CHOICES = 5;

  static TableSnapshot find(
      InputSpec input, HadoopFiles files, Function<String, @Nullable String> environment)
      throws IOException {
    LakeSpec lake = input.lake();
    String name = lake.table() != null ? lake.table() : input.paths().get(0);
    TableMetadata metadata = metadata(name, lake, files, environment);
    if (metadata.formatVersion() > NEWEST_FORMAT) {
      throw unreadable(name, "format version " + metadata.formatVersion());
    }
    if (metadata.properties().containsKey("encryption.key-id")) {
      throw unreadable(name, "encryption");
    }
    if (lake.version() == null) {
      return new TableSnapshot(name, metadata, metadata.currentSnapshot(), metadata.schema());
    }
    Snapshot named = metadata.snapshot(lake.version());
    if (named == null) {
      throw SploutException.badInput(
          "The Iceberg table %s has no snapshot %d. 'version' is a snapshot's id, and the newest are: %s."
              .formatted(name, lake.version(), newest(metadata)));
    }
    Schema then = named.schemaId() == null ? null : metadata.schemasById().get(named.schemaId());
    return new TableSnapshot(
        name, metadata, named, Objects.requireNonNullElse(then, metadata.schema()));
  }

  private static TableMetadata metadata(
      String name, LakeSpec lake, HadoopFiles files, Function<String, @Nullable String> environment)
      throws IOException {
    String uri = lake.catalogUri();
    if (uri == null) {
      return read(MetadataFiles.current(files.path(name), files.conf()).toString(), files);
    } else if (uri.matches("https?://.+")) {
      return new RestTables(uri, lake.catalogProperties(), environment).metadata(name, files);
    } else if (!uri.startsWith("thrift://")) {
      throw SploutException.badInput(
          "'catalogUri' must begin with https:// or http:// for a REST catalog, or thrift:// for a Hive metastore. For another catalog, put the table's current metadata file in 'paths'.");
    }
    String[] parts = name.split("\\.", -1);
    if (parts.length != 2 || !lake.catalogProperties().isEmpty()) {
      throw SploutException.badInput(
          "A Hive catalog needs 'table' as DATABASE.TABLE, and takes no 'catalogProperties'.");
    }
    return read(HiveInput.icebergMetadata(uri, parts[0], parts[1], files.conf()), files);
  }

  private static TableMetadata read(String location, HadoopFiles files) {
    try {
      return TableMetadataParser.read(files, location);
    } catch (RuntimeException e) {
      throw failure("Cannot read %s as an Iceberg table's metadata file".formatted(location), e);
    }
  }

  private static String newest(TableMetadata metadata) {
    return metadata.snapshots().isEmpty()
        ? "none"
        : metadata.snapshots().stream()
            .sorted(Comparator.comparingLong(Snapshot::timestampMillis).reversed())
            .limit(CHOICES)
            .map(TableSnapshot::describe)
            .collect(Collectors.joining(", "));
  }

  private static String describe(Snapshot snapshot) {
    return "%d of %s"
        .formatted(snapshot.snapshotId(), Instant.ofEpochMilli(snapshot.timestampMillis()));
  }

  String state() {
    return snapshot == null
        ? "Iceberg table with no snapshot"
        : "Iceberg snapshot " + describe(snapshot);
  }

  /** Lists the data files with the deletes that apply to each, in the same order on every run. */
  List<TableFile> plan(HadoopFiles files) {
    if (snapshot == null) {
      return List.of();
    }
    TableScan scan =
        new BaseTable(new StaticTableOperations(metadata, files), name, report -> {}).newScan();
    if (!snapshot.equals(metadata.currentSnapshot())) {
      scan = scan.useSnapshot(snapshot.snapshotId());
    }
    List<TableFile> planned = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      for (FileScanTask task : tasks) {
        if (task.file().keyMetadata() != null) {
          throw unreadable(name, "encryption");
        }
        planned.add(TableFile.of(task, schema, files));
      }
    } catch (SploutException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw failure("Cannot list the files of the Iceberg table " + name, e);
    }
    planned.sort(Comparator.comparing(TableFile::location));
    return planned;
  }

  private static SploutException unreadable(String name, String feature) {
    return SploutException.badInput(
        "The Iceberg table %s uses %s, which Splout cannot read. Export it as plain Parquet."
            .formatted(name, feature));
  }

  private static SploutException failure(String what, Exception cause) {
    String remedy = "";
    Throwable deepest = cause;
    for (Throwable each = cause; each != null; each = each.getCause()) {
      deepest = each.getMessage() == null ? deepest : each;
      if (each instanceof NotFoundException) {
        remedy =
            " The snapshot may have expired, or the table was moved: its metadata names files by their full paths.";
      }
    }
    String reason = String.valueOf(deepest.getMessage()).lines().findFirst().orElse("");
    return new SploutException(
        ErrorCode.BAD_INPUT,
        "%s: %s.%s".formatted(what, reason.replaceFirst("\\.$", ""), remedy),
        cause);
  }
}
