package io.splout.server.sql.plan;

import io.splout.server.sql.bind.Block;
import io.splout.server.sql.bind.Bound;
import io.splout.server.sql.bind.Source;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.StageTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans a LEFT JOIN from replicated tables to a partitioned one. Every shard would add the rows on
 * the left that it cannot match, although another shard may match them. So earlier stages find the
 * rows that no shard matches, and only one shard adds those. A replicated row is known by its
 * rowid, which is the same in every shard.
 */
final class UnmatchedRows {
  private static final Identifier ROW_ID = Identifier.of("_rowid_");

  private final Block block;
  private final Select.Query query;
  private final int anchor;

  /**
   * @param anchor the position of the block's first partitioned table, which is joined by LEFT JOIN
   */
  UnmatchedRows(Block block, int anchor) {
    this.block = block;
    this.anchor = anchor;
    query = (Select.Query) block.core();
    for (Source source : block.sources().subList(0, anchor + 1)) {
      Unprovable.unless(source.kind() == Source.Kind.TABLE && source.field(ROW_ID.text()) == null);
    }
    for (Join join : query.from().subList(0, anchor + 1)) {
      // Without the tables and the result columns that follow, such a condition could not be read.
      Unprovable.unless(join.on() == null || !join.on().contains(this::mayNeedTheRest));
    }
  }

  private boolean mayNeedTheRest(Expr node) {
    return node instanceof Bound.ColumnRef column
        ? block.sources().indexOf(column.field().source()) > anchor
        : node instanceof Bound.Subquery || node instanceof Bound.OutputRef;
  }

  /**
   * Plans the earlier stages, and returns the condition that the shards must add to their WHERE.
   */
  Expr condition(StagePlanner planner, ShardStatement statement, List<PinnedTable> tables) {
    List<Expr> ids = new ArrayList<>();
    for (Source source : block.sources().subList(0, anchor)) {
      ids.add(Expr.call("coalesce", rowId(source), Expr.integer(0)));
    }
    Expr matched = Expr.of(Operator.NOT_NULL, rowId(block.sources().get(anchor)));
    Select.Core all = idsOf(ids, anchor, null, planner, statement, List.of());
    Select.Core found = idsOf(ids, anchor + 1, matched, planner, statement, tables);
    Select unmatched =
        new Select(
            List.of(),
            List.of(all, found),
            List.of(Select.SetOperator.EXCEPT),
            List.of(),
            null,
            null);
    Expr sent = new Expr.Subquery(Select.allFrom(statement.send(unmatched, ids.size(), true)));
    Expr id = ids.size() == 1 ? ids.get(0) : new Expr.Operation(Operator.ROW, ids, -1);
    return Expr.of(Operator.OR, matched, Expr.of(Operator.IN_QUERY, id, sent));
  }

  /** Fetches the rowids of the rows on the left that the first tables of the join give. */
  private Select.Core idsOf(
      List<Expr> ids,
      int joined,
      @Nullable Expr where,
      StagePlanner planner,
      ShardStatement statement,
      List<PinnedTable> tables) {
    List<ResultColumn> columns = ids.stream().map(ResultColumn::of).toList();
    List<Join> from = query.from().subList(0, joined);
    Select.Core rows =
        statement.core(
            new Select.Query(true, columns, from, where, List.of(), null, List.of()), block);
    StageTable table =
        TwoStages.table(
            planner.newTableName(),
            Collections.nCopies(ids.size(), ""),
            "the rows on the left of the LEFT JOIN. Filter that side in a subquery");
    planner.add(new ShardFetch(table, Select.of(rows), tables, List.of()));
    return Select.allFrom(Join.Named.of(table.name())).cores().get(0);
  }

  private static Expr rowId(Source source) {
    return new Expr.Name(null, Identifier.of(source.name()), ROW_ID);
  }
}
