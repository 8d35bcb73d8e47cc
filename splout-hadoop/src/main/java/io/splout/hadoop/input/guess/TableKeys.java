package io.splout.hadoop.input.guess;

import static java.util.stream.Collectors.joining;

import io.splout.error.SploutException;
import io.splout.hadoop.row.BadValueException;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the key of each of several tables. {@code --key COLUMN} applies to every table that has the
 * column, and {@code --key TABLE.COLUMN} to that table alone.
 */
final class TableKeys {
  private final Map<TableGuess, List<String>> keys = new HashMap<>();

  TableKeys(List<String> given, List<TableGuess> tables) throws IOException {
    List<String> words = KeyColumns.words(given);
    List<String> common =
        words.stream()
            .filter(word -> tables.stream().noneMatch(table -> isOf(table, word)))
            .toList();
    boolean commonIsUsed = false;
    for (TableGuess table : tables) {
      List<String> own =
          words.stream()
              .filter(word -> isOf(table, word))
              .map(word -> word.substring(table.name().length() + 1))
              .toList();
      List<String> key = find(own.isEmpty() ? common : own, table);
      if (key.isEmpty() && !own.isEmpty()) {
        throw refusal(
            "--key %s.%s is no column.".formatted(table.name(), String.join(",", own)),
            List.of(table));
      }
      commonIsUsed |= own.isEmpty() && !key.isEmpty();
      keys.put(table, key);
    }
    if (words.isEmpty()) {
      throw refusal("Give --key COLUMN: the column that rows are looked up by.", tables);
    } else if (!common.isEmpty() && !commonIsUsed) {
      throw refusal("No table has the key '%s'.".formatted(String.join(", ", common)), tables);
    }
  }

  /** Gives the key's columns as the table spells them, or nothing if the table lacks one. */
  List<String> of(TableGuess table) {
    return keys.getOrDefault(table, List.of());
  }

  private static boolean isOf(TableGuess table, String word) {
    return SqlNames.fold(word).startsWith(SqlNames.fold(table.name()) + ".");
  }

  private static List<String> find(List<String> words, TableGuess table) throws IOException {
    List<String> key = new ArrayList<>();
    for (String word : words) {
      List<String> meant = KeyColumns.meant(word, table.columnNames());
      if (meant.size() > 1) {
        throw refusal(
            "--key '%s' fits several columns: spell it as one of them is.".formatted(word),
            List.of(table));
      }
      key.addAll(meant);
    }
    return key.size() == words.size() ? key : List.of();
  }

  private static SploutException refusal(String problem, List<TableGuess> tables)
      throws IOException {
    StringBuilder message = new StringBuilder(problem).append(" The columns are:");
    for (TableGuess table : tables) {
      String columns =
          table.columnNames().stream().map(BadValueException::shown).collect(joining(", "));
      message.append("%n  %s: %s".formatted(BadValueException.shown(table.name()), columns));
    }
    return SploutException.usage(message.toString());
  }
}
