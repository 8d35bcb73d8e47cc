package io.splout.hadoop.input;

import io.splout.hadoop.descriptor.InputSpec;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.descriptor.TextSpec;
import java.util.List;

/**
 * How to read some files. It travels to the tasks once, however many files share it.
 *
 * @param type the format of the files, where HIVE stands for Hive's delimited text
 * @param columns those that a catalog says the files have, without the constants; for text, the
 *     fields of a line in order. It is empty if the files or the table's schema name the columns.
 * @param inferred whether the table declares no schema
 * @param byPosition whether a Hive table pairs its ORC files' columns with its own by position
 */
public record ReadSettings(
    InputType type,
    TextSpec textSpec,
    List<String> cascadingColumns,
    List<FileColumn> columns,
    boolean inferred,
    boolean byPosition) {
  public ReadSettings(InputType type, TextSpec textSpec, List<FileColumn> columns) {
    this(type, textSpec, List.of(), columns, false, false);
  }

  public static ReadSettings of(InputSpec input) {
    return new ReadSettings(
        input.type(), input.textSpec(), input.cascadingColumns(), List.of(), false, false);
  }

  public ReadSettings withInferred(boolean value) {
    return new ReadSettings(type, textSpec, cascadingColumns, columns, value, byPosition);
  }
}
