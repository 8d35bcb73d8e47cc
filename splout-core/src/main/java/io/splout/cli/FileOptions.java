package io.splout.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/**
 * The options that describe an input file, as a picocli mixin. An option that is null is guessed
 * from the file.
 */
public final class FileOptions {
  @Option(
      names = {"-k", "--key"},
      paramLabel = "COLUMN",
      description =
          "The column that rows are looked up by. Repeat it for a composite key. TABLE.COLUMN names that of one table among several.")
  public List<String> key = new ArrayList<>();

  @Option(
      names = "--without",
      paramLabel = "TABLE",
      description = "Leaves out a table of a database or a folder.")
  public List<String> without = new ArrayList<>();

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Default: from the file's name. Of a database, the one table to take.")
  public @Nullable String table;

  @Option(
      names = "--tablespace",
      paramLabel = "NAME",
      description = "Default: from the file's name.")
  public @Nullable String tablespace;

  @Option(names = "--partitions", paramLabel = "N", description = "Default: from the size.")
  public @Nullable Integer partitions;

  @Option(
      names = "--inputType",
      paramLabel = "TYPE",
      description =
          "TEXT, JSON, PARQUET, ORC, AVRO, TUPLE, DELTA or ICEBERG. Default: from the files.")
  public @Nullable String inputType;

  @Option(
      names = "--schema",
      paramLabel = "COLUMNS",
      description = "Such as \"id:int, name:string\". Default: from the file.")
  public @Nullable String schema;

  @Option(names = "--separator", paramLabel = "CHAR", description = "Default: from the text.")
  public @Nullable String separator;

  @Option(
      names = "--quotes",
      paramLabel = "CHAR",
      description = "Around quoted fields, or 'none'. Default: from the text.")
  public @Nullable String quotes;

  @Option(
      names = "--escape",
      paramLabel = "CHAR",
      description = "Makes the next character plain, or 'none'. Default: from the text.")
  public @Nullable String escape;

  @Option(
      names = "--quote-escape",
      paramLabel = "CHAR",
      description = "Before a quote within a quoted field, or 'none'. Default: from the text.")
  public @Nullable String quoteEscape;

  @Option(
      names = "--header",
      description = "The first line is a header, though it looks like a row.")
  public boolean header;

  @Option(names = "--no-header", description = "The first line is a row.")
  public boolean noHeader;

  @Option(
      names = "--nullstring",
      paramLabel = "TEXT",
      description = "An unquoted field that means null, such as NA.")
  public @Nullable String nullString;

  @Option(
      names = "--skip-lines",
      paramLabel = "N",
      description = "Lines to leave out at the top of each file, such as a title.")
  public int skipLines;

  @Option(names = "--encoding", paramLabel = "NAME", description = "Of the text (default: UTF-8).")
  public String encoding = "UTF-8";

  @Option(names = "--ignore-extra-fields", description = "Skips fields that the schema lacks.")
  public boolean ignoreExtraFields;

  @Option(
      names = "--max-bad-rows",
      paramLabel = "N",
      description = "How many rows may be rejected before the build fails (default: 0).")
  public int maxBadRows;

  @Mixin public ColumnOptions columns = new ColumnOptions();

  @Spec private CommandSpec own;

  /** Returns the options for one table of a folder of several, which has these columns. */
  public FileOptions forOneTable(List<String> itsKey, List<String> itsColumns) {
    FileOptions copy = new FileOptions();
    copy.key = itsKey;
    copy.columns = columns.only(itsColumns);
    copy.inputType = inputType;
    copy.header = header;
    copy.nullString = nullString;
    copy.skipLines = skipLines;
    copy.encoding = encoding;
    copy.ignoreExtraFields = ignoreExtraFields;
    copy.maxBadRows = maxBadRows;
    return copy;
  }

  /** Returns the options that the user gave, as arguments for another command. */
  public List<String> words(ParseResult parsed) {
    List<String> words = new ArrayList<>();
    for (OptionSpec option : own.options()) {
      String name = option.longestName();
      if (parsed.hasMatchedOption(name)) {
        Object value = parsed.matchedOption(name).getValue();
        List<?> values = value instanceof List<?> list ? list : List.of(value);
        values.forEach(each -> words.add(name + "=" + each));
      }
    }
    return words;
  }
}
