/**
 * What a PostgreSQL client that has logged in can ask for, and the state that it keeps: settings, a
 * transaction, prepared statements and portals. One thread at a time works on a session.
 */
@NullMarked
package io.splout.server.qnode.postgres.session;

import org.jspecify.annotations.NullMarked;
