package io.splout.hadoop.generate.job;

import io.splout.hadoop.generate.plan.RowEncoder;
import io.splout.hadoop.generate.plan.TablespacePlan;
import io.splout.hadoop.generate.shuffle.BlockWriter;
import io.splout.hadoop.input.SplitReader;
import io.splout.hadoop.row.sort.SortKey;
import io.splout.hadoop.task.TaskFailures;
import io.splout.key.PartitionMap;
import java.io.IOException;
import java.util.Collections;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.mozilla.javascript.Context;

/** Reads a batch of splits, and sends the rows to their keys' shards in sorted blocks. */
final class RowMapper extends Mapper<TableSplit, NullWritable, SortKey, NullWritable> {
  @Override
  public void run(Context context) throws IOException, InterruptedException {
    int batch = ((SplitBatches.HadoopSplit) context.getInputSplit()).number();
    TaskFailures.guardInput(context, batch, () -> readAll(context, batch));
  }

  private static void readAll(
      Mapper<TableSplit, NullWritable, SortKey, NullWritable>.Context context, int batch)
      throws IOException, InterruptedException {
    Configuration conf = context.getConfiguration();
    TablespacePlan plan = JobValues.get(conf, JobValues.PLAN, TablespacePlan.class);
    PartitionMap map = JobValues.get(conf, JobValues.PARTITION_MAP, PartitionMap.class);
    int shards = Collections.max(map.shards()) + 1;
    int reducers = context.getNumReduceTasks();
    BlockWriter blocks =
        new BlockWriter(
            shards,
            JobValues.get(conf, JobValues.BLOCK_SIZES, BlockWriter.Sizes.class),
            (shard, block) -> {
              block.setPartition(shard % reducers);
              context.write(block, NullWritable.get());
            });
    ShippedReaders readers = new ShippedReaders(conf);
    Rejects.Part rejects =
        new Rejects(conf, JobValues.workFolder(conf), plan.maxBadRows()).part(batch, context);
    try {
      while (context.nextKeyValue()) {
        TableSplit next = context.getCurrentKey();
        SplitReader reader = readers.get(next.reader());
        RowEncoder encoder = new RowEncoder(plan, next.table());
        try (AcceptedRows rows =
            new AcceptedRows(reader, next.split(), encoder, rejects, context::progress)) {
          while (rows.next()) {
            blocks.add(map.shardOf(encoder.keyText()), encoder.encode());
          }
          context.getCounter(ShardJob.Count.MISSING_NUMBERS).increment(rows.missingNumbers());
          context.getCounter(ShardJob.Count.DROPPED_ROWS).increment(encoder.dropped());
        }
      }
      blocks.flush();
      rejects.commit();
    } finally {
      rejects.release();
    }
  }
}
