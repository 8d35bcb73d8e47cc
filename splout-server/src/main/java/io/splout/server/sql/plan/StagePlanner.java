package io.splout.server.sql.plan;

import io.splout.server.sql.bind.Block;
import io.splout.server.sql.bind.Bound;
import io.splout.server.sql.bind.Output;
import io.splout.server.sql.bind.Relation;
import io.splout.server.sql.bind.Source;
import io.splout.server.sql.plan.Subqueries.Need;
import io.splout.server.sql.syntax.Conjuncts;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Printer;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.StageTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Plans any query across shards, by rewriting it to read tables on the QNode that earlier stages
 * fill. It works from the outside in. If the shards can each work out their share of a query or a
 * subquery, only that result travels. If not, the QNode {@linkplain TableGatherer gathers} the rows
 * of that query's own tables, and the same choice is made again for each subquery in it.
 */
final class StagePlanner extends Rebuilder {
  /** Each stage is a round trip to the shards, and a table on the QNode. */
  private static final int MAX_STAGES = 200;

  private final QueryBlocks blocks;
  private final Equalities equalities;
  private final Subqueries subqueries;
  private final TableGatherer gatherer;
  private final int maxRows;
  private final boolean wideSums;
  private final boolean embedsJson;
  private final boolean hasCollatedTable;
  private final List<Fetch> fetches = new ArrayList<>();
  private final Map<Relation, Select> planned = new HashMap<>();
  private int tables;

  /**
   * @param wideSums whether to use the slower {@link WideSum} for sums of integers
   */
  StagePlanner(QueryBlocks blocks, Equalities equalities, int maxRows, boolean wideSums) {
    this.wideSums = wideSums;
    this.blocks = blocks;
    this.equalities = equalities;
    this.maxRows = maxRows;
    subqueries = new Subqueries(blocks, equalities);
    gatherer = new TableGatherer(this, blocks, equalities);
    embedsJson = blocks.find(Expr.Call.class).anyMatch(StageColumns::embedsJson);
    hasCollatedTable = PlanRequirements.hasCollatedTable(blocks);
  }

  Stages plan(Relation query) {
    PlanRequirements.requireStageable(blocks, query);
    TextSearch.requireNoRank(blocks);
    Select answer = plan(query, Need.ANSWER);
    if (fetches.size() > MAX_STAGES) {
      throw Unprovable.acrossShards(
          "it needs over " + MAX_STAGES + " stages",
          "Use fewer subqueries, or ask in several steps.");
    }
    return new Stages(
        Step.of("", Printer.printWithoutIndexNames(query.select())),
        blocks.sources().map(Source::table).filter(Objects::nonNull).distinct().toList(),
        List.copyOf(fetches),
        Step.of("", Printer.print(answer)),
        isLastFetch(answer),
        afterOverflow(query));
  }

  private boolean isLastFetch(Select answer) {
    if (fetches.isEmpty()) {
      return false;
    }
    StageTable last = fetches.get(fetches.size() - 1).table();
    List<Expr> columns = last.columns().stream().<Expr>map(Expr::name).toList();
    Select all = Select.of(TwoStages.from(last.name(), false, columns, List.of(), null, List.of()));
    return last.types().stream().allMatch(String::isEmpty)
        && Printer.print(all).equals(Printer.print(answer));
  }

  private @Nullable Supplier<Stages> afterOverflow(Relation query) {
    if (wideSums || blocks.find(Expr.Call.class).noneMatch(call -> call.name().equals("sum"))) {
      return null;
    }
    return () -> new StagePlanner(blocks, equalities, maxRows, true).plan(query);
  }

  String newTableName() {
    return "splout_stage_" + ++tables;
  }

  void add(Fetch fetch) {
    fetches.add(fetch);
  }

  @Override
  Join.Table table(Source source, Join.Named written) {
    return gatherer.tableOf(source);
  }

  @Override
  Select derived(Relation relation) {
    return plan(relation, Need.EVERY_ROW);
  }

  @Override
  Select subquery(Relation relation) {
    return subqueries.mustStayInPlace(relation)
        ? select(relation.select(), relation.blocks())
        : plan(relation, subqueries.needOf(relation));
  }

  @Override
  @Nullable Expr remaining(@Nullable Expr condition) {
    return gatherer.remaining(condition);
  }

  @Override
  Select.Core core(Select.Core core, Block block) {
    gatherer.gather(block);
    return super.core(core, block);
  }

  private Select plan(Relation relation, Need need) {
    Select local = planned.get(relation);
    if (local == null) {
      local = relation.blocks().size() == 1 || need == Need.ANSWER ? merged(relation, need) : null;
      if (local == null) {
        local =
            relation.blocks().size() == 1
                ? select(relation.select(), relation.blocks())
                : compound(relation, need);
      }
      planned.put(relation, local);
    }
    return local;
  }

