package io.splout.server.process.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.splout.server.http.Access;
import io.splout.server.http.Routes;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpHeader;

/**
 * The metrics of a QNode or a DNode, served at {@code /metrics}. Each name begins with {@code
 * splout} and the role.
 */
public final class Metrics {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final String prefix;
  private final List<Runnable> updates = new CopyOnWriteArrayList<>();

  public Metrics(String role, Routes routes, Access access) {
    prefix = "splout." + role + ".";
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
    routes.addBlocking(
        "GET",
        "/metrics",
        access,
        exchange -> {
          updates.forEach(Runnable::run);
          ByteBuffer text = StandardCharsets.UTF_8.encode(registry.scrape());
          exchange
              .response()
              .getHeaders()
              .put(HttpHeader.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8");
          exchange.response().write(true, text, exchange.callback());
        });
  }

  /** Adds a gauge, whose value is read at each scrape. */
  public void gauge(String name, String description, Supplier<Number> value) {
    Gauge.builder(name(name), value).description(description).register(registry);
  }

  /** Adds a gauge with a series for each tablespace in a map, which is read at each scrape. */
  public void gaugeByTablespace(
      String name, String description, Supplier<Map<String, Integer>> values) {
    MultiGauge gauge = MultiGauge.builder(name(name)).description(description).register(registry);
    AtomicReference<Map<String, Integer>> latest = new AtomicReference<>(Map.of());
    beforeScrape(
        () -> {
          Map<String, Integer> now = values.get();
          latest.set(now);
          List<MultiGauge.Row<?>> rows = new ArrayList<>();
          for (String tablespace : now.keySet()) {
            rows.add(
                MultiGauge.Row.of(
                    Tags.of(PerTablespace.LABEL, tablespace),
                    () -> Objects.requireNonNull(latest.get()).getOrDefault(tablespace, 0)));
          }
          gauge.register(rows);
        });
  }

  void beforeScrape(Runnable update) {
    updates.add(update);
  }

  String name(String name) {
    return prefix + name;
  }

  MeterRegistry registry() {
    return registry;
  }
}
