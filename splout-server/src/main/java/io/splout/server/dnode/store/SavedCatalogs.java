package io.splout.server.dnode.store;

import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.server.cluster.CatalogOutline;
import io.splout.server.cluster.Version;
import io.splout.server.cluster.VersionDescription;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and writes what a DNode's folder holds of each cluster's catalog: an outline in the
 * cluster's folder, and a description beside each version's shards. A file that cannot be read
 * counts as absent, since other DNodes have copies.
 */
public final class SavedCatalogs {
  static final String DESCRIPTION = "description.json";
  private static final String OUTLINE = "catalog.json";
  private static final Logger LOG = LoggerFactory.getLogger(SavedCatalogs.class);

  private final ShardStore store;

  public SavedCatalogs(ShardStore store) {
    this.store = store;
  }

  public void saveOutline(String clusterId, CatalogOutline outline) throws IOException {
    Path cluster = Files.createDirectories(store.clusters().resolve(clusterId));
    store.writeIfChanged(cluster.resolve(OUTLINE), Json.write(outline));
  }

  /** Returns each cluster's outline, by the cluster's id. */
  public Map<String, CatalogOutline> outlines() throws IOException {
    Map<String, CatalogOutline> outlines = new TreeMap<>();
    for (String id : clusterIds()) {
      read(store.clusters().resolve(id).resolve(OUTLINE), CatalogOutline.class)
          .ifPresent(outline -> outlines.put(id, outline));
    }
    return outlines;
  }

  /** Saves the version's description, and returns false if the DNode has no shard of it. */
  public boolean saveDescription(String clusterId, Version version) throws IOException {
    Path folder = store.folderOf(clusterId, version.tablespace(), version.id());
    return Files.exists(folder)
        && store.writeInto(folder, DESCRIPTION, Json.write(VersionDescription.of(version)));
  }

  public boolean hasDescription(String clusterId, Version version) {
    return Files.exists(
        store.folderOf(clusterId, version.tablespace(), version.id()).resolve(DESCRIPTION));
  }

  /** Reads a description. The cluster's id may be any text, and is used only if it is known. */
  public Optional<VersionDescription> description(String clusterId, String tablespace, long version)
      throws IOException {
    if (!clusterIds().contains(clusterId)) {
      return Optional.empty();
    }
    Path folder = store.folderOf(clusterId, tablespace, version);
    return read(folder.resolve(DESCRIPTION), VersionDescription.class);
  }

  private List<String> clusterIds() throws IOException {
    try (Stream<Path> folders = Files.list(store.clusters())) {
      return folders.map(folder -> folder.getFileName().toString()).toList();
    }
  }

  private static <T> Optional<T> read(Path file, Class<T> type) {
    try {
      return Files.exists(file)
          ? Optional.of(Json.read(Files.readAllBytes(file), type, file.toString()))
          : Optional.empty();
    } catch (IOException | SploutException e) {
      LOG.warn("Ignoring {}: {}", file, e.toString());
      return Optional.empty();
    }
  }
}
