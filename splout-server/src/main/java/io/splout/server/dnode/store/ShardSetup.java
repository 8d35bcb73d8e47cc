package io.splout.server.dnode.store;

import io.splout.manifest.Manifest;
import io.splout.server.cluster.Contents;
import java.util.ArrayList;
import java.util.List;

/**
 * What a DNode must know of a version, besides a shard's file, to answer from that shard. It is
 * saved beside the shards, so that they can be served before ZooKeeper is reached.
 */
public record ShardSetup(List<String> initStatements, List<TableFile> tableFiles) {
  public static final ShardSetup NONE = new ShardSetup(List.of(), List.of());

  /**
   * The file of a replicated table.
   *
   * @param searched whether the file also holds the table's search table
   */
  public record TableFile(int number, String sha256, String table, boolean searched) {}

  public ShardSetup {
    initStatements = List.copyOf(initStatements);
    tableFiles = List.copyOf(tableFiles);
  }

  public static ShardSetup of(Contents contents) {
    List<TableFile> files = new ArrayList<>();
    for (Manifest.Table table : contents.tables()) {
      Manifest.TableFile file = table.file();
      if (file != null) {
        files.add(
            new TableFile(file.number(), file.sha256(), table.name(), !table.search().isEmpty()));
      }
    }
    return new ShardSetup(contents.initStatements(), files);
  }
}
