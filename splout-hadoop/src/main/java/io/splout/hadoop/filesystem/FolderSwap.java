package io.splout.hadoop.filesystem;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.error.SploutException;
import io.splout.manifest.TablespaceLayout;
import io.splout.s3.S3Failures;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a tablespace folder so that a crash at any point leaves a complete tablespace.
 *
 * <p>The new folder is renamed to {@code .NAME.new} once it is complete. From then on, any process
 * can finish the swap: it renames the current folder to {@code .NAME.old}, moves over the files
 * that an update has kept, gives the new folder the real name, and deletes the old one. S3 cannot
 * rename a folder in one step, so {@link ObjectSwap} does the swap there.
 */
public final class FolderSwap {
  /** The file that lists the rows which a build left out. */
  public static final String REJECTS = "rejects.csv";

  /**
   * The names that a tablespace folder may hold, including files that Splout 0.3, spreadsheet
   * programs and macOS leave there. A folder that holds anything else is never replaced.
   */
  private static final Set<String> EXPECTED_NAMES =
      Set.of(
          TablespaceLayout.MANIFEST,
          TablespaceLayout.PARTITION_MAP,
          TablespaceLayout.INIT_STATEMENTS,
          TablespaceLayout.STORE,
          REJECTS,
          "~$" + REJECTS,
          ".~lock." + REJECTS + "#",
          ObjectSwap.MARKER,
          "engine",
          "sampled-input",
          "_SUCCESS",
          ".DS_Store");

  /** In a new folder, this lists the files that it has yet to take from the old one's store. */
  private static final String KEPT_LIST = "kept-files";

  private final FileSystem fileSystem;
  private final Path folder;
  private final @Nullable ObjectSwap objects;

  public FolderSwap(Configuration conf, Path folder) throws IOException {
    fileSystem = PlainFiles.fileSystem(folder, conf);
    this.folder = fileSystem.makeQualified(folder);
    objects = Buckets.isS3a(folder, conf) ? new ObjectSwap(fileSystem, this.folder) : null;
  }

  /** Finishes an interrupted swap of this tablespace folder, if there is one. */
  public static void finishInterrupted(Configuration conf, Path folder) throws IOException {
    FolderSwap swap = new FolderSwap(conf, folder);
    if (!swap.folder.isRoot()) {
      swap.finish();
    }
  }

  /**
   * Checks that the folder may be replaced, and returns an empty work folder beside it. The work
   * folders of earlier builds are deleted, so if two builds of a tablespace overlap, the earlier
   * one fails.
   */
  public Path begin() throws IOException {
    finish();
    checkReplaceable();
    Path work = sibling("work-" + UUID.randomUUID());
    if (!make(work)) {
      throw SploutException.badInput(
          "Cannot write in %s. Choose another output folder.".formatted(folder.getParent()));
    }
    String prefix = sibling("work-").getName();
    for (FileStatus entry :
        fileSystem.listStatus(folder.getParent(), path -> path.getName().startsWith(prefix))) {
      if (!entry.getPath().getName().equals(work.getName())) {
        fileSystem.delete(entry.getPath(), true);
      }
    }
    return work;
  }

  private boolean make(Path work) throws IOException {
    try {
      return fileSystem.mkdirs(work);
    } catch (IOException e) {
      if (objects == null) {
        throw e;
      }
      throw S3Failures.explain(folder.toUri(), fileSystem.getConf()::get, e);
    }
  }

  /** Removes a work folder, unless a swap that was cut short still needs its files. */
  public void end(Path work) throws IOException {
    if (objects == null
        || objects.pending().filter(finished -> finished.getParent().equals(work)).isEmpty()) {
      fileSystem.delete(work, true);
    }
  }

  /**
   * Replaces the folder with a finished tablespace, which must lie directly inside the work folder.
   * The user's file of init statements is kept.
   *
   * @param kept the names of the files in the folder's store that the finished tablespace takes
   *     over
   */
  public void publish(Path finished, Set<String> kept) throws IOException {
    finish();
    checkReplaceable();
    if (objects != null) {
      objects.publish(finished, kept);
      return;
    }
    Path statements = new Path(folder, TablespaceLayout.INIT_STATEMENTS);
    if (fileSystem.exists(statements)) {
      PlainFiles.write(
          fileSystem,
          new Path(finished, statements.getName()),
          PlainFiles.read(fileSystem, statements));
    }
    if (!kept.isEmpty()) {
      PlainFiles.write(
          fileSystem, new Path(finished, KEPT_LIST), String.join("\n", kept).getBytes(UTF_8));
    }
    PlainFiles.rename(fileSystem, finished, sibling("new"));
    finish();
  }

  private void finish() throws IOException {
    if (objects != null) {
      objects.finish();
      return;
    }
    Path fresh = sibling("new");
    Path old = sibling("old");
    if (fileSystem.exists(fresh)) {
      if (fileSystem.exists(folder)) {
        checkReplaceable();
        // Another process may be finishing the same swap, and then still needs the old folder's
        // files.
        if (!fileSystem.exists(new Path(fresh, KEPT_LIST))) {
          fileSystem.delete(old, true);
        }
        PlainFiles.rename(fileSystem, folder, old);
      }
      moveKeptFiles(old, fresh);
      PlainFiles.rename(fileSystem, fresh, folder);
    }
    if (fileSystem.exists(old)) {
      if (fileSystem.exists(folder)) {
        fileSystem.delete(old, true);
      } else {
        PlainFiles.rename(fileSystem, old, folder);
      }
    }
  }

  private void moveKeptFiles(Path old, Path fresh) throws IOException {
    Path list = new Path(fresh, KEPT_LIST);
    if (!fileSystem.exists(list)) {
      return;
    }
    for (String name : new String(PlainFiles.read(fileSystem, list), UTF_8).lines().toList()) {
      Path target = new Path(new Path(fresh, TablespaceLayout.STORE), name);
      if (!fileSystem.exists(target)) {
        PlainFiles.rename(
            fileSystem, new Path(new Path(old, TablespaceLayout.STORE), name), target);
      }
    }
    fileSystem.delete(list, false);
  }

  private void checkReplaceable() throws IOException {
    if (!fileSystem.exists(folder)) {
      return;
    }
    List<String> names =
        Arrays.stream(fileSystem.listStatus(folder))
            .map(entry -> entry.getPath().getName())
            .sorted()
            .toList();
    boolean tablespace =
        names.contains(ObjectSwap.MARKER)
            || (names.contains(TablespaceLayout.PARTITION_MAP)
                && names.contains(TablespaceLayout.STORE));
    for (String name : names) {
      if (!tablespace || !EXPECTED_NAMES.contains(name.replaceFirst("^\\.(.+)\\.crc$", "$1"))) {
        throw SploutException.badInput(
            "%s is not a tablespace that can be replaced: it holds '%s'. Move that away, or choose another output folder."
                .formatted(folder, name));
      }
    }
  }

  private Path sibling(String suffix) {
    return new Path(folder.getParent(), "." + folder.getName() + "." + suffix);
  }
}
