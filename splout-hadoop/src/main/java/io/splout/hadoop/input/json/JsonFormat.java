package io.splout.hadoop.input.json;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.input.BadRowException;
import io.splout.hadoop.input.Constant;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.RowReader;
import io.splout.hadoop.input.text.TextFile;
import io.splout.hadoop.input.text.TextFormat;
import io.splout.hadoop.row.BadValueException;
import io.splout.hadoop.row.Row;
import io.splout.schema.Schema;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON Lines, arrays of objects and pretty-printed objects. If the table declares no schema,
 * the columns are inferred from the start of each file. A later row that does not fit them stops
 * the build, so that no value is silently dropped or changed.
 */
public final class JsonFormat implements RowFormat {
  /** At least this many bytes of every file are searched for columns. */
  private static final long MIN_HEAD_BYTES = 64 << 10;

  /** Files are searched beyond that minimum until this many bytes of the table have been read. */
  private static final long ALLOWANCE = 256 << 20;

  /** A column, and the line that gave it its type. */
  private record Seen(FileColumn column, long line) {}

  private final TextFormat text;
  private final boolean inferred;
  private final AtomicLong allowance;
  private final Map<Path, JsonLayout> layouts = new ConcurrentHashMap<>();

  /** All files share these, so that a field gets the same column name in each. */
  private final FieldNames fieldNames = new FieldNames();

  /** Pass true for {@code inferred} if the table declares no schema. */
  public JsonFormat(boolean inferred, Configuration conf) {
    this(inferred, ALLOWANCE, conf);
  }

  JsonFormat(boolean inferred, long allowance, Configuration conf) {
    text = new TextFormat(TextSpec.DEFAULT, conf);
    this.inferred = inferred;
    this.allowance = new AtomicLong(allowance);
  }

  @Override
  public synchronized Optional<List<FileColumn>> columns(Path file) throws IOException {
    Map<String, Seen> fields = new LinkedHashMap<>();
    long head = Math.max(MIN_HEAD_BYTES, allowance.get());
    try (JsonObjects objects = whole(file)) {
      BadRowException bad =
          scan(
              objects,
              () -> objects.consumed() < head,
              members -> {
                fieldNames.add(members.stream().map(FileColumn::name).toList());
                for (FileColumn member : members) {
                  fields.merge(
                      member.name(),
                      new Seen(member, objects.line()),
                      (first, next) -> widen(file, first, next));
                }
                if (fields.size() > JsonObjects.MOST_COLUMNS) {
                  throw SploutException.badInput(
                      "%s has more than %d different fields, the most that a table holds. Declare a 'schema' with those that you want."
                          .formatted(file, JsonObjects.MOST_COLUMNS));
                }
              });
      if (bad != null && fields.isEmpty()) {
        throw SploutException.badInput(bad.getMessage());
      }
      allowance.addAndGet(-objects.consumed());
    }
    return Optional.of(asColumns(file, fields));
  }

  /** Gives the fields their column names, and merges the spellings that share a column. */
  private List<FileColumn> asColumns(Path file, Map<String, Seen> fields) {
    Map<String, String> names = fieldNames.columns();
    Map<String, Seen> columns = new LinkedHashMap<>();
    fields.forEach(
        (field, seen) -> {
          String name = names.getOrDefault(field, field);
          FileColumn column = new FileColumn(name, seen.column.type(), seen.column.kind());
          columns.merge(
              name, new Seen(column, seen.line), (first, next) -> widen(file, first, next));
        });
    return columns.values().stream().map(Seen::column).toList();
  }

  private static Seen widen(Path file, Seen first, Seen next) {
    Optional<FileColumn> both = first.column.widen(next.column);
    if (both.isEmpty()) {
      throw SploutException.badInput(
          "%s: the field '%s' is %s on line %d, but %s on line %d. Declare a 'schema' that gives it one type, such as string or json."
              .formatted(
                  file,
                  BadValueException.shown(first.column.name()),
                  first.column.type(),
                  first.line,
                  next.column.type(),
                  next.line));
    }
    return both.get().type() == first.column.type()
            && first.column.kind() != FileColumn.Kind.UNTYPED
        ? first
        : new Seen(both.get(), next.line);
  }

