package io.splout.server.sql.plan;

import io.splout.server.sql.bind.Block;
import io.splout.server.sql.bind.Bound;
import io.splout.server.sql.bind.Field;
import io.splout.server.sql.bind.Functions;
import io.splout.server.sql.bind.Output;
import io.splout.server.sql.bind.Relation;
import io.splout.server.sql.bind.Source;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Join;
import io.splout.server.sql.syntax.Select;
import io.splout.server.sql.syntax.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The proof that each row which a block's FROM and WHERE produce is produced on exactly one shard.
 * Each such row comes from one row of the block's first partitioned source, which is called its
 * anchor. If every other partitioned table is tied to the anchor's key, then the anchor's shard
 * holds everything that the row needs.
 */
final class Locality {
  /** Proves the locality of the blocks of one query. */
  static final class Prover {
    private final QueryBlocks blocks;
    private final Equalities equalities;

    /** The keys of the subqueries proven so far. Each level of a query asks for them again. */
    private final Map<Source, List<Set<Field>>> keys = new HashMap<>();

    Prover(QueryBlocks blocks, Equalities equalities) {
      this.blocks = blocks;
      this.equalities = equalities;
    }

    /** Returns the proof, or throws {@link Unprovable}. */
    Locality prove(Block block) {
      Locality locality = proveOutermost(block);
      Unprovable.unless(locality.anchor.joinType() != Join.Type.LEFT);
      return locality;
    }

    /** Also accepts an anchor that is joined by LEFT JOIN, which needs {@link UnmatchedRows}. */
    Locality proveOutermost(Block block) {
      Source anchor =
          block.sources().stream()
              .filter(blocks::isPartitioned)
              .findFirst()
              .orElseThrow(Unprovable::onShards);
      Unprovable.unless(!QueryBlocks.hasRightJoin(block));
      Locality locality = new Locality(this, block, anchor, keyOf(anchor));
      for (Source source : block.sources()) {
        Unprovable.unless(source.equals(anchor) || locality.isLocal(source));
      }
      Unprovable.unless(blocks.subqueriesOf(block).stream().allMatch(locality::isLocal));
      return locality;
    }

    /**
     * Fails unless the compound is one kind of UNION, of parts whose rows each lie on one shard.
     */
    void requireUnionOfRows(Relation compound) {
      Select select = compound.select();
      Unprovable.unless(
          select.isJoinedOnlyBy(Select.SetOperator.UNION_ALL)
              || select.isJoinedOnlyBy(Select.SetOperator.UNION));
      Unprovable.unless(!PlanRequirements.isCollated(compound));
      for (Block block : compound.blocks()) {
        Unprovable.unless(prove(block).isRowByRow());
      }
    }

    /**
     * Returns, for each field of the key, the source's columns that hold it. It fails unless each
     * of the source's rows is found on one shard, as a partitioned table's rows are.
     */
    private List<Set<Field>> keyOf(Source source) {
      if (source.derived() == null) {
        return source.key().stream().map(Set::of).toList();
      }
      List<Set<Field>> known = keys.get(source);
      if (known == null) {
        known = keyOf(source, source.derived());
        keys.put(source, known);
      }
      return known;
    }

    private List<Set<Field>> keyOf(Source source, Relation relation) {
      Select select = relation.select();
      // SQLite hands sorted rows on in their order, and an outer LIMIT then takes the first.
      Unprovable.unless(
          !relation.isRecursive()
              && select.isJoinedOnlyBy(Select.SetOperator.UNION_ALL)
              && select.limit() == null
              && select.orderBy().isEmpty());
      List<Set<Field>> common = null;
      for (Block part : relation.blocks()) {
        Locality inner = prove(part);
        Unprovable.unless(inner.isRowByRow());
        List<Set<Field>> passedOn = inner.keyIn(source);
        for (int i = 0; common != null && i < passedOn.size(); i++) {
          passedOn.get(i).retainAll(i < common.size() ? common.get(i) : Set.of());
        }
        common = passedOn;
      }
      return Objects.requireNonNull(common).stream().anyMatch(Set::isEmpty) ? List.of() : common;
    }
  }

