package io.splout.hadoop.generate.plan;

import io.splout.hadoop.descriptor.TablespaceSpec;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.source.DatabaseSource;
import io.splout.hadoop.input.source.RowSources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A source of rows, with the position in the plan of the table that it fills. */
public record TableInput(int table, RowSource source) {
  /** Opens the inputs of all of a tablespace's tables. */
  public static List<TableInput> open(TablespaceSpec spec, Configuration conf) throws IOException {
    List<TableInput> inputs = new ArrayList<>();
    for (int table = 0; table < spec.tables().size(); table++) {
      for (RowSource source : RowSources.open(spec.tables().get(table), conf)) {
        inputs.add(new TableInput(table, source));
      }
    }
    return inputs;
  }

  /** Gives the same inputs, with the rows of databases copied into {@code folder}. */
  public static List<TableInput> copyDatabases(
      List<TableInput> inputs, Path folder, Configuration conf, Runnable onProgress)
      throws IOException {
    List<RowSource> sources = inputs.stream().map(TableInput::source).toList();
    List<RowSource> copied = DatabaseSource.copyAll(sources, folder, conf, onProgress);
    return IntStream.range(0, inputs.size())
        .mapToObj(i -> new TableInput(inputs.get(i).table, copied.get(i)))
        .toList();
  }

  public static long bytes(List<TableInput> inputs) {
    return inputs.stream().mapToLong(input -> input.source.bytes()).sum();
  }
}
