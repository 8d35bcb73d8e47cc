package io.splout.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each release stored opens whole. The README beside the archives says what they hold. */
class StoredFormatsIT {
  private static final String ALL = "SELECT id, city FROM people ORDER BY id";
  private static final String JOINED =
      "SELECT DISTINCT city, country FROM people JOIN cities USING (city) ORDER BY country";

  @TempDir Path folder;

  static List<Path> archives() throws IOException {
    try (Stream<Path> files = Files.list(Shell.HOME.resolve("splout-dist/src/test/stored"))) {
      return files.filter(file -> file.toString().endsWith(".tar.gz")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("archives")
  void aDataFolderServesBothVersionsAndATablespaceDeploys(Path archive) throws Exception {
    try (Shell shell = new Shell(folder)) {
      shell.run("tar", "-xzf", archive.toString()).succeeded();
      shell.startSplout("serve").ready();
      assertServes(shell, "second.csv");

      shell.splout("rollback", "-q", shell.qnodeUrl(), "shop").succeeded();
      assertServes(shell, "first.csv");

      boolean updated = Files.exists(folder.resolve("third.csv"));
      if (updated) {
        eraseChangedShards();
      }
      shell.splout("deploy", "-q", shell.qnodeUrl(), "-root", "kept", "-ts", "shop").succeeded();
      assertServes(shell, updated ? "third.csv" : "second.csv");
    }
  }

  /** Leaves the DNode one way to the update's shards: applying the stored changes to its own. */
  private void eraseChangedShards() throws IOException {
    List<Path> changes;
    try (Stream<Path> files = Files.list(folder.resolve("kept/shop/store"))) {
      changes = files.filter(file -> file.toString().endsWith(".changes.gz")).toList();
    }
    assertThat(changes).isNotEmpty();
    for (Path file : changes) {
      Path shard = Path.of(file.toString().replace(".changes.gz", ".db"));
      Files.write(shard, new byte[(int) Files.size(shard)]);
    }
  }

  private void assertServes(Shell shell, String input) throws Exception {
    List<String> rows = Files.readAllLines(folder.resolve(input));
    assertThat(query(shell, ALL)).isEqualTo(rows);
    // The last key is found only if it is still sent to the shard that it was stored in.
    String last = rows.get(rows.size() - 1);
    assertThat(query(shell, "SELECT id, city FROM people WHERE id = " + last.split(",")[0]))
        .containsExactly(rows.get(0), last);

    Path cities = folder.resolve("cities.csv");
    if (Files.exists(cities)) {
      assertThat(query(shell, JOINED)).isEqualTo(Files.readAllLines(cities));
    }
  }

  private static List<String> query(Shell shell, String sql) throws Exception {
    return shell
        .splout("query", "-q", shell.qnodeUrl(), "shop", sql, "--format", "csv")
        .succeeded()
        .lines()
        .toList();
  }
}
