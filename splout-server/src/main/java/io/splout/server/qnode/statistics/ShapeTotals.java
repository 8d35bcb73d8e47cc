package io.splout.server.qnode.statistics;

import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.plan.Step;
import io.splout.server.sqlite.BoundStatement;
import io.splout.wire.QueryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The running totals of one shape of query. Any thread may add to them, and none waits. */
public final class ShapeTotals {
  private static final long MAX_SAMPLE_BYTES = 16 << 10;

  /** What tells one shape of a tablespace from another. */
  record Key(Shape shape, FinishedQuery.Protocol protocol, boolean customer) {}

  /**
   * One statement that a shard could run for this shape. It is only shown to SQLite's planner, and
   * never to a user, since it holds values.
   */
  record Sample(int schemaHash, BoundStatement statement) {}

  private record Planned(Sample sample, long version, Advice advice) {}

  private final Key key;
  private final LatencyHistogram latencies = new LatencyHistogram();
  private final LongAdder nanos = new LongAdder();
  private final LongAccumulator maxNanos = new LongAccumulator(Math::max, 0);
  private final LongAdder rows = new LongAdder();
  private final LongAdder errors = new LongAdder();
  private final Map<String, LongAdder> routes = new ConcurrentHashMap<>();
  private volatile @Nullable Sample sample;
  private volatile @Nullable Planned planned;

  ShapeTotals(Key key) {
    this.key = key;
  }

  void add(FinishedQuery query) {
    latencies.add(query.nanos());
    nanos.add(query.nanos());
    maxNanos.accumulate(query.nanos());
    rows.add(query.rows());
    if (query.error() != null) {
      errors.increment();
    }
    String route = query.route();
    if (route != null) {
      LongAdder calls = routes.get(route);
      (calls != null ? calls : routes.computeIfAbsent(route, name -> new LongAdder())).increment();
    }
  }

  /** Keeps this run's statement for the planner, unless it has one for the schema already. */
  public void offerSample(TablespaceSchema schema, Step step, List<@Nullable Object> slotValues) {
    Sample kept = sample;
    if (kept == null || kept.schemaHash != schema.hashCode()) {
      BoundStatement statement = new BoundStatement(step.sql(), step.values(slotValues));
      if (statement.heapBytes() <= MAX_SAMPLE_BYTES) {
        sample = new Sample(schema.hashCode(), statement);
      }
    }
  }

  Key key() {
    return key;
  }

  long totalNanos() {
    return nanos.sum();
  }

  /** Returns the sample if the planner has yet to see it on this version, and otherwise null. */
  @Nullable Sample unplannedSample(long version) {
    Sample kept = sample;
    Planned last = planned;
    return last != null && last.version == version && last.sample.equals(kept) ? null : kept;
  }

  void setAdvice(Sample of, long version, Advice advice) {
    planned = new Planned(of, version, advice);
  }

  QueryStatistics.Shape report(long version) {
    Planned last = planned;
    Advice advice = last != null && last.version == version ? last.advice : Advice.UNKNOWN;
    Map<String, Long> calls = new TreeMap<>();
    routes.forEach((route, count) -> calls.put(route, count.sum()));
    return new QueryStatistics.Shape(
        key.shape.text(),
        key.protocol.wireName(),
        key.customer,
        latencies.count(),
        millis(nanos.sum()),
        millis(Math.min(latencies.percentileNanos(99), maxNanos.get())),
        rows.sum(),
        errors.sum(),
        calls,
        advice.scans(),
        advice.indexes());
  }

  private static double millis(long nanos) {
    return Math.round(nanos / 1e3) / 1e3;
  }
}
