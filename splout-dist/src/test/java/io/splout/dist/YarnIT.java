package io.splout.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.splout.hadoop.shipping.ClassHomes;
import io.splout.hadoop.tuple.TupleFileReader;
import io.splout.testing.ReferenceFiles;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * The article's retail flow, a tuple job and every input format, on HDFS and YARN. Commands
 * overlap, since most of a job is waiting.
 */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class YarnIT {
  private static final String TABLESPACE = "retail_example";

  private final ObjectMapper json = new ObjectMapper();
  private Path folder;
  private Shell shell;
  private HadoopCluster cluster;

  @BeforeAll
  void startCluster(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path scratch) throws Exception {
    folder = scratch;
    shell = new Shell(folder);
    cluster = new HadoopCluster(shell, folder.resolve("hadoop"));
    cluster.splout("serve").ready();
  }

  @AfterAll
  void stopEverything() {
    if (shell != null) {
      shell.close();
    }
  }

  @Test
  void theRetailFlowRunsOnACluster() throws Exception {
    String article = Files.readString(ReferenceFiles.get("sources/retail-coupons.txt"));
    upload(article);

    Shell.Running topWords =
        cluster.splout(
            "job", TopWordsAnswers.EXAMPLE.resolve("TopWords.java").toString(), "posts.jsonl", "5");
    Shell.Running badRow = cluster.hadoopJar("generate", "-tf", "bad.json", "-o", "bad-out");
    cluster.splout("pig", "article.pig").finish().succeeded();
    Shell.Result refusal = badRow.finish();
    assertThat(refusal.exit()).isEqualTo(1);
    assertThat(refusal.err()).contains("bad.txt", "amount", "plenty").doesNotContain("\tat ");

    Shell.Running launcher = cluster.splout("generate", "-tf", "retail.json", "-o", "by-launcher");
    generateWithAFailingAttempt();
    launcher.finish().succeeded();
    assertThat(shardChecksums("by-jar")).hasSize(2).isEqualTo(shardChecksums("by-launcher"));

    topWords.finish().succeeded();
    checkTopWords();
    generateFromEveryFormat();

    cluster
        .hadoopJar(
            "deploy",
            "-D",
            "dfs.replication=1",
            "-root",
            "by-jar",
            "-ts",
            TABLESPACE,
            "-q",
            shell.qnodeUrl())
        .finish()
        .succeeded();
    checkEveryClient(TABLESPACE, "retail_top_categories", "category", 2);
    cluster
        .splout("deploy", "-root", "by-launcher/" + TABLESPACE, "-tn", "again")
        .finish()
        .succeeded();
    checkEveryClient("again", "retail_top_subcategories", "sub_category", 3);
    updateBothCopies();
  }

  /** The job jar on YARN and the launcher on the local runner must make the same shards. */
  private void updateBothCopies() throws Exception {
    String client = Files.readAllLines(folder.resolve("tickets_sample.txt")).get(0).split("\t")[1];
    Files.writeString(folder.resolve("gone.txt"), client + "\n");
    cluster.fs("-put", "gone.txt", ".");
    List<String> before = shardChecksums("by-jar");
    String change = "retail_top_categories=gone.txt";
    Shell.Running local =
        cluster.splout(
            "update",
            "-Dmapreduce.framework.name=local",
            "-tf",
            "retail.json",
            "-o",
            "by-launcher",
            "--delete",
            change);
    assertThat(
            cluster
                .hadoopJar("update", "-tf", "retail.json", "-o", "by-jar", "--delete", change)
                .finish()
                .succeeded())
        .contains("1 of 2 shard(s) changed");
    local.finish().succeeded();
    assertThat(shardChecksums("by-jar"))
        .isEqualTo(shardChecksums("by-launcher"))
        .containsAnyElementsOf(before)
        .isNotEqualTo(before);
  }

  @Test
  @SuppressWarnings("try") // The forward is used by the browser.
  void theConsolesFormDeploysFromHdfs() throws Exception {
    SampleTablespace.write(folder.resolve("generated/shop"), 2, "from HDFS");
    cluster.fs("-put", "generated", "/");
    String output = "hdfs://localhost:8020/generated";
    String url = shell.qnodeUrl();
    try (PortForward forward = cluster.forward(shell.port("QNODE"))) {
      assertThat(DeployForm.submit(folder.resolve("first-browser"), url, "shop", output))
          .contains("Give the folder of the one to deploy: " + output + "/shop");
      DeployForm.submit(folder.resolve("second-browser"), url, "shop", output + "/shop");
      TestQNode qnode = new TestQNode(url);
      await()
          .atMost(Duration.ofSeconds(60))
          .ignoreExceptions()
          .untilAsserted(() -> qnode.assertServes("shop", "from HDFS"));
    }
  }

  private void upload(String article) throws Exception {
    String makeData = Shell.HOME.resolve("tablespaces/retail/MakeData.java").toString();
    shell.run("java", makeData, "--clients", "100").succeeded();
    String register = "REGISTER '" + HadoopCluster.jobJar() + "';";
    Files.write(
        folder.resolve("article.pig"),
        article
            .lines()
            .filter(line -> line.matches("(\\w+ = |STORE |REGISTER ).*;"))
            .map(line -> line.startsWith("REGISTER") ? register : line)
            .toList());
    Files.writeString(
        folder.resolve("retail.json"),
        article.substring(article.indexOf("\n{\n"), article.indexOf("\n}\n") + 2));
    // With one partition no keys are sampled, so it is a task that meets the bad row.
    Files.writeString(folder.resolve("bad.txt"), "a\t1\n".repeat(50_000) + "b\tplenty\n");
    Files.writeString(
        folder.resolve("bad.json"),
        """
        {"name": "bad", "nPartitions": 1, "partitionedTables": [
          {"name": "sales", "schema": "shop:string, amount:int", "partitionFields": "shop",
           "tableInputs": [{"paths": ["bad.txt"]}]}]}
        """);
    EveryFormat.write(folder);
    cluster.fs("-mkdir", "-p", ".");
    cluster.fs(
        "-put",
        "tickets_sample.txt",
        "promotional_products.txt",
        "retail.json",
        "bad.txt",
        "bad.json",
        EveryFormat.FOLDER,
        TopWordsAnswers.EXAMPLE.resolve("posts.jsonl").toString(),
        ".");
  }

  private void generateWithAFailingAttempt() throws Exception {
    Path hook = ClassHomes.asJar(Shell.HOME.resolve("splout-dist/target/test-classes"));
    Path evidence = folder.resolve("failed-attempt");
    cluster
        .hadoopJar(
            "-libjars",
            hook.toString(),
            "-D",
            "mapreduce.outputcommitter.factory.class=" + FailFirstCommit.class.getName(),
            "generate",
            "-D" + FailFirstCommit.EVIDENCE + "=" + evidence,
            "-tf",
            "retail.json",
            "-o",
            "by-jar")
        .finish()
        .succeeded();
    assertThat(evidence).as("the task's Jackson").hasContent(json.version().toString());
    assertThat(folder.resolve("hadoop/lib"))
        .isDirectoryContaining("glob:**/jackson-databind-*")
        .isDirectoryNotContaining("glob:**/jackson-databind-" + json.version() + ".jar");
  }

  private void generateFromEveryFormat() throws Exception {
    Shell.Running launcher =
        cluster.splout("generate", "-tf", EveryFormat.DESCRIPTOR, "-o", "formats-by-launcher");
    cluster
        .hadoopJar("generate", "-tf", EveryFormat.DESCRIPTOR, "-o", "formats-by-jar")
        .finish()
        .succeeded();
    launcher.finish().succeeded();
    cluster.fs("-get", "formats-by-launcher", "formats-by-jar", ".");
    for (String output : List.of("formats-by-launcher", "formats-by-jar")) {
      assertThat(EveryFormat.totals(folder.resolve(output + "/formats/store/0.db")))
          .as(output)
          .isEqualTo(EveryFormat.TOTALS);
    }
  }

  private void checkTopWords() throws Exception {
    cluster.fs("-get", "top", "top-from-hdfs");
    List<String> words = new ArrayList<>();
    List<String> totals = new ArrayList<>();
    TopWordsAnswers.byTopic()
        .forEach(
            (topic, top) -> {
              top.forEach(
                  word -> words.add(List.of(topic, word.getKey(), word.getValue()).toString()));
              totals.add(List.of(topic, TopWordsAnswers.total(top)).toString());
            });
    assertThat(tuples("top-from-hdfs/part-r-00000")).isNotEmpty().isEqualTo(words);
    assertThat(tuples("top-from-hdfs/totalcount/part-r-00000")).isEqualTo(totals);
  }

  private List<String> tuples(String file) throws Exception {
    var path = new org.apache.hadoop.fs.Path(folder.resolve(file).toUri());
    return TupleFileReader.readAll(new Configuration(), path).stream()
        .map(String::valueOf)
        .toList();
  }

  private List<String> shardChecksums(String output) throws Exception {
    return cluster
        .fs("-checksum", output + "/" + TABLESPACE + "/store/?.db")
        .lines()
        .filter(line -> line.startsWith(output))
        .map(line -> line.replaceFirst(".*\t", ""))
        .toList();
  }

  /** Each client's purchases of the kinds on promotion, which takes both sorts of table. */
  private void checkEveryClient(String tablespace, String table, String kind, int column)
      throws Exception {
    List<String> promoted =
        Files.readAllLines(folder.resolve("promotional_products.txt")).stream()
            .map(line -> line.split("\t")[column - 2])
            .toList();
    Map<String, Map<String, Integer>> expected = new TreeMap<>();
    for (String line : Files.readAllLines(folder.resolve("tickets_sample.txt"))) {
      String[] ticket = line.split("\t");
      if (promoted.contains(ticket[column])) {
        expected
            .computeIfAbsent(ticket[1], c -> new HashMap<>())
            .merge(ticket[column], 1, Integer::sum);
      }
    }
    List<String> curl = new ArrayList<>(List.of("--silent", "--noproxy", "*"));
    for (String client : expected.keySet()) {
      String sql =
          "SELECT %1$s, count FROM %2$s WHERE client_id = %3$s AND %1$s IN (SELECT %1$s FROM promotional_products)"
              .formatted(kind, table, client);
      curl.add(
          "%s/api/query/%s?key=%s&sql=%s"
              .formatted(shell.qnodeUrl(), tablespace, client, URLEncoder.encode(sql, UTF_8)));
    }
    String printed = cluster.start("curl", curl.toArray(String[]::new)).finish().succeeded();
    List<JsonNode> answers = json.readerFor(JsonNode.class).<JsonNode>readValues(printed).readAll();
    assertThat(answers).map(answer -> answer.path("shard").asInt(-1)).containsOnly(0, 1);
    assertThat(answers)
        .map(answer -> counts(answer, kind))
        .containsExactlyElementsOf(expected.values());
  }

  private static Map<String, Integer> counts(JsonNode answer, String kind) {
    Map<String, Integer> counts = new HashMap<>();
    for (JsonNode row : answer.get("result")) {
      counts.merge(row.get(kind).asText(), row.get("count").asInt(), Integer::sum);
    }
    return counts;
  }
}
