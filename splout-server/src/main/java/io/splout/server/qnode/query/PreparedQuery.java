package io.splout.server.qnode.query;

import io.splout.server.auth.Caller;
import io.splout.server.sql.bind.Dialect;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.plan.CompiledQuery;
import io.splout.server.sql.syntax.QueryText;

/**
 * A query that a caller is allowed to run, ready to be executed any number of times. It outlives
 * deploys: if the tablespace's schema changes, its next execution compiles it again.
 */
final class PreparedQuery {
  final Caller caller;
  final String tablespace;
  final Dialect dialect;
  final QueryText text;
  final TablespaceSchema schema;
  final CompiledQuery compiled;

  PreparedQuery(
      Caller caller,
      String tablespace,
      Dialect dialect,
      QueryText text,
      TablespaceSchema schema,
      CompiledQuery compiled) {
    this.caller = caller;
    this.tablespace = tablespace;
    this.dialect = dialect;
    this.text = text;
    this.schema = schema;
    this.compiled = compiled;
  }

  /** Returns the same query for another caller, who must be allowed to run it as it is. */
  PreparedQuery sentBy(Caller sender) {
    return new PreparedQuery(sender, tablespace, dialect, text, schema, compiled);
  }
}
