package io.splout.hadoop.filesystem;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.manifest.TablespaceLayout;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Replaces a tablespace folder on S3, where a rename copies one object after another. A folder
 * counts as a tablespace only while it has a partition map. That file is deleted first and moved in
 * last, so no reader sees a mixture of old and new files.
 *
 * <p>A marker file records the progress. It is empty while the old files are being deleted, and
 * then holds the path of the new files. From then on any process can finish the swap. Several can
 * do so at once, because finishing never deletes a file that is already in place.
 */
record ObjectSwap(FileSystem fileSystem, Path folder) {
  static final String MARKER = ".replacing";

  private static final int COPIES_AT_ONCE = 8;
  private static final Set<String> KEPT = Set.of(MARKER, TablespaceLayout.INIT_STATEMENTS);

  /**
   * Moves a finished tablespace here from a work folder beside this folder. The files that {@code
   * keptInStore} names stay where they are.
   */
  void publish(Path finished, Set<String> keptInStore) throws IOException {
    PlainFiles.write(fileSystem, marker(), new byte[0]);
    fileSystem.delete(new Path(folder, TablespaceLayout.PARTITION_MAP), false);
    for (FileStatus entry : PlainFiles.list(fileSystem, folder)) {
      String name = entry.getPath().getName();
      if (name.equals(TablespaceLayout.STORE) && !keptInStore.isEmpty()) {
        for (FileStatus file : PlainFiles.list(fileSystem, entry.getPath())) {
          if (!keptInStore.contains(file.getPath().getName())) {
            fileSystem.delete(file.getPath(), true);
          }
        }
      } else if (!KEPT.contains(name)) {
        fileSystem.delete(entry.getPath(), true);
      }
    }
    String relative = finished.getParent().getName() + "/" + finished.getName();
    PlainFiles.write(fileSystem, marker(), relative.getBytes(UTF_8));
    finish();
    if (!fileSystem.exists(new Path(folder, TablespaceLayout.PARTITION_MAP))) {
      throw new IOException(finished + " is gone. Did another build of this tablespace start?");
    }
  }

  void finish() throws IOException {
    Optional<Path> pending = pending();
    if (pending.isEmpty()) {
      return;
    }
    Path finished = pending.get();
    if (fileSystem.exists(new Path(finished, TablespaceLayout.PARTITION_MAP))) {
      moveShards(finished);
      if (fileSystem.exists(new Path(finished, FolderSwap.REJECTS))) {
        move(finished, FolderSwap.REJECTS);
      }
      move(finished, TablespaceLayout.MANIFEST);
      move(finished, TablespaceLayout.PARTITION_MAP);
    }
    // If someone has deleted the new files, the marker stays. It tells the next build that
    // the incomplete folder may be replaced.
    if (fileSystem.exists(new Path(folder, TablespaceLayout.PARTITION_MAP))) {
      fileSystem.delete(marker(), false);
    }
  }

  /** Returns the folder of the new files if a swap is under way. */
  Optional<Path> pending() throws IOException {
    try {
      return Optional.of(new String(PlainFiles.read(fileSystem, marker()), UTF_8))
          .filter(relative -> relative.startsWith("." + folder.getName() + ".work-"))
          .map(relative -> new Path(folder.getParent(), relative));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  private void moveShards(Path finished) throws IOException {
    fileSystem.mkdirs(new Path(folder, TablespaceLayout.STORE));
    List<Callable<Path>> moves =
        PlainFiles.list(fileSystem, new Path(finished, TablespaceLayout.STORE)).stream()
            .map(shard -> TablespaceLayout.STORE + "/" + shard.getPath().getName())
            .<Callable<Path>>map(name -> () -> move(finished, name))
            .toList();
    ExecutorService pool = Executors.newFixedThreadPool(COPIES_AT_ONCE);
    try {
      for (Future<Path> move : pool.invokeAll(moves)) {
        move.get();
      }
    } catch (InterruptedException e) {
      throw new InterruptedIOException("Stopped while moving shards to " + folder);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } finally {
      pool.shutdownNow();
    }
  }

  private Path move(Path finished, String name) throws IOException {
    Path target = new Path(folder, name);
    try {
      PlainFiles.rename(fileSystem, new Path(finished, name), target);
    } catch (IOException e) {
      // S3 creates an object atomically. If the target exists, another process has moved it.
      if (!fileSystem.exists(target)) {
        throw e;
      }
    }
    return target;
  }

  private Path marker() {
    return new Path(folder, MARKER);
  }
}
