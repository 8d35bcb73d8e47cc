package io.splout.server.process.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Timer;
import io.splout.error.ErrorCode;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Measures the latency of a QNode's or a DNode's queries for each tablespace, and counts their
 * errors by code and their answers by route.
 */
public final class QueryMeter {
  private static final Duration[] BUCKETS =
      LongStream.of(100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000)
          .flatMap(micros -> LongStream.of(micros, micros * 5 / 2, micros * 5))
          .mapToObj(micros -> Duration.ofNanos(micros * 1000))
          .toArray(Duration[]::new);

  private record Meters(
      Timer latency, Map<ErrorCode, Counter> errors, Map<String, Counter> routes) {}

  private final PerTablespace<Meters> meters;

  /**
   * @param exists tells whether a tablespace exists, and may therefore have a label
   * @param routes the names of the routes to count. A DNode has none.
   */
  public QueryMeter(Metrics metrics, Predicate<String> exists, List<String> routes) {
    meters =
        new PerTablespace<>(
            metrics, exists, (name, registered) -> register(metrics, name, routes, registered));
  }

  /** Every counter starts at zero, because Prometheus sees no increase in a series' first value. */
  private static Meters register(
      Metrics metrics, String tablespace, List<String> routeNames, List<Meter> registered) {
    Timer latency =
        Timer.builder(metrics.name("query"))
            .description("The time from a query's arrival to its result")
            .tag(PerTablespace.LABEL, tablespace)
            .serviceLevelObjectives(BUCKETS)
            .register(metrics.registry());
    Map<ErrorCode, Counter> errors = new EnumMap<>(ErrorCode.class);
    for (ErrorCode code : ErrorCode.values()) {
      errors.put(
          code,
          Counter.builder(metrics.name("query.errors"))
              .description("Queries that failed")
              .tags(PerTablespace.LABEL, tablespace, "code", code.wireName())
              .register(metrics.registry()));
    }
    Map<String, Counter> routes = new HashMap<>();
    for (String route : routeNames) {
      routes.put(
          route,
          Counter.builder(metrics.name("query.routes"))
              .description("Queries that were answered")
              .tags(PerTablespace.LABEL, tablespace, "route", route)
              .register(metrics.registry()));
    }
    registered.add(latency);
    registered.addAll(errors.values());
    registered.addAll(routes.values());
    return new Meters(latency, errors, routes);
  }

  /** Records one query. {@code error} is null if the query was answered. */
  public void record(
      String tablespace, long nanos, @Nullable String route, @Nullable ErrorCode error) {
    Meters own = meters.get(tablespace);
    own.latency.record(nanos, TimeUnit.NANOSECONDS);
    if (error != null) {
      Objects.requireNonNull(own.errors.get(error)).increment();
    } else if (route != null) {
      Objects.requireNonNull(own.routes.get(route)).increment();
    }
  }
}
