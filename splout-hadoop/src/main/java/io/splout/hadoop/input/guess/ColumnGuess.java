package io.splout.hadoop.input.guess;

import io.splout.hadoop.input.guess.Question.Answer;
import io.splout.hadoop.row.ColumnFormat;
import io.splout.hadoop.row.ValueParser;
import io.splout.key.KeyType;
import io.splout.schema.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the values of one column of text into numbers, dates, null words and other words, and
 * decides from their counts what the column is.
 */
final class ColumnGuess {
  private static final int LONGEST_TYPED = 100;
  private static final int LONGEST_LIKE_A_NUMBER = 40;
  private static final int WORDS_THAT_SETTLE = 100;

  /** Up to this many different words among numbers or dates may be markers of missing values. */
  private static final int FEW_WORDS = 3;

  private static final int MANY_VALUES = 10;
  private static final Pattern LIKE_A_NUMBER =
      Pattern.compile("(?=.*\\d)[\\d\\h\\p{Sc}.,:/%()'\u2019\u2212+eETZ-]+");
  private static final Pattern NULL =
      Pattern.compile("(?i)\\\\N|null|none|nil|nan|#?n/?a|-+|[?\u2013\u2014]");
  private static final Pattern WITH_UNIT =
      Pattern.compile("[+-]?[\\d.,]*\\d ([\\p{L}\u00b0][\\p{L}/\u00b2\u00b3]{0,11})");
  private static final Pattern NAME_OF_A_DATE =
      Pattern.compile(
          "(?i)(.*[ _.-])?(date|day|datetime|timestamp|at|on|when|created|updated|born)"
              + "|date[ _.-].*|.*(?-i:Date|At)");
  private static final Set<String> TRUE_AND_FALSE = Set.of("true", "false");
  private static final Set<String> T_AND_F = Set.of("t", "f");

  private final String name;
  private final @Nullable ColumnType declared;
  private final ColumnFormat given;
  private final boolean mustBeNumber;
  private final boolean mustBeDate;
  private final NumberGuess numbers;
  private final DateGuess dates;
  private final Set<String> nullWords;

  /** The first few different values that are no numbers, dates or null words. */
  private final Set<String> words = new LinkedHashSet<>();

  /** The same in lower case, which is how booleans are compared. */
  private final Set<String> lowerCaseWords = new HashSet<>();

  /** The first two units that followed a number, as in "5 kg". Any other word adds "". */
  private final Set<String> units = new HashSet<>();

  private long wordCount;

  /** Takes the type, if any, and the parts of the format that the user gave. */
  ColumnGuess(String name, @Nullable ColumnType declared, ColumnFormat given) {
    this.name = name;
    this.declared = declared;
    this.given = given;
    if (declared == null) {
      mustBeDate = given.datePattern() != null || given.firstYear() != null;
      mustBeNumber = !mustBeDate && (given.locale() != null || given.symbol() != null);
    } else {
      mustBeDate = declared == ColumnType.DATE || declared == ColumnType.TIMESTAMP;
      mustBeNumber = ValueParser.isNumber(declared);
    }
    numbers = new NumberGuess(given);
    dates = new DateGuess(given);
    nullWords = new LinkedHashSet<>(given.nullWords());
  }

  static boolean isLikeANumber(String value) {
    return value.length() <= LONGEST_LIKE_A_NUMBER && LIKE_A_NUMBER.matcher(value).matches();
  }

  static boolean mayBeNull(String value) {
    return NULL.matcher(value).matches();
  }

  /** Whether the column is so plainly text that further values are of no interest. */
  boolean isSettled() {
    return declared == ColumnType.STRING
        || (declared == null
            && lowerCaseWords.size() > FEW_WORDS
            && !hasOneUnit()
            && wordCount > numbers.count() + dates.count() + WORDS_THAT_SETTLE);
  }

  void add(String written) {
    String value = ValueParser.normalize(written);
    if (value.isEmpty() || nullWords.contains(value)) {
      return;
    }
    if (value.length() <= LONGEST_TYPED && !words.contains(value)) {
      if ((!mustBeDate && numbers.add(value)) || (!mustBeNumber && dates.add(value))) {
        return;
      }
      if (mayBeNull(value)) {
        nullWords.add(value);
        return;
      }
    }
    wordCount++;
    if (words.size() <= FEW_WORDS) {
      words.add(value);
    }
    if (lowerCaseWords.size() <= FEW_WORDS) {
      lowerCaseWords.add(value.toLowerCase(Locale.ROOT));
    }
    if (units.size() < 2 && !units.contains("")) {
      Matcher unit = WITH_UNIT.matcher(value);
      units.add(unit.matches() ? unit.group(1) : "");
    }
  }

