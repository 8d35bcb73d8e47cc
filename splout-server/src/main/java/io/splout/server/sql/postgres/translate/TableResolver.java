package io.splout.server.sql.postgres.translate;

import io.splout.error.Spelling;
import io.splout.server.sql.bind.ResultType;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.bind.ValueType;
import io.splout.server.sql.postgres.catalog.CatalogTable;
import io.splout.server.sql.postgres.catalog.UserTable;
import io.splout.server.sql.postgres.syntax.PgSelect;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Finds the stored tables that a query names, and notes which ones it reads. */
final class TableResolver {
  /**
   * @param columns their values are read through the alias that the table was opened with
   */
  record Opened(String schema, String name, Join.Table sql, List<NamedValue> columns) {}

  private final String database;
  private final TablespaceSchema schema;
  private final Set<CatalogTable> catalogTables = new HashSet<>();
  private boolean readsUserTables;

  TableResolver(String database, TablespaceSchema schema) {
    this.database = database;
    this.schema = schema;
  }

  Set<CatalogTable> catalogTables() {
    return catalogTables;
  }

  boolean readsUserTables() {
    return readsUserTables;
  }

  /** As in PostgreSQL, a name without a schema is looked for in pg_catalog and then in public. */
  Opened open(PgSelect.Table written, Identifier alias) {
    List<String> qualifiers = written.qualifiers();
    if (qualifiers.size() > 2 || (qualifiers.size() == 2 && !qualifiers.get(0).equals(database))) {
      throw PgError.unsupported("a table of another database", written.position());
    }
    String named = qualifiers.isEmpty() ? null : qualifiers.get(qualifiers.size() - 1);
    CatalogTable system =
        CatalogTable.find(Objects.requireNonNullElse(named, "pg_catalog"), written.name());
    List<NamedValue> columns = new ArrayList<>();
    if (system != null) {
      catalogTables.add(system);
      for (PgColumn column : system.columns()) {
        Value value = Value.opaque(Sql.column(alias, column.name()), column.type());
        columns.add(new NamedValue(column.name(), value));
      }
      return new Opened(
          system.schema(), system.name(), Join.Named.of(system.sqliteName(), alias), columns);
    }
    UserTable table =
        named == null || named.equals("public") ? UserTable.find(schema, written.name()) : null;
    if (table == null) {
      boolean isOfCatalog =
          named == null
              ? written.name().startsWith("pg_")
              : named.equals("pg_catalog") || named.equals("information_schema");
      throw isOfCatalog
          ? PgError.unsupported(
              "the catalog's table %.100s".formatted(written.name()), written.position())
          : missing(written);
    }
    readsUserTables = true;
    for (PgColumn column : table.columns()) {
      Expr sql =
          inInternalForm(Sql.column(alias, column.name()), table.stored().get(columns.size()));
      columns.add(new NamedValue(column.name(), Value.of(sql, column.type())));
    }
    return new Opened("public", table.name(), Join.Named.of(table.name(), alias), columns);
  }

  /** Notes the catalog's tables that a function's definition reads. */
  void noteTablesIn(List<Token> template) {
    for (Token token : template) {
      CatalogTable table =
          token.kind() == Token.Kind.WORD ? CatalogTable.withSqliteName(token.text()) : null;
      if (table != null) {
        catalogTables.add(table);
      }
    }
  }

  /** Most columns are stored in their internal form already, and so can use their indexes. */
  private static Expr inInternalForm(Expr column, ValueType stored) {
    return switch (stored) {
      case STORED_TIMESTAMP, MIXED_TIMESTAMP, SQLITE_DATETIME ->
          Sql.of("splout_convert('LOCAL_TIMESTAMP', rtrim(?1, 'Z'))", column);
      default -> stored.resultType() == ResultType.ANY ? new Expr.Cast(column, "TEXT") : column;
    };
  }

  private PgError missing(PgSelect.Table written) {
    String advice =
        schema.tables().isEmpty()
            ? " This database shows no tables. Connect to a tablespace, which psql lists with \\l."
                + " It needs the manifest that generate writes."
            : Spelling.didYouMean(
                written.name(), UserTable.allOf(schema).stream().map(UserTable::name).toList());
    List<String> parts = new ArrayList<>(written.qualifiers());
    parts.add(written.name());
    return new PgError(
        SqlState.UNDEFINED_TABLE,
        "relation \"%.200s\" does not exist%s"
            .formatted(String.join(".", parts), advice.isEmpty() ? "" : "." + advice),
        written.position());
  }
}
