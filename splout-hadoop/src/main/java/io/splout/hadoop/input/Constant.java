package io.splout.hadoop.input;

import org.jspecify.annotations.Nullable;

/** A column that has one value for a whole file, written as a text input would write it. */
public record Constant(FileColumn column, @Nullable String value) {
  /** Hive and Spark write this in a folder's name, and in the metastore, for a NULL value. */
  public static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";
}
