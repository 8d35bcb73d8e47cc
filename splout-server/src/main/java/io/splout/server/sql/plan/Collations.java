package io.splout.server.sql.plan;

import io.splout.server.sql.bind.Bound;
import io.splout.server.sql.bind.Output;
import io.splout.server.sql.syntax.Expr;
import io.splout.server.sql.syntax.Identifier;
import io.splout.server.sql.syntax.Operator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the collation by which SQLite compares an expression's values, so that a merge can use the
 * same one. Generated tables declare none. So it is that of a COLLATE in the expression, outside
 * its subqueries, or else the default, for which these methods return null.
 */
final class Collations {
  private Collations() {}

  static @Nullable Identifier of(Expr expression) {
    Identifier found = find(expression);
    if (found != null && expression.contains(Collations::mayHideCollation)) {
      throw Unprovable.onShards();
    }
    return found;
  }

  /** Returns the collation of a term of GROUP BY or ORDER BY, which may name a result column. */
  static @Nullable Identifier ofTerm(Expr term) {
    if (term.withoutCollate() instanceof Bound.OutputRef ref) {
      return term instanceof Expr.Collate own ? own.collation() : of(ref.output().expression());
    }
    return of(term);
  }

  static Expr apply(Expr value, @Nullable Identifier collation) {
    return collation == null ? value : new Expr.Collate(value, collation);
  }

  /** SQLite gives an alias inside an expression a weaker collation than its definition has. */
  static void requireNone(Output aliased) {
    if (of(aliased.expression()) != null) {
      throw Unprovable.onShards();
    }
  }

  private static @Nullable Identifier find(Expr node) {
    if (node instanceof Bound.OutputRef ref) {
      requireNone(ref.output());
    }
    Identifier found = node instanceof Expr.Collate collate ? collate.collation() : null;
    for (Expr part : node instanceof Expr.Call call ? call.arguments() : node.parts()) {
      Identifier other = find(part);
      if (found != null && other != null && !found.folded().equals(other.folded())) {
        throw Unprovable.onShards();
      }
      found = found == null ? other : found;
    }
    return found;
  }

  /**
   * Tells whether SQLite may ignore a COLLATE inside this node. It does so within a row value. Its
   * parser also drops the left side of {@code IN ()}, and the other side of an AND with 0 or with a
   * test of a literal for NULL.
   */
  private static boolean mayHideCollation(Expr node) {
    if (node.is(Operator.ROW)) {
      return node.contains(Expr.Collate.class::isInstance);
    }
    if (node.is(Operator.IN_LIST) || node.is(Operator.NOT_IN_LIST)) {
      return node.parts().size() == 1;
    }
    if (node.is(Operator.AND)) {
      return node.parts().stream()
          .anyMatch(part -> part instanceof Expr.Literal zero && zero.text().matches("[0_xX]+"));
    }
    return testsLiteralForNull(node);
  }

  /** SQLite's parser may turn such a test into the number 0 or 1. */
  static boolean testsLiteralForNull(Expr node) {
    if (Stream.of(Operator.IS, Operator.IS_NOT, Operator.IS_NULL, Operator.NOT_NULL)
        .noneMatch(node::is)) {
      return false;
    }
    Expr tested = node.parts().get(0);
    while (tested.is(Operator.NEGATE) || tested.is(Operator.PLUS)) {
      tested = tested.parts().get(0);
    }
    return tested instanceof Expr.Literal;
  }
}
