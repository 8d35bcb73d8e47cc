package io.splout.server.sql.plan;

import io.splout.key.PartitionMap;
import io.splout.server.sql.bind.Field;
import io.splout.server.sql.syntax.Conjuncts;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.Printer;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.StageTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A {@link Fetch} whose statement is a syntax tree, into which each run puts its inputs' rows. */
final class ShardFetch implements Fetch {
  /** More values than this are not worth sending as a filter. */
  private static final int MAX_FILTER_VALUES = 10_000;

  private static final int MAX_SENT_VALUES = 100_000;

  /** What becomes of an input's rows. */
  sealed interface Use {}

  /**
   * The statement reads the rows as a common table expression.
   *
   * @param firstShardOnly whether all shards but one get no rows
   */
  record AsTable(String name, int width, boolean firstShardOnly) implements Use {}

  /** The statement keeps only the rows whose field has one of the values. */
  record AsFilter(Field field) implements Use {}

  /** A query on the QNode, and what becomes of its rows. */
  record Sent(Select query, Use use) {}

  private final StageTable table;
  private final Select statement;
  private final List<PinnedTable> tables;
  private final List<Use> uses;
  private final List<Input> inputs;

  /** The printed statement, if it is the same in every run. */
  private final @Nullable Step fixed;

  /**
   * @param tables the partitioned tables that the statement reads
   */
  ShardFetch(StageTable table, Select statement, List<PinnedTable> tables, List<Sent> sent) {
    this.table = table;
    this.statement = statement;
    this.tables = tables;
    uses = sent.stream().map(Sent::use).toList();
    inputs = sent.stream().map(ShardFetch::input).toList();
    fixed = sent.isEmpty() ? Step.of("", Printer.print(statement)) : null;
  }

  private static Input input(Sent sent) {
    Step query = Step.of("", Printer.print(sent.query));
    return sent.use instanceof AsTable rows
        ? new Input(query, MAX_SENT_VALUES / rows.width, false)
        : new Input(query, MAX_FILTER_VALUES, true);
  }

  @Override
  public StageTable table() {
    return table;
  }

  @Override
  public List<Input> inputs() {
    return inputs;
  }

  @Override
  public List<Request> requests(
      List<@Nullable Object> slotValues,
      List<@Nullable List<List<@Nullable Object>>> inputRows,
      PartitionMap map,
      IntSupplier anyShard) {
    List<@Nullable Object> values = new ArrayList<>(slotValues);
    List<PinnedTable> pinned = tables;
    Select filtered = statement;
    for (int i = 0; i < uses.size(); i++) {
      List<List<@Nullable Object>> rows = inputRows.get(i);
      if (rows != null && uses.get(i) instanceof AsFilter filter) {
        List<Expr> wanted = rows.stream().map(row -> parameters(row, values).get(0)).toList();
        filtered = keeping(filtered, filter.field, wanted);
        pinned = pinned.stream().map(table -> table.pinnedTo(filter.field, wanted)).toList();
      }
    }
    Set<Integer> needed = new TreeSet<>();
    List<Integer> shards =
        PinnedTable.addShards(pinned, values, map, needed) ? List.copyOf(needed) : map.shards();
    if (shards.isEmpty()) {
      shards = List.of(anyShard.getAsInt());
    }
    if (fixed != null) {
      return List.of(new Request(shards, fixed.sql(), fixed.values(values)));
    }
    if (uses.stream().noneMatch(use -> use instanceof AsTable rows && rows.firstShardOnly)) {
      return List.of(request(shards, filtered, inputRows, values, true));
    }
    return List.of(
        request(shards.subList(0, 1), filtered, inputRows, values, true),
        request(shards.subList(1, shards.size()), filtered, inputRows, values, false));
  }

  private Request request(
      List<Integer> shards,
      Select filtered,
      List<@Nullable List<List<@Nullable Object>>> inputRows,
      List<@Nullable Object> values,
      boolean first) {
    List<Select.Cte> sent = new ArrayList<>();
    for (int i = 0; i < uses.size(); i++) {
      if (uses.get(i) instanceof AsTable use) {
        List<List<@Nullable Object>> rows = Objects.requireNonNull(inputRows.get(i));
        sent.add(cte(use, first || !use.firstShardOnly ? rows : List.of(), values));
      }
    }
    Step step = Step.of("", Printer.print(filtered.withCtes(sent)));
    return new Request(shards, step.sql(), step.values(values));
  }

  private static Select.Cte cte(
      AsTable use, List<List<@Nullable Object>> rows, List<@Nullable Object> values) {
    List<Identifier> columns =
        IntStream.range(0, use.width)
            .mapToObj(i -> Identifier.of(TwoStages.columnName(i)))
            .toList();
    Select.Core core;
    if (rows.isEmpty()) {
      List<ResultColumn> nulls = Collections.nCopies(use.width, ResultColumn.of(Expr.Literal.NULL));
      core = new Select.Query(false, nulls, List.of(), Expr.integer(0), List.of(), null, List.of());
    } else {
      core = new Select.Values(rows.stream().map(row -> parameters(row, values)).toList());
    }
    return new Select.Cte(Identifier.of(use.name), columns, null, Select.of(core));
  }

  /** Appends the row to the values of the run, and returns a parameter for each of its values. */
  private static List<Expr> parameters(List<@Nullable Object> row, List<@Nullable Object> values) {
    List<Expr> parameters = new ArrayList<>();
    for (Object value : row) {
      values.add(value);
      parameters.add(new Expr.Parameter(values.size()));
    }
    return parameters;
  }

  private static Select keeping(Select select, Field field, List<Expr> wanted) {
    List<Expr> operands = new ArrayList<>(List.of(field.reference()));
    operands.addAll(wanted);
    Expr condition = new Expr.Operation(Operator.IN_LIST, operands, -1);
    return Select.of(Conjuncts.addTo((Select.Query) select.cores().get(0), condition));
  }
}
