package io.splout.hadoop.input;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.row.BadValueException;
import io.splout.hadoop.row.Row;
import io.splout.schema.Column;
import io.splout.schema.ColumnType;
import io.splout.schema.Schema;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/**
 * Reads the files of a {@link FileGroup}: their own columns, and the group's constants. A file's
 * own column wins over a folder of that name, but not over what a catalog says.
 */
public final class GroupFormat implements RowFormat {
  private final RowFormat files;
  private final ReadSettings settings;
  private final List<Constant> constants;

  private GroupFormat(RowFormat files, ReadSettings settings, List<Constant> constants) {
    this.files = files;
    this.settings = settings;
    this.constants = constants;
  }

  public static RowFormat of(RowFormat files, ReadSettings settings, List<Constant> constants) {
    return constants.isEmpty() && settings.columns().isEmpty()
        ? files
        : new GroupFormat(files, settings, constants);
  }

  @Override
  public Optional<List<FileColumn>> columns(Path file) throws IOException {
    return files.columns(file);
  }

  @Override
  public Optional<List<String>> names(Path file, Set<String> sought) throws IOException {
    return files.names(file, sought);
  }

  @Override
  public Optional<List<String>> firstNames(Path file, Set<String> sought) throws IOException {
    return files.firstNames(file, sought);
  }

  @Override
  public long grain(Path file) {
    return files.grain(file);
  }

  @Override
  public RowReader open(Piece piece, Row row) throws IOException {
    Schema schema = row.schema();
    Set<String> own =
        settings.columns().isEmpty() ? files.ownColumns(piece.file(), schema, constants) : Set.of();
    Row fixed = new Row(schema);
    List<Column> rest = new ArrayList<>(schema.columns());
    for (Constant constant : constants) {
      int column = schema.indexOf(constant.column().name());
      if (column >= 0 && !own.contains(SqlNames.fold(constant.column().name()))) {
        set(fixed, column, constant, piece.file());
        rest.remove(schema.columns().get(column));
      }
    }
    boolean listed = settings.type() == InputType.TEXT && !settings.columns().isEmpty();
    Map<String, Column> wanted = new HashMap<>();
    rest.forEach(column -> wanted.put(SqlNames.fold(column.name()), column));
    Row read = new Row(listed ? line(wanted) : new Schema(rest));
    Map<Column, Integer> positions = new HashMap<>();
    read.schema().columns().forEach(column -> positions.put(column, positions.size()));
    int[] sources =
        schema.columns().stream().mapToInt(column -> positions.getOrDefault(column, -1)).toArray();
    return new Reader(files.open(piece, read), read, sources, fixed, row);
  }

  private static void set(Row row, int column, Constant constant, Path file) {
    String value = constant.value();
    try {
      if (value != null
          && constant.column().kind() == FileColumn.Kind.EXACT
          && ExactNumbers.guards(row.schema().columns().get(column).type())) {
        ExactNumbers.set(row, column, value);
      } else {
        new PlainValues(row).set(column, value);
      }
    } catch (BadValueException e) {
      throw SploutException.badInput("The folder of %s, %s".formatted(file, e.getMessage()));
    }
  }

  /**
   * Gives a schema of every field of a line. A field that the table does not use is read as text.
   */
  private Schema line(Map<String, Column> wanted) {
    return new Schema(
        settings.columns().stream()
            .map(
                field ->
                    wanted.getOrDefault(
                        SqlNames.fold(field.name()), new Column(field.name(), ColumnType.STRING)))
            .toList());
  }

  private static final class Reader implements RowReader {
    private final RowReader rows;
    private final Row read;
    private final int[] sources;
    private final Row fixed;
    private final Row row;

    Reader(RowReader rows, Row read, int[] sources, Row fixed, Row row) {
      this.rows = rows;
      this.read = read;
      this.sources = sources;
      this.fixed = fixed;
      this.row = row;
    }

    /** Sets the constants each time, since a record processor may have changed them. */
    @Override
    public boolean next() throws IOException {
      long missing = read.missingNumbers();
      if (!rows.next()) {
        return false;
      }
      for (int column = 0; column < sources.length; column++) {
        if (sources[column] < 0) {
          row.copy(column, fixed, column);
        } else {
          row.copy(column, read, sources[column]);
        }
      }
      row.countMissingNumbers(read.missingNumbers() - missing + fixed.missingNumbers());
      return true;
    }

    @Override
    public void close() throws IOException {
      rows.close();
    }
  }
}
