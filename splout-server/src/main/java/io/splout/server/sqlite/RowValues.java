package io.splout.server.sqlite;

import io.splout.server.rpc.ValueReader;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import org.sqlite.core.DB;

/**
 * The values of one row, from a statement or from a shard's part of a merge. The columns must be
 * read in order: first the type of each, and then its value unless that is NULL.
 */
interface RowValues {
  /** Returns SQLite's code for the type of the column's value. */
  int type(int column) throws SQLException;

  long integer(int column) throws SQLException;

  double real(int column) throws SQLException;

  byte[] blob(int column) throws SQLException;

  /** Returns text as UTF-8. SQLite can store bytes that are not valid, and those are kept. */
  byte[] text(int column) throws SQLException;

  /**
   * @param statement SQLite's native pointer
   * @param utf8 whether the database stores its text as UTF-8
   */
  record OfStatement(DB database, long statement, boolean utf8) implements RowValues {
    @Override
    public int type(int column) throws SQLException {
      return database.column_type(statement, column);
    }

    @Override
    public long integer(int column) throws SQLException {
      return database.column_long(statement, column);
    }

    @Override
    public double real(int column) throws SQLException {
      return database.column_double(statement, column);
    }

    @Override
    public byte[] blob(int column) throws SQLException {
      return database.column_blob(statement, column);
    }

    @Override
    public byte[] text(int column) throws SQLException {
      return utf8
          ? blob(column)
          : database.column_text(statement, column).getBytes(StandardCharsets.UTF_8);
    }
  }

  record OfPart(ValueReader values) implements RowValues {
    @Override
    public int type(int column) {
      byte type = values.nextType();
      if (type == ValueReader.NULL) {
        values.skip();
      }
      return type;
    }

    @Override
    public long integer(int column) {
      return values.nextInteger();
    }

    @Override
    public double real(int column) {
      return values.nextReal();
    }

    @Override
    public byte[] blob(int column) {
      return values.nextBytes();
    }

    @Override
    public byte[] text(int column) {
      return values.nextBytes();
    }
  }
}
