package io.splout.dist.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** DuckDB as a peer for builds, and as a writer of input files. */
final class DuckDb {
  private DuckDb() {}

  /** Returns the seconds that a sorted, indexed table takes to reach a new file. */
  static double build(Path file, String rows, String key) throws Exception {
    try {
      return Workbench.seconds(
          () -> {
            run(
                "jdbc:duckdb:" + file,
                "CREATE TABLE t AS SELECT * FROM %s ORDER BY %s".formatted(rows, key),
                "CREATE INDEX t_key ON t (%s)".formatted(key));
            return null;
          });
    } finally {
      Files.deleteIfExists(file);
    }
  }

  /** Writes a query's rows to a file or a folder, unless an earlier run has done so. */
  static Path write(Path target, String query, String options) throws Exception {
    if (!Files.exists(target)) {
      Workbench.progress("Making %s", target);
      Path partial = target.resolveSibling("partial");
      Workbench.delete(partial);
      run("jdbc:duckdb:", "COPY (%s) TO %s (%s)".formatted(query, literal(partial), options));
      Files.move(partial, target);
    }
    return target;
  }

  static String literal(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }

  private static void run(String url, String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }
}
