package io.splout.server.sqlite;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteErrorCode;

/**
 * Checks that a shard's or a table's file is still whole. SQLite reads zeros past the end of a
 * file, and takes them for data where they fall inside a value. So this check follows every query,
 * before its result or its error is believed.
 */
final class ShardFile {
  private static final Logger LOG = LoggerFactory.getLogger(ShardFile.class);

  /** An open file does not show that its name has gone, so some checks go by the name anyway. */
  private static final int CHECKS_BETWEEN_LOOKUPS = 64;

  private final File file;
  private final long wholeBytes;
  private @Nullable RandomAccessFile opened;
  private int checks;

  private ShardFile(File file, long wholeBytes) {
    this.file = file;
    this.wholeBytes = wholeBytes;
  }

  /** Returns the name by which SQLite opens the file for reading, without any locks. */
  static String uri(Path file) throws SQLException {
    // SQLite takes an empty file for a database without tables.
    if (file.toFile().length() == 0) {
      throw new SQLException("the file is missing or empty");
    }
    return file.toUri() + "?mode=ro&immutable=1";
  }

  /** Asks the connection how large the file is that it has open as this database. */
  static ShardFile of(Path file, Connection connection, String database) throws SQLException {
    long pages = Long.parseLong(ShardConnection.pragma(connection, database + ".page_count"));
    long pageBytes = Long.parseLong(ShardConnection.pragma(connection, database + ".page_size"));
    return new ShardFile(file.toFile(), pages * pageBytes);
  }

  /** While the file is kept open, a check takes a tenth of the time, since it looks up no path. */
  void keepOpen(boolean keep) {
    RandomAccessFile before = opened;
    opened = null;
    try {
      if (before != null) {
        before.close();
      }
      opened = keep ? new RandomAccessFile(file, "r") : null;
    } catch (IOException e) {
      LOG.debug("Cannot keep {} open, so it is checked by its name", file, e);
    }
  }

  void requireWhole() throws SQLException {
    long bytes;
    try {
      boolean byName = ++checks % CHECKS_BETWEEN_LOOKUPS == 0;
      bytes = opened == null || byName ? file.length() : opened.length();
    } catch (IOException e) {
      throw new SQLException(e.getMessage(), null, SQLiteErrorCode.SQLITE_IOERR.code, e);
    }
    if (bytes < wholeBytes) {
      throw new SQLException(
          "the file is missing or cut short: it has %d of its %d bytes"
              .formatted(bytes, wholeBytes),
          null,
          SQLiteErrorCode.SQLITE_CORRUPT.code);
    }
  }
}
