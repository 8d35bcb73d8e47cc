package io.splout.hadoop.input.hive;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.ReadSettings;
import io.splout.hadoop.row.BadValueException;
import io.splout.schema.ColumnType;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/**
 * The file format of a Hive table, or of one of its partitions.
 *
 * @param subject the words that name the table or partition at the start of an error message
 */
record StorageFormat(
    String subject, String inputFormat, String serde, Map<String, String> properties) {
  private static final String TEXT_FILES = "org.apache.hadoop.mapred.TextInputFormat";
  private static final String SERDES = "org.apache.hadoop.hive.serde2.";
  private static final String COLUMNAR = "org.apache.hadoop.hive.ql.io.";

  /**
   * Returns how to read the files, or refuses a format that Splout cannot read correctly.
   *
   * @param columns the table's present columns
   * @param storedColumns how many columns the table had when these files were written. The fields
   *     of a text file are the first so many of the present columns.
   */
  ReadSettings settings(List<FileColumn> columns, int storedColumns) {
    if (is(COLUMNAR + "orc.OrcInputFormat", COLUMNAR + "orc.OrcSerde")) {
      boolean byPosition = Boolean.parseBoolean(properties.get(RenamedColumns.BY_POSITION));
      return new ReadSettings(
          InputType.ORC, TextSpec.DEFAULT, List.of(), columns, false, byPosition);
    }
    if (is(
        COLUMNAR + "parquet.MapredParquetInputFormat",
        COLUMNAR + "parquet.serde.ParquetHiveSerDe")) {
      refuseFlag("parquet.column.index.access");
      return new ReadSettings(InputType.PARQUET, TextSpec.DEFAULT, columns);
    }
    List<FileColumn> fields =
        storedColumns == 0 ? columns : columns.subList(0, Math.min(storedColumns, columns.size()));
    if (is(TEXT_FILES, SERDES + "lazy.LazySimpleSerDe")) {
      return new ReadSettings(InputType.HIVE, build(delimited(text(fields))), fields);
    }
    if (is(TEXT_FILES, SERDES + "OpenCSVSerde")) {
      return new ReadSettings(InputType.TEXT, build(csv(text(fields))), fields);
    }
    throw refusal("has the SerDe %s with the input format %s".formatted(serde, inputFormat));
  }

  private boolean is(String knownFormat, String knownSerde) {
    return inputFormat.equals(knownFormat) && serde.equals(knownSerde);
  }

  private TextSpec.Builder text(List<FileColumn> fields) {
    for (FileColumn field : fields) {
      if (field.type() == ColumnType.JSON) {
        throw refusal("is text with the nested column '%s'".formatted(field.name()));
      }
      if (field.type() == ColumnType.TIMESTAMP) {
        allow("timestamp.formats", "");
      }
    }
    allow("skip.footer.line.count", "0");
    allow("line.delim", "\n", "10");
    allow("textinputformat.record.delimiter", "\n");
    return TextSpec.builder().skipLines(headerLines()).ignoreExtraFields(true);
  }

  private int headerLines() {
    String count = properties.getOrDefault("skip.header.line.count", "0");
    if (!count.matches("\\d{1,9}")) {
      throw refusalOf("skip.header.line.count");
    }
    return Integer.parseInt(count);
  }

  private TextSpec.Builder delimited(TextSpec.Builder spec) {
    refuseFlag("serialization.last.column.takes.rest");
    String separatorKey =
        properties.containsKey("field.delim") ? "field.delim" : "serialization.format";
    char separator = mark(separatorKey, '\1');
    Charset charset = charset();
    if (separator > 127 && !charset.equals(StandardCharsets.UTF_8)) {
      throw refusal("has a 'field.delim' outside ASCII in the encoding " + charset);
    }
    return spec.separator(separator)
        .escape(properties.containsKey("escape.delim") ? mark("escape.delim", '\\') : TextSpec.NONE)
        .nullString(properties.getOrDefault("serialization.null.format", "\\N"))
        .encoding(charset.name());
  }

  /**
   * Reads a delimiter or escape property as Hive does. It is a single byte, given either as a
   * number from -128 to 127 or as the first character of the value.
   */
  private char mark(String key, char otherwise) {
    String value = properties.getOrDefault(key, "");
    try {
      return (char) (Byte.parseByte(value) & 0xff);
    } catch (NumberFormatException e) {
      return (char) (character(key, otherwise) & 0xff);
    }
  }

  private char character(String key, char otherwise) {
    String value = properties.getOrDefault(key, "");
    return value.isEmpty() ? otherwise : value.charAt(0);
  }

  /**
   * Returns the table's encoding. Lines are split before they are decoded, so it must be one in
   * which a line feed is the single byte 10.
   */
  private Charset charset() {
    try {
      Charset charset = Charset.forName(properties.getOrDefault("serialization.encoding", "UTF-8"));
      if (new String(new byte[] {'\n'}, charset).equals("\n")) {
        return charset;
      }
    } catch (IllegalArgumentException e) {
      // An unknown encoding is refused below, just as an unsuitable one is.
    }
    throw refusalOf("serialization.encoding");
  }

  private TextSpec.Builder csv(TextSpec.Builder spec) {
    if (headerLines() == 1) {
      // A single line is read as a CSV header, which may give the order of the columns.
      spec.skipLines(0).skipHeader(true);
    }
    return spec.separator(character("separatorChar", ','))
        .quotes(character("quoteChar", '"'))
        .escape(character("escapeChar", TextSpec.NONE))
        .encoding(charset().name());
  }

  private TextSpec build(TextSpec.Builder spec) {
    try {
      return spec.build();
    } catch (SploutException e) {
      throw refusal("has delimiters that clash (%s)".formatted(e.getMessage()));
    }
  }

  private void allow(String key, String... values) {
    if (properties.containsKey(key) && !List.of(values).contains(properties.get(key))) {
      throw refusalOf(key);
    }
  }

  private void refuseFlag(String key) {
    if (Boolean.parseBoolean(properties.get(key))) {
      throw refusalOf(key);
    }
  }

  private SploutException refusalOf(String key) {
    String value = properties.getOrDefault(key, "");
    return refusal("has '%s'='%s'".formatted(key, BadValueException.shown(value)));
  }

  private SploutException refusal(String reason) {
    return HiveTable.unreadable(subject, reason);
  }
}
