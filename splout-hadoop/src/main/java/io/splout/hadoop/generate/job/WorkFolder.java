package io.splout.hadoop.generate.job;

import io.splout.hadoop.filesystem.FolderSwap;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.json.Json;
import io.splout.manifest.Manifest;
import io.splout.manifest.TablespaceLayout;
import java.io.Closeable;
import java.io.IOException;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The folder in which the next version of a tablespace is put together, by a build or an update. It
 * lies beside the tablespace's folder, and replaces nothing until it is published.
 */
public final class WorkFolder implements Closeable {

  final FileSystem fileSystem;
  final Rejects rejects;
  private final FolderSwap swap;
  private final Path path;
  private long missingNumbers;
  private long droppedRows;

  /** Finishes any interrupted swap of the folder first, so its present version can then be read. */
  public WorkFolder(Configuration conf, Path folder, int maxBadRows) throws IOException {
    fileSystem = PlainFiles.fileSystem(folder, conf);
    swap = new FolderSwap(conf, folder);
    path = swap.begin();
    rejects = new Rejects(conf, path, maxBadRows);
  }

  Path path() {
    return path;
  }

  /**
   * Returns the job's output folder. The tablespace is completed in this same folder, because
   * moving the shards to another would copy them on S3.
   */
  Path output() {
    return new Path(path, "output");
  }

  /** Returns the folder for the rows that the client copies out of databases. */
  public Path copies() {
    return new Path(path, "copies");
  }

  /**
   * Returns where a replicated table's file is kept until it is published. That is outside the
   * job's output folder, because Hadoop refuses to start a job whose output folder exists.
   */
  Path tableFile(int number) {
    return new Path(tableFiles(), TablespaceLayout.tableFile(number));
  }

  private Path tableFiles() {
    return new Path(path, "tables");
  }

  void count(long moreMissingNumbers, long moreDroppedRows) {
    missingNumbers += moreMissingNumbers;
    droppedRows += moreDroppedRows;
  }

  /** Fails if there are more bad rows than are allowed. */
  public Losses losses() throws IOException {
    return new Losses(missingNumbers, droppedRows, rejects.check());
  }

  /**
   * Completes the folder, and puts it in the tablespace's place.
   *
   * @param kept the names of the files in the present version's store that belong to this one too
   */
  public void publish(Manifest manifest, byte[] partitionMap, Set<String> kept) throws IOException {
    Path whole = output();
    Path store = new Path(whole, TablespaceLayout.STORE);
    for (FileStatus entry : PlainFiles.list(fileSystem, whole)) {
      if (!entry.getPath().getName().equals(TablespaceLayout.STORE)) {
        fileSystem.delete(entry.getPath(), true);
      }
    }
    fileSystem.mkdirs(store);
    for (FileStatus file : PlainFiles.list(fileSystem, tableFiles())) {
      PlainFiles.rename(fileSystem, file.getPath(), new Path(store, file.getPath().getName()));
    }
    if (rejects.check() > 0) {
      rejects.write(new Path(whole, FolderSwap.REJECTS));
    }
    PlainFiles.write(fileSystem, new Path(whole, TablespaceLayout.PARTITION_MAP), partitionMap);
    PlainFiles.write(
        fileSystem,
        new Path(whole, TablespaceLayout.MANIFEST),
        Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(manifest));
    swap.publish(whole, kept);
  }

  @Override
  public void close() throws IOException {
    // Hadoop's remote calls fail at once on a thread that is marked as interrupted.
    Thread.interrupted();
    swap.end(path);
  }
}
