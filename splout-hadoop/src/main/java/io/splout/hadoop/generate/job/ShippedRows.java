package io.splout.hadoop.generate.job;

import io.splout.hadoop.filesystem.Buckets;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.generate.shard.ShardWriter;
import io.splout.hadoop.row.sort.SortKey;
import io.splout.hadoop.task.LocalShuffle;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Brings the rows of replicate-all tables to the reducers, where a shard must hold them or its
 * statements may read them. They travel as one file in the distributed cache. The file is a series
 * of sort keys, and ends with an empty one.
 */
final class ShippedRows {
  private static final String SHIPPED = "splout.generate.replicated.shipped";
  private static final String FILE = "splout-replicated";

  private ShippedRows() {}

  static void write(Configuration conf, Path work, List<byte[]> rows) throws IOException {
    Path file = new Path(work, FILE);
    try (DataOutputStream output =
        new DataOutputStream(
            new BufferedOutputStream(PlainFiles.fileSystem(file, conf).create(file)))) {
      for (byte[] row : rows) {
        WritableUtils.writeVInt(output, row.length);
        output.write(row);
      }
      new SortKey().write(output);
    }
  }

  /** Gives a job the file, if one was written. */
  static void addTo(Job job) throws IOException {
    Configuration conf = job.getConfiguration();
    Path file = new Path(JobValues.workFolder(conf), FILE);
    if (PlainFiles.fileSystem(file, conf).exists(file)) {
      conf.setBoolean(SHIPPED, true);
      if (isCached(conf)) {
        job.addCacheFile(file.toUri());
      }
    }
  }

  static void copy(TaskAttemptContext task, ShardWriter shard) throws IOException, SQLException {
    Configuration conf = task.getConfiguration();
    if (!conf.getBoolean(SHIPPED, false)) {
      return;
    }
    try (DataInputStream input = new DataInputStream(new BufferedInputStream(open(conf)))) {
      SortKey row = new SortKey();
      for (row.readFields(input); row.length() > 0; row.readFields(input)) {
        shard.add(row.buffer(), 0, row.length());
        task.progress();
      }
    }
  }

  /**
   * Tells whether to use the distributed cache. A local job does not, because its cache is a link
   * in the user's current folder, which a crash would leave behind. A job on S3 does not, because
   * the NodeManager that fills the cache may be unable to read S3.
   */
  private static boolean isCached(Configuration conf) {
    return !LocalShuffle.isLocal(conf) && !Buckets.isS3a(JobValues.workFolder(conf), conf);
  }

  // In a container, Hadoop links each cached file into the working folder.
  private static InputStream open(Configuration conf) throws IOException {
    File cached = new File(FILE);
    Path original = new Path(JobValues.workFolder(conf), FILE);
    return isCached(conf)
        ? Files.newInputStream(cached.toPath())
        : PlainFiles.fileSystem(original, conf).open(original);
  }
}
