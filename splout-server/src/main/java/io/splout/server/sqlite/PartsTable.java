package io.splout.server.sqlite;

import static java.util.stream.Collectors.joining;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.schema.SqlNames;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ValueReader;
import io.splout.server.sql.syntax.StageTable;
import java.nio.charset.CharacterCodingException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;
import org.sqlite.core.CoreStatement;

/** Creates one table of a merge, and fills it with rows that {@link ValueRowWriter} wrote. */
final class PartsTable implements AutoCloseable {
  /**
   * Each column takes two parameters: the bytes of a text, or else any other value. The driver can
   * bind text only from a String, which would change invalid UTF-8.
   */
  private static final String VALUE = "coalesce(CAST(? AS TEXT), ?)";

  private final SQLiteConnection connection;
  private final PreparedStatement insert;
  private final int width;

  private final StageTable stage;

  PartsTable(SQLiteConnection connection, StageTable stage) throws SQLException {
    this.connection = connection;
    this.stage = stage;
    width = stage.columns().size();
    create(connection, stage.name(), stage.columns(), stage.types());
    execute(connection, "SAVEPOINT loading");
    String values = String.join(",", Collections.nCopies(width, VALUE));
    insert =
        connection.prepareStatement("INSERT INTO " + stage.name() + " VALUES (" + values + ")");
  }

  static void create(
      SQLiteConnection connection, String name, List<String> columns, List<String> types)
      throws SQLException {
    String declared =
        IntStream.range(0, columns.size())
            .mapToObj(i -> SqlNames.quote(columns.get(i)) + " " + types.get(i))
            .collect(joining(","));
    execute(connection, "CREATE TABLE " + SqlNames.quote(name) + " (" + declared + ")");
  }

  static void execute(SQLiteConnection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Indexes the columns that are joined on, and lets SQLite see how selective each is. */
  void index() throws SQLException {
    for (int i = 0; i < stage.indexed().size(); i++) {
      String column = SqlNames.quote(stage.indexed().get(i));
      execute(
          connection, "CREATE INDEX %1$s_%2$d ON %1$s (%3$s)".formatted(stage.name(), i, column));
    }
    if (!stage.indexed().isEmpty()) {
      execute(connection, "PRAGMA analysis_limit = 1000");
      execute(connection, "ANALYZE " + stage.name());
    }
  }

  /** Returns the values in a part, or null if it has too many rows. */
  static @Nullable List<List<@Nullable Object>> values(ShardReply.Rows part, int maxRows) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    ValueReader values = new ValueReader(part.rows());
    while (values.hasNext()) {
      List<@Nullable Object> row = new ArrayList<>();
      while (row.size() < part.columns().size()) {
        row.add(next(values));
      }
      rows.add(row);
      if (rows.size() > maxRows) {
        return null;
      }
    }
    return rows;
  }

  private static @Nullable Object next(ValueReader values) {
    try {
      return values.next();
    } catch (CharacterCodingException e) {
      throw new SploutException(
          ErrorCode.UNROUTABLE,
          "A subquery gives text that is not UTF-8, which cannot be sent to the shards. Compare it as a BLOB.",
          e);
    }
  }

  /**
   * Inserts one shard's rows. {@code check} runs before each row, and stops the work by throwing.
   */
  void add(ShardReply.Rows part, Runnable check) throws SQLException {
    int given = part.columns().size();
    if (given != width) {
      throw new IllegalStateException("A part has " + given + " columns, not " + width);
    }
    ValueReader values = new ValueReader(part.rows());
    @Nullable Object[] parameters = new Object[2 * width];
    while (values.hasNext()) {
      check.run();
      Arrays.fill(parameters, null);
      for (int column = 0; column < width; column++) {
        if (values.nextType() == ValueReader.TEXT) {
          parameters[2 * column] = values.nextBytes();
        } else {
          parameters[2 * column + 1] = next(values);
        }
      }
      connection.getDatabase().execute((CoreStatement) insert, parameters);
    }
  }

  /** Inserts a row of values that the QNode has made. */
  void add(List<@Nullable Object> row) throws SQLException {
    @Nullable Object[] parameters = new Object[2 * width];
    for (int column = 0; column < width; column++) {
      parameters[2 * column + 1] = row.get(column);
    }
    connection.getDatabase().execute((CoreStatement) insert, parameters);
  }

  /** Ends the transaction, since some init statements do nothing or fail inside one. */
  @Override
  public void close() throws SQLException {
    insert.close();
    execute(connection, "RELEASE loading");
  }
}
