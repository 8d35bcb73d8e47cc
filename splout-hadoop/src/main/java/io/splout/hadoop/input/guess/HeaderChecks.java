package io.splout.hadoop.input.guess;

import io.splout.cli.FileOptions;
import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.input.text.HeaderNames;
import io.splout.hadoop.input.text.TextHead;
import io.splout.hadoop.input.text.TextHead.Line;
import io.splout.hadoop.row.BadValueException;
import io.splout.schema.Schema;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Refuses a text file whose first line may be misread. A row that is taken for a header would be
 * lost, and a header or a title that is taken for a row would be served as data.
 */
public final class HeaderChecks {
  private static final int MOST_COLUMNS = 2000;
  private static final int ROWS_FOR_A_PATTERN = 3;

  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  private HeaderChecks() {}

  /** Refuses a first line that shows that the file is not a table of text in its encoding. */
  static void checkText(Path file, Line first) {
    if (Dialect.HINT.matcher(first.text()).matches()) {
      throw refusal(
          file,
          first,
          "is Excel's hint of the separator. Remove the line, or keep it in every file.");
    }
    if (first.text().indexOf('\0') >= 0) {
      throw refusal(file, first, "is not UTF-8 text. If it is UTF-16, set 'encoding' to UTF-16LE.");
    }
    if (first.text().indexOf('\uFFFD') >= 0) {
      throw refusal(
          file, first, "is not UTF-8. Set 'encoding' to that of the file, such as windows-1252.");
    }
    if (first.fields().size() > MOST_COLUMNS) {
      throw refusal(file, first, "has more than SQLite's %d columns.".formatted(MOST_COLUMNS));
    }
  }

  /** Refuses a title above the header, and a second header or a row of units below it. */
  static void checkTitleAndUnits(Path file, Line first, List<Line> rows) {
    long named = filled(first);
    boolean lone = named == 1 && !first.fields().get(0).isBlank();
    long wider = rows.stream().filter(row -> filled(row) > first.fields().size()).count();
    if ((lone && rows.stream().anyMatch(row -> filled(row) > 1))
        || (wider * 2 > rows.size()
            && rows.stream().limit(10).anyMatch(row -> filled(row) > named && !hasNumber(row)))) {
      throw refusal(
          file,
          first,
          "names fewer columns than the lines below it have. If it is a title or a comment, set"
              + " 'skipLines' to the number of lines above the header; if it is the header, name the rest or set"
              + " 'separatorChar'.");
    }
    if (!rows.isEmpty() && !hasNumber(rows.get(0)) && standsAboveValues(rows, ROWS_FOR_A_PATTERN)) {
      throw refusal(
          file,
          rows.get(0),
          "has words where all the lines below it have numbers or dates. If it is the header, set"
              + " 'skipLines' for the title above it; if it is a second header or a row of units, remove it; if it"
              + " is a row, give a 'schema'.");
    }
  }

  /** Refuses to skip a first line that may be a row, unless the user has said which it is. */
  static void refuseRowAsHeader(
      List<FileStatus> files, TextSpec spec, FileOptions given, Configuration conf) {
    if (given.header && given.noHeader) {
      throw SploutException.usage("Give --header or --no-header, but not both.");
    }
    if (given.header || given.noHeader) {
      return;
    }
    Schema schema = given.schema == null ? null : Schema.parse(given.schema);
    for (FileStatus file : files) {
      List<Line> lines = TextHead.read(file.getPath(), spec, Dialect.LINES_SEEN, conf).lines();
      if (lines.isEmpty()) {
        continue;
      }
      Line first = lines.get(0);
      boolean mayBeRow = schema == null ? hasNumberAboveNumbers(lines) : !namesAny(first, schema);
      if (mayBeRow && !standsAboveValues(lines, 1) && !namesYears(first)) {
        throw refusal(
            file.getPath(),
            first,
            "looks like a row, not a header. If it is a row, give --no-header%s. If it is the header, give --header."
                .formatted(schema == null ? ", and --schema to name the columns" : ""));
      }
      if (schema == null) {
        // The other files are later required to have the same header as this one.
        return;
      }
    }
  }

  /**
   * Refuses a first line that looks like a header, which a table of strings would load as a row.
   */
  public static void refuseUnskipped(Path file, TextSpec spec, Schema schema, Configuration conf) {
    List<Line> lines = TextHead.read(file, spec, Dialect.LINES_SEEN, conf).lines();
    if (lines.isEmpty() || lines.get(0).fields().size() != schema.columns().size()) {
      return;
    }
    Line first = lines.get(0);
    boolean named =
        IntStream.range(0, schema.columns().size())
            .anyMatch(i -> schema.indexOf(first.fields().get(i).strip()) == i);
    if (named || (!hasNumber(first) && standsAboveValues(lines, ROWS_FOR_A_PATTERN))) {
      throw refusal(
          file, first, "looks like a header. Set 'skipHeader', or --no-header if it is a row.");
    }
  }

  private static boolean namesAny(Line line, Schema schema) {
    List<String> columns = schema.names().stream().map(HeaderNames::fold).toList();
    return line.fields().stream().map(HeaderNames::fold).anyMatch(columns::contains);
  }

  /** Whether the line's only numbers are successive years, as in {@code country,2025,2026}. */
  private static boolean namesYears(Line line) {
    List<String> numbers =
        line.fields().stream().map(String::strip).filter(ColumnGuess::isLikeANumber).toList();
    if (numbers.size() < 2 || !numbers.stream().allMatch(YEAR.asMatchPredicate())) {
      return false;
    }
    int[] years = numbers.stream().mapToInt(Integer::parseInt).toArray();
    return IntStream.range(1, years.length).allMatch(i -> years[i] == years[i - 1] + 1);
  }

  /** Whether the first line has a number or a date in a column in which other lines do too. */
  private static boolean hasNumberAboveNumbers(List<Line> lines) {
    List<Line> rows = lines.subList(1, lines.size());
    return IntStream.range(0, lines.get(0).fields().size())
        .filter(field -> isNumber(lines.get(0), field))
        .anyMatch(field -> rows.isEmpty() || rows.stream().anyMatch(row -> isNumber(row, field)));
  }

  private static boolean isNumber(Line line, int field) {
    return field < line.fields().size()
        && ColumnGuess.isLikeANumber(line.fields().get(field).strip());
  }

  /** Whether the first line has a word in a column in which the others have numbers or dates. */
  private static boolean standsAboveValues(List<Line> lines, int fewestRows) {
    List<String> first = lines.get(0).fields();
    for (int field = 0; field < first.size(); field++) {
      String word = first.get(field).strip();
      if (!word.isEmpty() && !ColumnGuess.mayBeNull(word) && !isNumber(lines.get(0), field)) {
        int position = field;
        List<String> below =
            lines.stream()
                .skip(1)
                .filter(line -> line.fields().size() > position)
                .map(line -> line.fields().get(position).strip())
                .filter(value -> !value.isEmpty())
                .toList();
        if (below.size() >= fewestRows && below.stream().allMatch(ColumnGuess::isLikeANumber)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean hasNumber(Line line) {
    return line.fields().stream().anyMatch(value -> ColumnGuess.isLikeANumber(value.strip()));
  }

  private static long filled(Line line) {
    return line.fields().stream().filter(value -> !value.isBlank()).count();
  }

  private static SploutException refusal(Path file, Line line, String problem) {
    return SploutException.badInput(
        "%s, line %d, '%s' %s"
            .formatted(file, line.number(), BadValueException.shown(line.text()), problem));
  }
}
