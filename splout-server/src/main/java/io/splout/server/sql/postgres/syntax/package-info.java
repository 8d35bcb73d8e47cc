/** Reads PostgreSQL's SQL into a syntax tree. */
@NullMarked
package io.splout.server.sql.postgres.syntax;

import org.jspecify.annotations.NullMarked;
