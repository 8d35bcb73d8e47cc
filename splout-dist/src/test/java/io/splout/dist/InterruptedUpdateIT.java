package io.splout.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.testing.TestQNode;
import io.splout.wire.DeployRequest;
import io.splout.wire.DeployStatus;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** kill -9 at each step of an update, or of its deploy, leaves the earlier version whole. */
@Tag("slow")
class InterruptedUpdateIT {
  private static final int KILLED = 128 + 9;
  private static final int SHARDS = 4;
  private static final int ROWS = 200_000;
  private static final int CHANGED_ROWS = ROWS / 100;

  /**
   * The steps that come before the new folder is complete, as {@link KillingFileSystem} words them.
   */
  private static final List<String> STEPS_OF_MAKING =
      List.of(
          "mkdirs .*/\\.t\\.work-.*",
          "create .*/0\\.changes\\.gz",
          "create .*/3\\.db",
          "rename .*/_temporary/.*",
          "create .*/manifest\\.json",
          "rename .* .*/\\.t\\.new");

  /** The steps of the swap, which the next command finishes. */
  private static final List<String> STEPS_OF_SWAPPING =
      List.of("rename .* .*/\\.t\\.old", "rename .*/\\.t\\.new .*", "delete .*/\\.t\\.old");

  @TempDir Path folder;
  private Shell shell;
  private TestQNode qnode;
  private Shell.Running server;

  @BeforeEach
  void serveTheEarlierVersion() throws Exception {
    shell = new Shell(folder);
    shell.export("SPLOUT_ZOOKEEPER_SESSION_TIMEOUT", ProcessCluster.SESSION_MILLIS);
    shell.export("SPLOUT_DNODE_DEPLOY_PARALLELISM", 1);
    qnode = new TestQNode(shell.qnodeUrl());
    server = shell.startSplout("serve");
    writeRows("in", 1, 0);
    Files.writeString(
        folder.resolve("t.json"),
        """
        {"name": "t", "nPartitions": %d, "partitionedTables": [{
          "name": "v", "schema": "k:int, night:int, text:string", "partitionFields": "k",
          "tableInputs": [{"paths": ["in"]}]}]}"""
            .formatted(SHARDS));
    shell.splout("generate", "-tf", "t.json", "-o", "out").succeeded();
    server.ready();
    qnode.deploy(request());
  }

  @AfterEach
  void stopEverything() {
    shell.close();
  }

  @Test
  void aKilledUpdateLeavesOneWholeVersion() throws Exception {
    installKillingFileSystem();
    Map<String, String> earlier = checksums("out/t");
    for (String step : STEPS_OF_MAKING) {
      killUpdateBefore(step, 1);
      assertThat(checksums("out/t")).as(step).isEqualTo(earlier);
    }
    int night = 0;
    for (String step : STEPS_OF_SWAPPING) {
      earlier = checksums("out/t");
      killUpdateBefore(step, ++night);
      String place = Files.exists(folder.resolve("out/.t.old")) ? "out/.t.old" : "out/t";
      assertThat(checksums(place)).as(step).isEqualTo(earlier);
      shell.splout("deploy", "-root", "out", "-ts", "t").succeeded();
      assertThat(servedNight()).as(step).isEqualTo(night);
    }
    update(++night).succeeded();
    assertThat(folder.resolve("out").toFile().list()).containsExactly("t");
  }

  @Test
  void aServerKilledInTheDeployKeepsTheEarlierVersionAndGoesOn() throws Exception {
    // At this rate each shard's changes take about half a second to arrive.
    update(1).succeeded();
    long changes = Files.size(folder.resolve("out/t/store/0.changes.gz"));
    shell.export("SPLOUT_FETCHER_BYTES_PER_SEC_THROTTLE", 2 * changes);
    server.process().destroy();
    server.finish();
    restart();

    killDeployOnce(1, () -> isStaging(1, changes));
    update(2).succeeded();
    long shard = Files.size(folder.resolve("out/t/store/0.db"));
    killDeployOnce(2, () -> isStaging(shard / 2, Long.MAX_VALUE));
    update(3).succeeded();
    int held = shardsOnDNode().size();
    killDeployOnce(3, () -> shardsOnDNode().size() > held);

    shell.splout("rollback", "t").succeeded();
    assertThat(servedNight()).isEqualTo(2);
  }

