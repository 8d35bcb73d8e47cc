package io.splout.server.qnode;

import static io.splout.client.QNodeConnection.segment;

import io.splout.server.cluster.Inventory;
import io.splout.server.cluster.VersionDescription;
import io.splout.server.qnode.admin.InventorySource;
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
