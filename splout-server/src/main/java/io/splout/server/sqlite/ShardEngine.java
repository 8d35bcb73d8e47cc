package io.splout.server.sqlite;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.process.HeapBudget;
import io.splout.server.process.Workers;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardService;
import io.splout.server.rpc.ShardService.Call;
import io.splout.server.sql.syntax.InitStatements;
import io.splout.server.sql.syntax.ReadOnlySql;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Answers queries on the shard files that a DNode holds. Every method is safe on any thread. */
public final class ShardEngine implements ShardService, AutoCloseable {
  private static final Duration IDLE_CONNECTION_LIFE = Duration.ofMinutes(2);
  private static final int CHECKED_CHARACTERS = 2 << 20;
  private static final int SWEEP_MILLIS = 100;
  private static final int CLOSE_WAIT_SECONDS = 5;

  private final QueryLimits limits;
  private final HeapBudget budget;
  private final ScheduledExecutorService housekeeper;
  private final ShardPool pool;
  private final QueryScheduler scheduler;

  /** The statements that other processes have sent, so that each text is checked only once. */
  private final Cache<String, ReadOnlySql> checkedSql =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CHECKED_CHARACTERS)
          .<String, ReadOnlySql>weigher((sql, checked) -> 200 + sql.length())
          .build();

  /**
   * Starts an engine with no shards.
   *
   * @param scratchFolder where SQLite's native library is unpacked, and its temporary files go
   * @param onDamage is given the reason each time a query finds a shard corrupt or unreadable. It
   *     runs on the query's thread, and must not block.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The sweep ends with its executor.
  public ShardEngine(
      Settings settings,
      Path scratchFolder,
      HeapBudget budget,
      UsageLimiter usage,
      BiConsumer<ShardId, String> onDamage) {
    NativeLibrary.load(scratchFolder);
    limits = QueryLimits.from(settings);
    this.budget = budget;
    // There are two threads, so that closing a large shard does not delay the checks of time and
    // memory.
    housekeeper = new ScheduledThreadPoolExecutor(2, Workers.daemons("query-housekeeper"));
    pool = new ShardPool(settings.get(Keys.MAX_OPEN_CONNECTIONS), limits, this::tidyUp);
    QueryHistory history = new QueryHistory();
    DiskReads diskReads = new DiskReads();
    QueryRunner runner = new QueryRunner(pool, history, diskReads, limits, onDamage);
    scheduler = new QueryScheduler(settings, pool, runner, history, diskReads);
    housekeeper.scheduleWithFixedDelay(
        this::sweep, SWEEP_MILLIS, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
    usage.watch(() -> scheduler.slowQueries().stream().map(this::stoppable));
    housekeeper.scheduleWithFixedDelay(
        usage::tick, 0, UsageLimiter.TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  private UsageLimiter.SlowQuery stoppable(RunningQuery running) {
    return new UsageLimiter.SlowQuery(running.deadlineNanos, why -> scheduler.stop(running, why));
  }

  /**
   * Serves the file as this shard, replacing any earlier file. The file is not read until a query
   * comes, and must not change until the shard is retired.
   */
  public void open(ShardId shard, Path file, List<String> initStatements) {
    open(shard, file, List.of(), initStatements);
  }

  /** Serves a shard whose queries also see these tables. */
  public void open(
      ShardId shard, Path file, List<AttachedTable> tables, List<String> initStatements) {
    pool.register(shard, file, tables, InitStatements.split(initStatements));
  }

  /** Completes when no query uses the files that the shard had before it was last opened. */
  public CompletableFuture<Void> earlierFilesUnused(ShardId shard) {
    return pool.earlierFilesUnused(shard);
  }

  /**
   * Refuses new queries on the shard. The future completes once its running queries have ended and
   * its connections are closed, after which the file may be deleted. It completes on one of the
   * engine's threads, so slow work that follows it must run on another.
   */
  public CompletableFuture<Void> retire(ShardId shard) {
    return pool.retire(shard);
  }

  /**
   * {@linkplain #retire Retires} every shard that reads this table's file, or is still doing so.
   */
  public CompletableFuture<Void> retireReadersOf(Path tableFile) {
    return pool.retireReadersOf(tableFile);
  }

  /** Fails with a {@link SploutException} unless the file opens and its schema can be read. */
  public void check(Path file, List<String> initStatements) {
    try {
      ShardConnection.open(file, List.of(), InitStatements.split(initStatements), limits).close();
    } catch (SQLException e) {
      throw new SploutException(
          ErrorCode.BAD_INPUT,
          "Cannot open %s as a SQLite database%s: %s."
              .formatted(
                  file,
                  initStatements.isEmpty() ? "" : " with the init statements " + initStatements,
                  SqliteErrors.message(e)),
          e);
    }
  }

  @Override
  public Call query(ShardRequest request, Consumer<ShardReply> onReply) {
    long timeout =
        request.caller().equals(ShardRequest.DEPLOY_CHECK)
            ? request.timeoutMillis()
            : Math.min(request.timeoutMillis(), limits.millis());
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeout);
    RunningQuery running;
    try {
      BoundStatement query = new BoundStatement(checkedSql(request), request.values());
      running =
          new RunningQuery(request, query, pool.lease(request.shard()), deadline, budget, onReply);
    } catch (SploutException e) {
      QueryScheduler.deliver(onReply, ShardReply.Failure.of(e));
      return Call.FINISHED;
    }
    return scheduler.start(running);
  }

  /** Returns how many queries are waiting for a worker thread. */
  public int queuedQueries() {
    return scheduler.queuedQueries();
  }

  public int openConnections() {
    return pool.openConnections();
  }

  /** Ends the queries in flight as UNAVAILABLE, and waits briefly for the files to be closed. */
  @Override
  public void close() {
    CompletableFuture<Void> drained = pool.retireAll();
    scheduler.shutDown();
    drained.completeOnTimeout(null, CLOSE_WAIT_SECONDS, TimeUnit.SECONDS).join();
    housekeeper.shutdown();
  }

  private ReadOnlySql checkedSql(ShardRequest request) {
    return request.checked() != null
        ? request.checked()
        : checkedSql.get(request.sql(), ReadOnlySql::of);
  }

  private void tidyUp(Runnable task) {
    try {
      housekeeper.execute(task);
    } catch (RejectedExecutionException e) {
      // The engine is closed, so a query that is still running cleans up on its own thread.
      task.run();
    }
  }

  private void sweep() {
    scheduler.stopOverdue();
    scheduler.adaptToDisk();
    pool.sweep(IDLE_CONNECTION_LIFE);
  }
}
