package io.splout.server.sql.postgres.translate;

/** A value that has a name: a column of a table in a query, or of a result. */
record NamedValue(String name, Value value) {}
