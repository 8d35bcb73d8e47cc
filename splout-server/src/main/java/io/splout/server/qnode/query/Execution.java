package io.splout.server.qnode.query;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.qnode.merge.CrossShardQueries;
import io.splout.server.qnode.replica.RoutingTable;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardService;
import io.splout.server.sql.plan.Plan;
import io.splout.server.sql.plan.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of a prepared query. It takes one snapshot of the routing table and names that version to
 * the DNodes, so a deploy in the meantime cannot mix two versions. If the snapshot goes stale
 * before the answer comes, the query starts again whole on the next one.
 */
final class Execution implements ShardService.Call {
  private static final Logger LOG = LoggerFactory.getLogger(Execution.class);

  /** A version that is not live yet, and how long a query on it may take. */
  record Staged(RoutingTable.Route route, Duration timeout) {}

  private final QueryService service;
  private final Arguments arguments;
  private final @Nullable QueryTrace trace;
  private final @Nullable Staged staged;
  private final long startNanos;
  private final Consumer<QueryResult> onResult;
  private final @Nullable Runnable onSchemaChange;

  /** The calls that a cancel must stop. One step can end, and the next begin, on any thread. */
  private final List<ShardService.Call> calls = new ArrayList<>(1);

  private volatile boolean cancelled;
  private volatile boolean hidesShards;

  /**
   * @param onSchemaChange if it is given and the schema is no longer the query's, this runs in
   *     place of {@code onResult}. Otherwise the query is compiled again for the new schema.
   */
  Execution(
      QueryService service,
      Arguments arguments,
      QueryTrace trace,
      Consumer<QueryResult> onResult,
      @Nullable Runnable onSchemaChange) {
    this.onSchemaChange = onSchemaChange;
    this.service = service;
    this.arguments = arguments;
    this.trace = trace;
    startNanos = trace.startNanos;
    this.onResult = trace.recording(arguments.encoding(), result -> onResult.accept(shown(result)));
    staged = null;
  }

