package io.splout.server.sqlite;

import io.splout.manifest.Manifest;
import io.splout.schema.SqlNames;
import io.splout.server.sql.syntax.SchemaRedirect;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteLimits;

/**
 * The files of replicated tables, as one shard's connection sees them. A file is attached when a
 * statement first needs it, so a tablespace's other tables cost that connection no open file, no
 * memory and no time.
 */
final class Attachments {
  private static final String CREATE_VIEW = "CREATE VIEW ";

  /** With more files than this, a busy connection checks them by name and saves the descriptors. */
  private static final int MOST_KEPT_OPEN = 4;

  private final SQLiteConnection connection;
  private final Map<String, AttachedTable> tables = new HashMap<>();
  private final Map<String, ShardFile> attached = new HashMap<>();
  private final SchemaRedirect redirect;

  /** The connection must not be {@code query_only} yet, since the shard's views are copied here. */
  Attachments(SQLiteConnection connection, List<AttachedTable> all) throws SQLException {
    this.connection = connection;
    Map<String, String> databaseOfTable = new LinkedHashMap<>();
    for (AttachedTable table : all) {
      String database = "splout_table_" + tables.size();
      tables.put(database, table);
      table.tableNames().forEach(name -> databaseOfTable.put(SqlNames.fold(name), database));
    }
    Set<String> mainTables = new HashSet<>();
    Map<String, String> views = new HashMap<>();
    try (Statement statement = connection.createStatement()) {
      try (ResultSet rows = statement.executeQuery("SELECT name, type, sql FROM sqlite_schema")) {
        while (rows.next()) {
          String name = SqlNames.fold(rows.getString("name"));
          if (rows.getString("type").equals("view")) {
            views.put(name, rows.getString("sql"));
          } else {
            mainTables.add(name);
          }
        }
      }
      redirect = new SchemaRedirect(mainTables, databaseOfTable, views);
      for (String view : views.values()) {
        statement.execute(
            "CREATE TEMP VIEW " + redirect.redirect(view).sql().substring(CREATE_VIEW.length()));
      }
    }
  }

  SchemaRedirect.Redirected redirect(String sql) {
    return redirect.redirect(sql);
  }

  int count() {
    return attached.size();
  }

  /** Returns the files of these databases, and attaches those that are not attached yet. */
  List<ShardFile> attach(Set<String> databases) throws SQLException {
    List<ShardFile> files = new ArrayList<>();
    for (String database : databases) {
      ShardFile file = attached.get(database);
      if (file == null) {
        file = attach(database, Objects.requireNonNull(tables.get(database)));
        attached.put(database, file);
      }
      files.add(file);
    }
    return files;
  }

  private ShardFile attach(String database, AttachedTable table) throws SQLException {
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, Manifest.TableFile.MAX_FILES);
    try (PreparedStatement attach = connection.prepareStatement("ATTACH ? AS " + database)) {
      attach.setString(1, ShardFile.uri(table.file()));
      attach.execute();
      return ShardFile.of(table.file(), connection, database);
    } catch (SQLException e) {
      // SQLite's message may hold the file's path, which is not the caller's to know.
      throw new SQLException(
          "the file of the table %s cannot be opened (%s)"
              .formatted(table.name(), SQLiteErrorCode.getErrorCode(e.getErrorCode()).name()),
          null,
          SQLiteErrorCode.SQLITE_CORRUPT.code,
          e);
    } finally {
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
    }
  }

  /** Sets the page cache of each attached file, in the terms of {@code PRAGMA cache_size}. */
  void setCacheSize(long size) throws SQLException {
    for (String database : attached.keySet()) {
      connection.getDatabase().exec("PRAGMA " + database + ".cache_size = " + size, false);
    }
  }

  void keepOpen(boolean keep) {
    attached.values().forEach(file -> file.keepOpen(keep && count() <= MOST_KEPT_OPEN));
  }

  void requireWhole() throws SQLException {
    for (ShardFile file : attached.values()) {
      file.requireWhole();
    }
  }
}
