package io.splout.hadoop.command;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.input.guess.Dialect;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A descriptor's {@code inputSpecs} as a picocli mixin. */
final class TextOptions {
  @Option(
      names = {"-sep", "--separator"},
      paramLabel = "CHAR",
      description = "Between fields (default: \\t, a tab).")
  private String separator = "";

  @Option(
      names = {"-quo", "--quotes"},
      paramLabel = "CHAR",
      description = "Around quoted fields (default: none).")
  private String quotes = "";

  @Option(
      names = {"-esc", "--escape"},
      paramLabel = "CHAR",
      description = "Makes the next character plain (default: none).")
  private String escape = "";

  @Option(
      names = "--quote-escape",
      paramLabel = "CHAR",
      description = "Before a quote within a quoted field, as Spark writes it (default: none).")
  private String quoteEscape = "";

  @Option(
      names = {"-sh", "--skipheading"},
      description = "Each file begins with a header.")
  private boolean skipHeader;

  @Option(
      names = {"-sq", "--strictquotes"},
      description = "An unquoted field is null.")
  private boolean strictQuotes;

  @Option(
      names = {"-ns", "--nullstring"},
      paramLabel = "TEXT",
      description = "An unquoted field that means null.")
  private @Nullable String nullString;

  @Option(
      names = {"-fw", "--fixedwidthfields"},
      paramLabel = "OFFSET",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      description = "Each field's first and last offset, such as 0,3,4,9.")
  private List<Integer> fixedWidthFields = new ArrayList<>();

  @Option(
      names = "--skip-lines",
      paramLabel = "N",
      description = "Lines to leave out at the top of each file, such as a title.")
  private int skipLines;

  @Option(names = "--encoding", paramLabel = "NAME", description = "Of the text (default: UTF-8).")
  private String encoding = TextSpec.DEFAULT.encoding();

  @Option(names = "--ignore-extra-fields", description = "Skips fields that the schema lacks.")
  private boolean ignoreExtraFields;

  /**
   * Gives the separator, quotes and escapes that the user named. The others are left to be guessed.
   */
  Dialect dialect() {
    return dialect(separator, quotes, escape, quoteEscape);
  }

  static Dialect dialect(
      @Nullable String separator,
      @Nullable String quotes,
      @Nullable String escape,
      @Nullable String quoteEscape) {
    return new Dialect(
        mark("--separator", separator),
        mark("--quotes", quotes),
        mark("--escape", escape),
        mark("--quote-escape", quoteEscape));
  }

  private static @Nullable Character mark(String flag, @Nullable String given) {
    return given == null || given.isEmpty() ? null : character(flag, given, TextSpec.NONE);
  }

  TextSpec.Builder builder() {
    return TextSpec.builder()
        .separator(character("--separator", separator, TextSpec.DEFAULT.separator()))
        .quotes(character("--quotes", quotes, TextSpec.NONE))
        .escape(character("--escape", escape, TextSpec.NONE))
        .quoteEscape(character("--quote-escape", quoteEscape, TextSpec.NONE))
        .skipLines(skipLines)
        .skipHeader(skipHeader)
        .strictQuotes(strictQuotes)
        .nullString(nullString)
        .fixedWidthFields(fixedWidthFields)
        .encoding(encoding)
        .ignoreExtraFields(ignoreExtraFields);
  }

  private static char character(String flag, String given, char otherwise) {
    if (given.equals("none")) {
      return TextSpec.NONE;
    }
    String text = given.replace("\\t", "\t");
    if (text.length() > 1) {
      throw SploutException.usage("%s takes one character, not '%s'.".formatted(flag, given));
    }
    return text.isEmpty() ? otherwise : text.charAt(0);
  }
}
