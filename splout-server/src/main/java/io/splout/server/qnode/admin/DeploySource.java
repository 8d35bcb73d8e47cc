package io.splout.server.qnode.admin;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.manifest.TablespaceFolder;
import io.splout.manifest.TablespaceLayout;
import io.splout.server.dnode.fetch.ReadFailures;
import io.splout.server.dnode.fetch.SourceFolders;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The place of a deploy's files.
 *
 * @param store the folder of the shard files
 * @param folder the folder's partition map, manifest and init statements, if this QNode has read it
 */
record DeploySource(String store, Optional<TablespaceFolder> folder) {
  private static final String STORE = "/" + TablespaceLayout.STORE;

  /** Reads the tablespace's folder around this store, if this QNode sees one. */
  static DeploySource ofStore(String store) {
    return new DeploySource(store, read(SourceFolders.parent(store)));
  }

  /** Finds the tablespace at a path, which is either its folder or the store in that folder. */
  static DeploySource find(String path) {
    boolean mayBeStore = path.endsWith(STORE);
    Optional<TablespaceFolder> above =
        mayBeStore ? read(SourceFolders.parent(path)) : Optional.empty();
    if (above.isPresent()) {
      return new DeploySource(path, above);
    }
    Optional<TablespaceFolder> here = read(path);
    if (here.isPresent()) {
      return new DeploySource(path + STORE, here);
    }
    DeploySource renamedStore = ofStore(path);
    if (renamedStore.folder().isPresent()) {
      return renamedStore;
    }
    throw notFound(mayBeStore && tablespacesIn(path).isEmpty() ? SourceFolders.parent(path) : path);
  }

  private static SploutException notFound(String folder) {
    List<String> inside = tablespacesIn(folder);
    return SploutException.badInput(
        inside.isEmpty()
            ? "This QNode finds no tablespace at %s. Give the folder that generate wrote for the tablespace, at a path that the nodes can read."
                .formatted(folder)
            : "%s is not a tablespace, but holds %s. Give the folder of the one to deploy: %s"
                .formatted(
                    folder, inside.size() == 1 ? "one" : "several", String.join(" or ", inside)));
  }

  private static Optional<TablespaceFolder> read(String folder) {
    try {
      return SourceFolders.read(folder);
    } catch (IOException | IllegalArgumentException e) {
      throw unreadable(folder, e);
    }
  }

  private static List<String> tablespacesIn(String folder) {
    try {
      return SourceFolders.tablespacesIn(folder);
    } catch (IOException | IllegalArgumentException e) {
      throw unreadable(folder, e);
    }
  }

  private static SploutException unreadable(String folder, Exception failure) {
    return new SploutException(
        ErrorCode.BAD_INPUT,
        "This QNode cannot read %s: %s".formatted(folder, ReadFailures.explain(failure)),
        failure);
  }
}
