package io.splout.hadoop.input.guess;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.input.text.TextHead;
import io.splout.hadoop.input.text.TextHead.Line;
import io.splout.hadoop.row.BadValueException;
import io.splout.schema.SqlNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * The names of a text file's columns, from its first line.
 *
 * @param written the names as the file has them
 * @param names the names for the schema, in which none is empty or repeated or holds a comma
 */
record Header(Path file, List<String> written, List<String> names) {
  private static final Pattern UNFIT = Pattern.compile("[,\\s\\p{Z}\\p{Cc}]+");

  /** Returns nothing for an empty file. The columns of a file with no header are numbered. */
  static Optional<Header> read(Path file, TextSpec spec, Configuration conf) {
    List<Line> lines = TextHead.read(file, spec, Dialect.LINES_SEEN, conf).lines();
    if (lines.isEmpty()) {
      return Optional.empty();
    }
    Line first = lines.get(0);
    HeaderChecks.checkText(file, first);
    if (!spec.skipHeader()) {
      List<String> numbered = names(first.fields().stream().map(value -> "").toList());
      return Optional.of(new Header(file, numbered, numbered));
    }
    List<Line> rows = lines.subList(1, lines.size());
    HeaderChecks.checkTitleAndUnits(file, first, rows);
    List<String> written = new ArrayList<>(first.fields().stream().map(String::strip).toList());
    while (written.size() > 1
        && written.get(written.size() - 1).isEmpty()
        && !hasValues(rows, written.size() - 1)) {
      written.remove(written.size() - 1);
    }
    return Optional.of(new Header(file, written, names(written)));
  }

  private static boolean hasValues(List<Line> rows, int field) {
    return rows.stream()
        .anyMatch(row -> row.fields().size() > field && !row.fields().get(field).isBlank());
  }

  private static List<String> names(List<String> written) {
    List<String> plain =
        written.stream().map(name -> UNFIT.matcher(name).replaceAll(" ").strip()).toList();
    Set<String> reserved = new HashSet<>(plain.stream().map(SqlNames::fold).toList());
    Set<String> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (String name : plain) {
      String chosen = name;
      if (name.isEmpty() || !taken.add(SqlNames.fold(name))) {
        int number = name.isEmpty() ? names.size() + 1 : 2;
        do {
          chosen = (name.isEmpty() ? "column" : name) + "_" + number++;
        } while (!reserved.add(SqlNames.fold(chosen)));
      }
      names.add(chosen);
    }
    return names;
  }

  /**
   * Refuses a file with other columns. Their order may differ, since columns are found by name,
   * unless a name had to be changed: such a column can be found only by its position.
   */
  void requireSame(Header other) {
    List<String> ours = written.stream().map(SqlNames::fold).toList();
    List<String> theirs = other.written.stream().map(SqlNames::fold).toList();
    if (!ours.equals(theirs)
        && !(written.equals(names)
            && ours.size() == theirs.size()
            && Set.copyOf(ours).equals(Set.copyOf(theirs)))) {
      throw SploutException.badInput(
          "%s has the header %s, but %s has %s. Every file must begin with the same header."
              .formatted(file, shown(written), other.file, shown(other.written)));
    }
  }

  private static List<String> shown(List<String> names) {
    return names.stream().map(BadValueException::shown).toList();
  }
}
