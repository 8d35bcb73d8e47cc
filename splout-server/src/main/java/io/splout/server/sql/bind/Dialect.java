package io.splout.server.sql.bind;

/** The variant of SQL that a query is read in, which depends on the route that it came by. */
public enum Dialect {
  /** SQLite's SQL, in which double quotes always make a name. */
  SQLITE,
  /** The same, but a double-quoted word that is compared with a column may be a string. */
  SPLOUT_0_3
}
