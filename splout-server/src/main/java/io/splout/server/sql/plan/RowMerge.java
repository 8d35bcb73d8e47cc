package io.splout.server.sql.plan;

import io.splout.server.sql.bind.Bound;
import io.splout.server.sql.bind.Output;
import io.splout.server.sql.bind.Relation;
import io.splout.server.sql.bind.Source;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.SortTerm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Plans a query whose result rows each come whole from one shard. The shards run it nearly as it is
 * written, with the values to sort by as further columns. The merge removes duplicates, sorts, and
 * applies the LIMIT.
 */
final class RowMerge {
  private final Relation query;
  private final List<Output> outputs;
  private final Aliases aliases = new Aliases();
  private final Map<Object, Integer> columnsByIdentity = new HashMap<>();
  private final List<Expr> sortValues = new ArrayList<>();

  private final String table;
  private final Subqueries.Need need;

  RowMerge(Relation query, String table, Subqueries.Need need) {
    this.table = table;
    this.need = need;
    this.query = query;
    outputs = query.first().outputs();
  }

  TwoStages plan(int maxRows) {
    Select select = query.select();
    if (select.limit() == null
        && (need == Subqueries.Need.FIRST_ROW || need == Subqueries.Need.ANY_ROW)) {
      select = select.withLimit(Expr.integer(1), null);
    }
    Select.Query first = (Select.Query) query.first().core();
    boolean distinct =
        select.operators().isEmpty()
            ? first.distinct() || mayDropDuplicates()
            : select.isJoinedOnlyBy(Select.SetOperator.UNION);
    List<Expr> columns = new ArrayList<>();
    for (Output output : outputs) {
      Expr column = TwoStages.partColumn(columns.size());
      columnsByIdentity.putIfAbsent(Bound.identity(output.expression()), columns.size());
      column =
          need == Subqueries.Need.ANSWER || need == Subqueries.Need.ANY_ROW
              ? column
              : StageColumns.withAffinityOf(output.expression(), column);
      columns.add(distinct ? Collations.apply(column, Collations.of(output.expression())) : column);
    }
    List<SortTerm> order =
        SortTerm.mapAll(
            select.orderBy(),
            term ->
                Collations.apply(TwoStages.partColumn(columnOf(term)), Collations.ofTerm(term)));
    Select merge =
        Select.of(TwoStages.from(table, distinct, columns, List.of(), null, List.of()))
            .withOrder(order)
            .withLimit(select.limit(), select.offset());

    List<ResultColumn> sent = new ArrayList<>(first.columns());
    sortValues.forEach(value -> sent.add(ResultColumn.of(value)));
    List<Select.Core> cores = new ArrayList<>(select.cores());
    cores.set(
        0,
        new Select.Query(
            first.distinct() || mayDropDuplicates(),
            sent,
            first.from(),
            first.where(),
            first.groupBy(),
            first.having(),
            first.windows()));
    // With further columns, a shard's DISTINCT keeps duplicates, which would use up its limit.
    Expr limit =
        distinct && !sortValues.isEmpty()
            ? null
            : limitOfEachShard(
                select, need == Subqueries.Need.ANSWER ? maxRows : Integer.MAX_VALUE);
    Select part =
        new Select(select.with(), cores, select.operators(), select.orderBy(), limit, null);
    List<String> types = Collections.nCopies(outputs.size() + sortValues.size(), "");
    String rows =
        need == Subqueries.Need.ANSWER ? "the rows of the result" : "the rows of a subquery";
    return new TwoStages(
        part,
        TwoStages.table(table, types, rows + ". Filter or aggregate them, or add a LIMIT"),
        merge);
  }

  /**
   * Tells whether the shards may add a DISTINCT. They may if the reader ignores repeats and the
   * result has only stored columns, whose values are identical whenever they compare equal.
   */
  private boolean mayDropDuplicates() {
    return need == Subqueries.Need.DISTINCT_ROWS
        && query.select().limit() == null
        && outputs.stream()
            .map(Output::field)
            .allMatch(field -> field != null && field.source().kind() == Source.Kind.TABLE);
  }

  /** Returns the column of the shards' rows that holds a term's value, and adds one if need be. */
  private int columnOf(Expr term) {
    if (term.withoutCollate() instanceof Bound.OutputRef ref) {
      return outputs.indexOf(ref.output());
    }
    if (query.blocks().size() > 1) {
      throw Unprovable.onShards();
    }
    return columnsByIdentity.computeIfAbsent(
        Bound.identity(term.withoutCollate()),
        unsent -> {
          sortValues.add(aliases.expandTerm(term));
          return outputs.size() + sortValues.size() - 1;
        });
  }

  /**
   * Any one shard may hold all the rows up to the last one wanted. If the query wants more than a
   * result may have, one row too many is enough to make it fail. The LIMIT and the OFFSET can be
   * any expressions, so SQLite works this out.
   */
  private static Expr limitOfEachShard(Select select, int maxRows) {
    Expr zero = Expr.integer(0);
    Expr limit = Expr.integer(maxRows + 1L);
    if (select.limit() == null) {
      return limit;
    }
    Expr count = Expr.of(Operator.ADD, select.limit(), zero);
    Expr allowed = Expr.of(Operator.BETWEEN, count, zero, Expr.integer(maxRows));
    limit = Expr.of(Operator.CASE, allowed, count, limit);
    if (select.offset() != null) {
      Expr offset = Expr.of(Operator.ADD, select.offset(), zero);
      Expr skipped = Expr.call("max", zero, Expr.call("min", offset, Expr.integer(1L << 62)));
      limit = Expr.of(Operator.ADD, limit, skipped);
    }
    return new Expr.Cast(limit, "INTEGER");
  }
}
