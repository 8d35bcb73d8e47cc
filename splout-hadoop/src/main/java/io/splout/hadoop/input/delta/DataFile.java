package io.splout.hadoop.input.delta;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of a table, as the log describes it.
 *
 * @param partitionValues by the columns' physical names. A column that is NULL has no entry.
 */
record DataFile(
    String path,
    long bytes,
    Map<String, String> partitionValues,
    @Nullable DeletionVector deletionVector) {}
