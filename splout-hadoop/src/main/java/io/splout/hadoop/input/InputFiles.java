package io.splout.hadoop.input;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.filesystem.Buckets;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Expands an input's paths into its files, in an order that depends only on their names. */
public final class InputFiles {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  /**
   * A file that was found.
   *
   * @param baseDepth the depth of the part of the input's path that has no wildcard. Only the
   *     folders below it can become columns.
   */
  private record Listed(FileStatus file, int baseDepth) {}

  private final Configuration conf;
  private final TableFolders tables = new TableFolders();

  /** One instance can list many paths, and inspects the folders above them only once. */
  public InputFiles(Configuration conf) {
    this.conf = conf;
  }

  /** Groups the files by the values of their {@link FolderColumns}. */
  public static List<FileGroup> groups(InputSpec input, Configuration conf) throws IOException {
    FolderColumns folders = new FolderColumns();
    new InputFiles(conf)
        .find(input.paths())
        .forEach(listed -> folders.add(listed.file, listed.baseDepth));
    return folders.groups(ReadSettings.of(input));
  }

  public static List<FileStatus> list(InputSpec input, Configuration conf) throws IOException {
    return new InputFiles(conf).list(input.paths());
  }

  /**
   * Lists each file once. A name that begins with '_' or '.' is skipped, unless a path names that
   * very file or folder.
   */
  public List<FileStatus> list(List<String> paths) throws IOException {
    return find(paths).stream().map(Listed::file).toList();
  }

  private Collection<Listed> find(List<String> paths) throws IOException {
    Map<String, Listed> files = new TreeMap<>();
    for (String text : paths) {
      Path path = new Path(text);
      Buckets.reach(path, conf);
      FileSystem fileSystem = path.getFileSystem(conf);
      UnreadableInputs.checkPath(fileSystem, path);
      boolean outright = fileSystem.exists(path);
      FileStatus[] matches =
          outright
              ? new FileStatus[] {fileSystem.getFileStatus(path)}
              : fileSystem.globStatus(path, InputFiles::isData);
      Path base = fileSystem.makeQualified(path);
      if (matches == null || matches.length == 0) {
        throw SploutException.badInput(
            "The input '%s' matches nothing: there is no %s.".formatted(text, base));
      }
      while (!outright && WILDCARD.matcher(base.toUri().getPath()).find()) {
        base = base.getParent();
      }
      for (FileStatus match : matches) {
        tables.inspectAbove(fileSystem, match.getPath());
        if (outright && match.isFile() && tables.isUncommitted(fileSystem, match.getPath())) {
          throw SploutException.badInput(
              "%s is not among the files that its Spark stream committed. Give the stream's folder."
                  .formatted(match.getPath()));
        }
      }
      collect(fileSystem, matches, base.depth(), files);
    }
    return files.values();
  }

  private void collect(
      FileSystem fileSystem, FileStatus[] entries, int baseDepth, Map<String, Listed> files)
      throws IOException {
    for (FileStatus entry : entries) {
      if (entry.isDirectory()) {
        FileStatus[] inside = fileSystem.listStatus(entry.getPath());
        tables.inspect(fileSystem, entry.getPath(), inside);
        FileStatus[] data =
            Arrays.stream(inside).filter(each -> isData(each.getPath())).toArray(FileStatus[]::new);
        collect(fileSystem, data, baseDepth, files);
      } else if (!tables.isUncommitted(fileSystem, entry.getPath())) {
        UnreadableInputs.checkFile(fileSystem, entry);
        files.merge(
            entry.getPath().toString(),
            new Listed(entry, baseDepth),
            (one, other) -> one.baseDepth <= other.baseDepth ? one : other);
      }
    }
  }

  /**
   * Whether a name is that of data and not of a marker. A folder such as {@code _id=7} is data,
   * since a column's name may begin with '_'. Hadoop's older S3 clients mark each folder with a
   * file whose name ends in {@code _$folder$}.
   */
  private static boolean isData(Path path) {
    String name = path.getName();
    return !name.startsWith(".")
        && (!name.startsWith("_") || (name.contains("=") && !name.startsWith("_tmp.")))
        && !name.endsWith("_$folder$");
  }
}
