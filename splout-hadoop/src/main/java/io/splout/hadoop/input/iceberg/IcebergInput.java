package io.splout.hadoop.input.iceberg;

import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.input.Connectors;
import io.splout.hadoop.input.RowSource;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Opens an Iceberg table, after checking that the Iceberg connector is installed. */
public final class IcebergInput {
  /** One class from each jar of the connector that reading files needs. */
  static final List<String> LIBRARIES =
      List.of(
          "org.apache.iceberg.Schema",
          "org.apache.iceberg.relocated.com.google.common.base.Preconditions",
          "org.apache.iceberg.common.DynMethods",
          "org.apache.iceberg.TableMetadata",
          "org.apache.iceberg.data.DeleteFilter",
          "org.apache.iceberg.orc.ORC",
          "org.apache.iceberg.parquet.Parquet",
          "org.apache.parquet.avro.AvroSchemaConverter",
          "com.github.benmanes.caffeine.cache.Caffeine",
          "org.roaringbitmap.RoaringBitmap");

  private IcebergInput() {}

  /** {@code environment} gives the variables that hold a REST catalog's secrets. */
  public static RowSource open(
      InputSpec input, Configuration conf, Function<String, @Nullable String> environment)
      throws IOException {
    Connectors.require("iceberg", InputType.ICEBERG, LIBRARIES);
    return IcebergSource.open(input, conf, environment);
  }
}