  /** Creates a run that keeps to one staged version, and leaves no trace. */
  Execution(
      QueryService service, Arguments arguments, Staged staged, Consumer<QueryResult> onResult) {
    this.service = service;
    this.arguments = arguments;
    this.staged = staged;
    this.onResult = onResult;
    startNanos = System.nanoTime();
    trace = null;
    onSchemaChange = null;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Each outcome ends the query or sends it on.
  void startWhenPrepared(CompletableFuture<PreparedQuery> preparing) {
    if (!preparing.isDone()) {
      waitOn(() -> preparing.cancel(false));
    }
    preparing.whenComplete(
        (query, error) -> {
          if (error == null) {
            start(query);
          } else {
            fail(explain(error));
          }
        });
  }

  void start(PreparedQuery query) {
    Attempt attempt;
    ShardChoice choice;
    try {
      if (trace != null) {
        trace.compiled(query);
      }
      RoutingTable.Route route =
          staged == null ? service.routeOf(query.tablespace) : staged.route();
      VisibleRows visible = service.visibleRows(query.caller, route);
      hidesShards = visible.hidesShards();
      if (!visible.schema().equals(query.schema)) {
        if (onSchemaChange != null) {
          onSchemaChange.run();
        } else {
          startWhenPrepared(
              service.compile(
                  query.caller, query.tablespace, query.text, query.dialect, visible.schema()));
        }
        return;
      }
      List<@Nullable Object> values =
          query.compiled.slotValues(query.text, arguments.parameters(), visible.filterValues());
      choice = ShardChoice.of(arguments.target(), query, values, route, visible);
      if (trace != null) {
        trace.routed(choice.via(), values);
      }
      attempt = new Attempt(query, route, values, choice.via());
    } catch (RuntimeException | OutOfMemoryError e) {
      fail(explain(e));
      return;
    }
    attempt.send(choice.plan());
  }

  @Override
  public void cancel() {
    List<ShardService.Call> started;
    synchronized (calls) {
      cancelled = true;
      started = List.copyOf(calls);
    }
    started.forEach(ShardService.Call::cancel);
  }

  private void waitOn(ShardService.Call call) {
    synchronized (calls) {
      calls.add(call);
    }
    if (cancelled) {
      call.cancel();
    }
  }

  /** The statistics get the true route, and the caller only what it may know. */
  private QueryResult shown(QueryResult result) {
    return hidesShards ? result.withoutRoute() : result;
  }

  private long deadlineNanos() {
    return startNanos + (staged == null ? service.timeoutNanos : staged.timeout().toNanos());
  }

  private void fail(ShardReply.Failure failure) {
    onResult.accept(new QueryResult.Failed(failure.code(), failure.message()));
  }

  /** Returns the failure that a future has wrapped, or the error itself if it is no wrapper. */
  static Throwable unwrap(Throwable error) {
    return error instanceof CompletionException && error.getCause() != null
        ? error.getCause()
        : error;
  }

  static ShardReply.Failure explain(Throwable error) {
    Throwable cause = unwrap(error);
    if (cause instanceof SploutException refusal) {
      return ShardReply.Failure.of(refusal);
    }
    if (cause instanceof CancellationException) {
      return ShardReply.Failure.CANCELLED;
    }
    if (cause instanceof OutOfMemoryError) {
      return new ShardReply.Failure(
          ErrorCode.OVERLOADED, "The QNode has no memory for this query now. Try again.");
    }
    LOG.error("Cannot plan a query", cause);
    return new ShardReply.Failure(ErrorCode.INTERNAL, "The query failed. See the QNode's log.");
  }

  /** The query on one snapshot of the routing table. */
  private final class Attempt {
    private final PreparedQuery query;
    private final RoutingTable.Route route;
    private final List<@Nullable Object> slotValues;
    private final Via via;

    Attempt(
        PreparedQuery query, RoutingTable.Route route, List<@Nullable Object> slotValues, Via via) {
      this.query = query;
      this.route = route;
      this.slotValues = slotValues;
      this.via = via;
    }

    void send(Plan plan) {
      if (plan instanceof Plan.Merge merge) {
        CrossShardQueries.Request request =
            new CrossShardQueries.Request(
                query.caller.name(), query.tablespace, merge, slotValues, arguments.encoding());
        waitOn(service.crossShard.start(request, route, deadlineNanos(), this::replied));
        return;
      }
      int shard =
          plan instanceof Plan.OneShard one ? one.shard() : service.replicas.anyShard(route);
      if (plan instanceof Plan.Refused refused) {
        ask(shard, ShardRequest.Encoding.NAMES, reply -> refuse(refused, reply));
      } else {
        ask(shard, arguments.encoding(), reply -> replied(List.of(shard), reply));
      }
    }

    private void ask(int shard, ShardRequest.Encoding encoding, Consumer<ShardReply> onReply) {
      Step step = query.compiled.whole();
      long millisLeft = TimeUnit.NANOSECONDS.toMillis(deadlineNanos() - System.nanoTime());
      ShardRequest request =
          new ShardRequest(
              new ShardId(query.tablespace, route.version(), shard),
              step.sql(),
              step.values(slotValues),
              encoding,
              (int) Math.max(1, millisLeft),
              query.caller.name());
      waitOn(service.replicas.ask(route, request, onReply));
    }

    /**
     * A shard has prepared a query that cannot be routed. If it found a mistake, such as a misspelt
     * table, that is the more useful thing to tell the caller.
     */
    private void refuse(Plan.Refused refused, ShardReply reply) {
      if (reply instanceof ShardReply.Failure failure
          && (failure.code() == ErrorCode.SQL_ERROR || cancelled)) {
        failWithSuggestion(failure);
      } else if (!restartIfMoved(List.of())) {
        fail(new ShardReply.Failure(ErrorCode.UNROUTABLE, refused.message()));
      }
    }

    private void replied(List<Integer> shards, ShardReply reply) {
      if (reply instanceof ShardReply.Rows rows) {
        onResult.accept(
            new QueryResult.Answer(
                route.version(),
                via,
                shards,
                rows.columns(),
                query.compiled.types(rows.columns()),
                rows.rows(),
                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos)));
        return;
      }
      ShardReply.Failure failure = (ShardReply.Failure) reply;
      if (failure.code() != ErrorCode.UNAVAILABLE || !restartIfMoved(shards)) {
        failWithSuggestion(failure);
      }
    }

    private void failWithSuggestion(ShardReply.Failure failure) {
      fail(new ShardReply.Failure(failure.code(), query.compiled.explain(failure.message())));
    }

    /**
     * Starts again if there is time, and the routing table now names another version or a further
     * holder of one of the shards. It tells whether it did.
     */
    private boolean restartIfMoved(List<Integer> shards) {
      RoutingTable.Route now = staged == null ? service.findRoute(query.tablespace) : route;
      boolean moved =
          now == null
              || now.version() != route.version()
              || shards.stream()
                  .anyMatch(shard -> !route.replicasOf(shard).containsAll(now.replicasOf(shard)));
      if (!moved || cancelled || System.nanoTime() - deadlineNanos() >= 0) {
        return false;
      }
      start(query);
      return true;
    }
  }
}
