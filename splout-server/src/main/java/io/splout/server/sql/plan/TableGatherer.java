package io.splout.server.sql.plan;

import io.splout.server.sql.bind.Block;
import io.splout.server.sql.bind.Bound;
import io.splout.server.sql.bind.Field;
import io.splout.server.sql.bind.Functions;
import io.splout.server.sql.bind.Output;
import io.splout.server.sql.bind.Source;
import io.splout.server.sql.syntax.Conjuncts;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.StageTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a table's rows to the QNode, for a part of a query that the shards cannot share. It asks
 * only for the columns that the query uses, and lets the shards apply the conditions on that table
 * alone. If the table is joined to one that is already there, the shards get that one's values too.
 */
final class TableGatherer {
  private final StagePlanner planner;
  private final Equalities equalities;

  /** Whether every join is plain enough for the {@link Equalities} to be used as filters. */
  private final boolean trustsTies;

  /** How many times the QNode's own statement will name each column. */
  private final Map<Field, Integer> uses = new HashMap<>();

  /** The columns that are compared with another column, which get an index on the QNode. */
  private final Set<Field> compared = new HashSet<>();

  /** The terms of conditions that the shards apply, so that the QNode need not. */
  private final Set<Expr> onShards = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Map<Source, StageTable> gathered = new HashMap<>();

  /** The gathered tables that a condition has narrowed down, so that their values are few. */
  private final Set<Source> narrowed = new HashSet<>();

  TableGatherer(StagePlanner planner, QueryBlocks blocks, Equalities equalities) {
    this.planner = planner;
    this.equalities = equalities;
    trustsTies = blocks.all().stream().noneMatch(QueryBlocks::hasIrregularJoin);
    blocks.find(Bound.ColumnRef.class).forEach(column -> count(column.field(), 1));
    for (Block block : blocks.all()) {
      block.outputs().stream()
          .map(Output::field)
          .filter(Objects::nonNull)
          .forEach(f -> count(f, 1));
      for (Source source : block.sources()) {
        source.shared().forEach((own, earlier) -> List.of(own, earlier).forEach(f -> count(f, 1)));
      }
    }
    blocks
        .find(Expr.Operation.class)
        .filter(operation -> operation.is(Operator.EQUAL))
        .map(
            equal ->
                equal.operands().stream().map(Bound::fieldOf).filter(Objects::nonNull).toList())
        .filter(fields -> fields.size() == 2)
        .forEach(compared::addAll);
  }

  private void count(Field field, int times) {
    uses.merge(field, times, Integer::sum);
  }

  /** Plans the fetch of each of the block's tables, starting with those that are likely small. */
  void gather(Block block) {
    Map<Source, List<Expr>> waiting = new LinkedHashMap<>();
    for (Source source : block.sources()) {
      if (source.kind() == Source.Kind.TABLE && !gathered.containsKey(source)) {
        waiting.put(source, conditionsOn(source, block));
      }
    }
    while (!waiting.isEmpty()) {
      Map.Entry<Source, List<Expr>> next =
          Collections.min(
              waiting.entrySet(),
              Comparator.comparingInt(e -> likelySize(e.getKey(), e.getValue())));
      fetch(next.getKey(), next.getValue());
      waiting.remove(next.getKey());
    }
  }

  Join.Table tableOf(Source source) {
    String name = Objects.requireNonNull(gathered.get(source)).name();
    return Join.Named.of(name, Identifier.of(source.name()));
  }

  /** Returns the condition without the terms that the shards have applied. */
  @Nullable Expr remaining(@Nullable Expr condition) {
    List<Expr> terms = Conjuncts.of(condition);
    return terms.removeIf(onShards::contains) ? Conjuncts.join(terms) : condition;
  }

  /** Ranks a table by a guess, since the manifest knows nothing of the values in it. */
  private int likelySize(Source source, List<Expr> conditions) {
    List<Field> key = source.key();
    if (!key.isEmpty() && key.stream().noneMatch(field -> equalities.pinsOf(field).isEmpty())) {
      return 0;
    } else if (conditions.stream().anyMatch(term -> term.is(Operator.EQUAL))) {
      return 1;
    } else if (!filtersOf(source).isEmpty()) {
      return 2;
    }
    return conditions.isEmpty() ? 4 : 3;
  }

