package io.splout.server.qnode.query;

import io.splout.error.ErrorCode;
import io.splout.server.auth.Caller;
import io.splout.server.process.FairWorkers;
import io.splout.server.qnode.replica.RoutingTable;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardService;
import io.splout.server.sql.bind.Dialect;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.bind.WorkLimit;
import io.splout.server.sql.plan.CompiledQuery;
import io.splout.server.sql.plan.Step;
import io.splout.server.sql.postgres.catalog.CatalogRows;
import io.splout.server.sql.postgres.catalog.CatalogTable;
import io.splout.server.sql.postgres.value.SessionState;
import io.splout.server.sql.syntax.Parameters;
import io.splout.server.sql.syntax.QueryText;
import io.splout.server.sqlite.BoundStatement;
import io.splout.server.sqlite.Merge;
import io.splout.server.sqlite.Merger;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers the queries that read PostgreSQL's catalog. Each gets a SQLite database in memory with
 * just the tables that it reads, which hold only what its caller may see. No shard is asked.
 */
public final class CatalogQueries implements AutoCloseable {
  private static final int THREADS = 2;
  private static final int MAX_QUEUED = 256;

  private final Merger merger;
  private final Supplier<RoutingTable> routing;
  private final long timeoutNanos;
  private final int maxRows;
  private final FairWorkers workers = new FairWorkers("catalog", THREADS, MAX_QUEUED);

  public CatalogQueries(Merger merger, Supplier<RoutingTable> routing, Settings settings) {
    this.merger = merger;
    this.routing = routing;
    timeoutNanos = TimeUnit.MILLISECONDS.toNanos(settings.get(Keys.MAX_QUERY_MILLIS));
    maxRows = settings.get(Keys.MAX_RESULT_ROWS);
  }

  /**
   * Starts a translated query. It never blocks, and gives exactly one result.
   *
   * @param schema what the caller sees of the database
   * @param version the tablespace's, or 0 for the database without tables
   */
  ShardService.Call execute(
      Caller caller,
      String database,
      TablespaceSchema schema,
      long version,
      String sql,
      Set<CatalogTable> tables,
      List<@Nullable Object> values,
      SessionState session,
      Consumer<QueryResult> onResult) {
    long startNanos = System.nanoTime();
    Set<String> databases = new TreeSet<>(routing.get().tablespaces().keySet());
    databases.removeIf(name -> !caller.mayRead(name));
    databases.add(database);

    Map<String, String> settings = session.settings();
    Merge merge = merger.begin(startNanos + timeoutNanos);
    Runnable work =
        () -> {
          try (merge) {
            QueryResult result;
            try {
              CatalogRows catalog =
                  new CatalogRows(database, List.copyOf(databases), schema, settings);
              tables.forEach(table -> merge.load(table.stage(), catalog.of(table)));
              result = answer(merge, sql, values, version, startNanos);
            } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
              ShardReply.Failure failure = Execution.explain(e);
              result = new QueryResult.Failed(failure.code(), failure.message());
            }
            onResult.accept(result);
          }
        };
    Runnable refuse =
        () -> {
          merge.close();
          onResult.accept(
              new QueryResult.Failed(
                  ErrorCode.OVERLOADED, "Too many queries of the catalog are waiting. Try again."));
        };
    workers.submit(new FairWorkers.Task(caller.name(), work, refuse));
    return () -> merge.stop(ShardReply.Failure.CANCELLED.toException());
  }

  private QueryResult answer(
      Merge merge, String sql, List<@Nullable Object> values, long version, long startNanos) {
    QueryText text = QueryText.of(sql);
    CompiledQuery compiled =
        new CompiledQuery(text, CatalogTable.SCHEMA, Dialect.SQLITE, WorkLimit.MAX_GROWTH, maxRows);
    Step step = compiled.whole();
    BoundStatement statement =
        new BoundStatement(
            step.sql(), step.values(compiled.slotValues(text, new Parameters(List.of(), values))));
    List<String> names = merge.columnNames(statement, List.of(), List.of());
    ShardReply.Rows rows = merge.finish(statement, names, List.of(), ShardRequest.Encoding.VALUES);
    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    return new QueryResult.Answer(
        version, Via.ANY, List.of(), names, compiled.types(names), rows.rows(), millis);
  }

  @Override
  public void close() {
    workers.shutDown();
  }
}
