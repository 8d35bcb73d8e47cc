package io.splout.server.sql.plan;

import io.splout.server.sql.bind.Block;
import io.splout.server.sql.bind.Relation;
import io.splout.server.sql.bind.Source;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Builds the statement that the shards run in one stage. A subquery that runs first is replaced by
 * its result, which the QNode sends along.
 */
final class ShardStatement extends Rebuilder {
  private final StagePlanner planner;
  private final Subqueries subqueries;
  private final List<ShardFetch.Sent> sent = new ArrayList<>();
  private final Map<Relation, Select> results = new HashMap<>();

  ShardStatement(StagePlanner planner, Subqueries subqueries) {
    this.planner = planner;
    this.subqueries = subqueries;
  }

  /** Returns the inputs that the statement reads. */
  List<ShardFetch.Sent> sent() {
    return sent;
  }

  /** Has the rows of a query on the QNode sent, and returns the table in which they arrive. */
  Join.Named send(Select query, int width, boolean firstShardOnly) {
    String name = "splout_input_" + sent.size();
    sent.add(new ShardFetch.Sent(query, new ShardFetch.AsTable(name, width, firstShardOnly)));
    return Join.Named.of(name);
  }

  @Override
  Join.Table table(Source source, Join.Named written) {
    return written.inMainSchema();
  }

  @Override
  Select derived(Relation relation) {
    return select(relation.select(), relation.blocks());
  }

  @Override
  Select subquery(Relation relation) {
    return subqueries.runsFirst(relation)
        ? results.computeIfAbsent(relation, this::result)
        : derived(relation);
  }

  private Select result(Relation relation) {
    Subqueries.Need need = subqueries.needOf(relation);
    Join.Table rows = new Join.Derived(planner.subquery(relation), null);
    if (need == Subqueries.Need.ANY_ROW) {
      Select one =
          Select.of(Select.Query.of(false, List.of(ResultColumn.of(Expr.integer(1))), rows));
      return Select.allFrom(send(one.withLimit(Expr.integer(1), null), 1, false));
    }
    planner.requirePortable(relation);
    List<ResultColumn> columns = new ArrayList<>();
    for (int i = 0; i < relation.width(); i++) {
      Set<Expr> restored = new HashSet<>();
      for (Block block : relation.blocks()) {
        Unprovable.unless(block.core() instanceof Select.Query && i < block.outputs().size());
        Expr original = block.outputs().get(i).expression();
        restored.add(StageColumns.withAffinityOf(original, TwoStages.partColumn(i)));
      }
      Unprovable.unless(restored.size() == 1);
      columns.add(ResultColumn.of(restored.iterator().next()));
    }
    Select query =
        need == Subqueries.Need.FIRST_ROW
            ? Select.allFrom(rows).withLimit(Expr.integer(1), null)
            : Select.allFrom(rows);
    return Select.of(Select.Query.of(false, columns, send(query, columns.size(), false)));
  }
}
