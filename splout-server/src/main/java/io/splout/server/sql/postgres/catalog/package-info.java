/** Describes a tablespace in the tables of {@code pg_catalog} and {@code information_schema}. */
@NullMarked
package io.splout.server.sql.postgres.catalog;

import org.jspecify.annotations.NullMarked;
