package io.splout.hadoop.update;

import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.generate.plan.TableChange;
import io.splout.hadoop.input.guess.Dialect;
import io.splout.hadoop.input.text.HeaderNames;
import io.splout.hadoop.input.text.TextHead;
import io.splout.hadoop.row.ColumnFormat;
import io.splout.schema.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** Works out how a text file of changes is written: its separator, its quotes and its header. */
final class ChangeText {
  private static final int LINES_SEEN = 20;

  private ChangeText() {}

  /** Guesses the separator and the quotes only if the table's own do not cut the lines at all. */
  static TextSpec dialect(
      Optional<TextSpec> own, List<FileStatus> files, Schema whole, Configuration conf) {
    if (own.isEmpty()) {
      return Dialect.UNKNOWN.find(files, TextSpec.builder().emptyIsNull(true), conf);
    } else if (width(files, own.get(), conf) != 1
        || whole.columns().size() == 1
        || !own.get().fixedWidthFields().isEmpty()) {
      return own.get();
    }
    TextSpec guessed = Dialect.UNKNOWN.find(files, own.get().toBuilder(), conf);
    return width(files, guessed, conf) > 1 ? guessed : own.get();
  }

  /**
   * Counts the fields of a line that is far enough down to be no title. It is 0 if there is none.
   */
  static int width(List<FileStatus> files, TextSpec text, Configuration conf) {
    List<TextHead.Line> lines = head(files, text.toBuilder().skipLines(0).build(), conf);
    return lines.isEmpty() ? 0 : lines.get(lines.size() - 1).fields().size();
  }

  private static List<TextHead.Line> head(
      List<FileStatus> files, TextSpec text, Configuration conf) {
    return files.stream()
        .filter(file -> file.getLen() > 0)
        .map(file -> TextHead.read(file.getPath(), text, LINES_SEEN, conf).lines())
        .filter(lines -> !lines.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** Refuses a header that names other columns than the change needs. */
  static void refusePartialHeader(
      Change change,
      List<FileStatus> files,
      TextSpec text,
      Schema whole,
      List<String> by,
      Configuration conf) {
    List<String> fields =
        head(files, text, conf).stream()
            .limit(1)
            .flatMap(line -> line.fields().stream())
            .filter(field -> !field.isBlank())
            .toList();
    Set<String> folded = fields.stream().map(HeaderNames::fold).collect(Collectors.toSet());
    List<String> named =
        whole.names().stream().filter(name -> folded.contains(HeaderNames.fold(name))).toList();
    // A folder such as day=2026-01-01 may give a column that the header lacks.
    if (2 * named.size() <= fields.size() || files.get(0).getPath().toString().contains("=")) {
      return;
    }
    String found = "its header names %s".formatted(String.join(", ", fields));
    boolean deletes = change.kind() == TableChange.Kind.DELETE;
    if (named.size() < whole.columns().size() && !deletes) {
      throw change.refusal(
          "%s, but it must have whole rows: %s."
              .formatted(found, String.join(", ", whole.names())));
    } else if (named.size() < whole.columns().size() && !Set.copyOf(named).equals(Set.copyOf(by))) {
      throw change.refusal(
          "%s, but rows are matched on %s. Make --by and the header agree."
              .formatted(found, String.join(", ", by)));
    } else if (named.size() < fields.size() && !text.ignoreExtraFields()) {
      throw change.refusal(
          "%s, but the table has only %s. Remove the others, or change the schema and run generate."
              .formatted(found, String.join(", ", whole.names())));
    }
  }

  /**
   * Settles whether the first line is a header by what it holds. Files of changes are often made in
   * another way than the table's own, and a row that was taken for a header would be lost.
   */
  static TextSpec withHeaderOf(
      Change change,
      List<FileStatus> files,
      TextSpec text,
      Schema schema,
      boolean onlyKeys,
      boolean guessed,
      Configuration conf) {
    Map<String, ColumnFormat> formats = new LinkedHashMap<>(text.columnFormats());
    formats.keySet().removeIf(column -> schema.indexOf(column) < 0);
    TextSpec.Builder settled = text.toBuilder().columnFormats(formats);
    TextSpec fromTop = settled.skipLines(0).build();
    if (namesColumns(head(files, fromTop, conf), schema)) {
      requireHeaders(change, files, fromTop, schema, conf);
      return settled.skipHeader(true).build();
    } else if (onlyKeys) {
      return settled.skipHeader(false).build();
    }
    List<TextHead.Line> lines = head(files, text, conf);
    boolean named = namesColumns(lines, schema);
    if (!named && !lines.isEmpty() && (text.skipHeader() || guessed)) {
      throw change.refusal(
          "line %d does not name the table's columns, so it is unclear whether it is a header or a row. Begin the file with a line that names them: %s."
              .formatted(lines.get(0).number(), String.join(", ", schema.names())));
    }
    if (named) {
      requireHeaders(change, files, text, schema, conf);
    }
    return settled.skipLines(text.skipLines()).skipHeader(named).build();
  }

  /** If one file has a header, all must. The first row of any other would be skipped as one. */
  private static void requireHeaders(
      Change change, List<FileStatus> files, TextSpec text, Schema schema, Configuration conf) {
    for (FileStatus file : files) {
      List<TextHead.Line> lines = head(List.of(file), text, conf);
      if (!lines.isEmpty() && !namesColumns(lines, schema)) {
        throw change.refusal(
            "the first file has a header, but %s has none. Begin every file with a line that names the columns: %s."
                .formatted(file.getPath(), String.join(", ", schema.names())));
      }
    }
  }

  /**
   * Tells whether the first line names most of the columns. The reader reports any that it lacks.
   */
  private static boolean namesColumns(List<TextHead.Line> lines, Schema schema) {
    Set<String> fields =
        lines.stream()
            .limit(1)
            .flatMap(line -> line.fields().stream())
            .map(HeaderNames::fold)
            .collect(Collectors.toSet());
    return 2 * schema.names().stream().map(HeaderNames::fold).filter(fields::contains).count()
        > schema.columns().size();
  }
}
