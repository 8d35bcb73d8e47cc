package io.splout.server.dnode.fetch;

import static java.util.Objects.requireNonNullElse;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.manifest.TablespaceFolder;
import io.splout.manifest.TablespaceLayout;
import io.splout.s3.S3Failures;
import io.splout.s3.S3Options;
import io.splout.s3.S3Paths;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * Reads files from the folders that tablespaces are deployed from, on a local disk, HDFS or S3. A
 * folder is named as Hadoop names it, by a URI without percent-escapes.
 */
public final class SourceFolders {
  private static final int MAX_SMALL_FILE_BYTES = 64 << 20;
  private static final int MOST_ENTRIES_SEARCHED = 100;

  /** By default, Hadoop tries for a quarter of an hour to reach a host that drops its packets. */
  private static final Map<String, String> SHORT_TIMEOUTS =
      Map.of(
          "ipc.client.connect.timeout", "5000", "ipc.client.connect.max.retries.on.timeouts", "1");

  private SourceFolders() {}

  /**
   * Returns the folder's name in normal form. A relative name is refused, because its meaning would
   * depend on each node's working folder.
   */
  public static String check(String folder) {
    try {
      Path path = new Path(folder);
      S3Paths.checkSpelling(path.toUri());
      if (path.isAbsolute() && !path.isRoot()) {
        return path.toString();
      }
    } catch (IllegalArgumentException e) {
      throw new SploutException(
          ErrorCode.BAD_INPUT, "'%.200s' is not a URI: %s".formatted(folder, e.getMessage()), e);
    }
    throw SploutException.badInput(
        "'%.200s' is not a folder's full URI, such as file:/data/shop or hdfs://host/shop."
            .formatted(folder));
  }

  /** Returns the folder that contains this one, which must not be a root. */
  public static String parent(String folder) {
    return new Path(folder).getParent().toString();
  }

  /** Returns the full names of the tablespace folders among a folder's first entries, sorted. */
  public static List<String> tablespacesIn(String folder) throws IOException {
    Path path = new Path(folder);
    FileSystem files = path.getFileSystem(configuration(path.toUri()));
    List<String> found = new ArrayList<>();
    try {
      RemoteIterator<FileStatus> entries = files.listStatusIterator(path);
      for (int i = 0; i < MOST_ENTRIES_SEARCHED && entries.hasNext(); i++) {
        FileStatus entry = entries.next();
        if (entry.isDirectory()
            && files.exists(new Path(entry.getPath(), TablespaceLayout.PARTITION_MAP))) {
          found.add(folder + "/" + entry.getPath().getName());
        }
      }
    } catch (FileNotFoundException | AccessControlException | AccessDeniedException e) {
      // What is not there, or may not be read, cannot be deployed either.
    }
    return found.stream().sorted().toList();
  }

  /** Reads a tablespace's folder, if this node can see one there. */
  public static Optional<TablespaceFolder> read(String folder) throws IOException {
    return TablespaceFolder.read(
        folder,
        name -> {
          try (InputStream input = open(folder, name)) {
            return Optional.of(input.readNBytes(MAX_SMALL_FILE_BYTES));
          } catch (FileNotFoundException e) {
            return Optional.empty();
          }
        });
  }

  static InputStream open(String folder, String name) throws IOException {
    Path path = new Path(folder, name);
    URI uri = path.toUri();
    if ("file".equals(uri.getScheme())) {
      // Local files bypass Hadoop, which takes a second to start, and whose own checks add nothing
      // to our checksum.
      return new FileInputStream(uri.getPath());
    }
    Configuration conf = configuration(uri);
    return S3Paths.isS3(uri) ? openOnS3(path, conf) : path.getFileSystem(conf).open(path);
  }

  /**
   * Returns settings that give up quickly, because a fetch has its own retries and other places to
   * try.
   */
  private static Configuration configuration(URI uri) {
    Configuration conf = new Configuration();
    SHORT_TIMEOUTS.forEach(
        (key, value) -> conf.set(key, requireNonNullElse(chosen(conf, key), value)));
    if (S3Paths.isS3(uri)) {
      S3Paths.checkConnector(conf.getClassLoader());
      S3Options options = S3Options.ofThisProcess(key -> chosen(conf, key));
      options.connection().forEach(conf::set);
      options.impatience().forEach(conf::set);
    }
    return conf;
  }

  private static InputStream openOnS3(Path path, Configuration conf) throws FileNotFoundException {
    try {
      FileSystem bucket = path.getFileSystem(conf);
      try {
        return bucket.open(path);
      } catch (FileNotFoundException e) {
        // open() reports a missing bucket as a missing file. exists() throws a different error for
        // a missing bucket, so it tells the two apart.
        bucket.exists(path);
        throw e;
      }
    } catch (FileNotFoundException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw S3Failures.explain(path.toUri(), conf::get, e);
    }
  }

  /** Returns the value that the user set for a Hadoop key, or null if it has only its default. */
  private static @Nullable String chosen(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return sources == null || sources[sources.length - 1].endsWith("-default.xml")
        ? null
        : conf.get(key);
  }
}
