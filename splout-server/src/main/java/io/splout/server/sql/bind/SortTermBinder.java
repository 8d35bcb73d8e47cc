package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Operator;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.SortTerm;
import io.splout.server.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Binds the terms of GROUP BY and ORDER BY, which may also name a result column by its number. */
final class SortTermBinder {
  private final ExpressionBinder expressions;
  private final WorkLimit work;

  SortTermBinder(ExpressionBinder expressions, WorkLimit work) {
    this.expressions = expressions;
    this.work = work;
  }

  Expr groupBy(Expr term, Scope scope) {
    Output output = numbered(term, scope.block());
    return output == null ? expressions.bindClause(term, scope) : referTo(output, term);
  }

  /** Returns the query with its ORDER BY bound, and with times put in time order. */
  Relation orderBy(Relation query, List<SortTerm> terms, @Nullable Scope outer, CteScope ctes) {
    if (terms.isEmpty()) {
      return query;
    }
    if (query.blocks().size() > 1) {
      return ofCompound(query, terms, outer, ctes);
    }
    Scope scope = new Scope(query.first(), true, outer, ctes);
    return sorted(query, SortTerm.mapAll(terms, term -> orderBy(term, scope)));
  }

  private Expr orderBy(Expr term, Scope scope) {
    Block block = scope.block();
    Output output = aliasedOrNumbered(term, block);
    Expr bound = output == null ? expressions.bind(term, scope) : referTo(output, term);
    if (output != null && TimeOrder.needsKey(output.type())) {
      // Inside a function, a number is only a number and a column hides an alias of its name.
      bound = work.copy(output.expression());
    } else if (bound instanceof Bound.ColumnRef column && hasComputedNamesake(column, block)) {
      bound = column.field().reference();
    }
    Expr key = expressions.timeOrder.sortKey(bound);
    block.expressions.add(key);
    return key;
  }

  /** In {@code SELECT 2026 ... ORDER BY "2026"}, the alias that the binder adds must not count. */
  private static boolean hasComputedNamesake(Bound.ColumnRef column, Block block) {
    return block.outputs.stream()
        .anyMatch(o -> o.field() == null && o.name().equalsIgnoreCase(column.field().name()));
  }

  private Relation ofCompound(
      Relation query, List<SortTerm> terms, @Nullable Scope outer, CteScope ctes) {
    List<SortTerm> bound = SortTerm.mapAll(terms, term -> resultColumn(query, term, outer, ctes));
    List<Integer> columns = new ArrayList<>();
    for (SortTerm term : bound) {
      columns.add(
          term.expression().withoutCollate() instanceof Bound.OutputRef ref
              ? query.first().outputs.indexOf(ref.output())
              : -1);
    }
    // The ORDER BY of a recursive query only chooses which row to continue from.
    if (query.isRecursive()
        || columns.contains(-1)
        || columns.stream().noneMatch(column -> TimeOrder.needsKey(query.type(column)))) {
      return sorted(query, bound);
    }
    // A compound can only be sorted by its own columns, so a query around it does the sorting.
    boolean distinct = query.select().isJoinedOnlyBy(Select.SetOperator.UNION);
    WrappedQuery wrapper = new WrappedQuery(distinct ? keepingDuplicates(query) : query);
    List<Expr> values = wrapper.columns();
    List<SortTerm> keys = new ArrayList<>();
    for (int i = 0; i < bound.size(); i++) {
      Expr value = withCollation(values.get(columns.get(i)), bound.get(i).expression());
      keys.add(bound.get(i).with(expressions.timeOrder.sortKey(value)));
    }
    return sorted(wrapper.select(distinct, values), keys);
  }

  /** With UNION ALL inside and DISTINCT outside, each shard can still work out its own rows. */
  private static Relation keepingDuplicates(Relation union) {
    List<Select.Core> cores = union.select().cores();
    List<Select.SetOperator> all =
        Collections.nCopies(cores.size() - 1, Select.SetOperator.UNION_ALL);
    return new Relation(
        new Select(List.of(), cores, all, List.of(), null, null), union.blocks(), false);
  }

  /** Finds the result column that a compound's term repeats, in any of the compound's parts. */
  private Expr resultColumn(Relation query, Expr term, @Nullable Scope outer, CteScope ctes) {
    Expr unmatched = null;
    SqlError mistake = null;
    for (Block block : query.blocks()) {
      Output output = aliasedOrNumbered(term, block);
      if (output == null) {
        try {
          unmatched = expressions.bind(term, new Scope(block, true, outer, ctes));
          output = repeated(unmatched, block);
        } catch (SqlError notOfThisPart) {
          mistake = mistake == null ? notOfThisPart : mistake;
        }
      }
      int column = block.outputs.indexOf(output);
      if (column >= 0 && column < Math.min(block.certainOutputs, query.first().certainOutputs)) {
        Expr number =
            new Bound.OutputRef(
                query.first().outputs.get(column),
                block.core instanceof Select.Values
                    ? term.withoutCollate()
                    : Expr.integer(column + 1));
        return withCollation(number, term);
      } else if (output != null) {
        return term;
      }
    }
    if (unmatched == null) {
      throw Objects.requireNonNull(mistake);
    }
    return unmatched;
  }

  private @Nullable Output repeated(Expr term, Block block) {
    Object wanted = Bound.identity(term.withoutCollate());
    for (Output output : block.outputs) {
      if (wanted.equals(Bound.identity(work.copy(output.expression().withoutCollate())))) {
        return output;
      }
    }
    return null;
  }

  private static Relation sorted(Relation query, List<SortTerm> terms) {
    return new Relation(query.select().withOrder(terms), query.blocks(), query.isRecursive());
  }

  private static @Nullable Output aliasedOrNumbered(Expr term, Block block) {
    if (term.withoutCollate() instanceof Expr.Name name) {
      return name.table() == null ? block.aliased(name.column()) : null;
    }
    return numbered(term, block);
  }

  /** Returns null for a number that is out of range too, which SQLite then reports. */
  private static @Nullable Output numbered(Expr term, Block block) {
    long number = signedInteger(term.withoutCollate());
    return number >= 1 && number <= block.certainOutputs
        ? block.outputs.get((int) number - 1)
        : null;
  }

  /** Returns 0 for anything but an integer literal, which may have signs before it. */
  private static long signedInteger(Expr expression) {
    if (expression.is(Operator.PLUS) || expression.is(Operator.NEGATE)) {
      return (expression.is(Operator.PLUS) ? 1 : -1) * signedInteger(expression.parts().get(0));
    }
    Long value = expression instanceof Expr.Literal literal ? Types.integerValue(literal) : null;
    return value == null ? 0 : value;
  }

  private static Expr referTo(Output output, Expr term) {
    return withCollation(new Bound.OutputRef(output, term.withoutCollate()), term);
  }

  /** Gives the value the COLLATE that the term ends in, if it has one. */
  private static Expr withCollation(Expr value, Expr term) {
    return term instanceof Expr.Collate collate
        ? new Expr.Collate(value, collate.collation())
        : value;
  }
}
