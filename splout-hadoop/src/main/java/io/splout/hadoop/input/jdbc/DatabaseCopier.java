package io.splout.hadoop.input.jdbc;

import io.splout.error.SploutException;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Copies inputs into files. All those that have the same URL are read in one transaction. */
public final class DatabaseCopier {
  private static final int ATTEMPTS = 5;

  private DatabaseCopier() {}

  /** {@code onProgress} is called often, and ends the copying if it throws. */
  public static void copy(Map<JdbcInput, Path> files, FileSystem fileSystem, Runnable onProgress)
      throws IOException {
    Map<String, List<JdbcInput>> byUrl =
        files.keySet().stream()
            .collect(
                Collectors.groupingBy(
                    input -> input.session.url(), LinkedHashMap::new, Collectors.toList()));
    for (List<JdbcInput> inputs : byUrl.values()) {
      Session.Work<Boolean> copyAll =
          database -> {
            findSnapshot(database, inputs);
            for (JdbcInput input : inputs) {
              onProgress.run();
              try (OutputStream file = fileSystem.create(files.get(input))) {
                input.copy(database, file, onProgress);
              }
            }
            requireNoneReplaced(database);
            return true;
          };
      inputs.get(0).session.run(copyAll);
    }
  }

  /**
   * Finds a snapshot in which all the inputs can be read. Describing them can wait for a writer
   * that replaces a table, and then a later snapshot is needed.
   */
  private static void findSnapshot(Database database, List<JdbcInput> inputs) throws SQLException {
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
      if (attempt > 1) {
        database.rollBack();
        database.begin();
      }
      for (JdbcInput input : inputs) {
        input.requireSameColumns(database);
        if (inputs.size() > 1) {
          database.requireSharedSnapshot(input.relation);
        }
      }
      if (database.replacedTable() == null) {
        return;
      }
    }
    requireNoneReplaced(database);
  }

  private static void requireNoneReplaced(Database database) throws SQLException {
    String table = database.replacedTable();
    if (table != null) {
      throw SploutException.badInput(
          "The database's table %s was truncated or replaced while it was being read. Build again."
              .formatted(table));
    }
  }
}
