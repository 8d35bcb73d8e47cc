package io.splout.hadoop.input.hive;

import static io.splout.hadoop.input.Constant.NULL_PARTITION;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Applies SQL's rule for NULL to a 'hiveFilter'. The metastore stores a NULL partition value as a
 * placeholder and compares that as ordinary text, whereas in SQL no comparison with NULL is true.
 */
final class PartitionFilter {

  /** A token is a quoted string, a bracket or comma, an operator, or a word. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "\"(?:\\\\.|[^\"\\\\])*+\"|'(?:\\\\.|[^'\\\\])*+'|[(),]|[<>=!]+|[^\\s(),\"'<>=!]+");

  private PartitionFilter() {}

  /**
   * Returns the filter that remains when every comparison of the given columns is false, or nothing
   * if the whole filter is then false. A comparison that spells out the placeholder is kept, since
   * that is how a user asks for the NULL partition.
   *
   * @param filter a filter that the metastore has accepted
   * @param nullColumns the names of the partition columns that are NULL, in lower case
   */
  static Optional<String> whereNull(String filter, Set<String> nullColumns) {
    return prune(TOKEN.matcher(filter).results().map(MatchResult::group).toList(), nullColumns);
  }

  private static Optional<String> prune(List<String> tokens, Set<String> nullColumns) {
    for (String operator : List.of("or", "and")) {
      List<List<String>> operands = split(tokens, operator);
      if (operands.size() > 1) {
        List<String> kept =
            operands.stream().flatMap(operand -> prune(operand, nullColumns).stream()).toList();
        boolean isFalse = operator.equals("or") ? kept.isEmpty() : kept.size() < operands.size();
        return isFalse
            ? Optional.empty()
            : Optional.of("(" + String.join(" " + operator + " ", kept) + ")");
      }
    }
    if (isBracketed(tokens)) {
      return prune(tokens.subList(1, tokens.size() - 1), nullColumns);
    }
    String comparison = String.join(" ", tokens);
    boolean comparesNull =
        tokens.stream()
            .anyMatch(word -> nullColumns.contains(word.replace("`", "").toLowerCase(Locale.ROOT)));
    return comparesNull && !comparison.contains(NULL_PARTITION)
        ? Optional.empty()
        : Optional.of(comparison);
  }

  /** Splits at an operator that is outside all brackets and is not the "and" of a "between". */
  private static List<List<String>> split(List<String> tokens, String operator) {
    List<List<String>> operands = new ArrayList<>();
    int start = 0;
    int depth = 0;
    boolean inBetween = false;
    for (int i = 0; i < tokens.size(); i++) {
      String token = tokens.get(i);
      depth += depthChange(token);
      if (token.equalsIgnoreCase("between")) {
        inBetween = true;
      } else if (inBetween && token.equalsIgnoreCase("and")) {
        inBetween = false;
      } else if (depth == 0 && token.equalsIgnoreCase(operator)) {
        operands.add(tokens.subList(start, i));
        start = i + 1;
      }
    }
    operands.add(tokens.subList(start, tokens.size()));
    return operands;
  }

  /** Whether the first token opens a bracket that only the last token closes. */
  private static boolean isBracketed(List<String> tokens) {
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      depth += depthChange(tokens.get(i));
      if (depth == 0) {
        return i > 0 && i == tokens.size() - 1;
      }
    }
    return false;
  }

  private static int depthChange(String token) {
    return switch (token) {
      case "(" -> 1;
      case ")" -> -1;
      default -> 0;
    };
  }
}
