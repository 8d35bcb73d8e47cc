package io.splout.server.qnode.statistics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.qnode.replica.Replicas;
import io.splout.server.qnode.replica.RoutingTable;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardService;
import io.splout.server.rpc.ValueReader;
import io.splout.server.sqlite.Merger;
import io.splout.server.sqlite.PlanningDatabase;
import io.splout.wire.QueryStatistics;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports a tablespace's statistics. This is when SQLite's planner is asked about the shapes that
 * are new, or whose tablespace has a new version, so that no query ever waits for it.
 */
public final class StatisticsReporter {
  private static final Logger LOG = LoggerFactory.getLogger(StatisticsReporter.class);

  /** How long a report waits for the schema, and then for the planner. The next report goes on. */
  private static final int TIMEOUT_MILLIS = 2000;

  /** The manifest would not do, since it lacks the indexes that a descriptor's statements made. */
  private static final String READ_SCHEMA =
      "SELECT sql FROM sqlite_schema WHERE type IN ('table', 'index', 'view') AND sql IS NOT NULL";

  private final String qnode;
  private final QueryMonitor monitor;
  private final Supplier<RoutingTable> routing;
  private final Replicas replicas;
  private final Merger merger;
  private final Lock planning = new ReentrantLock();

  public StatisticsReporter(
      String qnode,
      QueryMonitor monitor,
      Supplier<RoutingTable> routing,
      Replicas replicas,
      Merger merger) {
    this.qnode = qnode;
    this.monitor = monitor;
    this.routing = routing;
    this.replicas = replicas;
    this.merger = merger;
  }

  /** May block for a few seconds. */
  public QueryStatistics report(String tablespace) {
    ShapeTable.Section section = monitor.shapes.sectionOf(tablespace);
    if (section == null) {
      throw new SploutException(
          ErrorCode.UNKNOWN_TABLESPACE,
          "No tablespace is named '%.200s'. It was never deployed, or has been dropped."
              .formatted(tablespace));
    }
    List<ShapeTotals> shapes = section.costliestFirst();
    RoutingTable.Route route = routing.get().tablespaces().get(tablespace);
    long version = route == null ? -1 : route.version();
    // One report plans at a time, so that many open consoles cannot take the QNode's cores.
    if (route != null && planning.tryLock()) {
      try {
        plan(tablespace, route, shapes);
      } catch (SploutException e) {
        LOG.warn("Cannot tell which queries of {} scan. {}", tablespace, e.getMessage());
      } finally {
        planning.unlock();
      }
    }
    return new QueryStatistics(
        tablespace,
        qnode,
        monitor.startMillis,
        section.refused.sum(),
        section.dropped.sum(),
        shapes.stream().map(shape -> shape.report(version)).toList(),
        monitor.slowLog.latest(tablespace));
  }

  private void plan(String tablespace, RoutingTable.Route route, List<ShapeTotals> shapes) {
    long version = route.version();
    if (shapes.stream().allMatch(shape -> shape.unplannedSample(version) == null)) {
      return;
    }
    List<String> schema = readSchema(tablespace, route);
    if (schema == null) {
      return;
    }
    try (PlanningDatabase database = new PlanningDatabase(merger, schema, route.initStatements())) {
      long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(TIMEOUT_MILLIS);
      for (ShapeTotals shape : shapes) {
        ShapeTotals.Sample sample = shape.unplannedSample(version);
        if (sample != null && System.nanoTime() - deadline < 0) {
          shape.setAdvice(sample, version, IndexAdvisor.advise(database, sample.statement()));
        }
      }
    }
  }

  /** Returns the CREATE statements of some shard, or null if no DNode gives them in time. */
  private @Nullable List<String> readSchema(String tablespace, RoutingTable.Route route) {
    ShardId shard = new ShardId(tablespace, route.version(), replicas.anyShard(route));
    ShardRequest request =
        new ShardRequest(shard, READ_SCHEMA, List.of(), ShardRequest.Encoding.PART, TIMEOUT_MILLIS);
    CompletableFuture<ShardReply> replied = new CompletableFuture<>();
    ShardService.Call call = replicas.ask(route, request, replied::complete);
    ShardReply reply =
        replied
            .completeOnTimeout(ShardReply.Failure.CANCELLED, TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)
            .join();
    if (!(reply instanceof ShardReply.Rows rows)) {
      call.cancel();
      return null;
    }
    List<String> statements = new ArrayList<>();
    ValueReader values = new ValueReader(rows.rows());
    while (values.hasNext()) {
      statements.add(new String(values.nextBytes(), UTF_8));
    }
    return statements;
  }
}
