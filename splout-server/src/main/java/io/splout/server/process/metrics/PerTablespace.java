package io.splout.server.process.metrics;

import io.micrometer.core.instrument.Meter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * A set of meters for each tablespace. Only a tablespace that exists gets its own, so a caller who
 * makes up names cannot make labels. All other names share the set whose label is empty, which
 * Prometheus reads as no label. A dropped tablespace's meters are removed.
 */
final class PerTablespace<T> {
  static final String LABEL = "tablespace";

  interface Factory<T> {
    /** Registers the meters of one tablespace, and adds each of them to {@code registered}. */
    T create(String tablespace, List<Meter> registered);
  }

  private record Entry<T>(T meters, List<Meter> registered) {}

  private final Metrics metrics;
  private final Predicate<String> exists;
  private final Factory<T> factory;
  private final Map<String, Entry<T>> entries = new ConcurrentHashMap<>();
  private final T unlabelled;

  PerTablespace(Metrics metrics, Predicate<String> exists, Factory<T> factory) {
    this.metrics = metrics;
    this.exists = exists;
    this.factory = factory;
    unlabelled = factory.create("", new ArrayList<>());
    metrics.beforeScrape(this::removeDropped);
  }

  T get(String tablespace) {
    Entry<T> entry = entries.get(tablespace);
    if (entry != null) {
      return entry.meters;
    }
    return exists.test(tablespace) ? add(tablespace) : unlabelled;
  }

  private synchronized T add(String tablespace) {
    Entry<T> entry = entries.get(tablespace);
    if (entry == null) {
      removeDropped();
      List<Meter> registered = new ArrayList<>();
      entry = new Entry<>(factory.create(tablespace, registered), registered);
      entries.put(tablespace, entry);
    }
    return entry.meters;
  }

  private synchronized void removeDropped() {
    entries.forEach(
        (tablespace, entry) -> {
          if (!exists.test(tablespace)) {
            entries.remove(tablespace);
            entry.registered.forEach(metrics.registry()::remove);
          }
        });
  }
}