  private boolean hasOneUnit() {
    return units.size() == 1 && !units.contains("");
  }

  /** The locale that this column's numbers prove, which is evidence about the file's others. */
  Optional<String> provenLocale() {
    return numbers.count() > wordCount ? numbers.provenLocale() : Optional.empty();
  }

  /**
   * Decides what the column is. {@code pointIsDecimal} says whether the rest of the file suggests
   * that the point in 1.234 is a decimal point.
   */
  Guess guess(boolean pointIsDecimal) {
    if (declared != null && !mustBeDate && !mustBeNumber) {
      List<String> nulls =
          declared == ColumnType.BOOLEAN ? List.copyOf(nullWords) : given.nullWords();
      return new Guess(declared, given.withNullWords(nulls), List.of());
    }
    boolean forced = mustBeDate || mustBeNumber;
    long typed = numbers.count() + dates.count();
    if (!forced && typed == 0 && isBoolean()) {
      return withNullWords(new Guess(ColumnType.BOOLEAN, given, List.of()), List.of());
    }
    boolean dated = mustBeDate || dates.count() > numbers.count();
    boolean mostlyTyped = wordCount < typed || (words.size() <= FEW_WORDS && typed >= MANY_VALUES);
    if (!forced && (!(mostlyTyped || hasOneUnit()) || (!dated && numbers.areIdentifiers()))) {
      return Guess.text(given.nullWords());
    }
    List<Question> questions = new ArrayList<>();
    if (declared == null && wordCount > 0) {
      questions.add(strayWords(dated));
    }
    if (numbers.count() > 0 && dates.count() > 0) {
      questions.add(
          Question.about(
              numbers.first(), "is a number, but '%s' is a date.".formatted(dates.first())));
    } else if (!forced && numbers.count() > 0 && mayBeDayNumbers()) {
      questions.add(
          Question.about(
              numbers.first(),
              "may be a spreadsheet's number for a day. If so, export the column as dates.",
              new Answer("--type", numbers.areWhole() ? "long" : "double", "keeps the numbers")));
    }
    if (dated) {
      return withNullWords(dates.guess(declared), questions);
    }
    return withNullWords(numbers.guess(declared, pointIsDecimal), questions);
  }

  /** The guess for a column of the key, which stays text if its type cannot be in a key. */
  Guess asKey(Guess guess) {
    if (declared != null || KeyType.of(guess.type()).isPresent()) {
      return guess;
    }
    return guess.questions().isEmpty() ? Guess.text(given.nullWords()) : guess;
  }

  /** A column of nothing but "f" may be a code of some other kind, so "t" must occur too. */
  private boolean isBoolean() {
    return wordCount > 0
        && (TRUE_AND_FALSE.containsAll(lowerCaseWords) || T_AND_F.equals(lowerCaseWords));
  }

  private boolean mayBeDayNumbers() {
    return numbers.mayBeDayNumbers() && NAME_OF_A_DATE.matcher(name).matches();
  }

  private Question strayWords(boolean dated) {
    String word = words.iterator().next();
    if (hasOneUnit() && !dated && given.symbol() == null) {
      return Question.about(
          word,
          "may be a number with a unit.",
          new Answer("--symbol", units.iterator().next(), "drops the unit"));
    }
    boolean listable =
        words.size() <= FEW_WORDS && words.stream().allMatch(w -> w.length() <= LONGEST_TYPED);
    return Question.about(
        word,
        "is not a %s, though %d other value(s) are."
            .formatted(dated ? "date" : "number", dated ? dates.count() : numbers.count()),
        listable
            ? List.of(new Answer("--null-word", List.copyOf(words), "stores NULL instead"))
            : List.of());
  }

  private Guess withNullWords(Guess guess, List<Question> earlier) {
    List<Question> questions = new ArrayList<>(earlier);
    questions.addAll(guess.questions());
    return new Guess(guess.type(), guess.format().withNullWords(List.copyOf(nullWords)), questions);
  }
}
