package io.splout.server.sql.postgres.function;

/** The SQL function through which a translated query calls Java. */
public final class PgFunction {
  /** Its first argument names what to compute from the others. */
  public static final String FUNCTION = "splout_pg";

  /** The same function, under a name that tells the planner that the result is a time in UTC. */
  public static final String TIME_FUNCTION = "splout_pg_time";

  private PgFunction() {}
}
