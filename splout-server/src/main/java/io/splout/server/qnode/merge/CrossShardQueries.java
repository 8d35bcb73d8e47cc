package io.splout.server.qnode.merge;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.process.HeapBudget;
import io.splout.server.qnode.replica.Replicas;
import io.splout.server.qnode.replica.RoutingTable;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardReply.Failure;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardRequest.Encoding;
import io.splout.server.rpc.ShardService;
import io.splout.server.sql.plan.Fetch;
import io.splout.server.sql.plan.Plan;
import io.splout.server.sql.plan.Stages;
import io.splout.server.sql.plan.Step;
import io.splout.server.sqlite.BoundStatement;
import io.splout.server.sqlite.Merge;
import io.splout.server.sqlite.Merger;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the queries whose plan is a {@link Plan.Merge}. For each stage, it asks the shards for their
 * parts and loads those into SQLite, which then makes the answer.
 *
 * <p>The {@link MergeScheduler} decides when each of them runs.
 */
public final class CrossShardQueries implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CrossShardQueries.class);
  private static final int MOST_PARTS_IN_FLIGHT = 32;

  /**
   * A part's deadline is this much before its query's. Only the DNode knows whether a late part was
   * slow or was kept waiting, and this leaves it time to say so.
   */
  private static final int REPLY_MARGIN_MILLIS = 150;

  /**
   * One run of a query across shards.
   *
   * @param caller the name of who sent it
   * @param encoding how the merged result is written
   */
  public record Request(
      String caller,
      String tablespace,
      Plan.Merge plan,
      List<@Nullable Object> slotValues,
      Encoding encoding) {
    private BoundStatement bind(Step step) {
      return new BoundStatement(step.sql(), step.values(slotValues));
    }
  }

  private final Replicas replicas;
  private final Merger merger;
  private final HeapBudget budget;
  private final MergeScheduler scheduler;
  private final int partsInFlight;

  /** The result columns of each plan that has run, for as long as that plan is in use. */
  private final Cache<Stages, List<String>> columnNames =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  public CrossShardQueries(Replicas replicas, Merger merger, Settings settings, HeapBudget budget) {
    this.replicas = replicas;
    this.merger = merger;
    this.budget = budget;
    scheduler = new MergeScheduler(settings);
    int shareOfQueue = settings.get(Keys.MAX_QUEUED_QUERIES) / MergeScheduler.mostAtOnce(settings);
    partsInFlight = Math.max(1, Math.min(MOST_PARTS_IN_FLIGHT, shareOfQueue));
  }

  /**
   * Starts the query. Like {@link ShardService#query}, it never throws or blocks, and replies
   * exactly once, with the shards that it asked.
   */
  public ShardService.Call start(
      Request query,
      RoutingTable.Route route,
      long deadlineNanos,
      BiConsumer<List<Integer>, ShardReply> onReply) {
    Stages stages = query.plan().stages();
    Supplier<Stages> afterOverflow = stages.afterOverflow();
    CompletableFuture<ShardService.Call> secondTry = new CompletableFuture<>();
    ShardService.Call firstTry =
        start(
            query,
            () -> stages,
            route,
            deadlineNanos,
            (shards, reply) -> {
              if (afterOverflow != null && isOverflow(reply)) {
                secondTry.complete(start(query, afterOverflow, route, deadlineNanos, onReply));
              } else {
                onReply.accept(shards, reply);
              }
            });
    return () -> {
      firstTry.cancel();
      CompletableFuture<Void> unused = secondTry.thenAccept(ShardService.Call::cancel);
    };
  }

  private ShardService.Call start(
      Request query,
      Supplier<Stages> plan,
      RoutingTable.Route route,
      long deadlineNanos,
      BiConsumer<List<Integer>, ShardReply> onReply) {
    HeapBudget.Lease lease = budget.lease();
    try {
      lease.require(query.bind(query.plan().stages().whole()).heapBytes());
    } catch (SploutException refusal) {
      onReply.accept(List.of(), Failure.of(refusal));
      return ShardService.Call.FINISHED;
    }
    Set<Integer> asked = new ConcurrentSkipListSet<>();
    return scheduler.start(
        query.caller(),
        deadlineNanos,
        () -> new Run(query, plan, route, merger.begin(deadlineNanos), asked),
        reply -> {
          try (lease) {
            onReply.accept(List.copyOf(asked), reply);
          }
        });
  }

  /** SQLite has no error code of its own for an overflow. */
  private static boolean isOverflow(ShardReply reply) {
    return reply instanceof Failure failure
        && failure.code() == ErrorCode.SQL_ERROR
        && failure.message().contains("integer overflow");
  }

  public int running() {
    return scheduler.running();
  }

  public int queued() {
    return scheduler.queued();
  }

  @Override
  public void close() {
    scheduler.close();
  }

  private final class Run implements MergeScheduler.Attempt {
    private final Request query;
    private final RoutingTable.Route route;
    private final Supplier<Stages> plan;
    private final Merge merge;
    private final Set<Integer> asked;
    private final List<ShardService.Call> calls = new ArrayList<>();

    /** Gets one permit for each shard's reply, and one when the query is stopped. */
    private final Semaphore events = new Semaphore(0);

    private int inFlight;

    Run(
        Request query,
        Supplier<Stages> plan,
        RoutingTable.Route route,
        Merge merge,
        Set<Integer> asked) {
      this.query = query;
      this.plan = plan;
      this.route = route;
      this.merge = merge;
      this.asked = asked;
      // An earlier attempt may have chosen other shards.
      asked.clear();
    }

    @Override
    public ShardReply run() {
      ShardReply reply;
      try {
        Stages stages = plan.get();
        List<String> names = columnNames(stages);
        for (Iterator<Fetch> fetches = stages.fetches().iterator(); fetches.hasNext(); ) {
          Fetch fetch = fetches.next();
          run(fetch);
          if (fetches.hasNext() || !stages.answerIsLastFetch()) {
            merge.load(fetch.table());
          }
        }
        reply =
            stages.answerIsLastFetch()
                ? merge.concatenate(names, query.encoding())
                : merge.finish(
                    query.bind(stages.answer()), names, route.initStatements(), query.encoding());
      } catch (SploutException e) {
        reply = Failure.of(e);
      } catch (InterruptedException e) {
        reply = Failure.of(MergeScheduler.stopping());
      } catch (OutOfMemoryError e) {
        reply = Failure.of(budget.refusal());
      } catch (RuntimeException e) {
        LOG.error("A merge on {} failed unexpectedly", query.tablespace(), e);
        reply = new Failure(ErrorCode.INTERNAL, "The query failed. See the QNode's log.");
      }
      if (inFlight > 0) {
        calls.forEach(ShardService.Call::cancel);
      }
      return reply;
    }

    private List<String> columnNames(Stages stages) {
      // An init statement can change how SQLite names columns, and it is not part of the plan.
      boolean cacheable = route.initStatements().isEmpty();
      List<String> names = cacheable ? columnNames.getIfPresent(stages) : null;
      if (names == null) {
        names =
            merge.columnNames(query.bind(stages.whole()), stages.tables(), route.initStatements());
        if (cacheable) {
          columnNames.put(stages, names);
        }
      }
      return names;
    }

    private void run(Fetch fetch) throws InterruptedException {
      List<@Nullable List<List<@Nullable Object>>> inputs = new ArrayList<>();
      for (Fetch.Input input : fetch.inputs()) {
        inputs.add(rowsOf(input));
      }
      try {
        for (Fetch.Request part :
            fetch.requests(query.slotValues(), inputs, route.partitionMap(), this::anyShard)) {
          for (int shard : part.shards()) {
            send(shard, part);
          }
        }
        awaitAtMost(0);
      } catch (SploutException e) {
        if (e.code() != ErrorCode.QUERY_TOO_LARGE) {
          throw e;
        }
        throw new SploutException(
            e.code(),
            e.getMessage() + " The part that passed it is " + fetch.table().description() + ".",
            e);
      }
    }

    /** A shard that the query needs anyway is best, since it makes no further DNode essential. */
    private int anyShard() {
      List<Integer> pinned = query.plan().pinned();
      return pinned.isEmpty() ? replicas.anyShard(route) : pinned.get(0);
    }

    private @Nullable List<List<@Nullable Object>> rowsOf(Fetch.Input input) {
      List<List<@Nullable Object>> rows =
          merge.values(query.bind(input.query()), input.maxRows(), route.initStatements());
      if (rows == null && !input.optional()) {
        throw new SploutException(
            ErrorCode.QUERY_TOO_LARGE,
            "A subquery, or the unmatched side of a LEFT JOIN, has over %d rows, which is too many to send to the shards. Filter it further, or join on the key."
                .formatted(input.maxRows()));
      }
      return rows;
    }

    private void send(int shard, Fetch.Request part) throws InterruptedException {
      awaitAtMost(partsInFlight - 1);
      ShardId id = new ShardId(query.tablespace(), route.version(), shard);
      int left = merge.millisLeft();
      int timeout = left - Math.min(REPLY_MARGIN_MILLIS, left / 4);
      ShardRequest request =
          new ShardRequest(id, part.sql(), part.values(), Encoding.PART, timeout, query.caller());
      inFlight++;
      asked.add(shard);
      calls.add(replicas.ask(route, request, reply -> replied(shard, reply)));
    }

    private void replied(int shard, ShardReply reply) {
      if (reply instanceof Failure failure) {
        stop(failure.toException());
        return;
      }
      try {
        merge.add(shard, (ShardReply.Rows) reply);
        events.release();
      } catch (SploutException refusal) {
        stop(refusal);
      }
    }

    /**
     * Waits until at most this many shards have yet to reply. A stop also gives a permit, but
     * {@code millisLeft} then throws, so that permit is never counted as a reply.
     */
    private void awaitAtMost(int unanswered) throws InterruptedException {
      int millis = merge.millisLeft();
      while (inFlight > unanswered) {
        boolean woken = events.tryAcquire(millis, TimeUnit.MILLISECONDS);
        millis = merge.millisLeft();
        if (woken) {
          inFlight--;
        }
      }
    }

    @Override
    public void stop(SploutException reason) {
      merge.stop(reason);
      events.release();
    }

    @Override
    public void close() {
      merge.close();
    }
  }
}
