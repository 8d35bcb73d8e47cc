package io.splout.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.client.QNodeConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What generate puts in a shard, the QNode finds there. */
@Tag("slow")
class KeysIT {
  @TempDir static Path folder;
  private static Shell shell;
  private static QNodeConnection qnode;

  @BeforeAll
  static void serve() throws Exception {
    shell = new Shell(folder);
    qnode = new QNodeConnection(shell.startSplout("serve").ready());
  }

  @AfterAll
  static void stop() {
    shell.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 200})
  void everyKeyIsFoundThroughTheQNode(int partitions) throws Exception {
    List<String> keys =
        new ArrayList<>(Arrays.asList("", null, "00601", "601", "\uFFFD", "\uFFFF", "😀"));
    for (int i = 0; i < 75; i++) {
      // UTF-16 and UTF-8 order these differently.
      keys.addAll(List.of("k" + i, "😀" + i, "\uFFFD" + i, "\uE000" + i));
    }
    String name = "keys" + partitions;
    generate(
        name,
        "k:string, n:int",
        partitions,
        IntStream.range(0, keys.size())
            .mapToObj(i -> (keys.get(i) == null ? "NULL" : keys.get(i)) + "\t" + i)
            .toList());
    shell.splout("deploy", "-root", "out", "-ts", name).succeeded();

    for (int i = 0; i < keys.size(); i++) {
      String key = keys.get(i);
      assertThat(rows(name, key == null ? "" : key, "SELECT n FROM t WHERE k IS ?", key))
          .as(key)
          .isEqualTo("[[" + i + "]]");
    }
  }

  @Test
  void anIntegerKeyIsFoundInAnySpellingAndTheDeployedMapCanBeReused() throws Exception {
    generate(
        "ints", "k:int, n:int", 4, IntStream.range(0, 100).mapToObj(i -> i + "\t" + -i).toList());
    shell.splout("deploy", "-root", "out/ints", "-tn", "ints").succeeded();
    for (String key : List.of("7", "007", "7.0")) {
      assertThat(rows("ints", key, "SELECT n FROM t WHERE k = ?", 7)).isEqualTo("[[-7]]");
    }

    Path map = folder.resolve("out/ints/partition-map");
    String deployed = Files.readString(map);
    Files.writeString(folder.resolve("ints.tsv"), "900\t1\n901\t1\n902\t1\n903\t1\n");
    Files.writeString(
        folder.resolve("ints.json"),
        """
        {"name": "ints", "nPartitions": 4, "partitionedTables": [{"name": "t", "partitionFields": "k",
          "schema": "k:int, n:int", "tableInputs": [{"paths": ["ints.tsv"]}]}]}
        """);
    shell.splout("generate", "-tf", "ints.json", "-o", "out", "-q", shell.qnodeUrl()).succeeded();
    assertThat(map).hasContent(deployed);
    assertThat(shell.splout("inspect", "out/ints").succeeded()).contains("t: 4 rows");
  }

  @Test
  void inspectFindsAFlippedByteAndAMissingShard() throws Exception {
    generate(
        "damaged", "k:int, n:int", 3, IntStream.range(0, 1000).mapToObj(i -> i + "\t1").toList());
    assertThat(shell.splout("inspect", "out/damaged").succeeded())
        .contains("t: 1,000 rows, partitioned by k", "verified", "Skew");

    Path store = folder.resolve("out/damaged/store");
    byte[] bytes = Files.readAllBytes(store.resolve("1.db"));
    bytes[5000] ^= 1;
    Files.write(store.resolve("1.db"), bytes);
    Files.delete(store.resolve("2.db"));
    Shell.Result result = shell.splout("inspect", "out/damaged");
    assertThat(result.exit()).isEqualTo(1);
    assertThat(result.err()).contains("Shards [1, 2]");
  }

  private static void generate(String name, String schema, int partitions, List<String> lines)
      throws Exception {
    Files.writeString(
        folder.resolve(name + ".tsv"), lines.stream().collect(Collectors.joining("\n", "", "\n")));
    shell
        .splout(
            "simple-generate",
            "-tb",
            name,
            "-t",
            "t",
            "-i",
            name + ".tsv",
            "-o",
            "out",
            "-s",
            schema,
            "-pby",
            "k",
            "-p",
            "" + partitions,
            "-ns",
            "NULL")
        .succeeded();
  }

  private static String rows(String tablespace, String key, String sql, Object parameter) {
    return qnode
        .post(
            "/api/sql/" + tablespace,
            Map.of("sql", sql, "key", key, "params", Arrays.asList(parameter)),
            JsonNode.class)
        .get("rows")
        .toString();
  }
}
