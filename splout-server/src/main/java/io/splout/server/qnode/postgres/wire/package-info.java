/** The bytes of the messages in PostgreSQL's protocol, in both directions. */
@NullMarked
package io.splout.server.qnode.postgres.wire;

import org.jspecify.annotations.NullMarked;
