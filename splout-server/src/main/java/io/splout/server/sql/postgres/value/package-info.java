/** PostgreSQL's types, and how their values are read, written and converted. */
@NullMarked
package io.splout.server.sql.postgres.value;

import org.jspecify.annotations.NullMarked;
