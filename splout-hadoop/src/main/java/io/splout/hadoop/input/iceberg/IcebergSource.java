package io.splout.hadoop.input.iceberg;

import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.input.FileRegion;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.SampleRegion;
import io.splout.hadoop.input.SourceColumns;
import io.splout.hadoop.input.Split;
import io.splout.hadoop.input.SplitReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * One snapshot of an Iceberg table. The client reads its manifests, when the files are first asked
 * for, so the tasks need no catalog.
 */
final class IcebergSource implements RowSource {
  private final TableSnapshot table;
  private final HadoopFiles files;
  private @Nullable List<TableFile> planned;

  private IcebergSource(TableSnapshot table, HadoopFiles files) {
    this.table = table;
    this.files = files;
  }

  static RowSource open(
      InputSpec input, Configuration conf, Function<String, @Nullable String> environment)
      throws IOException {
    HadoopFiles files = new HadoopFiles(conf);
    return new IcebergSource(TableSnapshot.find(input, files, environment), files);
  }

  private synchronized List<TableFile> planned() {
    if (planned == null) {
      planned = table.plan(files);
    }
    return planned;
  }

  @Override
  public List<SourceColumns> columns() {
    return List.of(
        SourceColumns.ofCatalog(
            "the Iceberg table " + table.name(),
            table.schema().columns().stream().map(IcebergValues::column).toList()));
  }

  @Override
  public long bytes() {
    return planned().stream().mapToLong(TableFile::bytes).sum();
  }

  @Override
  public List<Split> splits(long maxBytes) {
    TableReader reader = new TableReader(settings(), files);
    List<Split> splits = new ArrayList<>();
    for (TableFile file : planned()) {
      List<String> paths =
          Stream.concat(
                  Stream.of(file.path()), file.deletes().stream().map(TableFile.Deletes::path))
              .toList();
      for (Piece piece : reader.format(file).split(new Path(file.path()), file.bytes(), maxBytes)) {
        splits.add(Split.of(piece.length(), paths, new TableReader.Range(file, piece.start())));
      }
    }
    return splits;
  }

  @Override
  public List<String> hosts(Split split) throws IOException {
    long start = split.detailAs(TableReader.Range.class).start();
    return new Piece(new Path(split.files().get(0)), start, split.bytes()).hosts(files.conf());
  }

  @Override
  public List<SampleRegion> sampleRegions() {
    TableReader reader = new TableReader(settings(), files);
    return planned().stream()
        .<SampleRegion>map(
            file -> new FileRegion(new Path(file.path()), file.bytes(), reader.format(file)))
        .toList();
  }

  @Override
  public Optional<String> snapshot() {
    return Optional.of(table.state());
  }

  @Override
  public List<String> taskLibraries() {
    return IcebergInput.LIBRARIES;
  }

  @Override
  public SplitReader.Factory readerFactory() {
    return settings();
  }

  private TableReader.Settings settings() {
    return new TableReader.Settings(
        SchemaParser.toJson(table.schema()),
        SchemaParser.toJson(dropped()),
        table.metadata().properties().get(TableProperties.DEFAULT_NAME_MAPPING));
  }

  /** Lists the columns that only other schemas have, each with a name that is not in use. */
  private Schema dropped() {
    Map<Integer, Types.NestedField> columns = new LinkedHashMap<>();
    for (Schema other : table.metadata().schemas()) {
      for (Types.NestedField column : other.columns()) {
        if (table.schema().findField(column.fieldId()) == null) {
          columns.put(
              column.fieldId(),
              Types.NestedField.from(column)
                  .withName("_dropped_" + column.fieldId())
                  .asOptional()
                  .build());
        }
      }
    }
    return new Schema(List.copyOf(columns.values()));
  }
}
