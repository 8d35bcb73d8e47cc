package io.splout.server.dnode;

import io.splout.server.cluster.Catalog;
import io.splout.server.cluster.DNodeReport;
import io.splout.server.cluster.Version;
import io.splout.server.dnode.Assignment.Verdict;
import io.splout.server.dnode.fetch.FetchTask;
import io.splout.server.dnode.fetch.ShardFetcher;
import io.splout.server.dnode.store.StoredShard;
import io.splout.server.process.Loop;
import io.splout.server.rpc.ShardId;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The DNode's control loop. It compares the shards that the catalog assigns to this DNode with the
 * shards on its disk. It then fetches the missing shards, deletes the unwanted ones, and reports
 * what the DNode holds.
 */
final class Reconciler implements AutoCloseable {
  /**
   * The catalog arrives once a second. After a silence longer than this, a decision to delete may
   * be out of date, so delayed deletions wait.
   */
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(3);

  private static final long LONG_STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);

  /**
   * The result of going through all shards. It is used again until the catalog or the shards
   * change, so an idle DNode does no work for each shard.
   */
  private record Comparison(
      Assignment assignment, long changes, List<FetchTask> missing, ReportBuilder report) {}

  private final String name;
  private final String zone;
  private final long deleteDelayNanos;
  private final long sureDelayNanos;
  private final ServedShards servedShards;
  private final FetchScheduler fetches;
  private final Consumer<DNodeReport> reports;
  private final Loop loop = new Loop("reconciler", Duration.ofMillis(500), this::step);
  private Map<ShardId, Long> unwantedSince = Map.of();
  private @Nullable Comparison comparison;
  private volatile @Nullable Assignment assignment;
  private volatile long heardNanos;

  Reconciler(
      String name,
      Settings settings,
      ServedShards servedShards,
      ShardFetcher fetcher,
      Consumer<DNodeReport> reports) {
    this.name = name;
    this.servedShards = servedShards;
    this.reports = reports;
    zone = settings.get(Keys.DNODE_ZONE);
    deleteDelayNanos = TimeUnit.MILLISECONDS.toNanos(settings.get(Keys.DELETE_DELAY_MILLIS));
    sureDelayNanos =
        deleteDelayNanos
            + 2 * TimeUnit.MILLISECONDS.toNanos(settings.get(Keys.ZOOKEEPER_SESSION_MILLIS));
    fetches =
        new FetchScheduler(
            fetcher, servedShards, settings.get(Keys.DEPLOY_PARALLELISM), loop::wake);
    loop.start();
  }

  FetchScheduler fetches() {
    return fetches;
  }

  void wake() {
    loop.wake();
  }

  void follow(Catalog catalog) {
    Assignment known = assignment;
    if (known == null || !known.catalog().equals(catalog)) {
      assignment = new Assignment(catalog, name);
      loop.wake();
    }
    heardNanos = System.nanoTime();
  }

  @SuppressWarnings("ReferenceEquality") // Each new catalog gets a new assignment.
  private void step() throws InterruptedException {
    Assignment current = assignment;
    if (current == null) {
      return;
    }
    long start = System.nanoTime();
    Comparison last = comparison;
    if (last == null
        || last.assignment() != current
        || last.changes() != servedShards.changes()
        || !unwantedSince.isEmpty()) {
      last = compare(current);
      comparison = last;
    }
    fetches.schedule(last.missing());
    fetches.received().keepOnly(current.stagedKeys());
    reports.accept(last.report().build(zone, fetches));
    // Each finished fetch wakes this loop, so with very many shards it would keep a core busy. A
    // rest after a long step leaves most of that core to queries.
    long took = System.nanoTime() - start;
    if (took > LONG_STEP_NANOS) {
      TimeUnit.NANOSECONDS.sleep(Math.min(3 * took, LONGEST_REST_NANOS));
    }
  }

  private Comparison compare(Assignment current) {
    long changes = servedShards.changes();
    takeOverRecovered(current);
    Map<ShardId, Version> wanted = current.wantedFiles(servedShards.all());
    deleteUnwanted(current, wanted.keySet());
    List<FetchTask> missing = new ArrayList<>();
    wanted.forEach(
        (id, version) -> {
          if (servedShards.get(id) == null && !servedShards.isBeingDeleted(id)) {
            missing.add(current.fetchTask(version, id.shard()));
          }
        });
    return new Comparison(
        current, changes, missing, new ReportBuilder(current, servedShards.queryable()));
  }

  /** Moves the shards of recovered versions from the old cluster's folder to this cluster's. */
  private void takeOverRecovered(Assignment current) {
    Map<String, List<StoredShard>> byVersion =
        servedShards.all().stream()
            .filter(current::isRecovered)
            .collect(
                Collectors.groupingBy(s -> Version.key(s.id().tablespace(), s.id().version())));
    byVersion.forEach(
        (key, shards) -> {
          try {
            servedShards.moveTo(current.catalog().clusterId(), shards);
          } catch (IOException e) {
            // The shards that are wanted here are now displaced and fetched, which reports the
            // problem if it lasts.
            LOG.warn("Could not take over the recovered shards of {}: {}", key, e.toString());
          }
        });
  }

  private void deleteUnwanted(Assignment current, Set<ShardId> wanted) {
    servedShards.deleteUnusable(shard -> current.verdict(shard) != Verdict.KEEP);
    long now = System.nanoTime();
    Map<ShardId, Long> stillUnwanted = new HashMap<>();
    for (StoredShard shard : servedShards.all()) {
      Verdict verdict = current.verdict(shard);
      if (verdict == Verdict.KEEP
          && shard.id().namesTableFile()
          && current.versionOf(shard) != null
          && !wanted.contains(shard.id())) {
        // The last shard that read this table has gone to another DNode.
        verdict = Verdict.DELETE_LATER;
      }
      long since = unwantedSince.getOrDefault(shard.id(), now);
      long delay = verdict == Verdict.DELETE_WHEN_SURE ? sureDelayNanos : deleteDelayNanos;
      boolean due = now - since >= delay && now - heardNanos < FRESH_NANOS;
      if (verdict == Verdict.DELETE_NOW || (verdict != Verdict.KEEP && due)) {
        servedShards.discard(shard);
      } else if (verdict != Verdict.KEEP) {
        stillUnwanted.put(shard.id(), since);
      } else if (current.versionOf(shard) == null && wanted.contains(shard.id())) {
        // This shard is another cluster's, but has the same version number as one that is wanted
        // now. It makes way for that shard, and its file stays on disk.
        servedShards.displace(shard);
      } else if (current.hasOtherTables(shard)) {
        // A catalog from a backup has given this version's number to other data. The file itself
        // is right, so its fetch only links to it.
        servedShards.setAside(shard);
      }
    }
    unwantedSince = stillUnwanted;
  }

  @Override
  public void close() {
    loop.close();
    fetches.close();
  }
}
