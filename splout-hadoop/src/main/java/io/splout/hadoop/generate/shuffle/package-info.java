/**
 * Gets rows from the mappers to the reducers in order, without making Hadoop sort them one by one.
 * A mapper sorts as many rows as its memory holds, which is called a run, and sends the run as
 * blocks. Hadoop sorts the blocks by their first rows, and a reducer merges the few that overlap.
 */
@NullMarked
package io.splout.hadoop.generate.shuffle;

import org.jspecify.annotations.NullMarked;
