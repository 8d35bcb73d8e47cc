package io.splout.hadoop.input.guess;

import io.splout.hadoop.input.guess.Question.Answer;
import io.splout.hadoop.row.BadValueException;
import io.splout.hadoop.row.ColumnFormat;
import io.splout.hadoop.row.NumberStyle;
import io.splout.hadoop.row.ValueParser;
import io.splout.schema.ColumnType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the style and the type that fit all the numbers of one column. */
final class NumberGuess {
  static final String DECIMAL_POINT = "en";
  static final String DECIMAL_COMMA = "de";

  private static final int DIGITS_OF_A_DOUBLE = 15;
  private static final int DIGITS_OF_A_PRINTED_DOUBLE = 17;
  private static final int MOST_SYMBOLS = 3;

  /** A spreadsheet counts days from 1900. These are the numbers of 1970 and 2100. */
  private static final int FIRST_DAY_NUMBER = 25_569;

  private static final int LAST_DAY_NUMBER = 73_051;

  private static final Pattern SYMBOL = Pattern.compile("[A-Z]{0,2}\\p{Sc}|%");
  private static final Pattern SMALL_INTEGER = Pattern.compile("0|-?[1-9]\\d{0,14}");
  private static final Pattern IDENTIFIER = Pattern.compile("0\\d.*|\\+\\d{7,}");
  private static final Pattern CODE = Pattern.compile("\\d+[eE]\\d+");
  private static final Pattern ROUNDED = Pattern.compile("\\d\\.\\d{1,5}E\\+1[1-9]");
  private static final Pattern GROUPED_CODE = Pattern.compile("\\d+([. ]\\d{3}){2,}|\\d+ \\d{3}");

  /** What a value shows about its column. */
  private enum Trait {
    INTEGER,
    /** It has a decimal separator or an exponent. */
    REAL,
    /** It is real, and is not a whole number written as in 7.0. */
    FRACTION,
    /** It is real, and cannot be a code or a rounded identifier. */
    SURELY_REAL,
    /** It has a leading zero, or looks like a telephone number. */
    IDENTIFIER,
    BEYOND_A_LONG,
    BEYOND_A_DOUBLE,
    /** It cannot be read without a locale. */
    LOCALIZED,
    /** It has a point or a comma, which the two styles read differently. */
    PUNCTUATED,
    ACCOUNTING,
    NOT_A_GROUPED_CODE,
    NOT_A_DAY_NUMBER
  }

  /** The column as one locale reads it, with the first value that showed each trait. */
  private record Candidate(String locale, NumberStyle style, Map<Trait, String> traits) {
    Candidate(String locale) {
      this(locale, new NumberStyle(locale), new EnumMap<>(Trait.class));
    }

    void note(Trait trait, boolean shown, String value) {
      if (shown) {
        traits.putIfAbsent(trait, value);
      }
    }

    boolean has(Trait trait) {
      return traits.containsKey(trait);
    }

    String example(Trait trait) {
      return traits.getOrDefault(trait, "");
    }
  }

  private final ColumnFormat given;
  private final List<Candidate> all;

  /** The first value with each symbol. The empty symbol stands for none. */
  private final Map<String, String> symbols = new LinkedHashMap<>();

  private List<Candidate> fitting;
  private @Nullable String misfit;
  private String first = "";
  private boolean oneLength = true;
  private long count;

  NumberGuess(ColumnFormat given) {
    this.given = given;
    String locale = given.locale();
    all =
        locale == null
            ? List.of(new Candidate(DECIMAL_POINT), new Candidate(DECIMAL_COMMA))
            : List.of(new Candidate(locale));
    fitting = all;
  }

  long count() {
    return count;
  }

  String first() {
    return first;
  }

  /** Takes the value if it is a number in some style, and says whether it was. */
  boolean add(String value) {
    String symbol = "";
    if (SMALL_INTEGER.matcher(value).matches()) {
      boolean day = isDayNumber((double) Long.parseLong(value));
      for (Candidate candidate : fitting) {
        candidate.note(Trait.INTEGER, true, value);
        candidate.note(Trait.NOT_A_GROUPED_CODE, true, value);
        candidate.note(Trait.NOT_A_DAY_NUMBER, !day, value);
      }
    } else if (ValueParser.isInfinity(value)) {
      for (Trait trait : List.of(Trait.REAL, Trait.FRACTION, Trait.SURELY_REAL)) {
        fitting.forEach(candidate -> candidate.note(trait, true, value));
      }
      return true;
    } else {
      symbol = symbolOf(value);
      if (!addStyled(symbol.isEmpty() ? value : NumberStyle.withoutSymbol(value, symbol), value)) {
        return false;
      }
    }
    if (symbols.size() < MOST_SYMBOLS) {
      symbols.putIfAbsent(symbol, value);
    }
    first = count++ == 0 ? value : first;
    oneLength &= value.length() == first.length();
    return true;
  }

