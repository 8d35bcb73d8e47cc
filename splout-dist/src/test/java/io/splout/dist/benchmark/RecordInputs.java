package io.splout.dist.benchmark;

import io.splout.hadoop.tuple.Field;
import io.splout.hadoop.tuple.Tuple;
import io.splout.hadoop.tuple.TupleFileWriter;
import io.splout.hadoop.tuple.TupleSchema;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;

/** Writes the coupon join's table in the formats that DuckDB does not write. */
record RecordInputs(Path text) {
  private interface RowSink {
    void add(long client, String category, int count) throws IOException;
  }

  /** Returns the file in one of the formats ORC, AVRO and TUPLE, and makes it if it is missing. */
  Path as(String format) throws IOException {
    Path file = text.resolveSibling("purchases." + format.toLowerCase(Locale.ROOT));
    if (!Files.exists(file)) {
      Workbench.progress("Making %s", file);
      Path partial = text.resolveSibling("partial");
      Workbench.delete(partial);
      switch (format) {
        case "ORC" -> writeOrc(partial);
        case "AVRO" -> writeAvro(partial);
        default -> writeTuples(partial);
      }
      Files.deleteIfExists(text.resolveSibling(".partial.crc"));
      Files.move(partial, file);
    }
    return file;
  }

  private void forEachRow(RowSink sink) throws IOException {
    try (Stream<String> lines = Files.lines(text)) {
      for (String line : (Iterable<String>) lines::iterator) {
        String[] fields = line.split("\t", -1);
        sink.add(Long.parseLong(fields[0]), fields[1], Integer.parseInt(fields[2]));
      }
    }
  }

  private void writeOrc(Path file) throws IOException {
    TypeDescription schema =
        TypeDescription.fromString("struct<client_id:bigint,category:string,count:int>");
    VectorizedRowBatch batch = schema.createRowBatch();
    try (Writer writer =
        OrcFile.createWriter(
            new org.apache.hadoop.fs.Path(file.toUri()),
            OrcFile.writerOptions(new Configuration()).setSchema(schema))) {
      forEachRow(
          (client, category, count) -> {
            ((LongColumnVector) batch.cols[0]).vector[batch.size] = client;
            ((BytesColumnVector) batch.cols[1])
                .setVal(batch.size, category.getBytes(StandardCharsets.UTF_8));
            ((LongColumnVector) batch.cols[2]).vector[batch.size] = count;
            if (++batch.size == batch.getMaxSize()) {
              writer.addRowBatch(batch);
              batch.reset();
            }
          });
      writer.addRowBatch(batch);
    }
  }

  private void writeAvro(Path file) throws IOException {
    Schema schema =
        SchemaBuilder.record("purchase")
            .fields()
            .requiredLong("client_id")
            .requiredString("category")
            .requiredInt("count")
            .endRecord();
    GenericData.Record row = new GenericData.Record(schema);
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.setCodec(CodecFactory.snappyCodec()).create(schema, file.toFile());
      forEachRow(
          (client, category, count) -> {
            row.put(0, client);
            row.put(1, category);
            row.put(2, count);
            writer.append(row);
          });
    }
  }

  private void writeTuples(Path file) throws IOException {
    TupleSchema schema =
        new TupleSchema(
            "purchase",
            List.of(
                Field.create("client_id", Field.Type.LONG),
                Field.create("category", Field.Type.STRING),
                Field.create("count", Field.Type.INT)));
    try (TupleFileWriter writer =
        new TupleFileWriter(
            new Configuration(), new org.apache.hadoop.fs.Path(file.toUri()), schema)) {
      forEachRow(
          (client, category, count) -> writer.append(Tuple.of(schema, client, category, count)));
    }
  }
}
