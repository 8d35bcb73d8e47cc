package io.splout.hadoop.generate.job;

import io.splout.error.SploutException;
import io.splout.hadoop.filesystem.Buckets;
import io.splout.hadoop.filesystem.PlainFiles;
import io.splout.hadoop.generate.plan.RowEncoder;
import io.splout.hadoop.generate.plan.TableInput;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.generate.shard.ShardWriter;
import io.splout.hadoop.input.Split;
import io.splout.hadoop.input.SplitReader;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Brings the rows of replicate-all tables to every shard. The client parses them once, and gives
 * them to the reducers as one file in the distributed cache. The file is a series of sort keys, and
 * ends with an empty one.
 */
final class ReplicatedRows {
  private static final String LIMIT = "splout.generate.replicated.max.bytes";
  private static final long DEFAULT_LIMIT = 256 << 20;

  /** What a row costs in the client's memory beyond its bytes. */
  private static final int ROW_OVERHEAD = 24;

  private static final String SHIPPED = "splout.generate.replicated.shipped";
  private static final String FILE = "splout-replicated";

  private ReplicatedRows() {}

  /** How many numbers became null, and how many rows record processors dropped. */
  record Counts(long missingNumbers, long droppedRows) {}

  /** Adds each table's rows to {@code tableRows}. */
  static Counts ship(
      Job job, TablespacePlan plan, List<TableInput> inputs, long[] tableRows, Rejects.Part rejects)
      throws IOException, InterruptedException {
    if (inputs.isEmpty()) {
      return new Counts(0, 0);
    }
    Configuration conf = job.getConfiguration();
    long room = conf.getLongBytes(LIMIT, DEFAULT_LIMIT);
    long missingNumbers = 0;
    long droppedRows = 0;
    Map<Integer, List<byte[]>> tables = new TreeMap<>();
    for (TableInput input : inputs) {
      List<byte[]> rows = tables.computeIfAbsent(input.table(), table -> new ArrayList<>());
      RowEncoder encoder = new RowEncoder(plan, input.table());
      SplitReader splits = input.source().readerFactory().create(conf);
      for (Split split : input.source().splits(Long.MAX_VALUE)) {
        try (AcceptedRows reader = new AcceptedRows(splits, split, encoder, rejects, () -> {})) {
          while (reader.next()) {
            SortKey key = encoder.encode();
            rows.add(Arrays.copyOf(key.buffer(), key.length()));
            room -= key.length() + ROW_OVERHEAD;
            if (room < 0) {
              throw SploutException.badInput(
                  "With '%s', the replicate-all tables pass %d bytes, and every shard would hold them. Partition the table, or raise -D%s."
                      .formatted(
                          plan.tables().get(input.table()).name(),
                          conf.getLongBytes(LIMIT, DEFAULT_LIMIT),
                          LIMIT));
            }
          }
          missingNumbers += reader.missingNumbers();
        }
      }
      tableRows[input.table()] = rows.size();
      droppedRows += encoder.dropped();
    }
    tables.forEach(
        (table, rows) -> {
          if (!plan.tables().get(table).order().isEmpty()) {
            rows.sort(Arrays::compareUnsigned);
          }
        });
    Path file = new Path(JobValues.workFolder(conf), FILE);
    write(PlainFiles.fileSystem(file, conf), file, tables);
    if (isCached(conf)) {
      job.addCacheFile(file.toUri());
    }
    conf.setBoolean(SHIPPED, true);
    return new Counts(missingNumbers, droppedRows);
  }

  private static void write(FileSystem fileSystem, Path file, Map<Integer, List<byte[]>> tables)
      throws IOException {
    try (DataOutputStream output =
        new DataOutputStream(new BufferedOutputStream(fileSystem.create(file)))) {
      for (List<byte[]> rows : tables.values()) {
        for (byte[] row : rows) {
          WritableUtils.writeVInt(output, row.length);
          output.write(row);
        }
      }
      new SortKey().write(output);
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