  private String symbolOf(String value) {
    String symbol = given.symbol();
    if (symbol != null) {
      return symbol;
    }
    Matcher found = SYMBOL.matcher(value);
    return found.find() ? found.group() : "";
  }

  private boolean addStyled(String number, String value) {
    List<Candidate> still = new ArrayList<>(fitting.size());
    for (Candidate candidate : fitting) {
      String plain = candidate.style().plain(number);
      if (plain != null) {
        noteTraits(candidate, number, plain, value);
        still.add(candidate);
      }
    }
    if (!still.isEmpty()) {
      fitting = still;
    } else if (all.stream().allMatch(candidate -> candidate.style().plain(number) == null)) {
      return false;
    } else if (misfit == null) {
      misfit = value;
    }
    return true;
  }

  private static void noteTraits(Candidate candidate, String number, String plain, String value) {
    BigDecimal exact = new BigDecimal(plain);
    boolean real = plain.indexOf('.') >= 0 || plain.indexOf('e') >= 0 || plain.indexOf('E') >= 0;
    candidate.note(real ? Trait.REAL : Trait.INTEGER, true, value);
    candidate.note(
        Trait.FRACTION,
        real && !(plain.endsWith(".0") && plain.length() <= DIGITS_OF_A_DOUBLE),
        value);
    if (real && !candidate.has(Trait.SURELY_REAL)) {
      boolean doubtful = CODE.matcher(plain).matches() || ROUNDED.matcher(plain).matches();
      candidate.note(Trait.SURELY_REAL, !doubtful, value);
    }
    candidate.note(Trait.IDENTIFIER, IDENTIFIER.matcher(plain).matches(), value);
    candidate.note(
        Trait.BEYOND_A_LONG, !real && exact.toBigInteger().bitLength() >= Long.SIZE, value);
    candidate.note(Trait.BEYOND_A_DOUBLE, !fitsADouble(exact), value);
    candidate.note(Trait.LOCALIZED, !plain.equals(number), value);
    candidate.note(Trait.PUNCTUATED, number.indexOf('.') >= 0 || number.indexOf(',') >= 0, value);
    candidate.note(Trait.ACCOUNTING, !NumberStyle.withLeadingMinus(number).equals(number), value);
    if (!candidate.has(Trait.NOT_A_GROUPED_CODE)) {
      candidate.note(Trait.NOT_A_GROUPED_CODE, !GROUPED_CODE.matcher(value).matches(), value);
    }
    candidate.note(
        Trait.NOT_A_DAY_NUMBER, !plain.equals(value) || !isDayNumber(exact.doubleValue()), value);
  }

  private static boolean isDayNumber(double number) {
    return number >= FIRST_DAY_NUMBER && number < LAST_DAY_NUMBER;
  }

  private static boolean fitsADouble(BigDecimal number) {
    if (number.precision() <= DIGITS_OF_A_DOUBLE && Math.abs(number.scale()) < 100) {
      return true;
    }
    BigDecimal written = number.stripTrailingZeros();
    return written.precision() <= DIGITS_OF_A_PRINTED_DOUBLE
        && Double.isFinite(written.doubleValue())
        && new BigDecimal(written.doubleValue())
                .round(new MathContext(written.precision()))
                .compareTo(written)
            == 0;
  }

  /** The locale that the values prove, if only one of the two styles fits them. */
  Optional<String> provenLocale() {
    return all.size() > 1 && fitting.size() == 1 && misfit == null
        ? Optional.of(fitting.get(0).locale())
        : Optional.empty();
  }

  /** Whether the values are codes that are made of digits, such as postcodes. */
  boolean areIdentifiers() {
    Candidate best = fitting.get(0);
    return !best.has(Trait.SURELY_REAL)
        && (best.has(Trait.IDENTIFIER) || (best.has(Trait.BEYOND_A_LONG) && oneLength));
  }

  /** Whether every value is whole. A data frame writes 7 as 7.0 once a value is missing. */
  boolean areWhole() {
    return !fitting.get(0).has(Trait.FRACTION);
  }

