package io.splout.hadoop.input.source;

import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.TableSpec;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.input.FileGroup;
import io.splout.hadoop.input.ReadSettings;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.SampleRegion;
import io.splout.hadoop.input.SourceColumns;
import io.splout.hadoop.input.Split;
import io.splout.hadoop.input.SplitReader;
import io.splout.hadoop.input.jdbc.DatabaseCopier;
import io.splout.hadoop.input.jdbc.JdbcInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A table or a query in a database. It tells only its columns. Its rows are read from the source
 * that {@link #copyAll} puts in its place, so the query runs once, and no task needs the database.
 */
public final class DatabaseSource implements RowSource {
  private static final class Copy extends GroupedFiles {
    private final JdbcInput input;

    Copy(JdbcInput input, FileStatus file, Configuration conf) {
      super(List.of(group(input, file)), false, new FileFormats(conf), conf);
      this.input = input;
    }

    private static FileGroup group(JdbcInput input, FileStatus file) {
      ReadSettings settings =
          new ReadSettings(InputType.JDBC, TextSpec.DEFAULT, input.copiedColumns());
      return new FileGroup(settings, List.of(), List.of(file));
    }

    @Override
    protected String origin() {
      return input.origin();
    }
  }

  private final JdbcInput input;

  DatabaseSource(InputSpec spec, TableSpec table, Configuration conf) throws IOException {
    input = JdbcInput.describe(Objects.requireNonNull(spec.jdbc()), table, conf);
  }

  /**
   * Gives the same sources, with each database's replaced by a copy of its rows in {@code folder}.
   */
  public static List<RowSource> copyAll(
      List<RowSource> sources, Path folder, Configuration conf, Runnable onProgress)
      throws IOException {
    Map<JdbcInput, Path> files = new LinkedHashMap<>();
    for (RowSource source : sources) {
      if (source instanceof DatabaseSource database) {
        files.put(database.input, new Path(folder, files.size() + ".avro"));
      }
    }
    FileSystem fileSystem = PlainFiles.fileSystem(folder, conf);
    DatabaseCopier.copy(files, fileSystem, onProgress);
    List<RowSource> readable = new ArrayList<>();
    for (RowSource source : sources) {
      readable.add(
          source instanceof DatabaseSource database
              ? new Copy(database.input, fileSystem.getFileStatus(files.get(database.input)), conf)
              : source);
    }
    return readable;
  }

  @Override
  public List<SourceColumns> columns() {
    return List.of(SourceColumns.ofCatalog(input.origin(), input.columns()));
  }

  /** The size of a query's result is not known before it runs, so this is 0. */
  @Override
  public long bytes() {
    return 0;
  }

  @Override
  public List<Split> splits(long maxBytes) {
    throw notCopied();
  }

  @Override
  public List<SampleRegion> sampleRegions() {
    throw notCopied();
  }

  @Override
  public SplitReader.Factory readerFactory() {
    throw notCopied();
  }

  private IllegalStateException notCopied() {
    return new IllegalStateException("The rows of " + input.origin() + " have not been copied.");
  }
}
