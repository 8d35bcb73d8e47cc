/**
 * PostgreSQL's SQL. {@code syntax} parses it, and {@code translate} turns it into SQLite's SQL with
 * the same meaning. {@code value} and {@code function} hold what SQLite lacks for that, and {@code
 * catalog} describes a tablespace as PostgreSQL's own tables would.
 */
@NullMarked
package io.splout.server.sql.postgres;

import org.jspecify.annotations.NullMarked;
