package io.splout.hadoop.filesystem;

import io.splout.s3.S3Failures;
import io.splout.s3.S3Options;
import io.splout.s3.S3Paths;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Tells Hadoop's own defaults, which Splout may replace, from the settings that someone chose. */
public final class HadoopDefaults {
  private HadoopDefaults() {}

  /** Tells whether the user or the site has set this key. */
  public static boolean isOverridden(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return sources != null && !sources[sources.length - 1].endsWith("-default.xml");
  }
}
