package io.splout.hadoop.input.hive;

import io.splout.error.SploutException;
import io.splout.hadoop.input.FileColumn;
import io.splout.hadoop.input.Piece;
import io.splout.hadoop.input.ReadSettings;
import io.splout.hadoop.input.RecordFiles;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * Pairs the columns of a Hive table's ORC files with those of the table. They are paired by name,
 * unless the table asks for positions or the file has the names {@code _col0}, {@code _col1} and so
 * on, which old versions of Hive wrote.
 */
public final class RenamedColumns implements RecordFiles {
  /** The table property with which Hive itself pairs columns by position. */
  static final String BY_POSITION = "orc.force.positional.evolution";

  private final RecordFiles files;
  private final List<String> tableNames;
  private final boolean byPosition;

  private RenamedColumns(RecordFiles files, ReadSettings settings) {
    this.files = files;
    tableNames = names(settings.columns());
    byPosition = settings.byPosition();
  }

  /** Returns {@code files} itself if they belong to no Hive table. */
  public static RecordFiles of(RecordFiles files, ReadSettings settings) {
    return settings.columns().isEmpty() ? files : new RenamedColumns(files, settings);
  }

  @Override
  public List<FileColumn> columns(Path file) throws IOException {
    return renamed(file, files.columns(file));
  }

  private List<FileColumn> renamed(Path file, List<FileColumn> own) {
    List<String> fileNames = names(own);
    if (!byPosition && !fileNames.stream().allMatch(name -> name.matches("_col\\d+"))) {
      refuseReplacedColumn(file, fileNames);
      return own;
    }
    List<FileColumn> renamed = new ArrayList<>();
    for (int i = 0; i < Math.min(own.size(), tableNames.size()); i++) {
      renamed.add(new FileColumn(tableNames.get(i), own.get(i).type(), own.get(i).kind()));
    }
    return renamed;
  }

  /**
   * Where the file and the table each have a name that the other lacks at one position, the column
   * was either renamed or replaced. Nothing says which, and a wrong guess would give wrong values.
   */
  private void refuseReplacedColumn(Path file, List<String> fileNames) {
    for (int i = 0; i < Math.min(fileNames.size(), tableNames.size()); i++) {
      if (!tableNames.contains(fileNames.get(i)) && !fileNames.contains(tableNames.get(i))) {
        throw SploutException.badInput(
            ("%s has the column '%s' where its Hive table has '%s'. If the column was renamed, set"
                    + " the table property '%s'='true'. If it was replaced, rewrite the file with"
                    + " INSERT OVERWRITE.")
                .formatted(file, fileNames.get(i), tableNames.get(i), BY_POSITION));
      }
    }
  }

  private static List<String> names(List<FileColumn> columns) {
    return columns.stream().map(column -> SqlNames.fold(column.name())).toList();
  }

  @Override
  public long grain(Path file) throws IOException {
    return files.grain(file);
  }

  @Override
  public Cursor open(Piece piece, List<FileColumn> wanted) throws IOException {
    List<FileColumn> own = files.columns(piece.file());
    List<FileColumn> renamed = renamed(piece.file(), own);
    return files.open(piece, wanted.stream().map(each -> own.get(renamed.indexOf(each))).toList());
  }
}
