package io.splout.s3;

import io.splout.error.SploutException;
import java.net.URI;
import java.util.Locale;
import java.util.Set;

/** Which paths are on S3, and whether this process can use them. */
public final class S3Paths {
  public static final String FILE_SYSTEM_CLASS = "org.apache.hadoop.fs.s3a.S3AFileSystem";

  public static final String ADD_CONNECTOR =
      "s3a:// paths need the S3 connector. Run 'bin/splout connector add s3', and start again.";
  public static final String WRITE_S3A = "Write s3a:// for a path on S3, not s3:// or s3n://.";

  private static final Set<String> SCHEMES = Set.of("s3", "s3n", "s3a");

  private S3Paths() {}

  /**
   * Returns true for {@code s3a:}, and also for {@code s3:} and {@code s3n:}, which {@link
   * #checkSpelling} refuses.
   */
  public static boolean isS3(URI path) {
    return path.getScheme() != null && SCHEMES.contains(path.getScheme().toLowerCase(Locale.ROOT));
  }

  /**
   * Refuses a path on S3 that is not {@code s3a://BUCKET/KEY}. The error does not quote the path,
   * since it may hold a secret.
   */
  public static void checkSpelling(URI path) {
    if (!isS3(path)) {
      return;
    }
    String bucket = path.getAuthority();
    if (bucket == null || bucket.contains(":") || bucket.contains("@")) {
      throw SploutException.badInput(
          "A path on S3 is s3a://BUCKET/KEY, with no keys, host or port in it. Give those as AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL.");
    }
    if (!path.getScheme().equals("s3a")) {
      throw SploutException.badInput(WRITE_S3A);
    }
  }

  public static void checkConnector(ClassLoader loader) {
    if (loader.getResource(FILE_SYSTEM_CLASS.replace('.', '/') + ".class") == null) {
      throw SploutException.badInput(ADD_CONNECTOR);
    }
  }
}
