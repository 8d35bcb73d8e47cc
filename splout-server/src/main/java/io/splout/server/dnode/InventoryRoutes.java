package io.splout.server.dnode;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.manifest.TablespaceLayout;
import io.splout.server.cluster.Inventory;
import io.splout.server.cluster.Version;
import io.splout.server.dnode.store.SavedCatalogs;
import io.splout.server.dnode.store.StoredShard;
import io.splout.server.http.Access;
import io.splout.server.http.Exchange;
import io.splout.server.http.Routes;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;

/** The HTTP routes by which a QNode learns what can be recovered from this DNode's disk. */
record InventoryRoutes(ServedShards servedShards, SavedCatalogs saved) {
  void addTo(Routes routes) {
    routes.addBlocking("GET", "/inventory", Access.CLUSTER, this::list);
    routes.addBlocking(
        "GET", "/inventory/{cluster}/{tablespace}/{version}", Access.CLUSTER, this::describe);
  }

  private void list(Exchange exchange) throws IOException {
    Map<String, Map<String, Inventory.Held>> shards = new HashMap<>();
    for (StoredShard shard : servedShards.queryable()) {
      shards
          .computeIfAbsent(shard.clusterId(), unused -> new HashMap<>())
          .computeIfAbsent(
              Version.key(shard.id().tablespace(), shard.id().version()),
              unused -> new Inventory.Held(new HashSet<>()))
          .shards()
          .add(shard.id().shard());
    }
    exchange.json(200, new Inventory(saved.outlines(), shards));
  }

  private void describe(Exchange exchange) throws IOException {
    String tablespace = TablespaceLayout.checkName(exchange.path("tablespace"));
    long version = exchange.number("version", Long.MAX_VALUE);
    exchange.json(
        200,
        saved
            .description(exchange.path("cluster"), tablespace, version)
            .orElseThrow(
                () ->
                    new SploutException(
                        ErrorCode.NOT_FOUND,
                        "This DNode has no description of %s."
                            .formatted(Version.key(tablespace, version)))));
  }
}
