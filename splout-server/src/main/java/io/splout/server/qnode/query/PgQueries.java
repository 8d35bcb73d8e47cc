package io.splout.server.qnode.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.auth.Caller;
import io.splout.server.process.FairWorkers;
import io.splout.server.process.HeapBudget;
import io.splout.server.qnode.replica.RoutingTable;
import io.splout.server.qnode.statistics.FinishedQuery;
import io.splout.server.qnode.statistics.Shape;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardService;
import io.splout.server.sql.bind.Dialect;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.postgres.syntax.PgText;
import io.splout.server.sql.postgres.syntax.PgTokenizer;
import io.splout.server.sql.postgres.translate.Translation;
import io.splout.server.sql.postgres.translate.Translator;
import io.splout.server.sql.postgres.value.PgType;
import io.splout.server.sql.postgres.value.SessionState;
import io.splout.server.sql.syntax.Parameters;
import io.splout.server.sql.syntax.QueryText;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Prepares and executes queries in PostgreSQL's SQL. Each is translated to SQLite's, and then takes
 * the same way as any other query. Permissions are checked here, on every call.
 *
 * <p>No method that returns a future blocks or throws. {@link PgErrors} explains their failures.
 */
public final class PgQueries implements AutoCloseable {
  /**
   * Tools connect to this database to list the others. Unless the caller can read a tablespace of
   * that name, it is there and has no tables.
   */
  private static final String EMPTY_DATABASE = "postgres";

  private static final TablespaceSchema NO_TABLES = new TablespaceSchema(List.of());
  private static final Target FROM_THE_SQL = new Target.Unstated();

  /** The longest SQL that a network thread reads by itself. */
  private static final int QUICK_LENGTH = 2048;

  private static final long CACHE_BYTES = 16 << 20;
  private static final int BYTES_OF_AN_ENTRY = 512;

  private record Key(
      @Nullable TablespaceSchema schema, String database, String sql, List<PgType> declared) {}

