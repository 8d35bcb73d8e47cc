package io.splout.hadoop.command;

import io.splout.error.SploutException;
import io.splout.hadoop.filesystem.StoreFile;
import io.splout.hadoop.filesystem.Tablespaces;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.manifest.Sha256;
import io.splout.manifest.TablespaceFolder;
import io.splout.manifest.TablespaceLayout;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A tablespace folder, with every file read and compared with the manifest.
 *
 * @param otherFiles what was found of the replicated tables' files and the files of changes
 */
public record Inspection(
    Path path, TablespaceFolder folder, List<Shard> shards, Map<StoreFile, Finding> otherFiles) {
  /** What was found of a shard's file. */
  public enum Finding {
    VERIFIED,
    /** The file is there, but the folder has no manifest to compare it with. */
    UNCHECKED,
    DAMAGED,
    MISSING
  }

  /** {@code rows} is null without a manifest. */
  public record Shard(PartitionMap.Entry range, @Nullable Long rows, long bytes, Finding finding) {}

  public static Inspection of(FileSystem fileSystem, Path path) throws IOException {
    TablespaceFolder folder =
        Tablespaces.read(fileSystem, path)
            .orElseThrow(
                () ->
                    SploutException.badInput(
                        "There is no tablespace at %s. Give the folder that holds partition-map, such as out/NAME."
                            .formatted(path)));
    Map<Integer, Manifest.Shard> declared = new HashMap<>();
    Manifest manifest = folder.manifest();
    if (manifest != null) {
      manifest.shards().forEach(shard -> declared.put(shard.shard(), shard));
    }
    List<Shard> shards = new ArrayList<>();
    for (PartitionMap.Entry range : folder.partitionMap().partitionEntries()) {
      Path file =
          new Path(
              new Path(path, TablespaceLayout.STORE), TablespaceLayout.shardFile(range.shard()));
      shards.add(check(fileSystem, file, range, declared.get(range.shard())));
    }
    Map<StoreFile, Finding> otherFiles = new LinkedHashMap<>();
    for (StoreFile file :
        manifest == null ? List.<StoreFile>of() : StoreFile.besideShards(manifest)) {
      otherFiles.put(
          file,
          verify(
              fileSystem,
              new Path(new Path(path, TablespaceLayout.STORE), file.name()),
              file.sha256()));
    }
    return new Inspection(path, folder, shards, otherFiles);
  }

  private static Finding verify(FileSystem fileSystem, Path file, String sha256)
      throws IOException {
    try (InputStream input = fileSystem.open(file)) {
      return Sha256.of(input).equals(sha256) ? Finding.VERIFIED : Finding.DAMAGED;
    } catch (FileNotFoundException e) {
      return Finding.MISSING;
    }
  }

  /** The numbers of the shards that are damaged or missing. */
  public List<Integer> brokenShards() {
    return shards.stream()
        .filter(shard -> shard.finding() == Finding.DAMAGED || shard.finding() == Finding.MISSING)
        .map(shard -> shard.range().shard())
        .toList();
  }

  private static Shard check(
      FileSystem fileSystem, Path file, PartitionMap.Entry range, Manifest.@Nullable Shard declared)
      throws IOException {
    try {
      long bytes = fileSystem.getFileStatus(file).getLen();
      if (declared == null) {
        return new Shard(range, null, bytes, Finding.UNCHECKED);
      }
      return new Shard(range, declared.rows(), bytes, verify(fileSystem, file, declared.sha256()));
    } catch (FileNotFoundException e) {
      return new Shard(range, null, 0, Finding.MISSING);
    }
  }
}
