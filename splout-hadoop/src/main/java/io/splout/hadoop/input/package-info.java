/**
 * What all inputs share. A build sees each input as a {@link io.splout.hadoop.input.RowSource},
 * which gives <em>splits</em> for the tasks to read and <em>regions</em> for the sampler to probe.
 *
 * <p>Most sources are files. A {@link io.splout.hadoop.input.RowFormat} reads any <em>piece</em> of
 * a file, which is a range of its bytes. A file's <em>grain</em> is the length of the shortest
 * piece worth reading, such as one Parquet row group. A <em>constant</em> is a column with one
 * value for a whole file, such as that of a folder named {@code day=2026-01-01}. A <em>folded</em>
 * name is one in the letter case in which SQLite compares names.
 */
@NullMarked
package io.splout.hadoop.input;

import org.jspecify.annotations.NullMarked;
