package io.splout.hadoop.input.jdbc;

import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.RecordFiles;
import io.splout.hadoop.input.Utf8;
import io.splout.hadoop.input.avro.AvroFiles;
import io.splout.schema.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Decodes the files that {@link CopyWriter} writes. */
final class CopyFiles implements RecordFiles {
  /** What {@link AvroFiles} calls the one column of a file that does not hold records. */
  private static final FileColumn WHOLE_ROW = FileColumn.of("value", ColumnType.BYTES);

  private static final List<ValueForm> FORMS = List.of(ValueForm.values());

  private final List<FileColumn> columns;
  private final Configuration conf;
  private final AvroFiles avro;

  CopyFiles(List<FileColumn> columns, Configuration conf) {
    this.columns = columns;
    this.conf = conf;
    avro = new AvroFiles(conf);
  }

  String origin(Path file) throws IOException {
    try (InputStream in = file.getFileSystem(conf).open(file);
        DataFileStream<Object> header = new DataFileStream<>(in, new GenericDatumReader<>())) {
      return header.getMetaString(CopyWriter.ORIGIN);
    }
  }

  @Override
  public List<FileColumn> columns(Path file) {
    return columns;
  }

  @Override
  public long grain(Path file) throws IOException {
    return avro.grain(file);
  }

  @Override
  public Cursor open(Piece piece, List<FileColumn> wanted) throws IOException {
    return new Rows(avro.open(piece, List.of(WHOLE_ROW)), wanted);
  }

  private final class Rows implements Cursor {
    private final Cursor encoded;

    /** For each column of the copy, its index among the wanted ones, or -1. */
    private final int[] places;

    private final @Nullable Object[] values;
    private @Nullable BinaryDecoder decoder;

    Rows(Cursor encoded, List<FileColumn> wanted) {
      this.encoded = encoded;
      places = columns.stream().mapToInt(wanted::indexOf).toArray();
      values = new Object[wanted.size()];
    }

    @Override
    public boolean next() throws IOException {
      if (!encoded.next()) {
        return false;
      }
      byte[] row = (byte[]) Objects.requireNonNull(encoded.get(0));
      decoder = DecoderFactory.get().binaryDecoder(row, decoder);
      for (int place : places) {
        int form = decoder.readInt();
        byte[] bytes = null;
        if (form != CopyWriter.NULL) {
          bytes = new byte[decoder.readInt()];
          decoder.readFixed(bytes);
        }
        if (place >= 0) {
          values[place] = bytes == null ? null : FORMS.get(form).decode(new Utf8(bytes));
        }
      }
      return true;
    }

    @Override
    public @Nullable Object get(int column) {
      return values[column];
    }

    @Override
    public void close() throws IOException {
      encoded.close();
    }
  }
}
