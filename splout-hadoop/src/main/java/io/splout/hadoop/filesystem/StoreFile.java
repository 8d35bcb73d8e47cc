package io.splout.hadoop.filesystem;

import io.splout.manifest.Manifest;
import io.splout.manifest.TablespaceLayout;
import java.util.ArrayList;
import java.util.List;

/** A file in a tablespace's store, as the manifest describes it. */
public record StoreFile(String name, long bytes, String sha256) {
  public static List<StoreFile> allOf(Manifest manifest) {
    List<StoreFile> files = new ArrayList<>(besideShards(manifest));
    for (Manifest.Shard shard : manifest.shards()) {
      files.add(
          new StoreFile(TablespaceLayout.shardFile(shard.shard()), shard.bytes(), shard.sha256()));
    }
    return files;
  }

  /** Lists the files of replicated tables, and those of the shards' changes. */
  public static List<StoreFile> besideShards(Manifest manifest) {
    List<StoreFile> files = new ArrayList<>();
    for (Manifest.Table table : manifest.tables()) {
      Manifest.TableFile file = table.file();
      if (file != null) {
        files.add(
            new StoreFile(TablespaceLayout.tableFile(file.number()), file.bytes(), file.sha256()));
      }
    }
    for (Manifest.Shard shard : manifest.shards()) {
      Manifest.Changes changes = shard.changes();
      if (changes != null) {
        files.add(
            new StoreFile(
                TablespaceLayout.changesFile(shard.shard()), changes.bytes(), changes.sha256()));
      }
    }
    return files;
  }
}
