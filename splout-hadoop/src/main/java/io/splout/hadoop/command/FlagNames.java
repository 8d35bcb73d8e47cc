package io.splout.hadoop.command;

import io.splout.error.SploutException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites messages about a descriptor for a user who wrote flags. */
final class FlagNames {
  private static final Map<String, String> FLAGS =
      Map.ofEntries(
          Map.entry("separatorChar", "--separator"),
          Map.entry("quotesChar", "--quotes"),
          Map.entry("escapeChar", "--escape"),
          Map.entry("quoteEscapeChar", "--quote-escape"),
          Map.entry("skipLines", "--skip-lines"),
          Map.entry("skipHeader", "--skipheading"),
          Map.entry("strictQuotes", "--strictquotes"),
          Map.entry("nullString", "--nullstring"),
          Map.entry("fixedWidthFields", "--fixedwidthfields"),
          Map.entry("encoding", "--encoding"),
          Map.entry("ignoreExtraFields", "--ignore-extra-fields"),
          Map.entry("datePattern", "--date-pattern"),
          Map.entry("firstYear", "--first-year"),
          Map.entry("locale", "--locale"),
          Map.entry("symbol", "--symbol"),
          Map.entry("nullWords", "--null-word"),
          Map.entry("maxBadRows", "--max-bad-rows"),
          Map.entry("inputType", "--inputType"),
          Map.entry("schema", "--schema"),
          Map.entry("paths", "--input"),
          Map.entry("indexes", "--index"),
          Map.entry("nPartitions", "--partitions"),
          Map.entry("partitionFields", "--partitionby"),
          Map.entry("cascadingColumns", "--cascadingColumns"),
          Map.entry("hiveDbName", "--hiveDbName"),
          Map.entry("hiveTableName", "--hiveTableName"),
          Map.entry("hiveFilter", "--hiveFilter"));

  /**
   * Matches a quoted property, unless the words before it show that it is one of the user's
   * columns.
   */
  private static final Pattern PROPERTY =
      Pattern.compile(
          "(?<!column |field |names |named |headed |mean |--key |column '\\w{1,64}': )'(\\w+)'");

  private FlagNames() {}

  static String in(String message) {
    return PROPERTY
        .matcher(message.replaceFirst("^Table '[^']*'(, tableInputs\\[0])?: ", ""))
        .replaceAll(
            name -> Matcher.quoteReplacement(FLAGS.getOrDefault(name.group(1), name.group())));
  }

  static SploutException in(SploutException failure) {
    return new SploutException(failure.code(), in(failure.getMessage()), failure);
  }
}
