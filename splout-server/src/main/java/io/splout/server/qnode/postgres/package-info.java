/**
 * Serves version 3.0 of PostgreSQL's protocol on the QNode's port. This package accepts
 * connections, logs their clients in, and moves their bytes.
 */
@NullMarked
package io.splout.server.qnode.postgres;

import org.jspecify.annotations.NullMarked;
