package io.splout.server.sql.plan;

import io.splout.manifest.Manifest;
import io.splout.server.sql.bind.Block;
import io.splout.server.sql.bind.Bound;
import io.splout.server.sql.bind.Field;
import io.splout.server.sql.bind.Functions;
import io.splout.server.sql.bind.Output;
import io.splout.server.sql.bind.QueryClock;
import io.splout.server.sql.bind.Relation;
import io.splout.server.sql.bind.Source;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Select;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Checks what each kind of plan requires of a query and of its subqueries. A check that fails
 * throws {@link Unprovable}.
 */
final class PlanRequirements {
  private PlanRequirements() {}

  /** Fails if the query's conditions could not tell where its rows are. */
  static void requireRoutable(QueryBlocks blocks, TablespaceSchema schema) {
    blocks.sources().forEach(source -> requireKnownPlace(source, schema));
    Optional<Bound.RowId> rowId = blocks.find(Bound.RowId.class).findFirst();
    if (rowId.isPresent()) {
      throw Unprovable.anywhere(
          "each shard numbers its rows by itself, so %s differs"
              .formatted(rowId.get().written().column().folded()));
    }
  }

  private static void requireKnownPlace(Source source, TablespaceSchema schema) {
    switch (source.kind()) {
      case TABLE -> requireProven(Objects.requireNonNull(source.table()));
      case CATALOG -> requireOneSchema(schema);
      case UNDECLARED -> {
        requireManifest(schema);
        throw Unprovable.anywhere(
            "the manifest does not say where the rows of '%.100s' lie".formatted(source.name()));
      }
      case DERIVED, RECURSION, FUNCTION -> {}
    }
  }

  /** Fails unless every shard is certain to have the same tables. */
  static void requireOneSchema(TablespaceSchema schema) {
    requireManifest(schema);
    schema.tables().forEach(PlanRequirements::requireProven);
  }

  private static void requireManifest(TablespaceSchema schema) {
    if (schema.tables().isEmpty()) {
      throw Unprovable.anywhere(
          "the tablespace has no manifest, which says where rows lie and which generate writes");
    }
  }

  private static void requireProven(Manifest.Table table) {
    if (!table.proven()) {
      throw Unprovable.anywhere(
          "a JavaScript key or a descriptor's statement may have placed the rows of '%s' anywhere"
              .formatted(table.name()));
    }
  }

  /** Fails for what even the QNode could not answer with all the rows in hand. */
  static void requireStageable(QueryBlocks blocks, Relation query) {
    if (blocks.sources().anyMatch(source -> source.kind() == Source.Kind.CATALOG)) {
      throw Unprovable.acrossShards(
          "it reads both the schema and a partitioned table", "Ask for each by itself.");
    }
    for (Block block : blocks.all()) {
      if (!query.blocks().contains(block)
          && block.find(Expr.Call.class).stream().anyMatch(PlanRequirements::isRandom)) {
        throw Unprovable.acrossShards(
            "a subquery or a WITH table calls random()", "Call it in the outermost SELECT.");
      }
    }
  }

  /** Fails for what the shards could not each work out for their own rows. */
  static void requireMergeable(QueryBlocks blocks, Relation query) {
    for (Block block : blocks.all()) {
      Set<Output> own = new HashSet<>(block.outputs());
      Unprovable.unless(
          !QueryBlocks.hasIrregularJoin(block)
              && block.find(Bound.OutputRef.class).stream().allMatch(r -> own.contains(r.output()))
              && (block.core() instanceof Select.Query
                  || block.find(Expr.Collate.class).isEmpty()));
      for (Expr.Call call : block.find(Expr.Call.class)) {
        Unprovable.unless(isRepeatable(call));
        Unprovable.unless(
            !Functions.isAggregate(call) || query.blocks().contains(block) || isOwn(call, block));
      }
    }
    Unprovable.unless(!hasCollatedTable(blocks));
  }

  /** Tells whether a subquery in a FROM clause, or a WITH table, has a column with a COLLATE. */
  static boolean hasCollatedTable(QueryBlocks blocks) {
    return blocks.sources().map(Source::derived).anyMatch(rows -> rows != null && isCollated(rows));
  }

  /** Tells whether the call gives the same result wherever it runs. */
  static boolean isRepeatable(Expr.Call call) {
    return !isRandom(call) && !QueryClock.mayBeReadBy(call);
  }

  private static boolean isRandom(Expr.Call call) {
    return call.name().equals("random") || call.name().equals("randomblob");
  }

  /** In SQL, an aggregate that uses only an outer query's columns belongs to that outer query. */
  private static boolean isOwn(Expr.Call aggregate, Block block) {
    return !aggregate.contains(
            part -> Bound.fieldOf(part) != null || part instanceof Bound.Subquery)
        || aggregate.contains(
            part -> {
              Field field = Bound.fieldOf(part);
              return field != null && block.sources().contains(field.source());
            });
  }

  /** Tells whether one of the query's result columns has a COLLATE. */
  static boolean isCollated(Relation relation) {
    return relation.blocks().stream()
        .flatMap(block -> block.outputs().stream())
        .anyMatch(output -> output.expression().contains(Expr.Collate.class::isInstance));
  }
}
