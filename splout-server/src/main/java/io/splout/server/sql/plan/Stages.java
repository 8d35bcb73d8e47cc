package io.splout.server.sql.plan;

import io.splout.manifest.Manifest;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The plan of a query across shards. Each fetch fills one table of an in-memory SQLite on the
 * QNode, and may depend on the tables before it. Then {@code answer} makes the result from them.
 *
 * @param whole the query as one database would run it. It is only prepared, on empty copies of the
 *     {@code tables}, so that the column names and any error are SQLite's own.
 * @param answerIsLastFetch whether {@code answer} only reads out the last table, row by row
 * @param afterOverflow makes the plan to try if a sum overflows, since it may have done so only in
 *     one shard
 */
public record Stages(
    Step whole,
    List<Manifest.Table> tables,
    List<Fetch> fetches,
    Step answer,
    boolean answerIsLastFetch,
    @Nullable Supplier<Stages> afterOverflow) {

  /** Makes a plan that always runs its last step, and has no other plan to fall back on. */
  public Stages(Step whole, List<Manifest.Table> tables, List<Fetch> fetches, Step answer) {
    this(whole, tables, fetches, answer, false, null);
  }
}
