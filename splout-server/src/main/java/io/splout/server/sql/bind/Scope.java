package io.splout.server.sql.bind;

import io.splout.error.Spelling;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a name is looked up. The order is SQLite's: a block's columns, then its aliases if the
 * clause may use them, and then the same in each block around it.
 *
 * @param ctes the common table expressions that a subquery in this scope can read
 */
record Scope(Block block, boolean seesAliases, @Nullable Scope outer, CteScope ctes) {
  private static final Set<String> ROW_IDS = Set.of("rowid", "_rowid_", "oid");

  /** Returns the node for what the name stands for, or null if it certainly stands for nothing. */
  @Nullable Expr resolve(Expr.Name name) {
    boolean mayBeUnlisted = false;
    for (Scope scope = this; scope != null; scope = scope.outer) {
      List<Source> candidates = scope.sourcesOf(name);
      for (Source source : candidates) {
        Field field = source.field(name.column().text());
        if (field != null) {
          // The columns of a subquery cannot be named as main.table.column.
          return new Bound.ColumnRef(
              field, source.isInlined ? new Expr.Name(null, name.table(), name.column()) : name);
        }
      }
      for (Source source : candidates) {
        if (source.open && source.kind() != Source.Kind.TABLE) {
          return new Bound.UnknownName(name);
        }
        if (source.isFiltered && ROW_IDS.contains(name.column().folded())) {
          throw RestrictedReads.refusal(
              "rowid, which also counts the rows that the token hides",
              "Use a column of the table, and LIKE in place of its search table.");
        }
        if (source.kind() != Source.Kind.DERIVED && ROW_IDS.contains(name.column().folded())) {
          return new Bound.RowId(name);
        }
        mayBeUnlisted |= source.open;
      }
      Output aliased =
          name.table() == null && scope.seesAliases ? scope.block.aliased(name.column()) : null;
      if (aliased != null) {
        return new Bound.OutputRef(aliased, name);
      }
    }
    if (name.isTruthValue()) {
      return new Expr.Literal(Expr.Literal.Kind.TRUTH, name.column().text(), -1);
    }
    return mayBeUnlisted ? new Bound.UnknownName(name) : null;
  }

  /** Adds up a measure of this block and of each block around it. */
  int count(ToIntFunction<Block> measure) {
    return measure.applyAsInt(block) + (outer == null ? 0 : outer.count(measure));
  }

  private List<Source> sourcesOf(Expr.Name name) {
    if (name.table() == null) {
      return block.sources;
    }
    String qualifier = name.table().folded();
    return block.sources.stream().filter(source -> source.qualifiers.contains(qualifier)).toList();
  }

  /** Returns a sentence that names the nearest column, or nothing if no column is in scope. */
  String suggestionFor(Expr.Name name) {
    Set<String> known = new LinkedHashSet<>();
    for (Scope scope = this; scope != null; scope = scope.outer) {
      for (Source source : scope.block.sources) {
        String prefix = name.table() == null ? "" : source.name() + ".";
        source.fields().forEach(field -> known.add(prefix + field.name()));
      }
      if (scope.seesAliases && name.table() == null) {
        scope.block.outputs.stream().filter(o -> o.isAlias).forEach(o -> known.add(o.name()));
      }
    }
    String nearest = Spelling.didYouMean(spelling(name), known);
    boolean doubleQuoted =
        name.table() == null && name.column().quoting() == Identifier.Quoting.DOUBLE;
    String quotes = " Double quotes make a name, and single quotes make a string.";
    return nearest + (doubleQuoted || nearest.matches(".*'.* .*'.*") ? quotes : "");
  }

  /** Spells a name with its qualifiers, as SQLite's messages do. */
  static String spelling(Expr.Name name) {
    return Stream.of(name.schema(), name.table(), name.column())
        .filter(Objects::nonNull)
        .map(Identifier::text)
        .collect(Collectors.joining("."));
  }
}
