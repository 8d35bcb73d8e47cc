package io.splout.hadoop.input;

import io.splout.error.SploutException;
import io.splout.schema.Column;
import io.splout.schema.ColumnType;
import io.splout.schema.SqlNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/**
 * A column as a file or a catalog describes it.
 *
 * @param type what the column becomes when the table declares no schema
 */
public record FileColumn(String name, ColumnType type, Kind kind) {
  /** Says how a column combines with others, which its type alone does not tell. */
  public enum Kind {
    PLAIN,
    /** Decimals, or integers that may not fit a long: stored with all their digits, or refused. */
    EXACT,
    /** It holds only nulls here, so any other file's type wins. */
    UNTYPED
  }

  public static FileColumn of(String name, ColumnType type) {
    return new FileColumn(name, type, Kind.PLAIN);
  }

  /** Describes integers that may not fit a long, such as unsigned longs and decimals of scale 0. */
  public static FileColumn bigInteger(String name) {
    return new FileColumn(name, ColumnType.LONG, Kind.EXACT);
  }

  /**
   * Describes decimals. They get the type float, which is stored as a double but refuses a value
   * that would be rounded. A user who accepts rounding declares a double.
   */
  public static FileColumn decimal(String name) {
    return new FileColumn(name, ColumnType.FLOAT, Kind.EXACT);
  }

  public static FileColumn untyped(String name) {
    return new FileColumn(name, ColumnType.STRING, Kind.UNTYPED);
  }

  /** The column that holds the values of both with no loss, under this one's name. */
  public Optional<FileColumn> widen(FileColumn other) {
    if (kind == Kind.UNTYPED) {
      return Optional.of(new FileColumn(name, other.type, other.kind));
    }
    if (other.kind == Kind.UNTYPED || (type == other.type && kind == other.kind)) {
      return Optional.of(this);
    }
    if (!hasNumbers() || !other.hasNumbers()) {
      return Optional.empty();
    }
    if (hasIntegers() && other.hasIntegers()) {
      return Optional.of(of(name, ColumnType.LONG));
    }
    return Optional.of(
        fitsDouble() && other.fitsDouble() ? of(name, ColumnType.DOUBLE) : decimal(name));
  }

  private boolean hasIntegers() {
    return type == ColumnType.INT || type == ColumnType.LONG;
  }

  private boolean hasNumbers() {
    return hasIntegers() || type == ColumnType.FLOAT || type == ColumnType.DOUBLE;
  }

  private boolean fitsDouble() {
    return kind == Kind.PLAIN && type != ColumnType.LONG;
  }

  public Column column() {
    return new Column(name, type);
  }

  /** The columns' positions, by their names as SQLite compares them. */
  static Map<String, Integer> positions(List<FileColumn> columns, Path file) {
    Map<String, Integer> positions = new HashMap<>();
    for (FileColumn column : columns) {
      Integer earlier = positions.put(SqlNames.fold(column.name), positions.size());
      if (earlier != null) {
        throw SploutException.badInput(
            "%s has the columns '%s' and '%s', which are one name to SQLite. Rename one."
                .formatted(file, columns.get(earlier).name, column.name));
      }
    }
    return positions;
  }
}
