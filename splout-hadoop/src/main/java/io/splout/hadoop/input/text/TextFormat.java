package io.splout.hadoop.input.text;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.TextSpec;
import io.splout.hadoop.input.Constant;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.RowFormat;
import io.splout.hadoop.input.RowReader;
import io.splout.hadoop.input.compression.Compression;
import io.splout.hadoop.row.Row;
import io.splout.schema.Schema;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.jspecify.annotations.Nullable;

/**
 * Separated or fixed-width text. A {@link TextFile} gives {@link Records}, which are cut into
 * {@link Fields}, which the file's {@link ColumnMapping} assigns to columns.
 */
public final class TextFormat implements RowFormat {
  private final TextSpec spec;
  private final List<FileColumn> listed;
  private final Configuration conf;

  /** Sampling opens one file many times in a row, and need not read its header each time. */
  private volatile @Nullable ColumnMapping lastMapping;

  public TextFormat(TextSpec spec, Configuration conf) {
    this(spec, List.of(), conf);
  }

  /** Takes the fields that a catalog lists, if any, to keep its decimals exact. */
  public TextFormat(TextSpec spec, List<FileColumn> listed, Configuration conf) {
    this.listed = listed;
    this.spec = spec;
    this.conf = new Configuration(conf);
    // With this set, Hadoop drops longer lines without a word.
    this.conf.unset(LineRecordReader.MAX_LINE_LENGTH);
  }

  @Override
  public Optional<List<FileColumn>> columns(Path file) {
    return Optional.empty();
  }

  @Override
  public long grain(Path file) {
    return text(file).grain();
  }

  @Override
  public RowReader open(Piece piece, Row row) {
    TextFile file = text(piece.file());
    try {
      ColumnMapping mapping = lastMapping;
      if (mapping == null || !mapping.describes(file, row.schema())) {
        mapping = new ColumnMapping(file, row.schema());
        lastMapping = mapping;
      }
      return new TextReader(file, piece, mapping, listed, row);
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  /**
   * Returns the folder columns that the file holds itself. It holds them if its header names them,
   * or if its first row has a field for every column and repeats the folders' values.
   */
  @Override
  public Set<String> ownColumns(Path file, Schema schema, List<Constant> constants) {
    TextFile text = text(file);
    Fields fields = new Fields(spec);
    List<Constant> wanted =
        constants.stream().filter(each -> schema.indexOf(each.column().name()) >= 0).toList();
    try (Records records = text.records()) {
      if (wanted.isEmpty() || !ColumnMapping.nextFilled(records, fields)) {
        return Set.of();
      }
      if (spec.skipHeader()) {
        int[] found = ColumnMapping.find(schema, fields.texts());
        Set<String> named =
            names(wanted.stream().filter(each -> found[schema.indexOf(each.column().name())] >= 0));
        if (!named.isEmpty()
            || Arrays.stream(found).anyMatch(field -> field >= 0)
            || !ColumnMapping.nextFilled(records, fields)) {
          return named;
        }
      }
      return repeatsFolders(file, fields, schema, wanted) ? names(wanted.stream()) : Set.of();
    } catch (IOException e) {
      throw text.failure(e);
    }
  }

  private static Set<String> names(Stream<Constant> constants) {
    return constants.map(each -> SqlNames.fold(each.column().name())).collect(Collectors.toSet());
  }

  private boolean repeatsFolders(
      Path file, Fields fields, Schema schema, List<Constant> constants) {
    List<String> texts = fields.texts();
    if (texts.size() < schema.columns().size()) {
      return false;
    }
    for (Constant constant : constants) {
      int field = schema.indexOf(constant.column().name());
      if (constant.value() == null
          ? !fields.isNull(field) && !texts.get(field).isEmpty()
          : !texts.get(field).equals(constant.value())) {
        return false;
      }
    }
    if (spec.ignoreExtraFields()) {
      throw SploutException.badInput(
          "With 'ignoreExtraFields' it is unclear whether the lines of %s hold '%s', which its folder gives. Put all fields in the schema instead, or name the folder itself in 'paths'."
              .formatted(file, constants.get(0).column().name()));
    }
    return true;
  }

  public TextFile text(Path file) {
    return new TextFile(file, spec, Compression.of(file, conf), conf);
  }
}