  private final QueryService service;
  private final CatalogQueries catalog;
  private final HeapBudget budget;
  private final FairWorkers workers =
      new FairWorkers("translator", QueryCompiler.THREADS, QueryCompiler.MAX_QUEUED);
  private final Cache<Key, PgQuery> cache =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHE_BYTES)
          .weigher(PgQueries::weight)
          .build();

  public PgQueries(QueryService service, CatalogQueries catalog, HeapBudget budget) {
    this.service = service;
    this.catalog = catalog;
    this.budget = budget;
  }

  /** Throws unless the database exists and the caller may read it. */
  public void requireDatabase(Caller caller, String database) {
    schemaOf(caller, routeOf(caller, database));
  }

  /**
   * Checks the size of some SQL, and then does work whose time grows with that size. The work runs
   * at once if the SQL is short, and on another thread if it is long.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // That stage only ends the lease.
  public <T> CompletableFuture<T> read(Caller caller, String sql, Supplier<T> work) {
    try {
      service.requireWithinLimit(sql);
      if (sql.length() <= QUICK_LENGTH) {
        return CompletableFuture.completedFuture(work.get());
      }
    } catch (RuntimeException | StackOverflowError e) {
      return CompletableFuture.failedFuture(e);
    }
    HeapBudget.Lease lease = budget.lease();
    try {
      lease.require(2L * sql.length());
      CompletableFuture<T> done = workers.supply(caller.name(), work, QueryCompiler::overloaded);
      done.orTimeout(service.timeoutNanos, TimeUnit.NANOSECONDS)
          .whenComplete((result, error) -> lease.close());
      return done.exceptionallyCompose(
          error ->
              CompletableFuture.failedFuture(
                  Execution.unwrap(error) instanceof TimeoutException
                      ? QueryCompiler.overloaded()
                      : error));
    } catch (SploutException e) {
      lease.close();
      return CompletableFuture.failedFuture(e);
    }
  }

  /**
   * Translates and compiles one query for the database's current schema.
   *
   * @param declared the types that the client gives its parameters, with UNKNOWN for none
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The inner future is composed into the outer.
  public CompletableFuture<PgQuery> prepare(
      Caller caller, String database, String sql, List<PgType> declared) {
    QueryTrace trace = trace(caller, database, sql, List.of(), null);
    CompletableFuture<PgQuery> preparing;
    try {
      Key key = new Key(schemaOf(caller, routeOf(caller, database)), database, sql, declared);
      PgQuery known = cache.getIfPresent(key);
      if (known != null) {
        return CompletableFuture.completedFuture(known);
      }
      preparing =
          read(caller, sql, () -> translate(caller, key)).thenCompose(compiling -> compiling);
    } catch (RuntimeException e) {
      preparing = CompletableFuture.failedFuture(e);
    }
    return preparing.whenComplete(
        (query, error) -> {
          if (error != null) {
            countFailure(trace, error);
          }
        });
  }

  private CompletableFuture<PgQuery> translate(Caller caller, Key key) {
    PgText text = PgTokenizer.statements(key.sql).get(0);
    Translation translation =
        Translator.translate(
            text, key.declared, key.database, Objects.requireNonNullElse(key.schema, NO_TABLES));
    if (key.schema == null || !translation.catalogTables().isEmpty()) {
      return CompletableFuture.completedFuture(keep(key, text, translation, null));
    }
    return service
        .compile(caller, key.database, QueryText.of(translation.sql()), Dialect.SQLITE, key.schema)
        .thenApply(onShards -> keep(key, text, translation, onShards));
  }

  private PgQuery keep(
      Key key, PgText text, Translation translation, @Nullable PreparedQuery onShards) {
    PgQuery query = new PgQuery(key.database, text, key.schema, translation, onShards);
    cache.put(key, query);
    return query;
  }

  /**
   * Runs a query. The answer's rows are in the encoding VALUES. There is no answer if the schema is
   * no longer the one that the query was translated for, and the query must then be prepared again.
   * Failing or cancelling the future stops the query.
   *
   * @param parameters in their internal forms
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Those stages only clean up after the query.
  public CompletableFuture<Optional<QueryResult.Answer>> execute(
      Caller caller, PgQuery query, List<@Nullable Object> parameters, SessionState session) {
    CompletableFuture<Optional<QueryResult.Answer>> outcome = new CompletableFuture<>();
    QueryTrace trace = trace(caller, query.database, query.sql, parameters, query.shape);
    try {
      CustomerLimits.Permit permit = service.customerLimits.admit(caller);
      outcome.whenComplete((answer, error) -> permit.release());
      ShardService.Call call = start(caller, query, parameters, session, trace, permit, outcome);
      if (!outcome.isDone()) {
        outcome.exceptionally(
            error -> {
              call.cancel();
              return Optional.empty();
            });
      }
    } catch (RuntimeException e) {
      countFailure(trace, e);
      outcome.completeExceptionally(e);
    }
    return outcome;
  }

  private ShardService.Call start(
      Caller caller,
      PgQuery query,
      List<@Nullable Object> parameters,
      SessionState session,
      QueryTrace trace,
      CustomerLimits.Permit permit,
      CompletableFuture<Optional<QueryResult.Answer>> outcome) {
    RoutingTable.Route route = routeOf(caller, query.database);
    TablespaceSchema schema = schemaOf(caller, route);
    if (!Objects.equals(schema, query.schema)) {
      outcome.complete(Optional.empty());
      return ShardService.Call.FINISHED;
    }
    Translation translation = query.translation;
    List<@Nullable Object> values = translation.values(parameters, session);
    Consumer<QueryResult> onResult =
        result -> {
          permit.release();
          if (result instanceof QueryResult.Failed failed) {
            outcome.completeExceptionally(PgErrors.of(failed.code(), failed.message()));
          } else {
            outcome.complete(Optional.of((QueryResult.Answer) result));
          }
        };
    if (query.onShards == null) {
      return catalog.execute(
          caller,
          query.database,
          Objects.requireNonNullElse(schema, NO_TABLES),
          route == null ? 0 : route.version(),
          translation.sql(),
          translation.catalogTables(),
          values,
          session,
          trace.recording(ShardRequest.Encoding.VALUES, onResult));
    }
    Arguments arguments =
        new Arguments(
            new Parameters(List.of(), values), FROM_THE_SQL, ShardRequest.Encoding.VALUES);
    Execution execution =
        new Execution(
            service, arguments, trace, onResult, () -> outcome.complete(Optional.empty()));
    // The cache shares a query between sessions, so another caller may have prepared it.
    execution.start(query.onShards.sentBy(caller));
    return execution;
  }

  /** Returns null for the empty database. The permission is checked before the name is sought. */
  private RoutingTable.@Nullable Route routeOf(Caller caller, String database) {
    if (database.equals(EMPTY_DATABASE)) {
      return caller.mayQuery(database) ? service.findRoute(database) : null;
    }
    QueryService.requireReader(caller, database);
    return service.routeOf(database);
  }

  /** Returns as much of the schema as the caller may see. */
  private @Nullable TablespaceSchema schemaOf(Caller caller, RoutingTable.@Nullable Route route) {
    return route == null ? null : service.visibleRows(caller, route).schema();
  }

  private QueryTrace trace(
      Caller caller,
      String database,
      String sql,
      List<@Nullable Object> parameters,
      @Nullable Shape shape) {
    Parameters given = new Parameters(List.of(), parameters);
    return new QueryTrace(
        service.monitor,
        new FinishedQuery.Request(caller, FinishedQuery.Protocol.POSTGRES, database, sql, given),
        shape);
  }

  private static void countFailure(QueryTrace trace, Throwable error) {
    Throwable cause = Execution.unwrap(error);
    ErrorCode unforeseen =
        cause instanceof StackOverflowError ? ErrorCode.SQL_ERROR : ErrorCode.INTERNAL;
    trace.failed(cause instanceof SploutException refusal ? refusal.code() : unforeseen);
  }

  private static int weight(Key key, PgQuery query) {
    return (int)
        Math.min(CACHE_BYTES, BYTES_OF_AN_ENTRY + 2L * key.sql.length() + query.heapBytes());
  }

  @Override
  public void close() {
    workers.shutDown();
  }
}
