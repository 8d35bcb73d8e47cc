package io.splout.server.qnode.admin;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.cluster.CatalogOutline;
import io.splout.server.cluster.CatalogOutline.History;
import io.splout.server.cluster.ClusterView;
import io.splout.server.cluster.Contents.ShardFile;
import io.splout.server.cluster.Inventory;
import io.splout.server.cluster.Tablespace;
import io.splout.server.cluster.Version;
import io.splout.server.cluster.VersionDescription;
import io.splout.server.cluster.controller.Recovery;
import io.splout.wire.RecoveryPlan;
import io.splout.wire.RecoveryPlan.State;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Works out, from the live DNodes' inventories, what can be recovered of each earlier cluster. The
 * newest outline on any DNode says which tablespaces existed and which versions were current. So
 * one DNode that saw a rollback or a drop outweighs any number that missed it.
 */
final class RecoverySurvey {
  private static final int DNODES_ASKED_AT_ONCE = 32;

  private final ClusterView view;
  private final InventorySource source;
  private final Map<String, Inventory> inventories = new TreeMap<>();
  private final List<String> warnings = new ArrayList<>();

  /** The newest outline of each earlier cluster of which some DNode still holds a shard. */
  private final Map<String, CatalogOutline> outlines = new TreeMap<>();

  RecoverySurvey(ClusterView view, InventorySource source) {
    this.view = view;
    this.source = source;
    askDNodes();
    Set<String> clusterIds = new TreeSet<>();
    inventories.values().forEach(inventory -> clusterIds.addAll(inventory.shards().keySet()));
    clusterIds.remove(view.catalog().clusterId());
    for (String id : clusterIds) {
      inventories.values().stream()
          .map(inventory -> inventory.outlines().get(id))
          .filter(Objects::nonNull)
          .max(CatalogOutline.OLDEST_FIRST)
          .ifPresentOrElse(
              outline -> outlines.put(id, outline),
              () ->
                  warnings.add(
                      "DNodes hold shards of the cluster %s, but none has saved its catalog. Deploy those tablespaces again."
                          .formatted(id)));
    }
  }

  private void askDNodes() {
    ExecutorService pool = Executors.newFixedThreadPool(DNODES_ASKED_AT_ONCE);
    Map<String, CompletableFuture<Inventory>> answers = new TreeMap<>();
    for (String dnode : view.members().dnodes().keySet()) {
      answers.put(dnode, CompletableFuture.supplyAsync(() -> source.of(dnode), pool));
    }
    pool.shutdown();
    answers.forEach(
        (dnode, answer) -> {
          try {
            inventories.put(dnode, answer.join());
          } catch (CompletionException e) {
            warnings.add("DNode " + dnode + " does not say what it holds. Check its log.");
          }
        });
  }

  RecoveryPlan plan() {
    List<RecoveryPlan.Cluster> clusters = new ArrayList<>();
    outlines.forEach(
        (id, outline) -> {
          List<RecoveryPlan.Tablespace> tablespaces = new ArrayList<>();
          new TreeMap<>(outline.tablespaces())
              .forEach((name, history) -> tablespaces.add(summary(id, name, history.current())));
          List<String> absent =
              outline.dnodes().stream().filter(n -> !inventories.containsKey(n)).sorted().toList();
          clusters.add(new RecoveryPlan.Cluster(id, outline.savedAt(), tablespaces, absent));
        });
    return new RecoveryPlan(clusters, warnings);
  }

  /**
   * Rebuilds the tablespaces whose current versions an operator has seen and confirmed. Their other
   * kept versions come along if they are whole.
   */
  Map<String, Tablespace> rebuild(RecoveryPlan.Request request) {
    String clusterId = request.cluster();
    CatalogOutline outline = outlines.get(clusterId);
    Map<String, Tablespace> rebuilt = new HashMap<>();
    for (Map.Entry<String, Long> asked : request.versions().entrySet()) {
      String name = asked.getKey();
      History history = outline == null ? null : outline.tablespaces().get(name);
      if (history == null || history.current() != asked.getValue()) {
        throw refusal(
            name, "was not last at version %d in that cluster".formatted(asked.getValue()));
      }
      Version current =
          version(clusterId, name, history.current())
              .orElseThrow(() -> refusal(name, "is described by no live DNode"));
      if (missing(current) > 0 && !request.allowMissing()) {
        throw refusal(name, "lacks %d shard(s)".formatted(missing(current)));
      }
      List<Version> kept = new ArrayList<>();
      for (long id : history.versions()) {
        if (id == current.id()) {
          kept.add(current);
        } else {
          version(clusterId, name, id).filter(other -> missing(other) == 0).ifPresent(kept::add);
        }
      }
      rebuilt.put(name, new Tablespace(current.id(), kept, history.rejected()));
    }
    return rebuilt;
  }

  private static SploutException refusal(String tablespace, String reason) {
    return new SploutException(
        ErrorCode.CONFLICT,
        "%.200s %s, so nothing was changed. Run 'splout recover' again to see what DNodes hold."
            .formatted(tablespace, reason));
  }

  private RecoveryPlan.Tablespace summary(String clusterId, String name, long id) {
    if (Recovery.isTaken(view.catalog(), name)) {
      return new RecoveryPlan.Tablespace(name, id, State.TAKEN, 0, 0, 0, 0);
    }
    Version version = version(clusterId, name, id).orElse(null);
    if (version == null) {
      return new RecoveryPlan.Tablespace(name, id, State.ABSENT, 0, 0, 0, 0);
    }
    Collection<ShardFile> files = version.contents().shards().values();
    return new RecoveryPlan.Tablespace(
        name,
        id,
        missing(version) == 0 ? State.WHOLE : State.INCOMPLETE,
        version.createdAt(),
        files.size(),
        missing(version),
        version.replication());
  }

  private static int missing(Version version) {
    return version.contents().shards().size() - version.placement().copies().size();
  }

  /** Returns the version, or nothing if no DNode has both a shard of it and its description. */
  private Optional<Version> version(String clusterId, String tablespace, long id) {
    Map<String, Set<Integer>> held = new TreeMap<>();
    inventories.forEach(
        (dnode, inventory) ->
            held.put(dnode, inventory.shardsOf(clusterId, Version.key(tablespace, id))));
    held.values().removeIf(Set::isEmpty);
    for (String dnode : held.keySet()) {
      try {
        VersionDescription description = source.description(dnode, clusterId, tablespace, id);
        return Optional.of(Recovery.version(tablespace, id, description, held));
      } catch (SploutException e) {
        if (e.code() != ErrorCode.NOT_FOUND) {
          warnings.add(
              "DNode %s does not describe %s. Check its log.".formatted(dnode, tablespace));
        }
      }
    }
    return Optional.empty();
  }
}
