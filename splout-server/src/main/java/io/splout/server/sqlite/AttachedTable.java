package io.splout.server.sqlite;

import io.splout.manifest.SearchTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A replicated table that lies in a file of its own, which all shards of its version read.
 *
 * @param searched whether the file also holds the table's search table
 */
public record AttachedTable(String name, boolean searched, Path file) {
  /** FTS5 keeps an index in tables whose names are its own with these endings. */
  private static final List<String> SEARCH_ENDINGS =
      List.of("", "_data", "_idx", "_docsize", "_config");

  /** Returns the names of all tables in the file. */
  List<String> tableNames() {
    List<String> names = new ArrayList<>(List.of(name));
    if (searched) {
      SEARCH_ENDINGS.forEach(ending -> names.add(SearchTable.nameFor(name) + ending));
    }
    return names;
  }
}
