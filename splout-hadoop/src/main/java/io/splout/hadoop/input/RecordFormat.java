package io.splout.hadoop.input;

import io.splout.error.SploutException;
import io.splout.hadoop.descriptor.InputType;
import io.splout.hadoop.row.BadValueException;
import io.splout.hadoop.row.Row;
import io.splout.schema.SqlNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * All that self-describing formats have in common. Columns are picked by name, and one that a file
 * lacks is null.
 */
public final class RecordFormat implements RowFormat {
  private record Described(Path file, List<FileColumn> columns, Map<String, Integer> positions) {}

  private interface Step<T> {
    T run() throws IOException;
  }

  private final InputType type;
  private final RecordFiles files;
  private final Configuration conf;

  /** The pieces of a file come one after another, and need not each ask for its columns. */
  private volatile @Nullable Described last;

  public RecordFormat(InputType type, RecordFiles files, Configuration conf) {
    this.type = type;
    this.files = files;
    this.conf = conf;
  }

  @Override
  public Optional<List<FileColumn>> columns(Path file) {
    return Optional.of(describe(file).columns);
  }

  private Described describe(Path file) {
    Described described = last;
    if (described == null || !described.file.equals(file)) {
      List<FileColumn> columns = namingFileOnFailure(file, () -> files.columns(file));
      described = new Described(file, columns, FileColumn.positions(columns, file));
      last = described;
    }
    return described;
  }

  @Override
  public long grain(Path file) {
    return namingFileOnFailure(file, () -> files.grain(file));
  }

  @Override
  public RowReader open(Piece piece, Row row) {
    return new Reader(piece, row);
  }

  private <T> T namingFileOnFailure(Path file, Step<T> step) {
    try {
      return step.run();
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
      throw failure(file, e);
    }
  }

  private SploutException failure(Path file, Throwable cause) {
    return cause instanceof SploutException named
        ? named
        : ReadErrors.unreadable(file, type, conf, cause);
  }

  private final class Reader implements RowReader {
    private final Piece piece;
    private final Row row;
    private final PlainValues values;
    private final List<FileColumn> wanted = new ArrayList<>();
    private final int[] sources;
    private final @Nullable Object[] current;
    private final RecordFiles.Cursor cursor;
    private final RowCounter counter;
    private long rowsRead;

    Reader(Piece piece, Row row) {
      this.piece = piece;
      this.row = row;
      values = new PlainValues(row);
      counter =
          new RowCounter(
              piece.file(), "row", () -> namingFileOnFailure(piece.file(), this::rowsBefore));
      Described described = describe(piece.file());
      sources = new int[row.size()];
      for (int i = 0; i < sources.length; i++) {
        String name = row.schema().columns().get(i).name();
        Integer position = described.positions.get(SqlNames.fold(name));
        sources[i] = position == null ? -1 : wanted.size();
        if (position != null) {
          wanted.add(described.columns.get(position));
        }
      }
      current = new Object[wanted.size()];
      cursor = namingFileOnFailure(piece.file(), () -> files.open(piece, wanted));
    }

    @Override
    public boolean next() {
      try {
        if (!cursor.next()) {
          return false;
        }
        rowsRead++;
        for (int i = 0; i < current.length; i++) {
          current[i] = cursor.get(i);
        }
        for (int column = 0; column < row.size(); column++) {
          values.set(column, sources[column] < 0 ? null : current[sources[column]]);
        }
        return true;
      } catch (BadValueException e) {
        throw new BadRowException(counter(), rowsRead, String.valueOf(e.getMessage()), rowText());
      } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
        throw failure(piece.file(), e);
      }
    }

    private RowCounter counter() {
      long position = cursor.position();
      long before = position + 1 - rowsRead;
      return position < 0 ? counter : new RowCounter(piece.file(), "row", () -> before);
    }

    private String rowText() {
      Map<String, @Nullable Object> members = new LinkedHashMap<>();
      for (int i = 0; i < current.length; i++) {
        members.put(wanted.get(i).name(), current[i]);
      }
      return ValueText.of(members);
    }

    private long rowsBefore() throws IOException {
      long count = 0;
      if (piece.start() > 0) {
        Piece before = new Piece(piece.file(), 0, piece.start());
        try (RecordFiles.Cursor earlier = files.open(before, List.of())) {
          while (earlier.next()) {
            count++;
          }
        }
      }
      return count;
    }

    @Override
    public void close() throws IOException {
      cursor.close();
    }
  }
}
