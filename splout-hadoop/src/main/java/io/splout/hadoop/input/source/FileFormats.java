package io.splout.hadoop.input.source;

import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.input.Constant;
import io.splout.hadoop.input.GroupFormat;
import io.splout.hadoop.input.ReadSettings;
import io.splout.hadoop.input.RecordFormat;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.avro.AvroFiles;
import io.splout.hadoop.input.cascading.CascadingFiles;
import io.splout.hadoop.input.hive.DelimitedFiles;
import io.splout.hadoop.input.hive.RenamedColumns;
import io.splout.hadoop.input.jdbc.CopyFormat;
import io.splout.hadoop.input.json.JsonFormat;
import io.splout.hadoop.input.orc.OrcFiles;
import io.splout.hadoop.input.parquet.ParquetFiles;
import io.splout.hadoop.input.text.TextFormat;
import io.splout.hadoop.input.tuples.TupleFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Chooses the format for each type of file. Files that are read alike share one instance. */
public final class FileFormats {
  private final Configuration conf;
  private final Map<ReadSettings, RowFormat> made = new HashMap<>();

  public FileFormats(Configuration conf) {
    this.conf = conf;
  }

  public RowFormat of(ReadSettings settings, List<Constant> constants) {
    return GroupFormat.of(made.computeIfAbsent(settings, this::make), settings, constants);
  }

  private RowFormat make(ReadSettings settings) {
    InputType type = settings.type();
    return switch (type) {
      case TEXT -> new TextFormat(settings.textSpec(), settings.columns(), conf);
      case JSON -> new JsonFormat(settings.inferred(), conf);
      case CASCADING ->
          new RecordFormat(
              type,
              new CascadingFiles(settings.cascadingColumns(), settings.inferred(), conf),
              conf);
      case HIVE -> new RecordFormat(InputType.TEXT, new DelimitedFiles(settings, conf), conf);
      case TUPLE -> new RecordFormat(type, new TupleFiles(conf), conf);
      case PARQUET -> new RecordFormat(type, new ParquetFiles(conf), conf);
      case ORC -> new RecordFormat(type, RenamedColumns.of(new OrcFiles(conf), settings), conf);
      case AVRO -> new RecordFormat(type, new AvroFiles(conf), conf);
      case JDBC -> new CopyFormat(settings.columns(), conf);
      case DELTA, ICEBERG ->
          throw new IllegalArgumentException(type + " is not a format of files.");
    };
  }
}
