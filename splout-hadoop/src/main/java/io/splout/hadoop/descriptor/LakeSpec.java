package io.splout.hadoop.descriptor;

import io.splout.error.SploutException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which state of a Delta Lake or an Iceberg table to read, and the catalog that knows the table.
 *
 * @param version a Delta Lake version or an Iceberg snapshot id, or null for the latest
 * @param catalogUri of an Iceberg REST or Hive catalog, or null if the input's path finds the table
 * @param table the table's name in that catalog, such as {@code sales.orders}
 * @param catalogProperties more settings of a REST catalog, such as {@code warehouse}
 */
public record LakeSpec(
    @Nullable Long version,
    @Nullable String catalogUri,
    @Nullable String table,
    Map<String, String> catalogProperties) {
  public static final LakeSpec LATEST = new LakeSpec(null, null, null, Map.of());

  public LakeSpec {
    catalogProperties = Map.copyOf(catalogProperties);
    if ((catalogUri == null) != (table == null)
        || (catalogUri == null && !catalogProperties.isEmpty())) {
      throw SploutException.badInput(
          "A table in a catalog needs both 'catalogUri' and 'table'. For a table in a folder, give only 'paths'.");
    }
  }
}
