package io.splout.hadoop.input;

import io.splout.hadoop.row.Row;
import io.splout.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/**
 * All that {@code generate} needs of an input format. A format says how finely a file can be cut
 * and reads any piece of it; splitting and sampling follow from those two.
 */
public interface RowFormat {
  long UNSPLITTABLE = Long.MAX_VALUE;

  /** The columns that a file declares, if the format describes itself. */
  Optional<List<FileColumn>> columns(Path file) throws IOException;

  /**
   * Lists the names of a file's columns. The search may end once it has found all of {@code
   * sought}, which holds folded names.
   */
  default Optional<List<String>> names(Path file, Set<String> sought) throws IOException {
    return columns(file).map(columns -> columns.stream().map(FileColumn::name).toList());
  }

  /** As {@link #names}, but cheap enough to ask of every file: it may miss a late, rare field. */
  default Optional<List<String>> firstNames(Path file, Set<String> sought) throws IOException {
    return names(file, sought);
  }

  /**
   * Finds which constants are also columns of the file itself, whose values then win. The names are
   * folded, and may include those of the file's other columns.
   */
  default Set<String> ownColumns(Path file, Schema schema, List<Constant> constants)
      throws IOException {
    return FileColumn.positions(columns(file).orElse(List.of()), file).keySet();
  }

  /** The length of the shortest piece that is likely to own rows, or {@link #UNSPLITTABLE}. */
  long grain(Path file);

  /** Reads a piece into {@code row}, by that row's schema. */
  RowReader open(Piece piece, Row row) throws IOException;

  /** Cuts a file into equal pieces of at most {@code longest} bytes, if it can be cut. */
  default List<Piece> split(Path file, long length, long longest) {
    if (length <= longest || grain(file) == UNSPLITTABLE) {
      return List.of(new Piece(file, 0, length));
    }
    long count = (length + longest - 1) / longest;
    long step = (length + count - 1) / count;
    List<Piece> pieces = new ArrayList<>();
    for (long start = 0; start < length; start += step) {
      pieces.add(new Piece(file, start, Math.min(step, length - start)));
    }
    return pieces;
  }
}
