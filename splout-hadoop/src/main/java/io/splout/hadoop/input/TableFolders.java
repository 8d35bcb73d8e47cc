package io.splout.hadoop.input;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputType;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * Recognises the folders in which a log, and not the listing, says which files are current. Delta
 * Lake, Hudi and Iceberg tables are refused as plain files, because those also hold deleted rows.
 * In the output of a Spark stream, only the files that the log lists count as data.
 */
public final class TableFolders {
  /** The end of the name of each metadata file of an Iceberg table. */
  public static final String ICEBERG_METADATA = ".metadata.json";

  private static final String DELTA_LOG = "_delta_log";
  private static final Map<String, String> REFUSED_LOGS =
      Map.of(DELTA_LOG, "a Delta Lake", ".hoodie", "a Hudi");

  private final Set<Path> inspected = new HashSet<>();
  private final Map<Path, SparkStreamLog> streamsByFolder = new HashMap<>();

  TableFolders() {}

  /** Tells whether a path is that of a whole Delta Lake or Iceberg table. */
  public static Optional<InputType> lakeType(FileSystem fileSystem, Path path) throws IOException {
    if (path.getName().endsWith(ICEBERG_METADATA)) {
      return Optional.of(InputType.ICEBERG);
    } else if (!isFolder(fileSystem, path)) {
      return Optional.empty();
    } else if (isVisible(fileSystem, new Path(path, DELTA_LOG))) {
      return Optional.of(InputType.DELTA);
    }
    return isIceberg(fileSystem, path) ? Optional.of(InputType.ICEBERG) : Optional.empty();
  }

  /**
   * A path that the user may not look at counts as no folder. Listing it later reports the reason.
   */
  public static boolean isFolder(FileSystem fileSystem, Path path) throws IOException {
    return isVisible(fileSystem, path) && fileSystem.getFileStatus(path).isDirectory();
  }

  private static boolean isIceberg(FileSystem fileSystem, Path table) throws IOException {
    Path metadata = new Path(table, "metadata");
    return isVisible(fileSystem, metadata)
        && fileSystem.listStatus(metadata, file -> file.getName().contains(ICEBERG_METADATA)).length
            > 0;
  }

  /** Inspects each folder above a path, since an input may name only a part of a table. */
  void inspectAbove(FileSystem fileSystem, Path path) throws IOException {
    Path real = followLinks(fileSystem, path);
    for (Path folder = real.getParent(); folder != null; folder = folder.getParent()) {
      if (inspected.add(folder)) {
        refuseIceberg(fileSystem, folder);
        for (String log : REFUSED_LOGS.keySet()) {
          if (isVisible(fileSystem, new Path(folder, log))) {
            noteEntry(fileSystem, new Path(folder, log));
          }
        }
        if (isVisible(fileSystem, new Path(folder, SparkStreamLog.FOLDER))) {
          noteEntry(fileSystem, new Path(folder, SparkStreamLog.FOLDER));
        }
      }
    }
  }

  /** Inspects a folder whose entries have already been listed. */
  void inspect(FileSystem fileSystem, Path folder, FileStatus[] entries) throws IOException {
    refuseIceberg(fileSystem, followLinks(fileSystem, folder));
    for (FileStatus entry : entries) {
      noteEntry(fileSystem, entry.getPath());
    }
  }

  /** Whether the file lies in the output of a Spark stream that has not committed it. */
  boolean isUncommitted(FileSystem fileSystem, Path file) throws IOException {
    if (streamsByFolder.isEmpty()) {
      return false;
    }
    Path real = followLinks(fileSystem, file);
    for (Path folder = real.getParent(); folder != null; folder = folder.getParent()) {
      SparkStreamLog log = streamsByFolder.get(folder);
      if (log != null) {
        return !log.lists(real);
      }
    }
    return false;
  }

  private void noteEntry(FileSystem fileSystem, Path entry) throws IOException {
    String format = REFUSED_LOGS.get(entry.getName());
    if (format != null) {
      throw keepsDeletedRows(entry.getParent(), format);
    }
    if (entry.getName().equals(SparkStreamLog.FOLDER)) {
      streamsByFolder.put(
          followLinks(fileSystem, entry.getParent()), SparkStreamLog.read(fileSystem, entry));
    }
  }

  /** Iceberg keeps the files of all snapshots in data/, and says which are current in metadata/. */
  private static void refuseIceberg(FileSystem fileSystem, Path folder) throws IOException {
    if (!folder.getName().equals("data") && !folder.getName().equals("metadata")) {
      return;
    }
    if (isIceberg(fileSystem, folder.getParent())) {
      throw keepsDeletedRows(folder.getParent(), "an Iceberg");
    }
  }

  /** A user who may read an input often has no right to look into the folders above it. */
  private static boolean isVisible(FileSystem fileSystem, Path path) throws IOException {
    try {
      return fileSystem.exists(path);
    } catch (AccessControlException | AccessDeniedException e) {
      return false;
    }
  }

  /** On a local disk, a symbolic link may lead into a table from outside it. */
  private static Path followLinks(FileSystem fileSystem, Path path) throws IOException {
    return fileSystem instanceof LocalFileSystem local
        ? new Path("file", null, local.pathToFile(path).getCanonicalPath())
        : path;
  }

  private static SploutException keepsDeletedRows(Path table, String format) {
    String remedy =
        switch (format) {
          case "a Delta Lake" -> "Name that folder, with the 'inputType' DELTA.";
          case "an Iceberg" -> "Name that folder, with the 'inputType' ICEBERG.";
          default -> "Export it as plain Parquet.";
        };
    return SploutException.badInput(
        "%s is %s table, whose files may hold deleted rows. %s".formatted(table, format, remedy));
  }
}
