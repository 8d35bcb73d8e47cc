package io.splout.hadoop.input.parquet;

import io.splout.error.SploutException;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.RecordFiles;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.WriterCalendar;
import io.splout.schema.ColumnType;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet files. When a file is split, a row group is read with the byte range that holds its
 * midpoint.
 */
public final class ParquetFiles implements RecordFiles {
  private final Configuration conf;

  public ParquetFiles(Configuration conf) {
    this.conf = conf;
  }

  @Override
  public List<FileColumn> columns(Path file) throws IOException {
    try (ParquetFileReader reader = reader(file, 0, Long.MAX_VALUE)) {
      FileMetaData footer = reader.getFileMetaData();
      WriterCalendar calendar = calendar(footer);
      return footer.getSchema().getFields().stream()
          .map(
              field ->
                  field.isPrimitive() && !field.isRepetition(Type.Repetition.REPEATED)
                      ? ParquetLeaf.of(field.asPrimitiveType(), calendar).column()
                      : FileColumn.of(field.getName(), ColumnType.JSON))
          .toList();
    }
  }

  /** Gives a file's schema as it is stored, with its field ids. */
  public MessageType schema(Path file) throws IOException {
    try (ParquetFileReader reader = reader(file, 0, Long.MAX_VALUE)) {
      return reader.getFileMetaData().getSchema();
    }
  }

  /** Returns the average size of a row group, so that the sampler does not read one group twice. */
  @Override
  public long grain(Path file) throws IOException {
    try (ParquetFileReader reader = reader(file, 0, Long.MAX_VALUE)) {
      List<BlockMetaData> groups = reader.getRowGroups();
      return groups.size() < 2
          ? RowFormat.UNSPLITTABLE
          : 1 + groups.stream().mapToLong(BlockMetaData::getCompressedSize).sum() / groups.size();
    }
  }

  @Override
  public Cursor open(Piece piece, List<FileColumn> wanted) throws IOException {
    ParquetFileReader reader = reader(piece.file(), piece.start(), piece.end());
    try {
      return new Rows(piece.file(), reader, wanted);
    } catch (RuntimeException e) {
      reader.close();
      throw e;
    }
  }

  private ParquetFileReader reader(Path file, long start, long end) throws IOException {
    return ParquetFileReader.open(
        HadoopInputFile.fromPath(file, conf),
        HadoopReadOptions.builder(conf, file)
            .withCodecFactory(new PageCodecs(conf))
            .withRange(start, end)
            .usePageChecksumVerification()
            .withUseHadoopVectoredIo(false)
            .build());
  }

  private static WriterCalendar calendar(FileMetaData footer) {
    return WriterCalendar.ofParquet(
        footer.getKeyValueMetaData()::get, footer.getCreatedBy(), footer.getSchema().getName());
  }

  private static void checkCodecs(Path file, List<BlockMetaData> groups) {
    for (BlockMetaData group : groups) {
      for (ColumnChunkMetaData chunk : group.getColumns()) {
        CompressionCodecName codec = chunk.getCodec();
        if (codec == CompressionCodecName.BROTLI || codec == CompressionCodecName.LZO) {
          throw SploutException.badInput(
              "%s is compressed with %s, which cannot be read. Write it with Snappy, Zstandard, gzip or LZ4."
                  .formatted(file, codec));
        }
      }
    }
  }

  private static final class Rows implements Cursor {
    private final ParquetFileReader reader;
    private final MessageColumnIO columns;
    private final ParquetRows assembler;
    private @Nullable RecordReader<@Nullable Object[]> group;
    private long left;
    private long position = -1;
    private @Nullable Object[] row = {};

    Rows(Path file, ParquetFileReader reader, List<FileColumn> wanted) {
      this.reader = reader;
      FileMetaData footer = reader.getFileMetaData();
      MessageType all = footer.getSchema();
      MessageType picked =
          new MessageType(
              all.getName(), wanted.stream().map(column -> all.getType(column.name())).toList());
      checkCodecs(file, reader.getRowGroups());
      reader.setRequestedSchema(picked);
      columns = new ColumnIOFactory(footer.getCreatedBy()).getColumnIO(picked, all);
      assembler = new ParquetRows(file, picked, calendar(footer));
    }

    @Override
    public boolean next() throws IOException {
      while (group == null || left == 0) {
        // Dropping the finished row group first keeps only one group in memory at a time.
        group = null;
        PageReadStore pages = reader.readNextRowGroup();
        if (pages == null) {
          return false;
        }
        left = pages.getRowCount();
        position = pages.getRowIndexOffset().orElseThrow() - 1;
        group = columns.getRecordReader(pages, assembler);
      }
      left--;
      position++;
      row = group.read();
      return true;
    }

    @Override
    public @Nullable Object get(int column) {
      return row[column];
    }

    @Override
    public long position() {
      return position;
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
