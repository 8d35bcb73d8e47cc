package io.splout.hadoop.input.guess;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.cli.ColumnOptions;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.input.BadRowException;
import io.splout.hadoop.input.Constant;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.RowReader;
import io.splout.hadoop.input.source.GroupedFiles;
import io.splout.hadoop.row.BadValueException;
import io.splout.hadoop.row.ColumnFormat;
import io.splout.hadoop.row.Row;
import io.splout.schema.Column;
import io.splout.schema.ColumnType;
import io.splout.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Guesses the schema of text files. It reads every row, with the same reader that a build uses. */
public final class TextColumns {
  private static final Pattern TOTAL = Pattern.compile("(?i)\\s*(grand |sub)?totals?:?\\s*");

  /**
   * @param input the same input, with the formats that were found
   * @param emptyRows lines of nothing but separators, which a build must be allowed to leave out
   */
  public record Found(Schema schema, InputSpec input, int emptyRows) {}

  private final InputSpec input;
  private final List<GroupedFiles.Group> sources;
  private final Header header;
  private final Schema strings;
  private final List<ColumnGuess> guesses = new ArrayList<>();
  private final Map<String, Set<String>> folderValues = new LinkedHashMap<>();
  private int emptyRows;
  private long badRows;

  /** Reads only the headers. */
  public TextColumns(InputSpec input, Configuration conf) throws IOException {
    this.input = input;
    sources = FileGuess.sources(FileGuess.table(input), conf);
    List<Header> headers =
        sources.stream()
            .flatMap(source -> source.files().stream())
            .map(file -> Header.read(file.getPath(), input.textSpec(), conf))
            .flatMap(Optional::stream)
            .toList();
    if (headers.isEmpty()) {
      throw SploutException.badInput(
          "%s has no header: it is empty, or a quote in its first line is misplaced."
              .formatted(String.join(", ", input.paths())));
    }
    header = headers.get(0);
    headers.forEach(header::requireSame);
    strings =
        new Schema(
            header.names().stream().map(name -> new Column(name, ColumnType.STRING)).toList());
    for (GroupedFiles.Group source : sources) {
      for (Constant constant : source.constants()) {
        String name = constant.column().name();
        if (strings.indexOf(name) < 0) {
          folderValues
              .computeIfAbsent(name, unseen -> new LinkedHashSet<>())
              .add(Objects.requireNonNullElse(constant.value(), ""));
        }
      }
    }
  }

  /** The columns, all as strings. */
  Schema untyped() {
    List<Column> columns = new ArrayList<>(strings.columns());
    folderValues.keySet().forEach(name -> columns.add(new Column(name, ColumnType.STRING)));
    return new Schema(columns);
  }

  /**
   * Reads every row. A column of the key stays a string if its type could not be in a key.
   *
   * @throws SploutException naming every column that can be read in more than one way
   */
  public Found scan(List<String> key, ColumnOptions options, int maxBadRows, Consumer<String> notes)
      throws IOException {
    Schema all = untyped();
    GivenColumns given = new GivenColumns(options, all);
    for (String name : all.names()) {
      ColumnGuess guess = new ColumnGuess(name, given.type(name), given.format(name));
      folderValues.getOrDefault(name, Set.of()).forEach(guess::add);
      guesses.add(guess);
    }
    for (GroupedFiles.Group source : sources) {
      for (FileStatus file : source.files()) {
        Row row = new Row(strings);
        try (RowReader reader =
            source.format().open(new Piece(file.getPath(), 0, file.getLen()), row)) {
          scan(file.getPath(), reader, row, maxBadRows);
        }
      }
    }
    for (int i = 0; i < header.names().size(); i++) {
      String name = header.names().get(i);
      if (!name.equals(header.written().get(i))) {
        notes.accept(
            "Field %d, headed '%s', is the column '%s'."
                .formatted(i + 1, BadValueException.shown(header.written().get(i)), name));
      }
    }
    if (emptyRows > 0) {
      notes.accept("%d line(s) of nothing but separators are left out.".formatted(emptyRows));
    }
    return decide(all, key.stream().map(String::strip).map(all::indexOf).toList(), notes);
  }

