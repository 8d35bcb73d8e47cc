package io.splout.server.sql.plan;

import io.splout.server.sql.bind.Bound;
import io.splout.server.sql.syntax.Expr;
import org.jspecify.annotations.Nullable;

/** Writes aliases out, for a statement whose select list is not the one that the caller wrote. */
final class Aliases {
  /** A long expression's alias may be used many times, so the nodes written out are limited. */
  private static final int MAX_NODES = 1_000_000;

  private int nodes;

  Expr expand(Expr node) {
    count();
    if (node instanceof Bound.OutputRef ref) {
      Collations.requireNone(ref.output());
      return expand(ref.output().expression());
    }
    return node.mapThroughOperators(this::expand);
  }

  @Nullable Expr expandOptional(@Nullable Expr node) {
    return node == null ? null : expand(node);
  }

  /** Returns the value by which a term of GROUP BY or ORDER BY groups or sorts. */
  Expr expandTerm(Expr term) {
    if (term.withoutCollate() instanceof Bound.OutputRef ref) {
      return Collations.apply(expand(ref.output().expression()), Collations.ofTerm(term));
    }
    if (Collations.testsLiteralForNull(term.withoutCollate())) {
      throw Unprovable.onShards();
    }
    return expand(term);
  }

  /** Counts one more node that is written out, and fails once there are too many. */
  void count() {
    if (++nodes > MAX_NODES) {
      throw Unprovable.onShards();
    }
  }
}
