package io.splout.server.sql.postgres.translate;

import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.postgres.syntax.PgParser;
import io.splout.server.sql.postgres.syntax.PgSelect;
import io.splout.server.sql.postgres.syntax.PgText;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Printer;
import java.util.List;
import java.util.Set;

/** Translates one query, and holds what the parts of that work share. */
public final class Translator {
  final String database;
  final Inputs inputs;
  final TableResolver tables;
  final Coercions coercions;
  final Overloads overloads;
  final ExpressionTranslator expressions;
  final QueryTranslator queries;
  final RealArithmetic reals = new RealArithmetic();

  private int aliases;

  private Translator(List<PgType> declared, String database, TablespaceSchema schema) {
    this.database = database;
    inputs = new Inputs(declared);
    tables = new TableResolver(database, schema);
    coercions = new Coercions(this);
    overloads = new Overloads(this);
    expressions = new ExpressionTranslator(this);
    queries = new QueryTranslator(this);
  }

  /**
   * @param declared the types that the client gave for the first parameters, each of which may be
   *     {@link PgType#UNKNOWN}
   * @throws PgError if the query has a mistake, or uses something that Splout lacks
   */
  public static Translation translate(
      PgText text, List<PgType> declared, String database, TablespaceSchema schema) {
    return new Translator(declared, database, schema).translate(PgParser.parse(text));
  }

  private Translation translate(PgSelect written) {
    TranslatedQuery rows = queries.translate(written, new Scope(null));
    if (rows.columns().isEmpty()) {
      throw PgError.unsupported("a result without columns", -1);
    }
    rows = queries.convert(rows, (index, value) -> shown(value));
    if (tables.readsUserTables() && !tables.catalogTables().isEmpty()) {
      throw PgError.unsupported("a query that reads both the catalog and a tablespace's rows", -1);
    }
    Printer.Printed printed = Printer.print(rows.select());
    return new Translation(
        printed.sql(),
        inputs.parameterTypes(),
        rows.columns().stream()
            .map(c -> new PgColumn(c.name(), c.value().type(), c.value().scale()))
            .toList(),
        Set.copyOf(tables.catalogTables()),
        tables.readsUserTables(),
        printed.parameters().stream().map(inputs::get).toList());
  }

  /** A client is shown the name that a regclass stands for, and not its oid. */
  private Value shown(Value value) {
    return switch (value.type()) {
      case UNKNOWN, REGCLASS, REGTYPE, REGNAMESPACE -> coercions.cast(value, PgType.TEXT);
      default -> value;
    };
  }

  /** Returns a name for a table that nothing else in the query has. */
  Identifier newAlias() {
    return Identifier.of("t" + ++aliases);
  }
}
