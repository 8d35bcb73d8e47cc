package io.splout.hadoop.input.delta;

import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.internal.util.ColumnMapping.ColumnMappingMode;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Replays a table's log with Delta Kernel, to find the columns and the files of one version. */
final class DeltaLog {
  /** The newest commits of such a table are known only to its catalog, and not to its folder. */
  private static final String CATALOG_MANAGED = "catalogManaged";

  private DeltaLog() {}

  static DeltaSource read(Path folder, @Nullable Long version, Configuration conf) {
    Engine engine = DefaultEngine.create(conf);
    try {
      Table table = Table.forPath(engine, folder.toString());
      Snapshot snapshot =
          version == null
              ? table.getLatestSnapshot(engine)
              : table.getSnapshotAsOfVersion(engine, version);
      if (snapshot.getProtocol().getReaderFeatures().contains(CATALOG_MANAGED)) {
        throw unreadable(folder, List.of(CATALOG_MANAGED));
      }
      return new DeltaSource(describe(snapshot), files(snapshot, engine), conf);
    } catch (TableNotFoundException e) {
      throw SploutException.badInput(
          "%s is not a Delta Lake table: it has no commits in _delta_log. Name the table's own folder, with no glob."
              .formatted(folder));
    } catch (UnsupportedTableFeatureException e) {
      throw unreadable(folder, e.getUnsupportedFeatures());
    } catch (SploutException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new SploutException(
          ErrorCode.BAD_INPUT,
          "Cannot read %s of the Delta Lake table %s: %s"
              .formatted(
                  version == null ? "the latest version" : "version " + version,
                  folder,
                  e.getMessage()),
          e);
    }
  }

  private static SploutException unreadable(Path folder, Collection<String> features) {
    return SploutException.badInput(
        "The Delta Lake table %s uses the table feature '%s', which cannot be read. Drop the feature, or copy the rows to a table without it."
            .formatted(folder, String.join("' and '", new TreeSet<>(features))));
  }

  private static DeltaTable describe(Snapshot snapshot) {
    ColumnMappingMode mapping = ColumnMapping.getColumnMappingMode(snapshot.getTableProperties());
    return new DeltaTable(
        snapshot.getPath(),
        snapshot.getVersion(),
        new KernelTypes(mapping).fields(snapshot.getSchema()),
        snapshot.getPartitionColumnNames());
  }

  /** Sorts the files, because the log's order changes when a checkpoint is written. */
  private static List<DataFile> files(Snapshot snapshot, Engine engine) throws IOException {
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterator<FilteredColumnarBatch> batches =
        snapshot.getScanBuilder().build().getScanFiles(engine)) {
      while (batches.hasNext()) {
        try (CloseableIterator<Row> entries = batches.next().getRows()) {
          entries.forEachRemaining(entry -> files.add(file(entry)));
        }
      }
    }
    files.sort(Comparator.comparing(DataFile::path));
    return files;
  }

  private static DataFile file(Row entry) {
    FileStatus status = InternalScanFileUtils.getAddFileStatus(entry);
    Map<String, String> partition = new TreeMap<>(InternalScanFileUtils.getPartitionValues(entry));
    // The protocol gives the empty text the meaning of NULL, for every type.
    partition.values().removeIf(value -> value == null || value.isEmpty());
    return new DataFile(
        status.getPath(),
        status.getSize(),
        partition,
        DeletionVector.of(InternalScanFileUtils.getDeletionVectorDescriptorFromRow(entry)));
  }
}
