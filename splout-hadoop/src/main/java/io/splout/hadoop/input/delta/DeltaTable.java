package io.splout.hadoop.input.delta;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.RecordFormat;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.SplitReader;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** What all the data files of one version of a table have in common. */
record DeltaTable(
    String folder, long version, List<DeltaField> fields, List<String> partitionColumns)
    implements SplitReader.Factory {
  /** The part of a data file that one split reads. It is the split's {@code detail}. */
  record Range(DataFile file, long start, long length) {
    Piece piece() {
      return new Piece(new Path(file.path()), start, length);
    }
  }

  List<FileColumn> columns() {
    return fields.stream().map(DeltaField::column).toList();
  }

  DeltaField field(String name) {
    return fields.stream().filter(field -> field.name().equals(name)).findFirst().orElseThrow();
  }

  boolean isPartitionedBy(DeltaField field) {
    return partitionColumns.stream().anyMatch(field.name()::equalsIgnoreCase);
  }

  SploutException vacuumed(Path file) {
    return SploutException.badInput(
        "Version %d of the Delta Lake table %s needs %s, which is gone. If VACUUM removed it, read a later version; otherwise restore the file."
            .formatted(version, folder, file));
  }

  RowFormat format(DataFile file, Configuration conf) {
    return new RecordFormat(InputType.PARQUET, new LiveRows(this, file, conf), conf);
  }

  @Override
  public SplitReader create(Configuration conf) {
    return (split, row) -> {
      Range range = split.detailAs(Range.class);
      return format(range.file(), conf).open(range.piece(), row);
    };
  }
}
