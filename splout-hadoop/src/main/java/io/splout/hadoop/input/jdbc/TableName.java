package io.splout.hadoop.input.jdbc;

import io.splout.error.SploutException;
import io.splout.schema.SqlNames;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes a descriptor's {@code table}, such as {@code sales."Order Lines"}. */
final class TableName {
  private static final Pattern PART =
      Pattern.compile("\\G(?:\"((?:[^\"]|\"\")++)\"|`((?:[^`]|``)++)`|([^.\"`]++))(?:\\.(?!$)|$)");

  private TableName() {}

  /** Gives the parts between the dots, each as the database stores it. */
  static List<String> parts(String reference, DatabaseMetaData database) throws SQLException {
    List<String> parts = new ArrayList<>();
    int end = -1;
    for (Matcher part = PART.matcher(reference); part.find(); end = part.end()) {
      if (part.group(1) != null) {
        parts.add(part.group(1).replace("\"\"", "\""));
      } else if (part.group(2) != null) {
        parts.add(part.group(2).replace("``", "`"));
      } else {
        parts.add(stored(part.group(3), database));
      }
    }
    if (end != reference.length()) {
      throw SploutException.badInput(
          "'%s' is not the name of a table. Write it as orders, sales.orders or sales.\"Order Lines\"."
              .formatted(reference));
    }
    return parts;
  }

  /** Writes a table's name so that {@link #parts} gives it back. */
  static String reference(String name, DatabaseMetaData database) throws SQLException {
    return name.matches("\\w+") && stored(name, database).equals(name)
        ? name
        : SqlNames.quote(name);
  }

  private static String stored(String unquoted, DatabaseMetaData database) throws SQLException {
    if (database.storesUpperCaseIdentifiers()) {
      return unquoted.toUpperCase(Locale.ROOT);
    }
    return database.storesLowerCaseIdentifiers() ? SqlNames.fold(unquoted) : unquoted;
  }
}
