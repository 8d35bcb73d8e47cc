package io.splout.hadoop.generate.job;

import io.splout.json.Json;
import java.util.Base64;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Passes values from the client to the tasks as JSON in the job's configuration. They are encoded
 * in Base64, so that neither XML nor Hadoop's expansion of variables can change them.
 */
final class JobValues {
  static final String PLAN = "splout.generate.plan";
  static final String UPDATE = "splout.generate.update";
  static final String PARTITION_MAP = "splout.generate.partition.map";
  static final String BLOCK_SIZES = "splout.generate.block.sizes";
  static final String SHARDS = "splout.generate.shards";
  static final String READERS = "splout.generate.readers";
  static final String WORK_FOLDER = "splout.generate.work.folder";

  private JobValues() {}

  static void put(Configuration conf, String key, Object value) {
    conf.set(key, Base64.getEncoder().encodeToString(Json.write(value)));
  }

  static <T> T get(Configuration conf, String key, Class<T> type) {
    return Json.read(Base64.getDecoder().decode(conf.get(key)), type, key);
  }

  static Path workFolder(Configuration conf) {
    return new Path(get(conf, WORK_FOLDER, String.class));
  }
}
