package io.splout.hadoop.input.guess;

import io.splout.error.SploutException;
import io.splout.hadoop.input.text.HeaderNames;
import io.splout.hadoop.row.BadValueException;
import io.splout.key.KeyType;
import io.splout.schema.Column;
import io.splout.schema.Schema;
import io.splout.schema.SqlNames;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the columns that a user means by {@code --key}. */
final class KeyColumns {
  private KeyColumns() {}

  /** Splits the option's values at their commas. */
  static List<String> words(List<String> given) {
    return given.stream()
        .flatMap(each -> Stream.of(each.split(",", -1)))
        .map(String::strip)
        .distinct()
        .toList();
  }

  /** Gives the key's columns as the schema spells them, and refuses any that cannot be in a key. */
  static List<String> find(List<String> given, Schema schema, boolean fromHeader) {
    String columns =
        " The columns%s are: %s."
            .formatted(
                fromHeader ? ", from the first line," : "",
                String.join(", ", schema.names().stream().map(BadValueException::shown).toList()));
    List<String> key = new ArrayList<>();
    for (String name : words(given)) {
      List<String> meant = meant(name, schema.names());
      if (meant.size() != 1) {
        throw SploutException.usage(
            "--key '%s' %s.%s"
                .formatted(
                    name,
                    meant.isEmpty()
                        ? "is no column"
                        : "fits several columns: spell it as one of them is",
                    columns));
      }
      Column column = schema.columns().get(schema.indexOf(meant.get(0)));
      if (KeyType.of(column.type()).isEmpty()) {
        throw SploutException.usage(
            "--key '%s' is a %s, but a key is made of integers, strings and dates. The columns are: %s."
                .formatted(name, column.type(), schema));
      }
      if (!key.contains(column.name())) {
        key.add(column.name());
      }
    }
    return key;
  }

  /**
   * Lists the columns that a user may mean by a name: the very one, or else those spelt much like
   * it.
   */
  static List<String> meant(String name, List<String> columns) {
    List<String> exact =
        columns.stream().filter(each -> SqlNames.fold(each).equals(SqlNames.fold(name))).toList();
    String folded = HeaderNames.fold(name);
    return exact.isEmpty()
        ? columns.stream()
            .filter(each -> !folded.isEmpty() && HeaderNames.fold(each).equals(folded))
            .toList()
        : exact;
  }
}
