package io.splout.hadoop.input.hive;

import io.splout.hadoop.descriptor.HiveSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.input.Connectors;
import io.splout.hadoop.input.FileGroup;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Lists the files of a Hive table, after checking that the Hive connector is installed. */
public final class HiveInput {
  /** One class from each jar of the connector. */
  private static final List<String> CONNECTOR =
      List.of(
          "org.apache.thrift.TConfiguration",
          "com.facebook.fb303.FacebookService",
          "org.apache.hadoop.hive.metastore.api.GetTableRequest");

  private HiveInput() {}

  public static List<FileGroup> groups(HiveSpec spec, Configuration conf) throws IOException {
    Connectors.require("hive", InputType.HIVE, CONNECTOR);
    return HiveTable.groups(spec, MetastoreSettings.of(conf, System.getenv("HIVE_CONF_DIR")), conf);
  }

  /** Asks the metastore at {@code uris} for the current metadata file of an Iceberg table. */
  public static String icebergMetadata(
      String uris, String database, String table, Configuration conf) throws IOException {
    Connectors.require("hive", InputType.ICEBERG, CONNECTOR);
    Configuration own = new Configuration(conf);
    own.set("hive.metastore.uris", uris);
    return HiveTable.icebergMetadata(
        database, table, MetastoreSettings.of(own, System.getenv("HIVE_CONF_DIR")));
  }
}
