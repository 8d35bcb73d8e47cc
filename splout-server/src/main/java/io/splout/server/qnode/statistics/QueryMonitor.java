package io.splout.server.qnode.statistics;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.splout.server.process.metrics.Metrics;
import io.splout.server.process.metrics.QueryMeter;
import io.splout.server.qnode.replica.RoutingTable;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.plan.CompiledQuery;
import io.splout.server.sql.syntax.QueryText;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Records each of a QNode's queries in the metrics, the totals of its shape and the slow log. */
public final class QueryMonitor {
  private static final int MAX_SHAPES = 1000;

  final long startMillis = System.currentTimeMillis();
  final ShapeTable shapes;
  final SlowQueryLog slowLog;
  private final QueryMeter meter;

  /** All the queries that share a compiled query have one shape, so it is worked out once. */
  private final Cache<CompiledQuery, Shape> knownShapes =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  /**
   * @param routes the names of the routes that a query can take
   */
  public QueryMonitor(
      Supplier<RoutingTable> routing, Metrics metrics, List<String> routes, SlowQueryLog slowLog) {
    Predicate<String> exists =
        tablespace -> {
          RoutingTable table = routing.get();
          return table.tablespaces().containsKey(tablespace)
              || table.outdated().contains(tablespace);
        };
    this.slowLog = slowLog;
    shapes = new ShapeTable(MAX_SHAPES, exists);
    meter = new QueryMeter(metrics, exists, routes);
  }

  public Shape shapeOf(CompiledQuery compiled, QueryText text, TablespaceSchema schema) {
    Shape shape = knownShapes.getIfPresent(compiled);
    if (shape == null) {
      shape = Shape.of(text, schema);
      knownShapes.put(compiled, shape);
    }
    return shape;
  }

  /**
   * Records a query, and returns the totals of its shape, if it has any.
   *
   * @param shape null if the query was refused before it was compiled. The tokens of such SQL do
   *     not show which parts of it are values, so none of its text is kept.
   */
  public @Nullable ShapeTotals record(FinishedQuery query, @Nullable Shape shape) {
    FinishedQuery.Request request = query.request();
    meter.record(request.tablespace(), query.nanos(), query.route(), query.error());
    slowLog.addIfSlow(query);
    ShapeTable.Section section = shapes.sectionOf(request.tablespace());
    if (section == null) {
      return null;
    }
    if (shape == null) {
      section.refused.increment();
      return null;
    }
    boolean customer = request.caller().grant() != null;
    ShapeTotals totals =
        shapes.totalsOf(section, new ShapeTotals.Key(shape, request.protocol(), customer));
    totals.add(query);
    return totals;
  }
}
