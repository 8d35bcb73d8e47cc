package io.splout.hadoop.generate.plan;

import io.splout.error.Spelling;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TableSpec;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.RowSource;
import io.splout.hadoop.input.SourceColumns;
import io.splout.hadoop.row.BadValueException;
import io.splout.schema.Schema;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Finds a table's schema among its inputs, or checks that they have the declared columns. */
public final class TableColumns {
  /** A table's schema, and a line on each of its columns that some files lack. */
  public record Resolved(Schema schema, List<String> gaps) {}

  /** A column, and the file that gave it its type. */
  private record Found(FileColumn column, String place) {}

  private final TableSpec table;
  private final Map<String, Found> found = new LinkedHashMap<>();
  private final ColumnCoverage coverage = new ColumnCoverage();

  private TableColumns(TableSpec table) {
    this.table = table;
  }

  public static Resolved of(TableSpec table, List<RowSource> sources) throws IOException {
    List<SourceColumns> parts =
        sources.stream().flatMap(source -> source.columns().stream()).toList();
    Schema declared = table.schema();
    TableColumns columns = new TableColumns(table);
    if (declared != null) {
      check(table, declared, parts);
    }
    Schema schema = declared == null ? columns.merge(parts) : declared;
    for (SourceColumns part : parts) {
      // If the schema came from this part's files, the merge has already counted them.
      if (declared != null || !part.declared().isEmpty()) {
        columns.coverage.read(part, schema);
      }
    }
    return new Resolved(schema, columns.coverage.gaps(schema));
  }

  private Schema merge(List<SourceColumns> parts) throws IOException {
    Set<List<FileColumn>> catalogs = new HashSet<>();
    for (SourceColumns part : parts) {
      if (part.declared().isEmpty()) {
        for (SourceColumns.InFile file : part.files()) {
          List<FileColumn> columns =
              file.format().columns(file.path()).orElseThrow(this::needsSchema);
          columns.forEach(column -> add(column, file.path().toString()));
          coverage.add(part, file, columns.stream().map(FileColumn::name).toList());
        }
      } else if (catalogs.add(part.declared())) {
        part.declared().forEach(column -> add(column, part.place()));
      }
    }
    Set<String> own = Set.copyOf(found.keySet());
    for (SourceColumns part : parts) {
      for (FileColumn constant : part.constants()) {
        if (!own.contains(SqlNames.fold(constant.name()))) {
          add(constant, part.place());
        }
      }
    }
    if (found.isEmpty()) {
      throw needsSchema();
    }
    Schema schema = new Schema(found.values().stream().map(each -> each.column.column()).toList());
    coverage.refuseRename(table.name(), schema);
    return schema;
  }

  private void add(FileColumn column, String place) {
    found.merge(SqlNames.fold(column.name()), new Found(column, place), this::widen);
  }

  private Found widen(Found first, Found next) {
    Optional<FileColumn> both = first.column.widen(next.column);
    if (both.isEmpty()) {
      throw SploutException.badInput(
          "Table '%s': the column '%s' is %s in %s, but %s in %s. Declare a 'schema' that gives it one type, such as string."
              .formatted(
                  table.name(),
                  first.column.name(),
                  first.column.type(),
                  first.place,
                  next.column.type(),
                  next.place));
    }
    return both.get().equals(first.column) ? first : new Found(both.get(), next.place);
  }

  /**
   * Refuses a declared column that no input has, since it is more likely misspelt than meant to be
   * NULL throughout.
   */
  private static void check(TableSpec table, Schema declared, List<SourceColumns> parts)
      throws IOException {
    Map<String, String> missing = new LinkedHashMap<>();
    declared.names().forEach(name -> missing.put(SqlNames.fold(name), name));
    Set<String> seen = new LinkedHashSet<>();
    Consumer<String> see =
        name -> {
          missing.remove(SqlNames.fold(name));
          seen.add(name);
        };
    parts.stream()
        .map(SourceColumns::declared)
        .distinct()
        .flatMap(List::stream)
        .map(FileColumn::name)
        .forEach(see);
    for (SourceColumns part : parts) {
      part.constants().forEach(constant -> see.accept(constant.name()));
    }
    String example = null;
    for (SourceColumns part : parts) {
      if (!part.declared().isEmpty()) {
        example = part.place();
        continue;
      }
      for (SourceColumns.InFile file : part.files()) {
        if (missing.isEmpty()) {
          return;
        }
        Optional<List<String>> names = file.format().names(file.path(), missing.keySet());
        if (names.isEmpty()) {
          return;
        }
        names.get().forEach(see);
        example = names.get().isEmpty() ? example : file.path().toString();
      }
    }
    if (example != null && !missing.isEmpty()) {
      String name = missing.values().iterator().next();
      String hint =
          SqlNames.fold(example).contains("/" + SqlNames.fold(name) + "=")
              ? " A folder gives a column only below the path's fixed part: name its parent, or use a glob."
              : Spelling.didYouMean(name, List.copyOf(seen));
      throw SploutException.badInput(
          "Table '%s': %s has no column '%s', nor has any other input. They have %s.%s"
              .formatted(
                  table.name(),
                  example,
                  name,
                  seen.stream().map(BadValueException::shown).toList(),
                  hint));
    }
  }

  private SploutException needsSchema() {
    return SploutException.badInput(
        "Table '%s' needs a 'schema', such as \"id:int, name:string\": its inputs do not name their columns."
            .formatted(table.name()));
  }
}
