/** Reads one snapshot of an Apache Iceberg table, with the library of its makers. */
@NullMarked
package io.splout.hadoop.input.iceberg;

import org.jspecify.annotations.NullMarked;
