/** PostgreSQL's scalar functions and operators: their signatures, and the Java behind some. */
@NullMarked
package io.splout.server.sql.postgres.function;

import org.jspecify.annotations.NullMarked;
