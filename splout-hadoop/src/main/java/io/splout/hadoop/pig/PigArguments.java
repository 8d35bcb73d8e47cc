package io.splout.hadoop.pig;

import io.splout.hadoop.filesystem.Buckets;
import io.splout.hadoop.task.LocalMerge;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * The command line of {@code splout pig}. Pig accepts {@code -D} only before its other flags, so
 * this class moves every {@code -D} to the front, after Splout's own defaults.
 */
record PigArguments(Map<String, String> definitions, List<String> flags) {
  private static final String EXTRA_JARS = "pig.additional.jars.uris";
  private static final String FUNCTION_PACKAGES = "io.splout.hadoop.pig:io.splout.hadoop.geo";

  static PigArguments parse(List<String> arguments) {
    Map<String, String> definitions = new LinkedHashMap<>();
    List<String> flags = new ArrayList<>();
    for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
      String word = words.next();
      String joined = word.equals("-D") && words.hasNext() ? word + words.next() : word;
      int equals = joined.indexOf('=');
      if (joined.startsWith("-D") && equals > 2) {
        definitions.put(joined.substring(2, equals), joined.substring(equals + 1));
      } else {
        flags.add(joined.equals("--verbose") ? "-v" : joined);
      }
    }
    return new PigArguments(definitions, flags);
  }

  boolean help() {
    return has("--help");
  }

  /** Whether the user asked for logs, by any of Pig's flags for them. */
  boolean verbose() {
    return has("-v", "-verbose", "-d", "-debug", "-4", "-log4jconf");
  }

  private boolean has(String... names) {
    return List.of(names).stream().anyMatch(flags::contains);
  }

  String[] forPig(String logFile) throws IOException {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("pig.logfile", logFile);
    settings.put("pig.ats.enabled", "false");
    JobConf hadoop = new JobConf();
    definitions.forEach(hadoop::set);
    boolean remoteTasks =
        !MRConfig.LOCAL_FRAMEWORK_NAME.equals(hadoop.get(MRConfig.FRAMEWORK_NAME));
    boolean cluster = remoteTasks || !"file".equals(FileSystem.getDefaultUri(hadoop).getScheme());
    settings.put("exectype", cluster ? "mapreduce" : "local");
    settings.put("pig.jobcontrol.sleep", cluster ? "500" : "5");
    if (!verbose()) {
      settings.put("log4jconf", "io/splout/hadoop/pig/quiet.properties");
    }
    if (!remoteTasks) {
      settings.putAll(LocalMerge.settings(LocalMerge.class));
    }
    settings.putAll(Buckets.options(hadoop).connection());
    settings.putAll(definitions);
    settings.merge("udf.import.list", FUNCTION_PACKAGES, (theirs, ours) -> theirs + ":" + ours);
    if (remoteTasks) {
      settings.putIfAbsent(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, "true");
      // Pig would add a second garbage collector to the cluster's, and no task's JVM would start.
      settings.putIfAbsent("pig.gc.default.params", "");
      settings.merge(
          EXTRA_JARS, String.join(",", PigJars.uris()), (theirs, ours) -> ours + "," + theirs);
    }
    List<String> words = new ArrayList<>();
    settings.forEach((key, value) -> words.addAll(List.of("-D", key + "=" + value)));
    words.addAll(flags);
    return words.toArray(String[]::new);
  }
}
