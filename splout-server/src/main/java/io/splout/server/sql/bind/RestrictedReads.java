package io.splout.server.sql.bind;

import io.splout.error.ErrorCode;
import io.splout.error.Spelling;
import io.splout.error.SploutException;
import io.splout.manifest.Manifest;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Printer;
import io.splout.server.sql.syntax.QueryText;
import io.splout.server.sql.syntax.ReadOnlyCheck;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.SqlError;
import io.splout.server.sql.syntax.Token;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Refuses every way in which a query under a {@linkplain TablespaceSchema#restrictedTo restricted
 * schema} could learn about a shard, other than by reading the rows that its filters let through.
 */
public final class RestrictedReads {
  /** These functions tell of a connection's earlier work, or of tables that they are not given. */
  private static final List<String> REVEALING_FUNCTIONS =
      List.of("changes", "total_changes", "last_insert_rowid", "sqlite_offset", "rtreecheck");

  private final TablespaceSchema schema;
  private final Set<Identifier> resolved = Collections.newSetFromMap(new IdentityHashMap<>());

  RestrictedReads(TablespaceSchema schema) {
    this.schema = schema;
  }

  /** Fails for a statement that describes the shards, and not their rows. */
  public static void requireRowsOnly(QueryText text) {
    List<Token> tokens = text.tokens();
    if (ReadOnlyCheck.isPragma(text) || tokens.get(0).isKeyword("EXPLAIN")) {
      throw refusal("EXPLAIN or PRAGMA", "Send a SELECT.");
    }
    for (int i = 0; i + 1 < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (tokens.get(i + 1).is('(')
          && token.kind() != Token.Kind.SYMBOL
          && token.namesAnyOf(REVEALING_FUNCTIONS)) {
        throw refusal(token.text() + "()", "Leave it out.");
      }
    }
  }

  static SploutException refusal(String what, String remedy) {
    return new SploutException(
        ErrorCode.FORBIDDEN, "A customer's token may not use %s. %s".formatted(what, remedy));
  }

  /** Notes that the binder has found out what a table's name stands for. */
  void noteResolved(Join.Named named) {
    resolved.add(named.name());
  }

  /** Fails unless the caller may read all of a source that is not a subquery. */
  void requireWhole(Join.Named named, Source source) {
    if (source.kind() == Source.Kind.TABLE) {
      String table = Objects.requireNonNull(source.table).name();
      if (schema.filterOf(Identifier.of(table)) == null) {
        return;
      }
      if (source.isSearchTable) {
        throw refusal(
            "the search table of '%s', which also holds rows that the token hides".formatted(table),
            "Search with LIKE.");
      }
      throw new SqlError(named.name().position(), "'%s' is not a function".formatted(table), "");
    }
    // Without arguments, the name could be that of a table which the token hides.
    if (source.kind() != Source.Kind.FUNCTION || named.arguments() == null) {
      List<String> visible = schema.tables().stream().map(Manifest.Table::name).toList();
      throw new SqlError(
          named.name().position(),
          "no such table: %.200s".formatted(named.name().text()),
          "The token sees only the tables that it names."
              + Spelling.didYouMean(named.name().text(), visible));
    }
  }

  /**
   * Fails if the bound query still holds a table's name that the binder has passed over. No such
   * place is known, but a table there would be read without its filter.
   */
  void requireAllResolved(Select bound) {
    for (Join.Named table : Printer.tablesOf(bound)) {
      if (table.name().position() >= 0 && !resolved.contains(table.name())) {
        throw refusal("a subquery in that place", "Move it into the FROM clause.");
      }
    }
  }
}
