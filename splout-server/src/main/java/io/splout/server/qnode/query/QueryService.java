package io.splout.server.qnode.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.auth.Caller;
import io.splout.server.auth.CustomerGrant;
import io.splout.server.process.HeapBudget;
import io.splout.server.process.metrics.Metrics;
import io.splout.server.qnode.merge.CrossShardQueries;
import io.splout.server.qnode.replica.Replicas;
import io.splout.server.qnode.replica.RoutingTable;
import io.splout.server.qnode.statistics.FinishedQuery;
import io.splout.server.qnode.statistics.QueryMonitor;
import io.splout.server.qnode.statistics.SlowQueryLog;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardService;
import io.splout.server.sql.bind.Dialect;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.plan.CompiledQuery;
import io.splout.server.sql.syntax.Parameters;
import io.splout.server.sql.syntax.QueryText;
import io.splout.server.sqlite.Merger;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prepares queries and starts an {@link Execution} for each. HTTP calls {@link #query}, and
 * PostgreSQL's protocol comes through {@link PgQueries}. Permissions are checked in this package,
 * so no protocol can forget them.
 */
public final class QueryService implements AutoCloseable {
  private final Supplier<RoutingTable> routing;
  private final QueryCompiler compiler;

  private final VisibleRows.Finder visibleRows = new VisibleRows.Finder();
  private final int maxSqlBytes;
  final QueryMonitor monitor;
  final CustomerLimits customerLimits;
  final Replicas replicas;
  final CrossShardQueries crossShard;
  final long timeoutNanos;

  public QueryService(
      Supplier<RoutingTable> routing,
      Replicas replicas,
      Merger merger,
      Metrics metrics,
      SlowQueryLog slowLog,
      Settings settings,
      HeapBudget budget) {
    this.routing = routing;
    this.replicas = replicas;
    compiler = new QueryCompiler(settings.get(Keys.MAX_RESULT_ROWS), budget);
    crossShard = new CrossShardQueries(replicas, merger, settings, budget);
    timeoutNanos = TimeUnit.MILLISECONDS.toNanos(settings.get(Keys.MAX_QUERY_MILLIS));
    customerLimits = new CustomerLimits(settings);
    maxSqlBytes = settings.get(Keys.MAX_SQL_BYTES);
    monitor =
        new QueryMonitor(
            routing, metrics, Stream.of(Via.values()).map(Via::wireName).toList(), slowLog);
    metrics.gauge("running.merges", "Queries across shards that are running", crossShard::running);
    metrics.gauge(
        "queued.merges", "Queries across shards that wait their turn", crossShard::queued);
  }

  /**
   * Checks that the caller may run the query, and compiles it. This never blocks or throws. The
   * future fails with a {@link SploutException} if the query is refused.
   */
  private CompletableFuture<PreparedQuery> prepare(
      Caller caller,
      String tablespace,
      String sql,
      Dialect dialect,
      Function<String, RoutingTable.Route> routes) {
    try {
      requireReader(caller, tablespace);
      checkSize(sql);
      RoutingTable.Route route = routes.apply(tablespace);
      return compile(
          caller, tablespace, QueryText.of(sql), dialect, visibleRows(caller, route).schema());
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** Compiles a query for one schema. The caller's permission must have been checked. */
  @SuppressWarnings("FutureReturnValueIgnored") // That stage only passes a cancel on.
  CompletableFuture<PreparedQuery> compile(
      Caller caller, String tablespace, QueryText text, Dialect dialect, TablespaceSchema schema) {
    CompletableFuture<CompiledQuery> compiling =
        compiler.compile(caller.name(), text, schema, dialect, System.nanoTime() + timeoutNanos);
    CompletableFuture<PreparedQuery> prepared =
        compiling
            .exceptionally(QueryService::timeoutAsOverload)
            .thenApply(
                query -> new PreparedQuery(caller, tablespace, dialect, text, schema, query));
    if (!prepared.isDone()) {
      prepared.whenComplete((query, error) -> compiling.cancel(false));
    }
    return prepared;
  }

  private static CompiledQuery timeoutAsOverload(Throwable error) {
    Throwable cause = Execution.unwrap(error);
    throw new CompletionException(
        cause instanceof TimeoutException ? QueryCompiler.overloaded() : cause);
  }

  /**
   * Prepares a query and executes it once, under one time limit. It never blocks or throws, and
   * gives exactly one result.
   */
  public ShardService.Call query(
      Caller caller,
      String tablespace,
      String sql,
      Dialect dialect,
      Arguments arguments,
      Consumer<QueryResult> onResult) {
    CustomerLimits.Permit permit;
    try {
      permit = customerLimits.admit(caller);
    } catch (SploutException refusal) {
      newExecution(caller, tablespace, sql, arguments, onResult)
          .startWhenPrepared(CompletableFuture.failedFuture(refusal));
      return ShardService.Call.FINISHED;
    }
    Execution execution =
        newExecution(caller, tablespace, sql, arguments, permit.releasedBefore(onResult));
    execution.startWhenPrepared(prepare(caller, tablespace, sql, dialect, this::routeOf));
    return execution;
  }

  /**
   * Runs one of a deploy's checks on a version that callers cannot see yet. It gives {@link
   * ShardRequest.Encoding#VALUES}, and stays out of the callers' statistics. Like {@link #query},
   * it never blocks or throws, and gives exactly one result.
   */
  public ShardService.Call check(
      String tablespace,
      RoutingTable.Route staged,
      String sql,
      Duration timeout,
      Consumer<QueryResult> onResult) {
    Caller caller = new Caller(Caller.Rank.READER, Set.of(), ShardRequest.DEPLOY_CHECK, null);
    Arguments arguments =
        new Arguments(Parameters.NONE, new Target.Unstated(), ShardRequest.Encoding.VALUES);
    Execution execution =
        new Execution(this, arguments, new Execution.Staged(staged, timeout), onResult);
    execution.startWhenPrepared(prepare(caller, tablespace, sql, Dialect.SQLITE, name -> staged));
    return execution;
  }

  private Execution newExecution(
      Caller caller,
      String tablespace,
      String sql,
      Arguments arguments,
      Consumer<QueryResult> onResult) {
    FinishedQuery.Request request =
        new FinishedQuery.Request(
            caller, FinishedQuery.Protocol.HTTP, tablespace, sql, arguments.parameters());
    return new Execution(this, arguments, new QueryTrace(monitor, request, null), onResult, null);
  }

  public QueryMonitor monitor() {
    return monitor;
  }

  /** Returns the tablespace's current version, or null if it is not deployed. */
  RoutingTable.@Nullable Route findRoute(String tablespace) {
    return routing.get().tablespaces().get(tablespace);
  }

  RoutingTable.Route routeOf(String tablespace) {
    RoutingTable table = routing.get();
    RoutingTable.Route route = table.tablespaces().get(tablespace);
    if (route == null) {
      if (table.outdated().contains(tablespace)) {
        throw new SploutException(
            ErrorCode.UNAVAILABLE,
            "This QNode has lost touch with ZooKeeper, and %s has changed since. Ask another QNode."
                .formatted(tablespace));
      }
      // No names are suggested, because a caller is not always entitled to know the others.
      throw new SploutException(
          ErrorCode.UNKNOWN_TABLESPACE,
          "No tablespace named '%.100s' is deployed. Check the name, or deploy it."
              .formatted(tablespace));
    }
    return route;
  }

  VisibleRows visibleRows(Caller caller, RoutingTable.Route route) {
    return visibleRows.find(caller, route.schema());
  }

  static void requireReader(Caller caller, String tablespace) {
    CustomerGrant grant = caller.grant();
    if (grant != null && !caller.mayQuery(tablespace)) {
      throw new SploutException(
          ErrorCode.FORBIDDEN,
          "The token is for the tablespace '%.100s', and may not read the tablespace '%.100s'."
              .formatted(grant.tablespace(), tablespace));
    }
    if (!caller.mayQuery(tablespace)) {
      throw new SploutException(
          ErrorCode.FORBIDDEN,
          "This caller may not read the tablespace '%.100s'. See auth.read.tokens."
              .formatted(tablespace));
    }
  }

  private void checkSize(String sql) {
    if (sql.isBlank()) {
      throw SploutException.badInput("The request has no SQL. Give it as 'sql'.");
    }
    requireWithinLimit(sql);
  }

  void requireWithinLimit(String sql) {
    // A char takes at most three bytes, so short SQL need not be encoded to be measured.
    if (sql.length() > maxSqlBytes / 3 && sql.getBytes(UTF_8).length > maxSqlBytes) {
      throw new SploutException(
          ErrorCode.REQUEST_TOO_LARGE,
          "The SQL is over %d bytes (%s).".formatted(maxSqlBytes, Keys.MAX_SQL_BYTES.key()));
    }
  }

  @Override
  public void close() {
    compiler.close();
    crossShard.close();
  }
}