  /** A rare field may first appear anywhere, so this reads on until it has found all of them. */
  @Override
  public Optional<List<String>> names(Path file, Set<String> sought) throws IOException {
    return Optional.of(List.copyOf(names(file, sought, Long.MAX_VALUE).values()));
  }

  @Override
  public Optional<List<String>> firstNames(Path file, Set<String> sought) throws IOException {
    return Optional.of(List.copyOf(names(file, sought, MIN_HEAD_BYTES).values()));
  }

  @Override
  public Set<String> ownColumns(Path file, Schema schema, List<Constant> constants)
      throws IOException {
    Set<String> sought =
        constants.stream()
            .map(constant -> SqlNames.fold(constant.column().name()))
            .collect(Collectors.toSet());
    return names(file, sought, MIN_HEAD_BYTES).keySet();
  }

  /** Maps the folded name of each column to its spelling. */
  private Map<String, String> names(Path file, Set<String> sought, long head) throws IOException {
    Map<String, String> names = new LinkedHashMap<>();
    FieldNames fields = new FieldNames();
    try (JsonObjects objects = whole(file)) {
      scan(
          objects,
          () -> objects.consumed() < head && !names.keySet().containsAll(sought),
          members -> {
            boolean full = fields.size() >= JsonObjects.MOST_COLUMNS;
            if (fields.add(
                members.stream()
                    .map(FileColumn::name)
                    .filter(name -> !full || sought.contains(SqlNames.fold(name)))
                    .toList())) {
              names.clear();
              fields.columns().values().forEach(name -> names.put(SqlNames.fold(name), name));
            }
          });
    }
    return names;
  }

  /** Returns the fields at the start of a file, spelled as the file spells them. */
  private Set<String> firstFields(Path file) throws IOException {
    Set<String> fields = new HashSet<>();
    try (JsonObjects objects = whole(file)) {
      scan(
          objects,
          () -> objects.consumed() < MIN_HEAD_BYTES,
          members -> members.forEach(member -> fields.add(member.name())));
    }
    return fields;
  }

  /** Passes on each object's members. Bad rows are left to the job, and the first is returned. */
  private static @Nullable BadRowException scan(
      JsonObjects objects, BooleanSupplier more, Consumer<List<FileColumn>> found) {
    List<FileColumn> members = new ArrayList<>();
    BadRowException firstBad = null;
    while (more.getAsBoolean() && objects.next()) {
      members.clear();
      try {
        objects.read((name, value) -> members.add(JsonObjects.column(name, value.currentToken())));
        found.accept(members);
      } catch (BadRowException bad) {
        firstBad = firstBad == null ? bad : firstBad;
      }
    }
    return firstBad;
  }

  private JsonObjects whole(Path file) {
    return new JsonObjects(text.text(file), new Piece(file, 0, Long.MAX_VALUE), layout(file));
  }

  private JsonLayout layout(Path path) {
    return layouts.computeIfAbsent(path, this::readLayout);
  }

  private JsonLayout readLayout(Path path) {
    TextFile file = text.text(path);
    try (InputStream in = file.compression().open(path, file.conf())) {
      return JsonLayout.of(in);
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  @Override
  public long grain(Path file) {
    long grain = text.grain(file);
    return grain == UNSPLITTABLE || layout(file) == JsonLayout.LINES ? grain : UNSPLITTABLE;
  }

  @Override
  public RowReader open(Piece piece, Row row) {
    Path file = piece.file();
    // Only JSON Lines is ever split, so a later part of a file need not look at its start.
    JsonLayout layout = piece.start() > 0 ? JsonLayout.LINES : layout(file);
    JsonObjects objects = new JsonObjects(text.text(file), piece, layout);
    return new JsonReader(objects, row, inferred, () -> firstFields(file));
  }
}
