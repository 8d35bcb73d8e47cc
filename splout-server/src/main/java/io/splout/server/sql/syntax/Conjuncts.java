package io.splout.server.sql.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits a condition at its outermost ANDs, and joins such terms again. */
public final class Conjuncts {
  private Conjuncts() {}

  public static List<Expr> of(@Nullable Expr condition) {
    List<Expr> terms = new ArrayList<>();
    Deque<Expr> unread = new ArrayDeque<>(condition == null ? List.of() : List.of(condition));
    while (!unread.isEmpty()) {
      Expr next = unread.pop();
      if (next.is(Operator.AND)) {
        unread.push(next.parts().get(1));
        unread.push(next.parts().get(0));
      } else {
        terms.add(next);
      }
    }
    return terms;
  }

  public static @Nullable Expr join(List<Expr> terms) {
    return terms.stream().reduce((left, right) -> Expr.of(Operator.AND, left, right)).orElse(null);
  }

  public static Select.Query addTo(Select.Query query, Expr term) {
    Expr where = query.where();
    return query.withRows(query.from(), where == null ? term : Expr.of(Operator.AND, where, term));
  }
}
