/**
 * Reads tables and queries of databases. The client copies the rows into files of the build's work
 * folder, and the tasks read those files, so no task connects to the database.
 */
@NullMarked
package io.splout.hadoop.input.jdbc;

import org.jspecify.annotations.NullMarked;
