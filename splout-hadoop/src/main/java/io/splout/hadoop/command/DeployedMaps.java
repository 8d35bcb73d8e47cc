package io.splout.hadoop.command;

import io.splout.client.QNodeConnection;
import io.splout.client.SploutClient;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TablespaceSpec;
import io.splout.key.PartitionMap;
import io.splout.wire.TablespaceInfo;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The partition maps now being served, from the first QNode that answers. */
final class DeployedMaps {
  private final SploutClient client;

  DeployedMaps(SploutClient client) {
    this.client = client;
  }

  /**
   * Gives the maps by their tablespaces' names, and prints a note for each that is not deployed.
   */
  Map<String, PartitionMap> fetch(List<TablespaceSpec> specs, PrintWriter notes) {
    Map<String, PartitionMap> maps = new HashMap<>();
    for (TablespaceSpec spec : specs) {
      find(spec.name())
          .ifPresentOrElse(
              map -> maps.put(spec.name(), map),
              () ->
                  notes.printf("%s is not deployed yet, so its keys are sampled.%n", spec.name()));
    }
    return maps;
  }

  private Optional<PartitionMap> find(String tablespace) {
    String path = "/api/tablespace/" + QNodeConnection.segment(tablespace);
    try {
      return Optional.of(client.get(path, TablespaceInfo.class).partitionMap());
    } catch (SploutException e) {
      if (e.code() == ErrorCode.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
