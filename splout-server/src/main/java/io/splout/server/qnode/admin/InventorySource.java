package io.splout.server.qnode.admin;

import io.splout.server.cluster.Inventory;
import io.splout.server.cluster.VersionDescription;

/**
 * Asks DNodes what can be recovered from their disks. Each method blocks, and throws a
 * SploutException if the DNode does not answer or lacks what is asked for.
 */
public interface InventorySource {
  Inventory of(String dnode);

  VersionDescription description(String dnode, String clusterId, String tablespace, long version);
}
