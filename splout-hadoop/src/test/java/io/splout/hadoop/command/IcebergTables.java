package io.splout.hadoop.command;

import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.RowReader;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.Split;
import io.splout.hadoop.input.SplitReader;
import io.splout.hadoop.row.Row;
import io.splout.json.Json;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.types.Types;

/**
 * Writes tables with Iceberg's Java library, as streaming writers do, and reads them as tasks do.
 */
final class IcebergTables {
  static final Schema KV =
      new Schema(
          Types.NestedField.optional(1, "k", Types.IntegerType.get()),
          Types.NestedField.optional(2, "v", Types.StringType.get()));

  private IcebergTables() {}

  static Table create(File folder, Schema schema, int formatVersion) {
    return new HadoopTables(LakeBench.HADOOP)
        .create(
            schema,
            PartitionSpec.unpartitioned(),
            Map.of("format-version", "" + formatVersion),
            folder.toString());
  }

  static Record row(Schema schema, Object... values) {
    Record record = GenericRecord.create(schema);
    IntStream.range(0, values.length).forEach(i -> record.set(i, values[i]));
    return record;
  }

  /** The file has a row group, a stripe or a block for every few hundred rows. */
  static DataFile append(Table table, FileFormat format, List<Record> rows) throws IOException {
    DataWriter<Record> writer =
        FormatModelRegistry.<Record, Object>dataWriteBuilder(
                format, Record.class, newFile(table, format))
            .schema(table.schema())
            .spec(table.spec())
            .set("write.parquet.row-group-size-bytes", "2000")
            .set("orc.stripe.row.count", "1024")
            .build();
    try (writer) {
      rows.forEach(writer::write);
    }
    table.newAppend().appendFile(writer.toDataFile()).commit();
    return writer.toDataFile();
  }

  /** Deletes the earlier rows in which the column has one of the values. */
  static void deleteEqual(Table table, FileFormat format, String column, Object... values)
      throws IOException {
    Schema compared = table.schema().select(column);
    EqualityDeleteWriter<Record> writer =
        FormatModelRegistry.<Record, Object>equalityDeleteWriteBuilder(
                format, Record.class, newFile(table, format))
            .schema(compared)
            .spec(table.spec())
            .equalityFieldIds(compared.findField(column).fieldId())
            .build();
    try (writer) {
      Arrays.stream(values).forEach(value -> writer.write(row(compared, value)));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  static void deleteAt(Table table, DataFile file, long... positions) throws IOException {
    PositionDeleteWriter<Record> writer =
        FormatModelRegistry.<Record>positionDeleteWriteBuilder(
                file.format(), newFile(table, file.format()))
            .spec(table.spec())
            .build();
    try (writer) {
      for (long position : positions) {
        writer.write(PositionDelete.<Record>create().set(file.location(), position));
      }
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  private static EncryptedOutputFile newFile(Table table, FileFormat format) {
    String name = format.addExtension(UUID.randomUUID().toString());
    return EncryptedFiles.plainAsEncryptedOutput(
        table.io().newOutputFile(table.locationProvider().newDataLocation(name)));
  }

  /** Each row's values, joined by '|', from splits of at most {@code longest} bytes. */
  static List<String> rows(RowSource source, long longest) throws IOException {
    Row row =
        new Row(
            new io.splout.schema.Schema(
                source.columns().get(0).declared().stream().map(FileColumn::column).toList()));
    SplitReader.Factory factory = source.readerFactory();
    SplitReader reader =
        Json.read(Json.write(factory), factory.getClass(), "A factory").create(LakeBench.HADOOP);
    List<String> rows = new ArrayList<>();
    for (Split split : source.splits(longest)) {
      try (RowReader each = reader.open(split, row)) {
        while (each.next()) {
          rows.add(
              IntStream.range(0, row.size())
                  .mapToObj(column -> String.valueOf(row.get(column)))
                  .collect(Collectors.joining("|")));
        }
      }
    }
    return rows;
  }
}
