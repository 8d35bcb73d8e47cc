/** Reads tables and queries of databases, through copies that the client makes. */
@NullMarked
package io.splout.hadoop.input.jdbc;

import org.jspecify.annotations.NullMarked;
