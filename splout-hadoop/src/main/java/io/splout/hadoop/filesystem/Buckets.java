package io.splout.hadoop.filesystem;

import io.splout.s3.S3Failures;
import io.splout.s3.S3Options;
import io.splout.s3.S3Paths;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Checks each S3 bucket the first time that a command uses it. The check has few retries and short
 * timeouts, so that a wrong bucket name or key is reported at once. Later work keeps Hadoop's usual
 * retries.
 */
public final class Buckets {
  private static final String REACHED = "splout.s3.reached.";

  private Buckets() {}

  /**
   * Configures {@code conf} for a path on S3, and throws an explanation if the bucket cannot be
   * reached. Call it before giving a user's path to Hadoop. It does nothing for other file systems.
   */
  public static void reach(Path path, Configuration conf) {
    URI uri = qualified(path, conf);
    // Some clusters have a file system of their own for s3://.
    if (!S3Paths.isS3(uri) || (!isS3a(path, conf) && hasFileSystem(uri, conf))) {
      return;
    }
    S3Paths.checkSpelling(uri);
    if (conf.getBoolean(REACHED + uri.getAuthority(), false)) {
      return;
    }
    S3Paths.checkConnector(conf.getClassLoader());
    options(conf).connection().forEach(conf::set);
    Configuration failFast = new Configuration(conf);
    options(conf).impatience().forEach(failFast::set);
    try (FileSystem bucket = FileSystem.newInstance(uri, failFast)) {
      // Hadoop assumes that a bucket's root exists without asking S3, so ask about a child.
      bucket.exists(path.isRoot() ? new Path(path, "_") : path);
      // Hadoop caches this file system, so a job can use it even if its own configuration
      // no longer holds the credentials.
      path.getFileSystem(conf);
    } catch (IOException | RuntimeException e) {
      throw S3Failures.explain(uri, conf::get, e);
    }
    conf.setBoolean(REACHED + uri.getAuthority(), true);
  }

  public static boolean isS3a(Path path, Configuration conf) {
    return "s3a".equals(qualified(path, conf).getScheme());
  }

  /** Returns whether any S3 bucket has been reached with this configuration. */
  public static boolean anyReached(Configuration conf) {
    return !conf.getPropsWithPrefix(REACHED).isEmpty();
  }

  public static S3Options options(Configuration conf) {
    return S3Options.ofThisProcess(
        key -> HadoopDefaults.isOverridden(conf, key) ? conf.get(key) : null);
  }

  private static boolean hasFileSystem(URI uri, Configuration conf) {
    return conf.get("fs." + uri.getScheme() + ".impl") != null;
  }

  private static URI qualified(Path path, Configuration conf) {
    return path.toUri().getScheme() == null ? FileSystem.getDefaultUri(conf) : path.toUri();
  }
}
