package io.splout.hadoop.input.source;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.TableSpec;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.delta.DeltaInput;
import io.splout.hadoop.input.iceberg.IcebergInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.UnsupportedFileSystemException;

/** Chooses the kind of {@link RowSource} for each type of input. */
public final class RowSources {
  private RowSources() {}

  /** Opens each of a table's inputs, in the descriptor's order. */
  public static List<RowSource> open(TableSpec table, Configuration conf) throws IOException {
    FileFormats formats = new FileFormats(conf);
    boolean inferred = table.schema() == null;
    List<RowSource> sources = new ArrayList<>();
    for (InputSpec input : table.inputs()) {
      try {
        sources.add(
            switch (input.type()) {
              case TEXT, JSON, CASCADING, TUPLE, PARQUET, ORC, AVRO ->
                  FileSource.open(input, inferred, formats, conf);
              case DELTA -> DeltaInput.open(input, conf);
              case HIVE -> new HiveSource(input, inferred, formats, conf);
              case ICEBERG -> IcebergInput.open(input, conf, System::getenv);
              // A database is not read through Hadoop's file systems.
              case JDBC -> new DatabaseSource(input, table, conf);
            });
      } catch (SploutException | IllegalArgumentException | UnsupportedFileSystemException e) {
        throw new SploutException(
            ErrorCode.BAD_INPUT,
            "Table '%s', tableInputs[%d]: %s"
                .formatted(table.name(), sources.size(), e.getMessage()),
            e);
      }
    }
    return sources;
  }
}
