package io.splout.hadoop.input;

import io.splout.hadoop.row.Row;
import io.splout.json.Json;
import io.splout.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Reads a source as the tasks and the sampler do. Each row's values are joined by '|'. */
public final class SourceRows {
  private SourceRows() {}

  public static List<String> read(RowSource source, String schema, long longest)
      throws IOException {
    SplitReader.Factory factory = source.readerFactory();
    SplitReader splits =
        Json.read(Json.write(factory), factory.getClass(), "A factory").create(new Configuration());
    Row row = new Row(Schema.parse(schema));
    List<String> rows = new ArrayList<>();
    for (Split split : source.splits(longest)) {
      rows.addAll(PieceRows.drain(splits.open(split, row), row));
    }
    return rows;
  }

  public static List<String> probe(SampleRegion region, String schema, long start, long length)
      throws IOException {
    Row row = new Row(Schema.parse(schema));
    return PieceRows.drain(region.probe(start, length, row), row);
  }
}
