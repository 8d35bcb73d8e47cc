package io.splout.hadoop.input;

import io.splout.hadoop.row.Row;
import io.splout.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;

/** Reads a file through a format, as the tasks do. */
public final class PieceRows {
  private PieceRows() {}

  public static Schema schema(RowFormat format, Path file) throws IOException {
    return new Schema(format.columns(file).orElseThrow().stream().map(FileColumn::column).toList());
  }

  /** Each row's values, joined by '|', from pieces of at most {@code longest} bytes. */
  public static List<String> rows(RowFormat format, Path file, Schema schema, long longest)
      throws IOException {
    List<String> rows = new ArrayList<>();
    Row row = new Row(schema);
    long length = new java.io.File(file.toUri()).length();
    for (Piece piece : format.split(file, length, longest)) {
      rows.addAll(drain(format.open(piece, row), row));
    }
    return rows;
  }

  /** Reads all of a reader's rows, and closes it. */
  static List<String> drain(RowReader reader, Row row) throws IOException {
    List<String> rows = new ArrayList<>();
    try (reader) {
      while (reader.next()) {
        rows.add(
            IntStream.range(0, row.size())
                .mapToObj(row::get)
                .map(
                    value ->
                        value instanceof byte[] bytes
                            ? HexFormat.of().formatHex(bytes)
                            : String.valueOf(value))
                .collect(Collectors.joining("|")));
      }
    }
    return rows;
  }
}
