package io.splout.server.http;

/** Who may call a route. */
public enum Access {
  /** Anyone: health checks and the console's files. */
  PUBLIC,
  /** Callers who may query the route's tablespace, if only for some of its rows. */
  QUERY,
  /** Callers who may see a whole tablespace, which a customer may not. */
  READ,
  /** Operators. */
  ADMIN,
  /** Other nodes. */
  CLUSTER
}