  /** Plans each part of a compound by itself, and leaves the set operations to the QNode. */
  private Select compound(Relation relation, Need need) {
    Select select = relation.select();
    boolean distinct =
        !select.operators().contains(Select.SetOperator.UNION_ALL)
            || (need == Need.DISTINCT_ROWS && select.limit() == null);
    if (mayHaveCollation(relation)) {
      // A compound takes the collation of its first part that has one, and a merge always has one.
      return select(select, relation.blocks());
    }
    Need ofParts = distinct ? Need.DISTINCT_ROWS : Need.EVERY_ROW;
    if (need == Need.EVERY_ROW && !StageColumns.haveOneAffinity(relation)) {
      // SQLite then picks the affinity of the table's column by looking at each part's expression.
      ofParts = Need.SAME_EXPRESSIONS;
    }
    List<Select.Core> cores = new ArrayList<>();
    for (Block block : relation.blocks()) {
      Select part = merged(relation.part(block), ofParts);
      cores.add(part == null ? core(block.core(), block) : part.cores().get(0));
    }
    return around(select, cores);
  }

  /** Returns the query as a merge of the shards' shares, or null if they cannot share it. */
  private @Nullable Select merged(Relation relation, Need need) {
    if (!subqueries.isIndependent(relation) || relation.isRecursive()) {
      return null;
    }
    try {
      return merge(relation, need);
    } catch (Unprovable e) {
      return null;
    }
  }

  private Select merge(Relation relation, Need need) {
    QueryBlocks stage = new QueryBlocks(relation, subqueries::runsFirst);
    PlanRequirements.requireMergeable(stage, relation);
    if (need != Need.ANSWER) {
      requirePortable(relation);
    }
    Locality.Prover prover = new Locality.Prover(stage, equalities);
    ShardStatement statement = new ShardStatement(this, subqueries);
    List<PinnedTable> pinned = stage.pinnedTables(equalities);
    String table = newTableName();
    UnmatchedRows unmatched = null;
    TwoStages two;
    if (relation.blocks().size() > 1) {
      prover.requireUnionOfRows(relation);
      two = new RowMerge(relation, table, need).plan(maxRows);
    } else {
      Block block = relation.first();
      Locality locality = prover.proveOutermost(block);
      if (locality.anchor().joinType() == Join.Type.LEFT) {
        unmatched = new UnmatchedRows(block, block.sources().indexOf(locality.anchor()));
      }
      two =
          locality.rowsAreWhole() && need != Need.SAME_EXPRESSIONS
              ? new RowMerge(relation, table, need).plan(maxRows)
              : new GroupMerge(relation, table, locality, subqueries, wideSums).plan();
    }
    Select part = statement.select(two.part(), relation.blocks());
    Select.Query merge = (Select.Query) two.merge().cores().get(0);
    Select result = around(two.merge(), List.of(named(withSubqueries(merge), relation, need)));
    if (unmatched != null) {
      Expr condition = unmatched.condition(this, statement, pinned);
      Select.Core core = Conjuncts.addTo((Select.Query) part.cores().get(0), condition);
      part = Select.of(core).withOrder(part.orderBy()).withLimit(part.limit(), null);
    }
    add(new ShardFetch(two.table(), part, pinned, statement.sent()));
    return result;
  }

  /** Fails unless the query's result means the same after it has travelled as rows of a table. */
  void requirePortable(Relation relation) {
    Unprovable.unless(!mayHaveCollation(relation) && !relation.hasUnknownOutputs());
    for (Block block : embedsJson ? relation.blocks() : List.<Block>of()) {
      Unprovable.unless(
          block.outputs().stream()
              .map(Output::expression)
              .noneMatch(StageColumns::mayHaveJsonMark));
    }
  }

  /** A result column has a collation by its own COLLATE, or from a subquery's column. */
  private boolean mayHaveCollation(Relation relation) {
    return PlanRequirements.isCollated(relation)
        || (hasCollatedTable
            && relation.blocks().stream()
                .flatMap(block -> block.outputs().stream())
                .anyMatch(output -> output.expression().contains(StagePlanner::isComputedColumn)));
  }

  private static boolean isComputedColumn(Expr node) {
    return node instanceof Bound.OutputRef
        || (node instanceof Bound.ColumnRef column
            && column.field().source().kind() != Source.Kind.TABLE);
  }

  /** Gives a merge's columns the names by which the query around it knows them. */
  private static Select.Query named(Select.Query merge, Relation relation, Need need) {
    List<ResultColumn> columns = new ArrayList<>();
    for (Output output : relation.first().outputs()) {
      Expr value = ((ResultColumn.Single) merge.columns().get(columns.size())).expression();
      boolean needsName = need != Need.ANSWER && !output.name().isEmpty();
      columns.add(needsName ? ResultColumn.of(value, output.name()) : ResultColumn.of(value));
    }
    return merge.withColumns(columns);
  }
}
