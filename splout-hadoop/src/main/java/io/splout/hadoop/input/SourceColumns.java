package io.splout.hadoop.input;

import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The columns of a {@link RowSource}, or of a part of it such as one Hive partition.
 *
 * @param place what an error message calls this part
 * @param declared the columns that a catalog lists. It is empty if only the files can tell.
 * @param constants the columns that have one value throughout, such as that of a folder {@code
 *     day=2026-01-01}
 * @param files the files that hold the rows, if there are any
 */
public record SourceColumns(
    String place, List<FileColumn> declared, List<FileColumn> constants, List<InFile> files) {
  /** Describes a source whose catalog lists all its columns, so that no file need be opened. */
  public static SourceColumns ofCatalog(String place, List<FileColumn> columns) {
    return new SourceColumns(place, columns, List.of(), List.of());
  }

  /**
   * A file that may name its own columns. It is opened only when they are asked for.
   *
   * @param namedByRows whether each row names its own fields, as in JSON, so that a look at the
   *     first rows can miss a column
   */
  public record InFile(FileStatus status, RowFormat format, boolean namedByRows) {
    public Path path() {
      return status.getPath();
    }
  }
}
