package io.splout.server.sql.plan;

import io.splout.server.sql.bind.Block;
import io.splout.server.sql.bind.Bound;
import io.splout.server.sql.bind.Field;
import io.splout.server.sql.bind.Relation;
import io.splout.server.sql.bind.Source;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Operator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says which subqueries can run by themselves, and how much of each one's result is needed. */
final class Subqueries {
  /** How much of a query's result its reader needs. */
  enum Need {
    /** Every row, and the result goes to the caller. */
    ANSWER,
    EVERY_ROW,
    /** Every row, from result columns that are the same kinds of expression as the query's. */
    SAME_EXPRESSIONS,
    DISTINCT_ROWS,
    FIRST_ROW,
    /** Only whether there is a row. */
    ANY_ROW
  }

  private final QueryBlocks blocks;
  private final Map<Relation, Need> needs = new HashMap<>();

  /** The subqueries that stand in {@code key IN (SELECT key ...)}. */
  private final Set<Relation> testingKeys = new HashSet<>();

  /** For each block, the sources and result columns outside it that it refers to. */
  private final Map<Block, Set<Object>> outerReferences = new HashMap<>();

  Subqueries(QueryBlocks blocks, Equalities equalities) {
    this.blocks = blocks;
    blocks.find(Expr.Operation.class).forEach(operation -> noteUse(operation, equalities));
  }

  private void noteUse(Expr.Operation operation, Equalities equalities) {
    List<Expr> operands = operation.operands();
    if (!(operands.get(operands.size() - 1) instanceof Bound.Subquery subquery)) {
      return;
    }
    Relation relation = subquery.relation();
    if (operation.is(Operator.EXISTS)) {
      needs.put(relation, Need.ANY_ROW);
    } else if (operation.is(Operator.IN_QUERY) || operation.is(Operator.NOT_IN_QUERY)) {
      needs.put(relation, Need.DISTINCT_ROWS);
      Field outer = Bound.fieldOf(operands.get(0));
      Field inner = relation.first().outputs().get(0).field();
      if (placesRow(outer)
          && inner != null
          && placesRow(inner)
          && equalities.equalTo(inner).contains(outer)) {
        testingKeys.add(relation);
      }
    }
  }

  /** Tells whether the field's value alone decides which shard holds its row. */
  private static boolean placesRow(@Nullable Field field) {
    return field != null && (field.isRowId() || field.source().key().equals(List.of(field)));
  }

  Need needOf(Relation subquery) {
    return needs.getOrDefault(subquery, Need.FIRST_ROW);
  }

  /**
   * Tells whether the subquery of an expression runs as a stage of its own, whose result is sent to
   * the shards. In {@code key IN (SELECT key ...)}, each shard already has the rows that it needs.
   */
  boolean runsFirst(Relation subquery) {
    return blocks.isPartitioned(subquery)
        && isIndependent(subquery)
        && !mustStayInPlace(subquery)
        && !testingKeys.contains(subquery);
  }

  /**
   * Directly under EXISTS, SQLite ignores a DISTINCT, so an OFFSET there counts the repeats too.
   */
  boolean mustStayInPlace(Relation subquery) {
    return needOf(subquery) == Need.ANY_ROW && subquery.select().offset() != null;
  }

  /** Tells whether the query refers to nothing in the queries around it. */
  boolean isIndependent(Relation relation) {
    return outerReferences(relation).isEmpty();
  }

  private Set<Object> outerReferences(Relation relation) {
    Set<Object> found = new HashSet<>();
    relation.blocks().forEach(block -> found.addAll(outerReferences(block)));
    // A recursive query's use of itself is a source in one of its own blocks.
    if (relation.isRecursive()) {
      relation.blocks().forEach(block -> block.sources().forEach(found::remove));
    }
    return found;
  }

  private Set<Object> outerReferences(Block block) {
    Set<Object> known = outerReferences.get(block);
    if (known != null) {
      return known;
    }
    Set<Object> found = new HashSet<>();
    block.find(Bound.ColumnRef.class).forEach(column -> found.add(column.field().source()));
    block.find(Bound.OutputRef.class).forEach(alias -> found.add(alias.output()));
    for (Relation subquery : blocks.subqueriesOf(block)) {
      found.addAll(outerReferences(subquery));
    }
    block.outputs().forEach(found::remove);
    for (Source source : block.sources()) {
      if (source.derived() != null) {
        found.addAll(outerReferences(source.derived()));
      }
      if (source.kind() == Source.Kind.RECURSION) {
        found.add(source);
      } else {
        found.remove(source);
      }
    }
    outerReferences.put(block, found);
    return found;
  }
}
