package io.splout.hadoop.filesystem;

import org.apache.hadoop.conf.Configuration;

/** Tells Hadoop's own defaults, which Splout may replace, from the settings that someone chose. */
public final class HadoopDefaults {
  private HadoopDefaults() {}

  /** Tells whether the user or the site has set this key. */
  public static boolean isOverridden(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return sources != null && !sources[sources.length - 1].endsWith("-default.xml");
  }
}