  private final Prover prover;
  private final Block block;
  private final Select.Query query;
  private final Source anchor;

  /** For each field of the key, the anchor's columns that hold it. Empty if a field has none. */
  private final List<Set<Field>> key;

  private Locality(Prover prover, Block block, Source anchor, List<Set<Field>> key) {
    this.anchor = anchor;
    this.prover = prover;
    this.block = block;
    this.query = (Select.Query) block.core();
    this.key = key;
  }

  Source anchor() {
    return anchor;
  }

  boolean isGrouped() {
    return !query.groupBy().isEmpty()
        || block.find(Expr.Call.class).stream().anyMatch(Functions::isAggregate);
  }

  /** Tells whether each group and each window, if the block has any, lies on one shard. */
  boolean rowsAreWhole() {
    return (!isGrouped() || holdKey(query.groupBy()))
        && block.find(Expr.Call.class).stream()
            .map(Expr.Call::window)
            .allMatch(window -> window == null || holdKey(partitionOf(window)));
  }

  /** A window that builds on a named one has that one's partition. Longer chains count as none. */
  private List<Expr> partitionOf(Window window) {
    if (window instanceof Window.Definition own && own.base() == null) {
      return own.partitionBy();
    }
    Identifier name =
        window instanceof Window.Definition own ? own.base() : ((Window.Reference) window).name();
    String folded = Objects.requireNonNull(name).folded();
    List<Select.NamedWindow> named =
        query.windows().stream().filter(other -> other.name().folded().equals(folded)).toList();
    return named.size() == 1 ? named.get(0).definition().partitionBy() : List.of();
  }

  /** Tells whether the block's result is just the results of all shards, put together. */
  boolean isRowByRow() {
    return rowsAreWhole()
        && (!query.distinct()
            || holdKey(block.outputs().stream().map(Output::expression).toList()));
  }

  /** Tells whether rows that agree on these expressions lie on one shard. */
  boolean holdKey(List<Expr> expressions) {
    return !key.isEmpty()
        && key.stream().allMatch(part -> expressions.stream().anyMatch(e -> holds(e, part)));
  }

  /** A left join's columns do not count, since their NULL stands for the keys of many shards. */
  private boolean holds(Expr expression, Set<Field> keyPart) {
    Field field = Bound.fieldOf(expression);
    return field != null && field.source().joinType() != Join.Type.LEFT && isTied(field, keyPart);
  }

  private boolean isTied(Field field, Set<Field> keyPart) {
    return prover.equalities.equalTo(field).stream().anyMatch(keyPart::contains);
  }

  private boolean isLocal(Relation relation) {
    for (Block inner : relation.blocks()) {
      for (Source source : inner.sources()) {
        if (!isLocal(source)) {
          return false;
        }
      }
      for (Relation subquery : prover.blocks.subqueriesOf(inner)) {
        if (!isLocal(subquery)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Tells whether the anchor's shard has all the source's rows that matter. */
  private boolean isLocal(Source source) {
    if (!prover.blocks.isPartitioned(source)
        || (source.derived() != null && isLocal(source.derived()))) {
      return true;
    }
    List<Set<Field>> own = prover.keyOf(source);
    boolean tied = !key.isEmpty() && own.size() == key.size();
    for (int i = 0; tied && i < key.size(); i++) {
      Set<Field> part = key.get(i);
      tied = own.get(i).stream().anyMatch(field -> isTied(field, part));
    }
    return tied;
  }

  /** Returns the key as columns of the source whose rows this block gives. */
  private List<Set<Field>> keyIn(Source source) {
    List<Set<Field>> passedOn = new ArrayList<>();
    for (Set<Field> part : key) {
      Set<Field> fields = new HashSet<>();
      for (int i = 0; i < Math.min(block.outputs().size(), source.fields().size()); i++) {
        if (holds(block.outputs().get(i).expression(), part)) {
          fields.add(source.fields().get(i));
        }
      }
      passedOn.add(fields);
    }
    return passedOn;
  }
}
