/**
 * Reads Delta Lake tables. Delta Kernel reads the log and the deletion vectors, and the data files
 * go through the same reader as any Parquet file.
 */
@NullMarked
package io.splout.hadoop.input.delta;

import org.jspecify.annotations.NullMarked;
