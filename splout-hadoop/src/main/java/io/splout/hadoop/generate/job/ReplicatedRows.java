package io.splout.hadoop.generate.job;

import io.splout.error.SploutException;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.row.sort.SortKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Holds the rows of replicate-all tables in the client's memory, as sort keys. */
final class ReplicatedRows {
  private static final String LIMIT = "splout.generate.replicated.max.bytes";
  private static final long DEFAULT_LIMIT = 256 << 20;

  /** What a row costs in the client's memory beyond its bytes. */
  private static final int ROW_OVERHEAD = 24;

  private final TablespacePlan plan;
  private final long limit;
  private final Map<Integer, List<byte[]>> tables = new HashMap<>();
  private long bytes;

  ReplicatedRows(Configuration conf, TablespacePlan plan) {
    this.plan = plan;
    limit = conf.getLongBytes(LIMIT, DEFAULT_LIMIT);
  }

  void add(int table, SortKey row) {
    tables
        .computeIfAbsent(table, unseen -> new ArrayList<>())
        .add(Arrays.copyOf(row.buffer(), row.length()));
    bytes += row.length() + ROW_OVERHEAD;
    if (bytes > limit) {
      throw SploutException.badInput(
          "With '%s', the replicate-all tables pass %d bytes, and every DNode would hold them. Partition the table, or raise -D%s."
              .formatted(plan.tables().get(table).name(), limit, LIMIT));
    }
  }

  /** Gives a table's rows in its insertion order, or else as they were added. */
  List<byte[]> of(int table) {
    List<byte[]> rows = tables.getOrDefault(table, new ArrayList<>());
    if (!plan.tables().get(table).order().isEmpty()) {
      rows.sort(Arrays::compareUnsigned);
    }
    return rows;
  }
}
