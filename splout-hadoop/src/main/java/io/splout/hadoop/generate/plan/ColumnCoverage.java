package io.splout.hadoop.generate.plan;

import io.splout.error.SploutException;
import io.splout.hadoop.input.SourceColumns;
import io.splout.hadoop.row.BadValueException;
import io.splout.schema.Schema;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;

/**
 * Records which of a table's files have which columns. A column that a file lacks is NULL in all of
 * that file's rows.
 */
final class ColumnCoverage {
  /**
   * Counts the files that have exactly these columns, including the columns that folders give.
   * Names are compared as SQLite compares them.
   */
  private record Shape(Set<String> names, Path example, boolean namedByRows, int files) {}

  private final Map<Set<String>, Shape> shapes = new LinkedHashMap<>();

  /** A file with no columns has no rows, and so lacks nothing. */
  void add(SourceColumns part, SourceColumns.InFile file, List<String> columns) {
    if (columns.isEmpty()) {
      return;
    }
    Set<String> names = new HashSet<>();
    columns.forEach(name -> names.add(SqlNames.fold(name)));
    names.addAll(folderColumns(part));
    shapes.merge(
        names,
        new Shape(names, file.path(), file.namedByRows(), 1),
        (first, next) ->
            new Shape(
                first.names,
                first.example,
                first.namedByRows || next.namedByRows,
                first.files + 1));
  }

  void read(SourceColumns part, Schema schema) throws IOException {
    Set<String> sought = schema.names().stream().map(SqlNames::fold).collect(Collectors.toSet());
    sought.removeAll(folderColumns(part));
    for (SourceColumns.InFile file : part.files()) {
      if (file.status().getLen() > 0) {
        file.format().firstNames(file.path(), sought).ifPresent(names -> add(part, file, names));
      }
    }
  }

  private static List<String> folderColumns(SourceColumns part) {
    return part.constants().stream().map(each -> SqlNames.fold(each.name())).toList();
  }

  /**
   * Refuses files whose columns look renamed. If columns were only added or only dropped, each set
   * of names is contained in the next larger set.
   */
  void refuseRename(String table, Schema schema) {
    List<Shape> bySize =
        shapes.values().stream()
            .sorted(Comparator.comparingInt(shape -> shape.names.size()))
            .toList();
    for (int i = 1; i < bySize.size(); i++) {
      Shape one = bySize.get(i - 1);
      Shape other = bySize.get(i);
      if (!other.names.containsAll(one.names)) {
        throw SploutException.badInput(
            "Table '%s': %s has the column '%s', which %s lacks, and that has the column '%s' instead. It looks like a rename, which would leave NULLs in both. Make the names agree, or declare a 'schema' to accept it."
                .formatted(
                    table,
                    one.example,
                    onlyIn(one, other, schema),
                    other.example,
                    onlyIn(other, one, schema)));
      }
    }
  }

  private static String onlyIn(Shape one, Shape other, Schema schema) {
    return schema.names().stream()
        .filter(
            name ->
                one.names.contains(SqlNames.fold(name))
                    && !other.names.contains(SqlNames.fold(name)))
        .map(BadValueException::shown)
        .findFirst()
        .orElseThrow();
  }

  List<String> gaps(Schema schema) {
    List<String> lines = new ArrayList<>();
    for (String name : schema.names()) {
      String folded = SqlNames.fold(name);
      List<Shape> lacking =
          shapes.values().stream().filter(shape -> !shape.names.contains(folded)).toList();
      if (!lacking.isEmpty()) {
        lines.add(
            String.format(
                Locale.ROOT,
                "The column '%s' is %s %,d file(s), such as %s",
                BadValueException.shown(name),
                lacking.stream().anyMatch(Shape::namedByRows)
                    ? "missing from the first lines, or all, of"
                    : "missing, and so NULL, in",
                lacking.stream().mapToInt(Shape::files).sum(),
                lacking.get(0).example));
      }
    }
    return lines;
  }
}