  /** Deploys this night's folder, and kills the server as soon as the condition holds. */
  private void killDeployOnce(int night, Callable<Boolean> condition) throws Exception {
    Map<String, String> earlier = checksums("data/dnode/clusters");
    earlier.keySet().removeIf(name -> !name.endsWith(".db"));
    long version = qnode.startDeploy(request());
    await()
        .atMost(Duration.ofSeconds(30))
        .pollInterval(Duration.ofMillis(1))
        .ignoreExceptions()
        .until(condition);
    server.process().destroyForcibly().waitFor();

    assertThat(shardsOnDNode()).hasSizeLessThan(earlier.size() + SHARDS);
    Map<String, String> left = checksums("data/dnode/clusters");
    assertThat(left).containsAllEntriesOf(earlier);
    assertThat(shardsOnDNode()).allMatch(name -> name.endsWith("." + left.get(name) + ".db"));

    restart();
    assertThat(servedNight()).isIn(night - 1, night);
    DeployStatus ended = qnode.awaitEnd(version);
    assertThat(ended.state()).as(ended.message()).isEqualTo(DeployStatus.State.FINISHED);
    assertThat(ended.bytesSent()).isLessThan(Files.size(folder.resolve("out/t/store/0.db")));
    assertThat(servedNight()).isEqualTo(night);
  }

  private void restart() throws IOException {
    server = shell.startSplout("serve");
    server.ready();
    await().atMost(Duration.ofSeconds(30)).ignoreExceptions().until(() -> servedNight() >= 0);
  }

  /**
   * Returns the night that is served, and fails unless every shard has all of that night's rows.
   */
  private int servedNight() {
    String sql = "SELECT count(*), max(night), sum(night) FROM v";
    JsonNode row =
        qnode.http().post("/api/sql/t", Map.of("sql", sql), JsonNode.class).at("/rows/0");
    int night = row.get(1).asInt();
    assertThat(row.get(0).asInt()).isEqualTo(ROWS);
    assertThat(row.get(2).asInt()).isEqualTo(night * CHANGED_ROWS);
    return night;
  }

  private void killUpdateBefore(String step, int night) throws Exception {
    shell.export(KillingFileSystem.STEP, step);
    Shell.Result result = update(night, "-Dfs.file.impl=" + KillingFileSystem.class.getName());
    assertThat(result.exit()).as("%s: %s", step, result.err()).isEqualTo(KILLED);
  }

  /** Gives every hundredth row this night's number. */
  private Shell.Result update(int night, String... flags) throws Exception {
    writeRows("changes", ROWS / CHANGED_ROWS, night);
    Stream<String> usual =
        Stream.of(
            "update",
            "-tf",
            "t.json",
            "-o",
            "out",
            "--upsert",
            "v=changes",
            "-Dhadoop.tmp.dir=" + folder.resolve("tmp"));
    return shell.splout(Stream.concat(usual, Stream.of(flags)).toArray(String[]::new));
  }

  private void writeRows(String name, int every, int night) throws IOException {
    Files.write(
        folder.resolve(name),
        IntStream.range(0, ROWS / every)
            .mapToObj(i -> i * every + "\t" + night + "\t" + "x".repeat(200))
            .toList());
  }

  /** The launcher puts Hadoop's folder of settings on the class path. */
  private void installKillingFileSystem() throws IOException {
    Path classes = Files.createDirectories(folder.resolve("hadoop/io/splout/dist"));
    for (String name : List.of("KillingFileSystem.class", "KillingFileSystem$Disk.class")) {
      try (var bytes = KillingFileSystem.class.getResourceAsStream(name)) {
        Files.copy(bytes, classes.resolve(name));
      }
    }
    shell.export("HADOOP_CONF_DIR", folder.resolve("hadoop"));
  }

  private DeployRequest request() {
    return DeployRequest.of("t", "file:" + folder.resolve("out/t"), 1);
  }

  private boolean isStaging(long leastBytes, long mostBytes) {
    return Stream.of(folder.resolve("data/dnode/.staging").toFile().listFiles())
        .filter(file -> file.getName().endsWith(".part"))
        .mapToLong(File::length)
        .anyMatch(bytes -> bytes >= leastBytes && bytes <= mostBytes);
  }

  private List<String> shardsOnDNode() throws IOException {
    return FolderContents.files(folder.resolve("data/dnode/clusters")).stream()
        .filter(name -> name.endsWith(".db"))
        .toList();
  }

  private Map<String, String> checksums(String name) throws IOException {
    return FolderContents.checksums(folder.resolve(name));
  }
}
