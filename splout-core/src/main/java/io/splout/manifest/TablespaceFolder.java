package io.splout.manifest;

import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.key.PartitionMap;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The partition map, manifest and init statements of a tablespace folder on any file system.
 *
 * @param manifest null for a folder of Splout 0.3
 */
public record TablespaceFolder(
    PartitionMap partitionMap, @Nullable Manifest manifest, List<String> initStatements) {

  /** The small files at the top of a folder. */
  @FunctionalInterface
  public interface SmallFiles {
    /** Returns the file's bytes, or nothing if there is no such file. */
    Optional<byte[]> read(String name) throws IOException;
  }

  /**
   * Reads a folder, or returns nothing if it has no partition map. It refuses a folder that is
   * incomplete.
   */
  public static Optional<TablespaceFolder> read(String folder, SmallFiles files)
      throws IOException {
    byte[] map = files.read(TablespaceLayout.PARTITION_MAP).orElse(null);
    if (map == null) {
      return Optional.empty();
    }
    Manifest manifest =
        files
            .read(TablespaceLayout.MANIFEST)
            .map(json -> Manifest.parse(json, folder + "/" + TablespaceLayout.MANIFEST))
            .orElse(null);
    if (manifest == null) {
      // Splout 0.3 wrote no manifest, but a file that names its engine.
      TablespaceLayout.checkEngine(
          files
              .read("engine")
              .map(TablespaceFolder::text)
              .orElseThrow(
                  () ->
                      SploutException.badInput(
                          folder
                              + " has no manifest.json, so it is not a whole tablespace. Generate it again."))
              .strip());
    } else if (!manifest.partitionMapSha256().equals(Sha256.of(map))) {
      throw SploutException.badInput(
          "The partition-map in "
              + folder
              + " is not the one that its manifest.json describes. Generate the tablespace again.");
    }
    List<String> initStatements =
        files.read(TablespaceLayout.INIT_STATEMENTS).stream()
            .flatMap(bytes -> text(bytes).lines())
            .filter(line -> !line.isBlank())
            .toList();
    String source = folder + "/" + TablespaceLayout.PARTITION_MAP;
    return Optional.of(
        new TablespaceFolder(Json.read(map, PartitionMap.class, source), manifest, initStatements));
  }

  private static String text(byte[] bytes) {
    return new String(bytes, StandardCharsets.UTF_8);
  }
}
