package io.splout.hadoop.input.delta;

import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.filesystem.Buckets;
import io.splout.hadoop.input.Connectors;
import io.splout.hadoop.input.RowSource;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Opens a Delta Lake table, after checking that the Delta connector is installed. */
public final class DeltaInput {
  /** One class from each jar of the connector. */
  static final List<String> CONNECTOR =
      List.of(
          "io.delta.kernel.Table",
          "io.delta.kernel.defaults.engine.DefaultEngine",
          "io.delta.storage.LogStore",
          "org.roaringbitmap.RoaringBitmap");

  private DeltaInput() {}

  public static RowSource open(InputSpec input, Configuration conf) throws IOException {
    Connectors.require("delta", InputType.DELTA, CONNECTOR);
    Path folder = new Path(input.paths().get(0));
    Buckets.reach(folder, conf);
    return DeltaLog.read(
        folder.getFileSystem(conf).makeQualified(folder), input.lake().version(), conf);
  }
}
