package io.splout.server.qnode.postgres.session;

import io.splout.server.qnode.postgres.command.Command;
import io.splout.server.qnode.postgres.command.CommandParser;
import io.splout.server.qnode.postgres.wire.Replies;
import io.splout.server.qnode.query.PgQueries;
import io.splout.server.qnode.query.PgQuery;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SessionState;
import io.splout.server.sql.postgres.value.SqlState;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prepares and runs a session's queries, and keeps them true to their types across deploys. */
final class SessionQueries {
  /** A copy of the session's state, which other threads may read. */
  private record Snapshot(PgSettings values, Instant transactionStart, int processId)
      implements SessionState {
    @Override
    public ZoneId zone() {
      return values.zone();
    }

    @Override
    public @Nullable String setting(String name) {
      return values.get(name);
    }

    @Override
    public Map<String, String> settings() {
      return values.all();
    }
  }

  private final PgQueries queries;
  private final Login login;
  private final Transaction transaction;
  private final Steps steps;

  /** The SQL that is being read, if the position of an error would refer to it. */
  private @Nullable String source;

  private int sourceOffset;

  SessionQueries(PgQueries queries, Login login, Transaction transaction, Steps steps) {
    this.queries = queries;
    this.login = login;
    this.transaction = transaction;
    this.steps = steps;
  }

  /** Splits SQL into its commands. */
  void parse(String sql, Consumer<List<Command>> then) {
    awaitReading(sql, 0, queries.read(login.caller(), sql, () -> CommandParser.parse(sql)), then);
  }

  /**
   * Translates the query of a command.
   *
   * @param sql all that the client sent with the query, or null if the client did not write it
   */
  void prepare(
      Command command, @Nullable String sql, List<PgType> declared, Consumer<Prepared> then) {
    Command.Query query = Objects.requireNonNull(Prepared.queryOf(command));
    awaitReading(
        sql,
        query.start(),
        translate(query, declared),
        translated -> {
          Prepared statement =
              new Prepared(command, declared, typesOf(translated, declared), translated.columns());
          statement.setTranslated(translated);
          then.accept(statement);
        });
  }

  /** Runs a statement's query on the current version. */
  void run(Prepared statement, List<@Nullable Object> parameters, Consumer<ResultRows> then) {
    PgQuery query = statement.translated();
    if (query != null) {
      run(statement, query, parameters, then);
    } else {
      translateAgain(statement, statement.declared, next -> run(statement, next, parameters, then));
    }
  }

  /** Returns an error's place in the client's SQL, in characters from 1, or 0 if it has none. */
  int takePosition(PgError error) {
    String sql = source;
    source = null;
    return sql == null || error.position() < 0
        ? 0
        : 1 + sql.codePointCount(0, Math.min(sql.length(), sourceOffset + error.position()));
  }

  private void run(
      Prepared statement,
      PgQuery query,
      List<@Nullable Object> parameters,
      Consumer<ResultRows> then) {
    Snapshot state =
        new Snapshot(transaction.settings(), transaction.startTime(), login.processId());
    await(
        queries.execute(login.caller(), query, parameters, state),
        answer -> {
          if (answer.isEmpty()) {
            statement.setTranslated(null);
            steps.push(() -> run(statement, parameters, then));
          } else {
            transaction.saw(answer.get().version(), query.readsTables());
            then.accept(new ResultRows(answer.get().rows(), answer.get().columns().size()));
          }
        });
  }

  /** The client goes on sending and expecting the types that it was told, so those must stay. */
  private void translateAgain(Prepared statement, List<PgType> declared, Consumer<PgQuery> then) {
    await(
        translate(Objects.requireNonNull(Prepared.queryOf(statement.command)), declared),
        query -> {
          boolean sameParameters = typesOf(query, declared).equals(statement.parameterTypes);
          if (!sameParameters && !declared.equals(statement.parameterTypes)) {
            translateAgain(statement, statement.parameterTypes, then);
          } else if (sameParameters && query.columns().equals(statement.columns)) {
            statement.setTranslated(query);
            then.accept(query);
          } else {
            throw new PgError(SqlState.FEATURE_NOT_SUPPORTED, Replies.RESULT_TYPE_CHANGED);
          }
        });
  }

  private CompletableFuture<PgQuery> translate(Command.Query query, List<PgType> declared) {
    return queries.prepare(login.caller(), login.database(), query.sql(), declared);
  }

  /** A client may declare more parameters than its query uses. */
  private static List<PgType> typesOf(PgQuery query, List<PgType> declared) {
    List<PgType> types = query.parameterTypes();
    if (types.size() >= declared.size()) {
      return types;
    }
    Stream<PgType> unused =
        declared.stream()
            .skip(types.size())
            .map(type -> type == PgType.UNKNOWN ? PgType.TEXT : type);
    return Stream.concat(types.stream(), unused).toList();
  }

  private <T> void awaitReading(
      @Nullable String sql, int offset, CompletableFuture<T> reading, Consumer<T> then) {
    source = sql;
    sourceOffset = offset;
    await(
        reading,
        result -> {
          source = null;
          then.accept(result);
        });
  }

  private <T> void await(CompletableFuture<T> future, Consumer<T> then) {
    steps.await(future, transaction.settings().timeoutMillis(), then);
  }
}
