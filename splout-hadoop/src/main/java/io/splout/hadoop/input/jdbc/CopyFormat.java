package io.splout.hadoop.input.jdbc;

import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.input.BadRowException;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.RecordFormat;
import io.splout.hadoop.input.RowCounter;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.RowReader;
import io.splout.hadoop.row.BadValueException;
import io.splout.hadoop.row.Row;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads the copy of a table or a query. A bad row is named after its origin, not after the copy.
 */
public final class CopyFormat implements RowFormat {
  private final CopyFiles files;
  private final RecordFormat records;

  public CopyFormat(List<FileColumn> columns, Configuration conf) {
    files = new CopyFiles(columns, conf);
    records = new RecordFormat(InputType.AVRO, files, conf);
  }

  @Override
  public Optional<List<FileColumn>> columns(Path file) {
    return records.columns(file);
  }

  @Override
  public long grain(Path file) {
    return records.grain(file);
  }

  @Override
  public RowReader open(Piece piece, Row row) {
    RowReader rows = records.open(piece, row);
    return new RowReader() {
      private @Nullable RowCounter counter;

      @Override
      public boolean next() throws IOException {
        try {
          return rows.next();
        } catch (BadRowException bad) {
          if (counter == null) {
            Path origin = new Path(null, null, files.origin(piece.file()));
            counter = new RowCounter(origin, "row", () -> bad.line() - bad.lineInPiece());
          }
          // Rows have no lasting order in a database, so the number alone would not find this one.
          String reason = bad.reason() + " The row is " + BadValueException.shown(bad.rawText());
          throw new BadRowException(counter, bad.lineInPiece(), reason, bad.rawText());
        }
      }

      @Override
      public void close() throws IOException {
        rows.close();
      }
    };
  }
}
