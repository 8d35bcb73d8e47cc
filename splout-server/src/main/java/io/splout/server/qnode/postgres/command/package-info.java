/** Splits a PostgreSQL client's SQL into commands, and parses those that are not queries. */
@NullMarked
package io.splout.server.qnode.postgres.command;

import org.jspecify.annotations.NullMarked;