  /** Whether every value could be a spreadsheet's number for a day of our times. */
  boolean mayBeDayNumbers() {
    return !fitting.get(0).has(Trait.NOT_A_DAY_NUMBER);
  }

  /**
   * @param declared the type that the user gave, if any
   * @param pointIsDecimal whether the rest of the file suggests that 1.234 is less than two
   */
  Guess guess(@Nullable ColumnType declared, boolean pointIsDecimal) {
    // Where no value has a point or a comma, the rest of the file decides between the locales.
    boolean ownStyle = pointIsDecimal || fitting.get(0).has(Trait.PUNCTUATED);
    Candidate best = fitting.get(ownStyle ? 0 : fitting.size() - 1);
    List<Question> questions = new ArrayList<>();
    if (given.locale() == null) {
      styleQuestion(best, declared != null, pointIsDecimal).ifPresent(questions::add);
    }
    String symbol = given.symbol();
    if (symbol == null) {
      symbol = symbols.keySet().stream().filter(each -> !each.isEmpty()).findFirst().orElse(null);
      if (symbol != null && symbols.size() > 1) {
        questions.add(symbolQuestion(symbol));
      }
    }
    if (declared == null) {
      typeQuestion(best).ifPresent(questions::add);
    }
    String locale = best.has(Trait.LOCALIZED) ? best.locale() : given.locale();
    return new Guess(
        Objects.requireNonNullElse(declared, areWhole() ? ColumnType.LONG : ColumnType.DOUBLE),
        new ColumnFormat(null, null, locale, symbol, List.of()),
        questions);
  }

  private Optional<Question> styleQuestion(
      Candidate best, boolean declared, boolean pointIsDecimal) {
    if (misfit != null) {
      return Optional.of(
          Question.about(
              misfit,
              "has another decimal separator than '%s'. Correct the file."
                  .formatted(best.example(Trait.PUNCTUATED))));
    }
    // A program that prints three decimals prints them for whole numbers too.
    boolean threeDecimals = !best.has(Trait.LOCALIZED) && !best.has(Trait.INTEGER);
    if (fitting.size() > 1 && best.has(Trait.PUNCTUATED) && !(threeDecimals && pointIsDecimal)) {
      return Optional.of(
          Question.about(
              best.example(Trait.PUNCTUATED),
              "may have a decimal separator or a thousands separator.",
              new Answer("--locale", DECIMAL_POINT, "reads numbers as in 1,234.5"),
              new Answer("--locale", DECIMAL_COMMA, "reads numbers as in 1.234,5")));
    }
    if (best.has(Trait.ACCOUNTING) && !declared) {
      return Optional.of(
          Question.about(
              best.example(Trait.ACCOUNTING),
              "may be a negative number.",
              new Answer("--locale", best.locale(), "reads it as one")));
    }
    if (!best.has(Trait.NOT_A_GROUPED_CODE) && oneLength && !declared) {
      return Optional.of(
          Question.about(
              first,
              "may be a number with thousands separators, or an identifier.",
              new Answer("--locale", best.locale(), "reads it as a number")));
    }
    return Optional.empty();
  }

  private Question symbolQuestion(String symbol) {
    List<String> examples = List.copyOf(symbols.values());
    boolean oneSymbol = symbols.size() == 2 && symbols.containsKey("");
    return Question.about(
        examples.get(1),
        "and '%s' may be in different units.".formatted(BadValueException.shown(examples.get(0))),
        oneSymbol ? List.of(new Answer("--symbol", symbol, "drops the sign")) : List.of());
  }

  private static Optional<Question> typeQuestion(Candidate best) {
    boolean real = best.has(Trait.REAL);
    Trait tooLong = real ? Trait.BEYOND_A_DOUBLE : Trait.BEYOND_A_LONG;
    if (best.has(tooLong)) {
      return Optional.of(
          Question.about(
              best.example(tooLong),
              "has more digits than a %s keeps.".formatted(real ? "double" : "long"),
              new Answer("--type", "double", "rounds it")));
    }
    if (real && (best.has(Trait.IDENTIFIER) || !best.has(Trait.SURELY_REAL))) {
      return Optional.of(
          Question.about(
              best.example(best.has(Trait.IDENTIFIER) ? Trait.IDENTIFIER : Trait.REAL),
              "may be a number or an identifier.",
              new Answer("--type", "double", "reads it as a number")));
    }
    return Optional.empty();
  }
}
