package io.splout.hadoop.input;

import io.splout.hadoop.row.Row;
import java.io.IOException;
import org.apache.hadoop.fs.Path;

/** One whole file, from which keys are sampled. */
public record FileRegion(Path file, long bytes, RowFormat format) implements SampleRegion {
  @Override
  public long grain() {
    return format.grain(file);
  }

  @Override
  public RowReader open(Row row) throws IOException {
    return format.open(new Piece(file, 0, bytes), row);
  }

  @Override
  public RowReader probe(long start, long length, Row row) throws IOException {
    return format.open(new Piece(file, start, length, true), row);
  }
}
