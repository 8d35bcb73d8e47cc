package io.splout.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A build that is stopped, killed or out of room leaves the earlier tablespace as it was. */
@Tag("slow")
class InterruptedBuildIT {
  private static final String SPLOUT = Shell.HOME.resolve("bin/splout").toString();
  private static final String GENERATE =
      " generate -tf t.json -o out -Dhadoop.tmp.dir=\"$PWD/tmp\"";
  private static final String ENDLESS =
      "CREATE TABLE n AS WITH RECURSIVE c(i) AS (SELECT k FROM v UNION ALL SELECT i + 1 FROM c) SELECT max(i) FROM c";

  @TempDir Path folder;
  private Shell shell;
  private Map<String, String> earlier;

  @BeforeEach
  void buildTheEarlierTablespace() throws Exception {
    shell = new Shell(folder);
    shell.export("SPLOUT", SPLOUT);
    describe(10, "SELECT 1");
    generate().finish().succeeded();
    earlier = checksums("out");
    assertThat(earlier).containsKey("t/store/1.db");
  }

  @AfterEach
  void stopEverything() {
    shell.close();
  }

  @Test
  void controlCRemovesEveryTrace() throws Exception {
    Shell.Running build = startAndReachTheShards();
    shell.run("bash", "-c", "kill -INT " + build.process().pid()).succeeded();

    Shell.Result result = build.finish();
    assertThat(result.exit()).isNotZero();
    assertThat(result.err()).doesNotContain("Exception");
    assertThat(checksums("out")).isEqualTo(earlier);
    assertThat(folder.resolve("out").toFile().list()).containsExactly("t");
    assertThat(files("tmp")).isEmpty();
  }

  @Test
  void theNextBuildClearsUpAfterAKill() throws Exception {
    startAndReachTheShards().process().destroyForcibly().waitFor();

    Map<String, String> left = checksums("out");
    assertThat(left).containsAllEntriesOf(earlier);
    assertThat(left.keySet())
        .filteredOn(name -> name.endsWith("manifest.json") || name.endsWith("partition-map"))
        .containsExactly("t/manifest.json", "t/partition-map");
    assertThat(files("tmp")).isNotEmpty();

    describe(10, "SELECT 1");
    generate().finish().succeeded();
    assertThat(checksums("out")).isEqualTo(earlier);
    assertThat(files("tmp")).isEmpty();
  }

  /** The rows take 4 MB, so scratch space runs out first in the sort, and then in SQLite. */
  @ParameterizedTest
  @CsvSource({"out, 1m", "tmp, 2m", "tmp, 6m"})
  void aFullDiskIsNamed(String small, String size) throws Exception {
    assumeTrue(
        shell.run("bash", "-c", "unshare -rm mount -t tmpfs none tmp").exit() == 0,
        "This user may not mount a tmpfs, so there is no disk to fill.");
    describe(20_000, "CREATE INDEX wide ON v (text)");

    // The mount ends with the namespace, so what the build left is copied out of it.
    Shell.Result result =
        shell.run(
            "unshare",
            "-rm",
            "bash",
            "-c",
            """
            cp -a %1$s kept && mount -t tmpfs -o size=%2$s none %1$s && cp -a kept/. %1$s || exit 9
            "$SPLOUT" %3$s; status=$?
            cp -a out out-after; cp -a tmp tmp-after; exit $status"""
                .formatted(small, size, GENERATE));

    assertThat(result.exit()).as(result.err()).isEqualTo(1);
    assertThat(result.err()).contains("A disk is full").doesNotContain("Exception");
    assertThat(checksums("out-after")).isEqualTo(earlier);
    assertThat(files("tmp-after")).isEmpty();
  }

  private Shell.Running startAndReachTheShards() throws Exception {
    describe(1000, ENDLESS);
    Shell.Running build = generate();
    await()
        .atMost(Duration.ofSeconds(60))
        .ignoreExceptions()
        .until(() -> files("tmp").stream().anyMatch(name -> name.matches(".*/shard[^/]*")));
    return build;
  }

  /** A process that was started in the background ignores Ctrl-C, and so would its children. */
  private Shell.Running generate() throws IOException {
    return shell.start("bash", "-c", "exec env --default-signal=INT \"$SPLOUT\"" + GENERATE);
  }

  private void describe(int rows, String finalStatement) throws IOException {
    Files.write(
        folder.resolve("in"),
        IntStream.range(0, rows).mapToObj(i -> i + "\t" + "x".repeat(200)).toList());
    Files.writeString(
        folder.resolve("t.json"),
        """
        {"name": "t", "nPartitions": 2, "partitionedTables": [{
          "name": "v", "schema": "k:int, text:string", "partitionFields": "k",
          "finalStatements": ["%s"], "tableInputs": [{"paths": ["in"]}]}]}"""
            .formatted(finalStatement));
  }

  private List<String> files(String name) throws IOException {
    return FolderContents.files(folder.resolve(name));
  }

  private Map<String, String> checksums(String name) throws IOException {
    return FolderContents.checksums(folder.resolve(name));
  }
}
