package io.splout.server.sql.plan;

import io.splout.server.sql.bind.Bound;
import io.splout.server.sql.bind.Field;
import io.splout.server.sql.bind.Functions;
import io.splout.server.sql.bind.Output;
import io.splout.server.sql.bind.Relation;
import io.splout.server.sql.bind.ResultType;
import io.splout.server.sql.bind.Types;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.ResultColumn;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.SortTerm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Plans a query whose groups span shards. Each shard sends its share of each group: the partial
 * aggregates, and from one of its rows the columns that the query uses outside aggregates. The
 * merge is the query's own select list, HAVING and ORDER BY over those.
 *
 * <p>Beside a single min or max, SQLite takes such columns from the row that has the extreme value.
 * That holds in both stages, since neither has any min or max that the query lacks.
 */
final class GroupMerge {
  private static final Set<String> COMBINABLE =
      Set.of("count", "sum", "total", "avg", "min", "max");

  private final Relation relation;
  private final Select.Query query;
  private final Aliases aliases = new Aliases();

  /**
   * Whether every DISTINCT aggregate is over the partition key. No key lies on two shards, so the
   * shards' results can then simply be added up.
   */
  private final boolean distinctOnKeysOnly;

  private final Map<Object, Integer> sentByIdentity = new HashMap<>();
  private final List<ResultColumn> sent = new ArrayList<>();
  private final List<String> sentTypes = new ArrayList<>();
  private final List<Expr> shardGroups = new ArrayList<>();

  /**
   * Whether the shards send a value that {@linkplain StageColumns#mayHaveJsonMark may lose its JSON
   * mark}.
   */
  private boolean mayLoseJsonMark;

  private boolean embedsJson;

  private final String table;
  private final Subqueries subqueries;
  private final boolean wideSums;

  GroupMerge(
      Relation relation, String table, Locality locality, Subqueries subqueries, boolean wideSums) {
    Unprovable.unless(locality.isGrouped());
    this.table = table;
    this.wideSums = wideSums;
    this.subqueries = subqueries;
    this.relation = relation;
    query = (Select.Query) relation.first().core();
    distinctOnKeysOnly =
        relation.first().find(Expr.Call.class).stream()
            .filter(GroupMerge::countsDistinct)
            .flatMap(call -> call.arguments().stream())
            .allMatch(argument -> locality.holdKey(List.of(argument)));
  }

  TwoStages plan() {
    Select select = relation.select();
    List<Output> outputs = relation.first().outputs();
    List<Expr> groups =
        Expr.mapAll(
            query.groupBy(),
            term -> Collations.apply(groupBy(aliases.expandTerm(term)), Collations.ofTerm(term)));
    List<Expr> columns = outputs.stream().map(output -> merged(output.expression())).toList();
    Expr having = query.having() == null ? null : merged(query.having());
    List<SortTerm> order = SortTerm.mapAll(select.orderBy(), term -> sortValue(term, outputs));
    List<Select.NamedWindow> windows =
        query.windows().stream().map(window -> window.map(this::merged)).toList();
    Unprovable.unless(!(embedsJson && mayLoseJsonMark) && !sent.isEmpty());
    Select merge =
        Select.of(TwoStages.from(table, query.distinct(), columns, groups, having, windows))
            .withOrder(order)
            .withLimit(select.limit(), select.offset());
    return new TwoStages(
        Select.of(part()),
        TwoStages.table(
            table,
            sentTypes,
            "the groups of each shard. Filter the rows, or group by fewer values"),
        merge);
  }

  private Expr sortValue(Expr term, List<Output> outputs) {
    // The coalesce keeps a term from turning into a column's number once its alias is written out.
    Expr value =
        term.withoutCollate() instanceof Bound.OutputRef ref
            ? Expr.integer(outputs.indexOf(ref.output()) + 1L)
            : Expr.call("coalesce", merged(aliases.expandTerm(term)), Expr.Literal.NULL);
    return Collations.apply(value, Collations.ofTerm(term));
  }

  private Select.Query part() {
    List<Join> from = new ArrayList<>();
    for (Join join : query.from()) {
      Join.Table rows = join.table();
      if (rows instanceof Join.Named named && named.arguments() != null) {
        rows = named.withArguments(Expr.mapAll(named.arguments(), aliases::expand));
      }
      from.add(join.with(rows, aliases.expandOptional(join.on())));
    }
    // A shard without rows must not send a row of NULLs for the merge to take columns from.
    Expr having =
        shardGroups.isEmpty()
            ? Expr.of(Operator.GREATER, Expr.call("count"), Expr.integer(0))
            : null;
    return new Select.Query(
        false, sent, from, aliases.expandOptional(query.where()), shardGroups, having, List.of());
  }

