package io.splout.server.sql.bind;

import io.splout.server.sql.postgres.function.PgFunction;
import io.splout.server.sql.syntax.Expr;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Knows which of SQLite's functions are aggregates, and what type each gives. Tests compare these
 * lists with the functions that the driver has.
 */
public final class Functions {
  private static final Set<String> AGGREGATES =
      names(
          """
          avg count max min sum total group_concat string_agg json_group_array json_group_object
          jsonb_group_array jsonb_group_object median percentile percentile_cont percentile_disc mode
          stdev variance lower_quartile upper_quartile
          """);

  /** The functions whose result has the same type whatever their arguments are. */
  private static final Map<ValueType, Set<String>> BY_TYPE =
      Map.of(
          ValueType.INTEGER,
          names(
              """
              count row_number rank dense_rank ntile length octet_length instr unicode sign random
              json_array_length json_error_position charindex difference
              """),
          ValueType.REAL,
          names(
              """
              avg total median percentile percentile_cont percentile_disc stdev variance percent_rank
              cume_dist round julianday acos acosh asin asinh atan atan2 atanh cos cosh degrees exp ln
              log log10 log2 mod pi pow power radians sin sinh sqrt tan tanh bm25
              """),
          ValueType.TEXT,
          names(
              """
              group_concat string_agg char concat concat_ws format printf hex lower upper ltrim rtrim
              trim replace quote typeof unistr unistr_quote sqlite_version strftime time timediff json_type
              highlight snippet leftstr rightstr padl padr padc proper replicate reverse strfilter
              """),
          ValueType.JSON,
          names(
              """
              json json_array json_object json_insert json_replace json_set json_remove json_patch
              json_array_insert json_pretty json_quote json_group_array json_group_object
              """),
          ValueType.BLOB,
          names(
              """
              randomblob zeroblob unhex jsonb jsonb_array jsonb_object jsonb_group_array
              jsonb_group_object
              """),
          ValueType.CONDITION,
          names("like glob json_valid"),
          ValueType.SQLITE_DATE,
          names("date"));

  /** The functions whose result has a type that depends on their arguments. */
  private static final Set<String> BY_ARGUMENTS =
      names(
          """
          coalesce ifnull min max iif if lag lead nullif likely unlikely likelihood first_value
          last_value nth_value sum abs ceil ceiling floor trunc substr substring datetime unixepoch
          """);

  private Functions() {}

  /** Returns the name of every function of which something is known. */
  static Set<String> listed() {
    Set<String> all = new HashSet<>(AGGREGATES);
    all.addAll(BY_ARGUMENTS);
    BY_TYPE.values().forEach(all::addAll);
    return all;
  }

  private static Set<String> names(String text) {
    return Set.of(text.strip().split("\\s+"));
  }

  /** Tells whether the call aggregates the rows of a group, which a window function does not. */
  public static boolean isAggregate(Expr.Call call) {
    return call.window() == null
        && AGGREGATES.contains(call.name())
        && !(isMinOrMax(call) && call.arguments().size() > 1);
  }

  public static boolean isMinOrMax(Expr.Call call) {
    return call.name().equals("min") || call.name().equals("max");
  }

  /** Returns the type of a bound call's result. */
  static ValueType resultOf(Expr.Call call) {
    String name = call.name();
    if (name.equals(PgFunction.TIME_FUNCTION)) {
      return ValueType.UTC_TIMESTAMP;
    }
    for (Map.Entry<ValueType, Set<String>> entry : BY_TYPE.entrySet()) {
      if (entry.getValue().contains(name)) {
        return entry.getKey();
      }
    }
    List<Expr> arguments = call.arguments();
    if (arguments.isEmpty() || !BY_ARGUMENTS.contains(name)) {
      return ValueType.ANY;
    }
    Expr first = arguments.get(0);
    return switch (name) {
      case "coalesce", "ifnull", "min", "max" -> Types.commonOf(arguments);
      case "iif", "if" -> Types.commonOf(Types.caseResults(arguments, 0));
      case "lag", "lead" ->
          Types.commonOf(arguments.size() > 2 ? List.of(first, arguments.get(2)) : List.of(first));
      case "nullif", "likely", "unlikely", "likelihood", "first_value", "last_value", "nth_value" ->
          Types.of(first);
      case "sum", "abs", "ceil", "ceiling", "floor", "trunc" -> Types.asNumber(Types.of(first));
      case "substr", "substring" -> partOf(Types.of(first));
      case "datetime" ->
          mayHaveFraction(call) ? ValueType.MIXED_TIMESTAMP : ValueType.SQLITE_DATETIME;
      case "unixepoch" -> mayHaveFraction(call) ? ValueType.ANY : ValueType.INTEGER;
      default -> ValueType.ANY;
    };
  }

  /** A part of a blob is a blob. */
  private static ValueType partOf(ValueType argument) {
    if (argument == ValueType.BLOB) {
      return ValueType.BLOB;
    }
    return argument.resultType() == ResultType.ANY ? ValueType.ANY : ValueType.TEXT;
  }

  private static boolean mayHaveFraction(Expr.Call call) {
    return call.arguments().stream()
        .skip(1)
        .anyMatch(
            modifier ->
                !(modifier instanceof Expr.Literal) || QueryClock.startsWith(modifier, "subsec"));
  }
}