  /**
   * Finds the terms that name this table alone and restrict it. A WHERE does not restrict a table
   * that a LEFT JOIN fills with NULLs, since leaving its rows out would make more such NULL rows.
   */
  private static List<Expr> conditionsOn(Source source, Block block) {
    List<Expr> terms = new ArrayList<>();
    if (block.hasNestedJoin() || QueryBlocks.hasRightJoin(block)) {
      return terms;
    }
    Select.Query query = (Select.Query) block.core();
    List<Join> joins = query.from();
    int own = block.sources().indexOf(source);
    if (source.joinType() == Join.Type.LEFT) {
      terms.addAll(Conjuncts.of(joins.get(own).on()));
    } else {
      terms.addAll(Conjuncts.of(query.where()));
      for (Join join : joins.subList(own, joins.size())) {
        terms.addAll(join.type() == Join.Type.LEFT ? List.of() : Conjuncts.of(join.on()));
      }
    }
    terms.removeIf(
        term ->
            !term.contains(Bound.ColumnRef.class::isInstance)
                || term.contains(node -> needsMoreThan(source, node)));
    return terms;
  }

  private static boolean needsMoreThan(Source source, Expr node) {
    if (node instanceof Bound.ColumnRef column) {
      return !column.field().source().equals(source);
    } else if (node instanceof Expr.Call call) {
      return !PlanRequirements.isRepeatable(call) || Functions.isAggregate(call);
    }
    return node instanceof Expr.Resolved && !(node instanceof Bound.Typed);
  }

  /** Returns a filter for each column that must equal one of a narrowed table. */
  private List<ShardFetch.Sent> filtersOf(Source source) {
    List<ShardFetch.Sent> filters = new ArrayList<>();
    for (Field field : trustsTies ? source.fields() : List.<Field>of()) {
      for (Field equal : equalities.equalTo(field)) {
        StageTable table = narrowed.contains(equal.source()) ? gathered.get(equal.source()) : null;
        if (table != null && table.columns().contains(equal.name())) {
          List<ResultColumn> column = List.of(ResultColumn.of(Expr.name(equal.name())));
          Select values = Select.of(Select.Query.of(true, column, Join.Named.of(table.name())));
          filters.add(new ShardFetch.Sent(values, new ShardFetch.AsFilter(field)));
          break;
        }
      }
    }
    return filters;
  }

  private void fetch(Source source, List<Expr> conditions) {
    onShards.addAll(conditions);
    conditions.forEach(this::forgetUses);
    List<Field> fields = source.fields().stream().filter(f -> uses.getOrDefault(f, 0) > 0).toList();
    TextSearch.requireGatherable(source, fields);
    String name = Objects.requireNonNull(source.table()).name();
    String description =
        "the rows of '%s', which the QNode must gather. Filter that table further, or use fewer of its columns"
            .formatted(name);
    // If the query reads none of the table's columns, the stage's table still needs one. That
    // column gets the stage's unique name, so that a NATURAL JOIN finds no column to match it with.
    String stage = planner.newTableName();
    StageTable table =
        fields.isEmpty()
            ? new StageTable(stage, List.of(stage), List.of(""), List.of(), description)
            : new StageTable(
                stage,
                fields.stream().map(Field::name).toList(),
                fields.stream().map(field -> Objects.requireNonNull(field.affinity())).toList(),
                fields.stream().filter(compared::contains).map(Field::name).toList(),
                description);
    List<ResultColumn> columns =
        fields.isEmpty()
            ? List.of(ResultColumn.of(Expr.Literal.NULL))
            : fields.stream().map(field -> ResultColumn.of(field.reference())).toList();
    Join.Named from = Join.Named.of(name, Identifier.of(source.name()));
    Select.Query rows = Select.Query.of(false, columns, from);
    List<ShardFetch.Sent> filters = filtersOf(source);
    List<Field> key = source.key();
    planner.add(
        new ShardFetch(
            table,
            Select.of(rows.withRows(rows.from(), Conjuncts.join(conditions))),
            key.isEmpty() ? List.of() : List.of(PinnedTable.of(key, equalities)),
            filters));
    gathered.put(source, table);
    if (!conditions.isEmpty() || !filters.isEmpty()) {
      narrowed.add(source);
    }
  }

  private void forgetUses(Expr node) {
    if (node instanceof Bound.ColumnRef column) {
      count(column.field(), -1);
    }
    for (Expr part : node.parts()) {
      forgetUses(part);
    }
  }
}
