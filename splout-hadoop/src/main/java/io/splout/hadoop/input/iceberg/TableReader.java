package io.splout.hadoop.input.iceberg;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.RecordFiles;
import io.splout.hadoop.input.RecordFormat;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.RowReader;
import io.splout.hadoop.input.Split;
import io.splout.hadoop.input.SplitReader;
import io.splout.hadoop.input.avro.AvroFiles;
import io.splout.hadoop.input.orc.OrcFiles;
import io.splout.hadoop.input.parquet.ParquetFiles;
import io.splout.hadoop.row.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a table's data files that are not deleted. Columns match by field id. */
final class TableReader implements SplitReader {
  /**
   * What all of a table's splits have in common, in Iceberg's JSON.
   *
   * @param dropped a schema of the dropped columns that equality deletes may still compare
   * @param nameMapping gives field ids to the columns of imported files, which have none
   */
  record Settings(String schema, String dropped, @Nullable String nameMapping)
      implements SplitReader.Factory {
    @Override
    public SplitReader create(Configuration conf) {
      return new TableReader(this, new HadoopFiles(conf));
    }
  }

  /** Says where in a data file one split begins. It is the split's {@code detail}. */
  record Range(TableFile file, long start) {}

  private final HadoopFiles files;
  private final Schema schema;
  private final Schema dropped;
  private final List<FileColumn> columns;
  private final @Nullable NameMapping nameMapping;
  private final DeletedRows deleted;

  TableReader(Settings settings, HadoopFiles files) {
    this.files = files;
    schema = SchemaParser.fromJson(settings.schema);
    dropped = SchemaParser.fromJson(settings.dropped);
    columns = schema.columns().stream().map(IcebergValues::column).toList();
    nameMapping =
        settings.nameMapping == null ? null : NameMappingParser.fromJson(settings.nameMapping);
    deleted = new DeletedRows(files);
  }

  @Override
  public RowReader open(Split split, Row row) throws IOException {
    Range range = split.detailAs(Range.class);
    return format(range.file)
        .open(new Piece(new Path(range.file.path()), range.start, split.bytes()), row);
  }

  /** Gives a format that reads this one file as if it had the table's columns. */
  RowFormat format(TableFile file) {
    InputType type = InputType.named(file.format().name());
    return new RecordFormat(type, new OneFile(file), files.conf());
  }

  /** Adds to the wanted columns the row's position, and those that equality deletes compare. */
  private Schema withDeleteKeys(List<Types.NestedField> wanted, TableFile file) {
    List<Types.NestedField> fields = new ArrayList<>(wanted);
    fields.add(MetadataColumns.ROW_POSITION);
    file.deletes().stream()
        .flatMap(deletes -> deletes.equalityIds().stream())
        .distinct()
        .map(id -> columnWith(id, file))
        .filter(column -> !fields.contains(column))
        .forEachOrdered(fields::add);
    return new Schema(fields);
  }

  private Types.NestedField columnWith(int fieldId, TableFile file) {
    for (Schema each : List.of(schema, dropped)) {
      for (Types.NestedField column : each.columns()) {
        if (TypeUtil.indexById(Types.StructType.of(column)).containsKey(fieldId)) {
          return column;
        }
      }
    }
    throw SploutException.badInput(
        "%s has equality deletes on field %d, which was dropped from its struct, so Splout cannot apply them. Compact the table with rewrite_data_files."
            .formatted(file.path(), fieldId));
  }

  private final class OneFile implements RecordFiles {
    private final TableFile file;

    OneFile(TableFile file) {
      this.file = file;
    }

    @Override
    public List<FileColumn> columns(Path path) {
      return columns;
    }

    @Override
    public long grain(Path path) throws IOException {
      if (file.rowGroups() > 0) {
        return file.rowGroups() == 1 ? RowFormat.UNSPLITTABLE : 1 + file.bytes() / file.rowGroups();
      }
      RecordFiles plain =
          switch (file.format()) {
            case ORC -> new OrcFiles(files.conf());
            case AVRO -> new AvroFiles(files.conf());
            default -> new ParquetFiles(files.conf());
          };
      return plain.grain(path);
    }

    @Override
    public Cursor open(Piece piece, List<FileColumn> wanted) throws IOException {
      List<Types.NestedField> fields =
          wanted.stream().map(column -> schema.asStruct().field(column.name())).toList();
      fields.forEach(IcebergValues::requireReadable);
      if (file.deletes().isEmpty()) {
        return new Rows(read(piece, new Schema(fields)), fields);
      }
      DeleteFilter<Record> filter = deleted.filter(file, withDeleteKeys(fields, file));
      return new Rows(filter.filter(read(piece, filter.requiredSchema())), fields);
    }

    private CloseableIterable<Record> read(Piece piece, Schema projection) throws IOException {
      Map<Integer, @Nullable Object> constants = new HashMap<>();
      if (file.format() == FileFormat.ORC) {
        constants.putAll(OrcDefaults.of(piece.file(), projection, files.conf()));
      }
      constants.putAll(file.constants(schema));
      ReadBuilder<Record, ?> builder =
          FormatModelRegistry.readBuilder(
              file.format(), Record.class, files.newInputFile(file.path()));
      if (nameMapping != null) {
        builder.withNameMapping(nameMapping);
      }
      return builder
          .project(projection)
          .idToConstant(constants)
          .split(piece.start(), piece.length())
          .reuseContainers()
          .build();
    }
  }

  /** A record has the wanted columns and then, if the file has deletes, the row's position. */
  private static final class Rows implements RecordFiles.Cursor {
    private final CloseableIterable<Record> records;
    private final Iterator<Record> iterator;
    private final Type[] types;
    private final @Nullable Object[] row;
    private long position = -1;

    Rows(CloseableIterable<Record> records, List<Types.NestedField> wanted) {
      this.records = records;
      iterator = records.iterator();
      types = wanted.stream().map(Types.NestedField::type).toArray(Type[]::new);
      row = new Object[types.length];
    }

    @Override
    public boolean next() {
      if (!iterator.hasNext()) {
        return false;
      }
      Record record = iterator.next();
      for (int i = 0; i < row.length; i++) {
        row[i] = IcebergValues.plain(types[i], record.get(i));
      }
      if (record.size() > row.length) {
        position = record.get(row.length, Long.class);
      }
      return true;
    }

    @Override
    public long position() {
      return position;
    }

    @Override
    public @Nullable Object get(int column) {
      return row[column];
    }

    @Override
    public void close() throws IOException {
      records.close();
    }
  }
}
