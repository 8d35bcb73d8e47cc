package io.splout.hadoop.input.delta;

import io.splout.hadoop.input.FileRegion;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.SampleRegion;
import io.splout.hadoop.input.SourceColumns;
import io.splout.hadoop.input.Split;
import io.splout.hadoop.input.SplitReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** One version of a Delta Lake table. The tasks share its data files, and never read its log. */
final class DeltaSource implements RowSource {
  private final DeltaTable table;
  private final List<DataFile> files;
  private final Configuration conf;

  DeltaSource(DeltaTable table, List<DataFile> files, Configuration conf) {
    this.table = table;
    this.files = files;
    this.conf = conf;
  }

  @Override
  public List<SourceColumns> columns() {
    return List.of(SourceColumns.ofCatalog(table.folder(), table.columns()));
  }

  @Override
  public long bytes() {
    return files.stream().mapToLong(DataFile::bytes).sum();
  }

  @Override
  public List<Split> splits(long maxBytes) {
    List<Split> splits = new ArrayList<>();
    for (DataFile file : files) {
      List<String> opened = new ArrayList<>(List.of(file.path()));
      if (file.deletionVector() != null) {
        file.deletionVector().file(table.folder()).ifPresent(opened::add);
      }
      for (Piece piece :
          table.format(file, conf).split(new Path(file.path()), file.bytes(), maxBytes)) {
        DeltaTable.Range range = new DeltaTable.Range(file, piece.start(), piece.length());
        splits.add(Split.of(piece.length(), opened, range));
      }
    }
    return splits;
  }

  @Override
  public List<String> hosts(Split split) throws IOException {
    Piece piece = split.detailAs(DeltaTable.Range.class).piece();
    try {
      return piece.hosts(conf);
    } catch (FileNotFoundException e) {
      throw table.vacuumed(piece.file());
    }
  }

  @Override
  public List<SampleRegion> sampleRegions() {
    return files.stream()
        .<SampleRegion>map(
            file -> new FileRegion(new Path(file.path()), file.bytes(), table.format(file, conf)))
        .toList();
  }

  @Override
  public Optional<String> snapshot() {
    return Optional.of("Delta Lake version " + table.version());
  }

  @Override
  public List<String> taskLibraries() {
    return DeltaInput.CONNECTOR;
  }

  @Override
  public SplitReader.Factory readerFactory() {
    return table;
  }
}
