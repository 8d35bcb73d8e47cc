package io.splout.server.qnode.postgres.session;

import io.splout.server.qnode.postgres.command.Command;
import io.splout.server.qnode.postgres.wire.DataRows;
import io.splout.server.qnode.postgres.wire.Replies;
import io.splout.server.rpc.ValueReader;
import io.splout.server.sql.postgres.value.PgColumn;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SqlState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Handles SQL's PREPARE and EXECUTE, which do in text what the messages Parse and Bind do. */
final class PrepareCommands {
  private final SessionQueries queries;
  private final PreparedStatements statements;
  private final Replies replies;

  PrepareCommands(SessionQueries queries, PreparedStatements statements, Replies replies) {
    this.queries = queries;
    this.statements = statements;
    this.replies = replies;
  }

  /** Runs a PREPARE. Its parameters' types are found by translating a cast to each of them. */
  void prepare(Command.Prepare prepare, @Nullable String sql) {
    Consumer<List<PgType>> withTypes =
        types ->
            queries.prepare(
                prepare.query(),
                sql,
                types,
                statement -> {
                  statements.add(prepare.name(), statement, prepare.query().sql().length());
                  replies.commandComplete("PREPARE");
                });
    if (prepare.types().isEmpty()) {
      withTypes.accept(List.of());
    } else {
      prepareCasts(
          Collections.nCopies(prepare.types().size(), "NULL"),
          prepare.types(),
          casts ->
              withTypes.accept(
                  Objects.requireNonNull(casts.columns).stream().map(PgColumn::type).toList()));
    }
  }

  /** Finds the values of an EXECUTE's arguments, with a query of their own. */
  void evaluateArguments(
      Command.Execute execute, Prepared target, Consumer<List<@Nullable Object>> then) {
    List<PgType> types = target.parameterTypes;
    if (types.size() != execute.arguments().size()) {
      throw new PgError(
          SqlState.SYNTAX_ERROR,
          "wrong number of parameters for prepared statement \"%.100s\"".formatted(execute.name()));
    } else if (types.stream().anyMatch(type -> type.sqlName().startsWith("reg"))) {
      // A result gives such a value as its name, whereas a parameter must be its number.
      throw PgError.unsupported("EXECUTE with a parameter of a type such as regclass", -1);
    } else if (types.isEmpty()) {
      then.accept(List.of());
      return;
    }
    Consumer<ResultRows> read =
        rows -> {
          ValueReader row = rows.next();
          if (row == null) {
            throw PgError.unsupported("an argument of EXECUTE that gives no value", -1);
          }
          List<@Nullable Object> values = new ArrayList<>();
          types.forEach(type -> values.add(DataRows.read(row)));
          then.accept(values);
        };
    prepareCasts(
        execute.arguments(),
        types.stream().map(PgType::sqlName).toList(),
        casts -> queries.run(casts, List.of(), read));
  }

  private void prepareCasts(List<String> values, List<String> types, Consumer<Prepared> then) {
    StringJoiner sql = new StringJoiner(", ", "SELECT ", "");
    for (int i = 0; i < values.size(); i++) {
      sql.add("CAST((" + values.get(i) + ") AS " + types.get(i) + ")");
    }
    queries.prepare(
        new Command.Query(sql.toString(), 0),
        null,
        List.of(),
        casts -> {
          casts.requireNoParameters();
          then.accept(casts);
        });
  }

  /** Returns the prepared query that an EXECUTE names. */
  Prepared target(Command.Execute execute) {
    Prepared target = statements.get(execute.name()).statement();
    if (!(target.command instanceof Command.Query)) {
      throw PgError.unsupported("EXECUTE of a statement that is not a query", -1);
    }
    return target;
  }
}
