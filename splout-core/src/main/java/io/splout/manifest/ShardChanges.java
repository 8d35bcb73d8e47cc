package io.splout.manifest;

import io.splout.schema.SqlNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Applies a file of changes to a copy of a shard. An update makes each new shard this way, and a
 * DNode that holds the earlier shard does the same, so both get the same bytes. Any change to the
 * statements here changes those bytes, and makes DNodes of another release fetch whole shards.
 *
 * <p>The file is a gzipped SQLite database, and holds no SQL. Its table {@code changed(number,
 * name, searched)} lists the shard's tables that change. For each, {@code removed_<number>(id)} has
 * the rowids to delete, and {@code written_<number>(id, ...)} has whole rows with the unused rowid
 * that each takes.
 */
public final class ShardChanges {
  private static final int BUFFER_BYTES = 1 << 16;

  private final Connection shard;

  private ShardChanges(Connection shard) {
    this.shard = shard;
  }

  /** Compresses a database of changes, and closes the output. */
  public static void pack(Path database, OutputStream output) throws IOException {
    try (output;
        OutputStream compressed = new GZIPOutputStream(output, BUFFER_BYTES)) {
      Files.copy(database, compressed);
    }
  }

  /** Undoes {@link #pack}, and closes the input. */
  public static void unpack(InputStream input, Path database) throws IOException {
    try (input;
        InputStream plain = new GZIPInputStream(input, BUFFER_BYTES)) {
      Files.copy(plain, database, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  /**
   * Changes a shard in place, with no journal. If this fails, the file must be thrown away.
   *
   * @param shard a new connection with the driver's default settings, to be closed afterwards
   * @param database the unpacked changes
   */
  public static void apply(Connection shard, Path database) throws SQLException {
    new ShardChanges(shard).applyAll(database);
  }

  /** Returns a name of the rowid that no column hides, or throws if there is none. */
  public static String rowIdAmong(List<String> columns) throws SQLException {
    List<String> taken = columns.stream().map(SqlNames::fold).toList();
    return Stream.of("rowid", "_rowid_", "oid")
        .filter(name -> !taken.contains(name))
        .findFirst()
        .orElseThrow(() -> new SQLException("the columns rowid, _rowid_ and oid hide the rowid"));
  }

  private void applyAll(Path database) throws SQLException {
    // Freed space is zeroed. It would otherwise keep deleted rows, and whether it did would depend
    // on when SQLite's cache is written out.
    run("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON");
    try (PreparedStatement attach = shard.prepareStatement("ATTACH ? AS changes")) {
      attach.setString(1, database.toUri() + "?immutable=1");
      attach.executeUpdate();
    }
    run("BEGIN");
    for (String number : texts("SELECT CAST(number AS INTEGER) FROM changes.changed ORDER BY 1")) {
      String listed = " FROM changes.changed WHERE number = " + number;
      boolean searched = texts("SELECT searched" + listed).contains("1");
      applyTo(texts("SELECT name" + listed).get(0), number, searched);
    }
    run("COMMIT");
  }

  private void applyTo(String name, String number, boolean searched) throws SQLException {
    List<String> columns = columnsOf(name);
    String table = "main." + SqlNames.quote(name);
    String rowId = rowIdAmong(columns);
    String written = "changes.written_" + number;
    String ofRemoved = " FROM %s WHERE %s IN changes.removed_%s".formatted(table, rowId, number);
    String ofWritten = " FROM %s WHERE %s IN (SELECT id FROM %s)".formatted(table, rowId, written);
    if (searched) {
      // FTS5 keeps no copy of the text, so it must be shown the words that it should forget.
      index(name, "'delete'", ofRemoved);
    }
    run("DELETE" + ofRemoved);
    run(
        "INSERT OR FAIL INTO %s (%s, %s) SELECT * FROM %s"
            .formatted(table, rowId, SqlNames.quoteAll(columns), written));
    if (searched) {
      index(name, "NULL", ofWritten);
    }
  }

  /** Sends some rows to a table's search table, with a command or with NULL to add them. */
  private void index(String table, String command, String fromRows) throws SQLException {
    String search = SearchTable.nameFor(table);
    run(
        "INSERT INTO main.%1$s (%1$s, rowid, %2$s) SELECT %3$s, rowid, %2$s%4$s"
            .formatted(
                SqlNames.quote(search), SqlNames.quoteAll(columnsOf(search)), command, fromRows));
  }

  private List<String> columnsOf(String table) throws SQLException {
    return texts("SELECT name FROM pragma_table_info(?, 'main') ORDER BY cid", table);
  }

  private List<String> texts(String query, String... parameters) throws SQLException {
    try (PreparedStatement select = shard.prepareStatement(query)) {
      for (int i = 0; i < parameters.length; i++) {
        select.setString(i + 1, parameters[i]);
      }
      List<String> texts = new ArrayList<>();
      try (ResultSet rows = select.executeQuery()) {
        while (rows.next()) {
          texts.add(rows.getString(1));
        }
      }
      return texts;
    }
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = shard.createStatement()) {
      statement.executeUpdate(sql);
    }
  }
}
