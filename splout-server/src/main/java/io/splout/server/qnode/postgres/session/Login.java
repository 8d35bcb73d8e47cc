package io.splout.server.qnode.postgres.session;

import io.splout.server.auth.Caller;

/**
 * Who has connected to what.
 *
 * @param settings the values that the client asked for when it connected, which RESET goes back to
 * @param processId the number by which a request to cancel names the session
 */
public record Login(Caller caller, String database, PgSettings settings, int processId) {}
