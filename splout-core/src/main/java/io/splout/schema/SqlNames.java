package io.splout.schema;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Names of tables and columns as SQLite treats them. */
public final class SqlNames {
  private SqlNames() {}

  /** Makes any text safe as an identifier, keywords and quotes included. */
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Quotes each name, and separates them with commas. */
  public static String quoteAll(List<String> names) {
    return names.stream().map(SqlNames::quote).collect(joining(", "));
  }

  /** The form in which two names are compared. SQLite ignores the case of ASCII letters only. */
  public static String fold(String name) {
    char[] letters = name.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      if (letters[i] >= 'A' && letters[i] <= 'Z') {
        letters[i] = Character.toLowerCase(letters[i]);
      }
    }
    return new String(letters);
  }
}
