package io.splout.server.qnode;

import static io.splout.client.QNodeConnection.segment;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.splout.client.QNodeConnection;
import io.splout.server.auth.Tls;
import io.splout.server.cluster.Inventory;
import io.splout.server.cluster.VersionDescription;
import io.splout.server.qnode.admin.InventorySource;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.time.Duration;

/** Asks DNodes over HTTP what they hold. It allows time for a description of several megabytes. */
final class InventoryClient implements InventorySource {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final NodeConnections connections;

  InventoryClient(NodeConnections connections) {
    this.connections = connections;
  }

  @Override
  public Inventory of(String dnode) {
    return connections.toDNode(dnode, TIMEOUT).get("/inventory", Inventory.class);
  }

  @Override
  public VersionDescription description(
      String dnode, String clusterId, String tablespace, long version) {
    String path = "/inventory/" + segment(clusterId) + "/" + segment(tablespace) + "/" + version;
    return connections.toDNode(dnode, TIMEOUT).get(path, VersionDescription.class);
  }
}
