package io.splout.hadoop.input.guess;

import static io.splout.hadoop.descriptor.TextSpec.NONE;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.input.text.StrayQuotes;
import io.splout.hadoop.input.text.TextHead;
import io.splout.hadoop.row.BadValueException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The characters that divide a text file into fields, as far as the user has named them. Those that
 * are null are guessed, by trying each usual choice on the first lines of the file.
 */
public record Dialect(
    @Nullable Character separator,
    @Nullable Character quotes,
    @Nullable Character escape,
    @Nullable Character quoteEscape) {
  public static final Dialect UNKNOWN = new Dialect(null, null, null, null);
  static final int LINES_SEEN = 1000;

  /** A first line such as {@code sep=;}, which tells Excel the separator. */
  static final Pattern HINT = Pattern.compile("(?i)\"?sep=(.)\"?.?");

  private static final List<Character> SEPARATORS = List.of(',', '\t', ';', '|', '\1');

  /** The first lines of a file, as one choice of separator, quotes and escape divides them. */
  private record Trial(TextSpec spec, TextHead head) {
    /** How many lines have the commonest number of fields. Lines of one field do not count. */
    int agreeing() {
      Map<Integer, Integer> widths = new TreeMap<>();
      head.lines().forEach(line -> widths.merge(line.fields().size(), 1, Integer::sum));
      widths.remove(1);
      return widths.values().stream().max(Integer::compare).orElse(0);
    }

    boolean cutsHeader() {
      return !head.lines().isEmpty() && head.lines().get(0).fields().size() > 1;
    }

    /** Whether every line has the same number of fields, and more than one. */
    boolean isRegular() {
      return !head.broken() && cutsHeader() && agreeing() == head.lines().size();
    }

    boolean isOneColumn() {
      return !head.broken() && agreeing() == 0;
    }

    /** Whether the lines are a table, perhaps below a title, and not just a few divided values. */
    boolean holdsTable() {
      List<Integer> widths = head.lines().stream().map(line -> line.fields().size()).toList();
      boolean endsInTable =
          agreeing() > 1 && widths.stream().dropWhile(n -> n == 1).allMatch(n -> n > 1);
      return cutsHeader() || endsInTable || 2 * agreeing() >= widths.size();
    }

    List<List<String>> quotedValues() {
      return head.lines().stream().map(TextHead.Line::quoted).toList();
    }
  }

  /**
   * Completes {@code rest} with the characters that make the largest file read as a table.
   *
   * @throws SploutException if the text has two readings, naming the option that chooses one
   */
  public TextSpec find(List<FileStatus> files, TextSpec.Builder rest, Configuration conf) {
    if (files.isEmpty()) {
      return rest.build();
    }
    TextSpec spec = guess(files, rest, conf);
    if (quotes == null && spec.quotes() != NONE) {
      files.forEach(file -> refuseStrayQuotes(file.getPath(), spec, conf));
    }
    return spec;
  }

  private static void refuseStrayQuotes(Path file, TextSpec spec, Configuration conf) {
    // Programs that separate with tabs often never quote, so such a file is searched to its end.
    long mostLines = spec.separator() < ' ' ? Long.MAX_VALUE : LINES_SEEN;
    OptionalLong line = StrayQuotes.find(file, spec, mostLines, conf);
    if (line.isPresent()) {
      throw SploutException.badInput(
          ("%s, line %d, opens a quote that closes on a later line, but each of those lines is also"
                  + " a whole row. If the quotes are data, give --quotes none. If they enclose one"
                  + " value, give --quotes \\%s.")
              .formatted(file, line.getAsLong(), spec.quotes()));
    }
  }

  private TextSpec guess(List<FileStatus> files, TextSpec.Builder rest, Configuration conf) {
    Path file = Collections.max(files, Comparator.comparingLong(FileStatus::getLen)).getPath();
    List<Trial> trials = new ArrayList<>();
    List<Character> candidates = SEPARATORS;
    Optional<Character> hinted = hint(file, rest.build(), conf);
    if (hinted.isPresent()) {
      candidates = List.of(hinted.get());
      rest.skipLines(Math.max(1, rest.build().skipLines()));
    }
    for (char candidate : separator == null ? candidates : List.of(separator)) {
      trials.add(guessQuoting(file, rest.separator(candidate).build(), conf));
    }
    List<Trial> regular = trials.stream().filter(Trial::isRegular).toList();
    // A tab wins a tie: values often hold commas or semicolons, but hardly ever tabs.
    for (Trial trial : regular) {
      if (regular.size() == 1 || trial.spec.separator() < ' ') {
        return trial.spec;
      }
    }
    if (regular.size() > 1) {
      throw SploutException.badInput(
          "%s can be cut at '%s' as well as at '%s'. Set 'separatorChar'."
              .formatted(file, shown(regular.get(0)), shown(regular.get(1))));
    }
    Optional<Trial> oneColumn = trials.stream().filter(Trial::isOneColumn).findFirst();
    if (oneColumn.isPresent() && trials.stream().noneMatch(Trial::holdsTable)) {
      return oneColumn.get().spec;
    }
    // No choice fits every line. The nearest one gives the most useful error when the rows are
    // read.
    return trials.stream()
        .max(Comparator.comparingInt(Trial::agreeing).thenComparing(Trial::cutsHeader))
        .orElseThrow()
        .spec;
  }

  private static Optional<Character> hint(Path file, TextSpec spec, Configuration conf) {
    TextSpec plain = TextSpec.builder().encoding(spec.encoding()).build();
    return TextHead.read(file, plain, 1, conf).lines().stream()
        .filter(line -> line.number() == 1)
        .map(line -> HINT.matcher(line.text()))
        .filter(Matcher::matches)
        .map(match -> match.group(1).charAt(0))
        .findFirst();
  }

  /** Reads the file with one separator, and with the quotes and escapes that suit it best. */
  private Trial guessQuoting(Path file, TextSpec base, Configuration conf) {
    TextSpec spec =
        base.toBuilder()
            .quotes(quotes == null ? '"' : quotes)
            .escape(escape == null ? NONE : escape)
            .quoteEscape(quoteEscape == null ? NONE : quoteEscape)
            .build();
    Trial usual = read(file, spec, conf);
    if (quotes == null && isInApostrophes(usual)) {
      return read(file, spec.toBuilder().quotes('\'').build(), conf);
    }
    if (usual.isRegular() || spec.quotes() == NONE) {
      return usual;
    }
    if (usual.head.broken() && escape == null && spec.quoteEscape() == NONE) {
      Optional<Trial> escaped = guessBackslashes(file, spec, conf);
      if (escaped.isPresent()) {
        return escaped.get();
      }
    }
    // Many programs separate with tabs and never quote, so a value may begin with a quote.
    if (quotes == null
        && spec.separator() < ' '
        && spec.quoteEscape() == NONE
        && !spec.strictQuotes()) {
      Trial bare = read(file, spec.toBuilder().quotes(NONE).build(), conf);
      if (bare.isRegular() && !bare.head.lines().get(0).text().contains("\"")) {
        return bare;
      }
    }
    return usual;
  }

  /**
   * Spark writes a backslash only before a quote or a backslash within a quoted field, and leaves
   * all others as data. Database dumps use it everywhere, and for control characters too. Spark's
   * way is preferred when both fit, because it changes the least.
   */
  private Optional<Trial> guessBackslashes(Path file, TextSpec spec, Configuration conf) {
    Trial dump = read(file, spec.toBuilder().escape('\\').build(), conf);
    Trial spark = read(file, spec.toBuilder().quoteEscape('\\').build(), conf);
    if (quoteEscape != null || !spark.isRegular()) {
      return Optional.of(dump).filter(Trial::isRegular);
    }
    if (dump.isRegular() && !keepsQuotedValues(spark, dump)) {
      throw SploutException.badInput(
          ("%s has backslashes in its quoted fields that can be read in two ways. If pairs such as"
                  + " \\n and \\t are control characters, give --escape '\\'. If they are data,"
                  + " give --quote-escape '\\'.")
              .formatted(file));
    }
    return Optional.of(spark);
  }

  /** Whether each value that is quoted in the first reading is the same in the second. */
  private static boolean keepsQuotedValues(Trial first, Trial second) {
    List<List<String>> ours = first.quotedValues();
    List<List<String>> theirs = second.quotedValues();
    return ours.size() == theirs.size()
        && IntStream.range(0, ours.size()).allMatch(i -> theirs.get(i).containsAll(ours.get(i)));
  }

  private static boolean isInApostrophes(Trial trial) {
    return !trial.head.lines().isEmpty()
        && trial.head.lines().get(0).fields().stream().allMatch(name -> name.matches("'.*'"));
  }

  private static Trial read(Path file, TextSpec spec, Configuration conf) {
    return new Trial(spec, TextHead.read(file, spec, LINES_SEEN, conf));
  }

  private static String shown(Trial trial) {
    return BadValueException.shown("" + trial.spec.separator());
  }
}
