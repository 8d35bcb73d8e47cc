package io.splout.server.qnode.postgres.session;

import io.splout.server.auth.Caller;

/**
 * A session's caller, database and first settings.
 *
 * @param settings the values that the client asked for when it connected, which RESET goes back to
 * @param processId the number by which a request to cancel names the session
 */
public record Login(Caller caller, String database, PgSettings settings, int processId) {}
