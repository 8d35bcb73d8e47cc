/**
 * Turns a query in PostgreSQL's SQL into one in SQLite's that gives the same answer. Names and
 * types are resolved by PostgreSQL's rules, and the result spells out all that SQLite would
 * otherwise decide in its own way.
 */
@NullMarked
package io.splout.server.sql.postgres.translate;

import org.jspecify.annotations.NullMarked;