  private Found decide(Schema all, List<Integer> keyColumns, Consumer<String> notes) {
    boolean pointIsDecimal = pointIsDecimal();
    List<String> names = all.names();
    List<Column> columns = new ArrayList<>();
    Map<String, ColumnFormat> formats = new LinkedHashMap<>();
    List<String> questions = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      Guess found = guesses.get(i).guess(pointIsDecimal);
      // A format applies to the fields of a file, and not to the names of its folders.
      if (folderValues.containsKey(name)
          && !(found.questions().isEmpty() && found.format().equals(ColumnFormat.PLAIN))) {
        found = Guess.text(List.of());
      }
      Guess guess = keyColumns.contains(i) ? guesses.get(i).asKey(found) : found;
      if (guess.type() != found.type() && guess.type() == ColumnType.STRING) {
        notes.accept(
            "The column '%s' stays text: a key cannot be a %s.".formatted(name, found.type()));
      }
      columns.add(new Column(name, guess.type()));
      if (!guess.format().equals(ColumnFormat.PLAIN)) {
        formats.put(name, guess.format());
      }
      guess.questions().forEach(question -> questions.add(question.text(name)));
    }
    if (!questions.isEmpty()) {
      throw SploutException.badInput(
          "The values in %s do not decide how to read these columns. Add one option for each:\n%s"
              .formatted(String.join(", ", input.paths()), String.join("\n", questions)));
    }
    TextSpec text = input.textSpec().toBuilder().emptyIsNull(true).columnFormats(formats).build();
    return new Found(
        new Schema(columns), new InputSpec(input.type(), input.paths(), text), emptyRows);
  }

  /** Files are separated by semicolons mostly in countries that write 1.234 for a thousand. */
  private boolean pointIsDecimal() {
    List<String> proven = guesses.stream().flatMap(each -> each.provenLocale().stream()).toList();
    return !proven.contains(NumberGuess.DECIMAL_COMMA)
        && (input.textSpec().separator() != ';' || proven.contains(NumberGuess.DECIMAL_POINT));
  }

  private void scan(Path file, RowReader reader, Row row, int maxBadRows) throws IOException {
    boolean renamed = !header.names().equals(header.written());
    String firstValue = "";
    while (next(reader, maxBadRows)) {
      firstValue = "";
      for (int column = 0; column < row.size(); column++) {
        ColumnGuess guess = guesses.get(column);
        if (!guess.isSettled() || firstValue.isEmpty()) {
          String value = text(row, column);
          guess.add(value);
          firstValue = firstValue.isEmpty() ? value : firstValue;
        }
      }
      if (renamed && repeatsHeader(row)) {
        throw SploutException.badInput(file + " repeats its header among the rows. Remove that.");
      }
    }
    if (row.size() > 1 && TOTAL.matcher(firstValue).matches()) {
      throw SploutException.badInput(
          "%s ends with a line that begins '%s'. If it is a row of totals, remove it; if not, give a 'schema'."
              .formatted(file, firstValue.strip()));
    }
  }

  private boolean repeatsHeader(Row row) {
    for (int column = 0; column < row.size(); column++) {
      if (!text(row, column).strip().equals(header.written().get(column))) {
        return false;
      }
    }
    return true;
  }

  private boolean next(RowReader reader, int maxBadRows) throws IOException {
    TextSpec spec = input.textSpec();
    while (true) {
      try {
        return reader.next();
      } catch (BadRowException e) {
        if (e.rawText().chars().allMatch(c -> c == spec.separator())) {
          emptyRows++;
        } else if (++badRows > maxBadRows) {
          throw e;
        }
      }
    }
  }

  private static String text(Row row, int column) {
    return row.isNull(column)
        ? ""
        : new String(row.buffer(column), row.offset(column), row.length(column), UTF_8);
  }
}
