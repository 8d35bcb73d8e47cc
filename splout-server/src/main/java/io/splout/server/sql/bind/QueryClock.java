package io.splout.server.sql.bind;

import io.splout.server.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes the date functions read the QNode's clock in place of SQLite's. One statement has one
 * "now", and that must hold even when several shards and a merge each run a part of it.
 */
public final class QueryClock {
  private static final Set<String> TIME_FUNCTIONS =
      Set.of("date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff");
  private static final Map<String, String> KEYWORDS =
      Map.of("current_date", "date", "current_time", "time", "current_timestamp", "datetime");

  private QueryClock() {}

  static Expr.Call fix(Expr.Call written, Slots slots) {
    String function = written.arguments().isEmpty() ? KEYWORDS.get(written.name()) : null;
    Expr.Call call = function == null ? written : Expr.call(function);
    int first = firstTime(call);
    if (!TIME_FUNCTIONS.contains(call.name()) || call.arguments().size() < first) {
      return call;
    }
    List<Expr> arguments = new ArrayList<>(call.arguments());
    // With no time, or with only this modifier in its place, SQLite reads the clock.
    if (arguments.size() == first || startsWith(arguments.get(first), "subsec")) {
      arguments.add(first, Expr.string("now"));
    }
    for (int i = first; i < Math.min(arguments.size(), endOfTimes(call)); i++) {
      arguments.set(i, fixTime(arguments.get(i), slots));
    }
    return call.with(arguments);
  }

  private static Expr fixTime(Expr time, Slots slots) {
    if (time instanceof Expr.Parameter || startsWith(time, "now")) {
      return slots.withNowFixed(time);
    }
    if (time instanceof Expr.Call call && Set.of("coalesce", "ifnull").contains(call.name())) {
      return call.map(choice -> fixTime(choice, slots));
    }
    return time;
  }

  /** Tells whether a bound call may still read SQLite's clock, through a 'now' deep inside it. */
  public static boolean mayBeReadBy(Expr.Call call) {
    return TIME_FUNCTIONS.contains(call.name())
        && call.arguments().stream()
            .limit(endOfTimes(call))
            .skip(firstTime(call))
            .anyMatch(time -> time.contains(part -> startsWith(part, "now")));
  }

  private static int firstTime(Expr.Call call) {
    return call.name().equals("strftime") ? 1 : 0;
  }

  private static int endOfTimes(Expr.Call call) {
    return call.name().equals("timediff") ? 2 : firstTime(call) + 1;
  }

  /** Tells whether the expression is a string that starts with the word, in any letter case. */
  static boolean startsWith(Expr expression, String word) {
    return expression instanceof Expr.Literal literal
        && literal.kind() == Expr.Literal.Kind.STRING
        && literal.text().regionMatches(true, 1, word, 0, word.length());
  }
}
