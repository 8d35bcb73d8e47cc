/** Drives PostgreSQL's own clients, and the libraries above them, against a running Splout. */
@NullMarked
package io.splout.dist.postgres;

import org.jspecify.annotations.NullMarked;