  /** Returns the expression as the merge works it out from what the shards send. */
  private Expr merged(Expr node) {
    aliases.count();
    if (node instanceof Bound.ColumnRef column) {
      return carried(column.field());
    } else if (node instanceof Bound.OutputRef ref) {
      Collations.requireNone(ref.output());
      return merged(ref.output().expression());
    } else if (node instanceof Bound.Subquery subquery) {
      Unprovable.unless(subqueries.isIndependent(subquery.relation()));
    } else if (node instanceof Expr.Call call) {
      if (Functions.isAggregate(call)) {
        return combined(call);
      }
      embedsJson |= StageColumns.embedsJson(call);
    }
    return node.mapThroughOperators(this::merged);
  }

  /** A column keeps its affinity, so that comparisons in the merge convert what they would have. */
  private Expr carried(Field field) {
    String affinity = field.affinity();
    if (affinity == null) {
      throw Unprovable.onShards();
    }
    mayLoseJsonMark |= StageColumns.mayHaveJsonMark(field.reference());
    Expr column = TwoStages.partColumn(send(field.reference(), affinity));
    return affinity.equals(Field.NO_AFFINITY) ? Expr.of(Operator.PLUS, column) : column;
  }

  private static boolean countsDistinct(Expr.Call call) {
    return call.distinct() && !Functions.isMinOrMax(call);
  }

  /** Returns the aggregate as the merge puts it together from the shards' partial ones. */
  private Expr combined(Expr.Call written) {
    if (!COMBINABLE.contains(written.name())) {
      throw Unprovable.onShards();
    }
    Expr.Call call = (Expr.Call) aliases.expand(written);
    Expr argument = call.arguments().isEmpty() ? Expr.Literal.NULL : call.arguments().get(0);
    Identifier collation = Collations.of(argument);
    mayLoseJsonMark |= Functions.isMinOrMax(call) && StageColumns.mayHaveJsonMark(argument);
    if (countsDistinct(call) && !distinctOnKeysOnly) {
      // The shards send each distinct value as a group of its own, and the merge aggregates those.
      Expr value = Collations.apply(groupBy(argument), collation);
      Expr filter =
          call.filter() == null
              ? null
              : groupBy(Expr.of(Operator.CASE, call.filter(), Expr.integer(1), Expr.integer(0)));
      return new Expr.Call(call.function(), true, List.of(value), List.of(), filter, null);
    }
    if (wideSums
        && call.name().equals("sum")
        && !call.distinct()
        && Types.of(argument).resultType() == ResultType.INTEGER) {
      return WideSum.of(
          argument,
          (function, value) ->
              partial(
                  function,
                  new Expr.Call(
                      call.function(), false, List.of(value), List.of(), call.filter(), null)));
    }
    Expr part = partial(call.name().equals("avg") ? "total" : call.name(), call);
    Expr parts = Expr.call("count", part);
    // Infinities of both signs add up to NULL, which must not pass for a shard without values.
    return switch (call.name()) {
      case "count" -> Expr.call("coalesce", Expr.call("sum", part), Expr.integer(0));
      case "sum" -> {
        if (Types.of(argument).resultType() == ResultType.INTEGER
            && argument instanceof Bound.ColumnRef) {
          yield Expr.call("sum", part);
        }
        Expr hasValues = Expr.of(Operator.GREATER, partial("count", call), Expr.integer(0));
        yield ifEqual(parts, Expr.call("total", hasValues), Expr.call("sum", part));
      }
      case "total" -> ifEqual(parts, Expr.call("count"), Expr.call("total", part));
      case "avg" -> {
        Expr count = Expr.call("sum", partial("count", call));
        Expr mean = Expr.of(Operator.DIVIDE, Expr.call("total", part), count);
        yield ifEqual(parts, Expr.call("count"), mean);
      }
      default -> Expr.call(call.name(), Collations.apply(part, collation));
    };
  }

  private static Expr ifEqual(Expr one, Expr other, Expr result) {
    return Expr.of(Operator.CASE, Expr.of(Operator.EQUAL, one, other), result, Expr.Literal.NULL);
  }

  /** Has each shard apply a function to the rows that the aggregate takes. */
  private Expr partial(String function, Expr.Call aggregate) {
    Expr call =
        new Expr.Call(
            Identifier.of(function),
            countsDistinct(aggregate),
            aggregate.arguments(),
            List.of(),
            aggregate.filter(),
            null);
    return TwoStages.partColumn(send(call, ""));
  }

  /** Has each shard group by the value and send it. */
  private Expr groupBy(Expr value) {
    int column = send(value, "");
    shardGroups.add(Expr.integer(column + 1L));
    return TwoStages.partColumn(column);
  }

  /** Returns the column of the shards' rows that holds the value, and adds one if need be. */
  private int send(Expr value, String type) {
    return sentByIdentity.computeIfAbsent(
        List.of(Bound.identity(value), type),
        unsent -> {
          sent.add(ResultColumn.of(value));
          sentTypes.add(type);
          return sent.size() - 1;
        });
  }
}
