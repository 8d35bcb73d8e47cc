package io.splout.hadoop.input;

import io.splout.schema.ColumnType;
import io.splout.schema.SqlNames;
import java.math.BigInteger;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;

/** The columns that folders named {@code name=value} give to the files of one input. */
final class FolderColumns {
  private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})+");
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,18}");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  /** Holds each column by its folded name. A column keeps the spelling that was met first. */
  private final Map<String, FileColumn> columns = new HashMap<>();

  private final Map<List<Map.Entry<String, String>>, List<FileStatus>> files =
      new LinkedHashMap<>();

  /**
   * Only folders deeper than {@code baseDepth} count. If two folders name the same column, the
   * inner one gives its value.
   */
  void add(FileStatus file, int baseDepth) {
    Map<String, String> values = new LinkedHashMap<>();
    String[] steps = file.getPath().toUri().getPath().split("/", -1);
    for (int depth = baseDepth + 1; depth < steps.length - 1; depth++) {
      int sign = steps[depth].indexOf('=');
      if (sign > 0) {
        String name = unescape(steps[depth].substring(0, sign));
        String value = unescape(steps[depth].substring(sign + 1));
        values.put(SqlNames.fold(name), value);
        columns.merge(
            SqlNames.fold(name),
            column(name, value),
            (one, other) -> one.widen(other).orElse(FileColumn.of(one.name(), ColumnType.STRING)));
      }
    }
    files.computeIfAbsent(List.copyOf(values.entrySet()), key -> new ArrayList<>()).add(file);
  }

  List<FileGroup> groups(ReadSettings settings) {
    List<FileGroup> groups = new ArrayList<>();
    files.forEach(
        (values, members) ->
            groups.add(
                new FileGroup(settings, values.stream().map(this::constant).toList(), members)));
    return groups;
  }

  private Constant constant(Map.Entry<String, String> folder) {
    return new Constant(
        Objects.requireNonNull(columns.get(folder.getKey())),
        folder.getValue().equals(Constant.NULL_PARTITION) ? null : folder.getValue());
  }

  /** Decodes escapes such as %20. A plus sign, or a percent sign that begins no escape, is kept. */
  private static String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(
            run ->
                Matcher.quoteReplacement(URLDecoder.decode(run.group(), StandardCharsets.UTF_8)));
  }

  /**
   * A value is a number or a date only if that type would print it unchanged, so 007 is a string.
   */
  private static FileColumn column(String name, String value) {
    if (value.equals(Constant.NULL_PARTITION)) {
      return FileColumn.untyped(name);
    }
    if (INTEGER.matcher(value).matches() && new BigInteger(value).bitLength() < Long.SIZE) {
      return FileColumn.of(name, ColumnType.LONG);
    }
    return FileColumn.of(name, isDate(value) ? ColumnType.DATE : ColumnType.STRING);
  }

  private static boolean isDate(String value) {
    try {
      return DATE.matcher(value).matches() && LocalDate.parse(value).toString().equals(value);
    } catch (DateTimeParseException e) {
      return false;
    }
  }
}
