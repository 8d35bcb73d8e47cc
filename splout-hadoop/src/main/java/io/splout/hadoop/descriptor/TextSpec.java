package io.splout.hadoop.descriptor;

import io.splout.error.SploutException;
import io.splout.hadoop.row.ColumnFormat;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a text input is written: a descriptor's {@code inputSpecs}.
 *
 * @param quotes the character around quoted fields, or {@link #NONE}
 * @param escape the character that makes the next one plain, or {@link #NONE}
 * @param quoteEscape the character that makes a quote or itself plain within a quoted field, and is
 *     data anywhere else, or {@link #NONE}
 * @param skipLines how many lines at the top of each file are not read, before any header
 * @param strictQuotes whether an unquoted field is null
 * @param nullString what an unquoted null looks like
 * @param fixedWidthFields each field's first and last offset; empty for separated text
 * @param emptyIsNull whether an unquoted empty field is null in a string column too
 * @param columnFormats how the values of some columns are written, by the column's name
 */
public record TextSpec(
    char separator,
    char quotes,
    char escape,
    char quoteEscape,
    int skipLines,
    boolean skipHeader,
    boolean strictQuotes,
    @Nullable String nullString,
    List<Integer> fixedWidthFields,
    String encoding,
    boolean ignoreExtraFields,
    boolean emptyIsNull,
    Map<String, ColumnFormat> columnFormats) {
  public static final char NONE = '\0';
  public static final TextSpec DEFAULT = builder().build();

  public TextSpec {
    fixedWidthFields = List.copyOf(fixedWidthFields);
    columnFormats = Collections.unmodifiableMap(new LinkedHashMap<>(columnFormats));
    // A doubled quote is always one quote.
    escape = escape == quotes ? NONE : escape;
    quoteEscape = quoteEscape == quotes ? NONE : quoteEscape;
    require(
        quoteEscape == NONE || (quotes != NONE && escape == NONE),
        "'quoteEscapeChar' needs a 'quotesChar', and cannot go with 'escapeChar'.");
    require(
        quoteEscape == NONE || (quoteEscape > ' ' && quoteEscape < 128 && quoteEscape != separator),
        "'quoteEscapeChar' must be a visible ASCII character other than 'separatorChar'.");
    require(
        ("" + separator + quotes + escape).chars().noneMatch(c -> c == '\n' || c == '\r'),
        "A line break cannot be 'separatorChar', 'quotesChar' or 'escapeChar'.");
    require(
        separator == NONE || (separator != quotes && separator != escape),
        "'separatorChar' must differ from 'quotesChar' and 'escapeChar'.");
    require(skipLines >= 0, "'skipLines' cannot be negative.");
    require(quotes < 128 && escape < 128, "'quotesChar' and 'escapeChar' must be ASCII.");
    require(
        !strictQuotes || quotes != NONE,
        "'strictQuotes' needs a 'quotesChar', or every field would be null.");
    require(
        fixedWidthFields.isEmpty() || (quotes == NONE && escape == NONE),
        "'fixedWidthFields' cannot go with 'quotesChar' or 'escapeChar'.");
    for (int i = 0; i < fixedWidthFields.size(); i += 2) {
      require(
          i + 1 < fixedWidthFields.size()
              && fixedWidthFields.get(i) >= 0
              && fixedWidthFields.get(i) <= fixedWidthFields.get(i + 1),
          "'fixedWidthFields' must be pairs of a first and a last offset, such as [0, 3, 4, 9].");
    }
    try {
      encoding = Charset.forName(encoding).name();
    } catch (IllegalArgumentException e) {
      throw SploutException.badInput(
          "The 'encoding' '%s' is not known. Use a name such as UTF-8, windows-1252 or UTF-16."
              .formatted(encoding));
    }
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw SploutException.badInput(problem);
    }
  }

  public Builder toBuilder() {
    return builder()
        .separator(separator)
        .quotes(quotes)
        .escape(escape)
        .quoteEscape(quoteEscape)
        .skipLines(skipLines)
        .skipHeader(skipHeader)
        .strictQuotes(strictQuotes)
        .nullString(nullString)
        .fixedWidthFields(fixedWidthFields)
        .encoding(encoding)
        .ignoreExtraFields(ignoreExtraFields)
        .emptyIsNull(emptyIsNull)
        .columnFormats(columnFormats);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Starts from tab-separated UTF-8 with no header, quotes or escapes. */
  public static final class Builder {
    private char separator = '\t';
    private char quotes = NONE;
    private char escape = NONE;
    private char quoteEscape = NONE;
    private int skipLines;
    private boolean skipHeader;
    private boolean strictQuotes;
    private @Nullable String nullString;
    private List<Integer> fixedWidthFields = List.of();
    private String encoding = "UTF-8";
    private boolean ignoreExtraFields;
    private boolean emptyIsNull;
    private Map<String, ColumnFormat> columnFormats = Map.of();

    private Builder() {}

    public Builder separator(char value) {
      separator = value;
      return this;
    }

    public Builder quotes(char value) {
      quotes = value;
      return this;
    }

    public Builder escape(char value) {
      escape = value;
      return this;
    }

    public Builder quoteEscape(char value) {
      quoteEscape = value;
      return this;
    }

    public Builder skipLines(int value) {
      skipLines = value;
      return this;
    }

    public Builder skipHeader(boolean value) {
      skipHeader = value;
      return this;
    }

    public Builder strictQuotes(boolean value) {
      strictQuotes = value;
      return this;
    }

    public Builder nullString(@Nullable String value) {
      nullString = value;
      return this;
    }

    public Builder fixedWidthFields(List<Integer> value) {
      fixedWidthFields = value;
      return this;
    }

    public Builder encoding(String value) {
      encoding = value;
      return this;
    }

    public Builder ignoreExtraFields(boolean value) {
      ignoreExtraFields = value;
      return this;
    }

    public Builder emptyIsNull(boolean value) {
      emptyIsNull = value;
      return this;
    }

    public Builder columnFormats(Map<String, ColumnFormat> value) {
      columnFormats = value;
      return this;
    }

    public TextSpec build() {
      return new TextSpec(
          separator,
          quotes,
          escape,
          quoteEscape,
          skipLines,
          skipHeader,
          strictQuotes,
          nullString,
          fixedWidthFields,
          encoding,
          ignoreExtraFields,
          emptyIsNull,
          columnFormats);
    }
  }
}
