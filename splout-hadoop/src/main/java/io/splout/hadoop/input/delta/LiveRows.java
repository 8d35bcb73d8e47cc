package io.splout.hadoop.input.delta;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.ReadErrors;
import io.splout.hadoop.input.RecordFiles;
import io.splout.hadoop.input.parquet.ParquetFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads one data file as its table shows it: with the table's present columns, with the file's
 * partition values, and without the deleted rows.
 */
final class LiveRows implements RecordFiles {
  /** Gives one column's value for the Parquet row at which a cursor stands. */
  private interface ColumnReader {
    @Nullable Object read(Cursor stored) throws IOException;
  }

  private final DeltaTable table;
  private final DataFile data;
  private final Configuration conf;
  private final ParquetFiles parquet;

  LiveRows(DeltaTable table, DataFile data, Configuration conf) {
    this.table = table;
    this.data = data;
    this.conf = conf;
    parquet = new ParquetFiles(conf);
  }

  @Override
  public List<FileColumn> columns(Path file) {
    return table.columns();
  }

  @Override
  public long grain(Path file) throws IOException {
    requireAsLogged(file);
    return parquet.grain(file);
  }

  @Override
  public Cursor open(Piece piece, List<FileColumn> wanted) throws IOException {
    requireAsLogged(piece.file());
    StoredFields stored = new StoredFields(piece.file(), parquet.schema(piece.file()));
    List<FileColumn> read = new ArrayList<>();
    ColumnReader[] columns = new ColumnReader[wanted.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = reader(table.field(wanted.get(i).name()), stored, read);
    }
    LongPredicate deleted = deletedRows();
    return new Rows(parquet.open(piece, read), columns, deleted);
  }

  /** Adds to {@code read} the Parquet column that the reader needs, if it needs one. */
  private ColumnReader reader(DeltaField field, StoredFields stored, List<FileColumn> read) {
    if (field.type().holds(DeltaType.Kind.VARIANT)) {
      throw ReadErrors.variant("%s: '%s'".formatted(table.folder(), field.name()));
    }
    if (table.isPartitionedBy(field)) {
      Object constant = PartitionValues.of(data, field);
      return cursor -> constant;
    }
    String name = stored.columnName(field);
    if (name == null) {
      return cursor -> null;
    }
    int position = read.size();
    read.add(FileColumn.untyped(name));
    UnaryOperator<Object> conversion = new TypeConversions(stored).to(field.type());
    return cursor -> TypeConversions.apply(conversion, cursor.get(position));
  }

  /** The splits cover the length that the log gives, so a longer file could lose rows unnoticed. */
  private void requireAsLogged(Path file) throws IOException {
    long length = length(file);
    if (length != data.bytes()) {
      throw SploutException.badInput(
          "%s has %d bytes, but the log of its Delta Lake table says %d. Restore the file, or copy it again."
              .formatted(file, length, data.bytes()));
    }
  }

  private long length(Path file) throws IOException {
    try {
      return file.getFileSystem(conf).getFileStatus(file).getLen();
    } catch (FileNotFoundException e) {
      throw table.vacuumed(file);
    }
  }

  private LongPredicate deletedRows() throws IOException {
    DeletionVector vector = data.deletionVector();
    if (vector == null) {
      return position -> false;
    }
    try {
      return vector.load(table.folder(), conf);
    } catch (IOException | RuntimeException e) {
      Path file = vector.file(table.folder()).map(Path::new).orElse(null);
      if (file != null && !file.getFileSystem(conf).exists(file)) {
        throw table.vacuumed(file);
      }
      throw new SploutException(
          ErrorCode.BAD_INPUT,
          "Cannot read the deletion vector of %s from %s: %s"
              .formatted(data.path(), file == null ? "the log" : file, e.getMessage()),
          e);
    }
  }

  private static final class Rows implements Cursor {
    private final Cursor stored;
    private final ColumnReader[] columns;
    private final LongPredicate deleted;

    Rows(Cursor stored, ColumnReader[] columns, LongPredicate deleted) {
      this.stored = stored;
      this.columns = columns;
      this.deleted = deleted;
    }

    @Override
    public boolean next() throws IOException {
      while (stored.next()) {
        if (!deleted.test(stored.position())) {
          return true;
        }
      }
      return false;
    }

    @Override
    public @Nullable Object get(int column) throws IOException {
      return columns[column].read(stored);
    }

    @Override
    public long position() {
      return stored.position();
    }

    @Override
    public void close() throws IOException {
      stored.close();
    }
  }
}
