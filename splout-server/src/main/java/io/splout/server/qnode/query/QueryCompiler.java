package io.splout.server.qnode.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.process.FairWorkers;
import io.splout.server.process.HeapBudget;
import io.splout.server.sql.bind.Dialect;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.bind.WorkLimit;
import io.splout.server.sql.plan.CompiledQuery;
import io.splout.server.sql.syntax.QueryText;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Compiles queries, and keeps the results by schema and by shape. Most queries are compiled in a
 * few microseconds on the thread that brings them. Long or complex ones go to threads of their own,
 * so that they cannot hold up a network thread.
 */
final class QueryCompiler implements AutoCloseable {
  static final int THREADS = 2;
  static final int MAX_QUEUED = 256;

  /** How many columns and expressions a query may grow by on its caller's thread. */
  private static final int QUICK_GROWTH = 2000;

  private static final long CACHE_BYTES = 32 << 20;

  /**
   * @param text a query's shape, or one {@linkplain CompiledQuery#variantOf variant} of it
   */
  private record Key(TablespaceSchema schema, Dialect dialect, String text) {}

  private final int maxRows;
  private final HeapBudget budget;
  private final FairWorkers workers = new FairWorkers("planner", THREADS, MAX_QUEUED);
  private final Cache<Key, CompiledQuery> cache =
      Caffeine.newBuilder()
          // Its upkeep costs less than waking another thread for it.
          .executor(Runnable::run)
          .maximumWeight(CACHE_BYTES)
          .<Key, CompiledQuery>weigher(
              (key, query) -> (int) Math.min(CACHE_BYTES, query.heapBytes()))
          .build();

  QueryCompiler(int maxRows, HeapBudget budget) {
    this.maxRows = maxRows;
    this.budget = budget;
  }

  /**
   * Never blocks for long. The future is complete at once unless the query is long or complex.
   *
   * @param caller the name of who sent the query. Callers take turns on the threads.
   * @throws SploutException if the SQL has a mistake. The future may fail with one too.
   */
  CompletableFuture<CompiledQuery> compile(
      String caller, QueryText text, TablespaceSchema schema, Dialect dialect, long deadlineNanos) {
    Key shape = new Key(schema, dialect, text.shape());
    CompiledQuery known = find(shape, text);
    if (known != null) {
      return CompletableFuture.completedFuture(known);
    }
    if (!text.isLarge()) {
      try {
        return CompletableFuture.completedFuture(compileAndKeep(shape, text, QUICK_GROWTH));
      } catch (WorkLimit.NeedsMoreWork e) {
        return compileLater(caller, shape, text, deadlineNanos);
      }
    }
    return compileLater(caller, shape, text, deadlineNanos);
  }

  /**
   * The first query of a shape is cached under that shape. A query that it cannot serve is cached
   * under a key of its own variant.
   */
  private @Nullable CompiledQuery find(Key shape, QueryText text) {
    CompiledQuery first = cache.getIfPresent(shape);
    if (first == null || first.serves(text)) {
      return first;
    }
    return cache.getIfPresent(new Key(shape.schema, shape.dialect, first.variantOf(text)));
  }

  private CompiledQuery compileAndKeep(Key shape, QueryText text, int growth) {
    CompiledQuery query = new CompiledQuery(text, shape.schema, shape.dialect, growth, maxRows);
    if (cache.asMap().putIfAbsent(shape, query) != null) {
      cache.put(new Key(shape.schema, shape.dialect, query.variantOf(text)), query);
    }
    return query;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // That stage only ends the lease.
  private CompletableFuture<CompiledQuery> compileLater(
      String caller, Key shape, QueryText text, long deadlineNanos) {
    HeapBudget.Lease lease = budget.lease();
    lease.require(text.heapBytes());
    CompletableFuture<CompiledQuery> compiled =
        workers.supply(
            caller,
            () ->
                // Another caller may have brought the same query while this one waited.
                Objects.requireNonNullElseGet(
                    find(shape, text), () -> compileAndKeep(shape, text, WorkLimit.MAX_GROWTH)),
            QueryCompiler::overloaded);
    compiled
        .orTimeout(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)
        .whenComplete((query, error) -> lease.close());
    return compiled;
  }

  static SploutException overloaded() {
    return new SploutException(
        ErrorCode.OVERLOADED, "The QNode has too many long queries to read. Try again.");
  }

  @Override
  public void close() {
    workers.shutDown();
  }
}
