package io.splout.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.client.QNodeConnection;
import io.splout.testing.ReferenceFiles;
import io.splout.wire.DeployStatus;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The retail flow through the real commands, with the statements of the article that describes it.
 */
class RetailIT {
  private static final String SERVICE = Shell.HOME.resolve("bin/splout-service.sh").toString();

  @TempDir Path folder;
  private Shell shell;
  private QNodeConnection qnode;

  @BeforeEach
  void openShell() {
    shell = new Shell(folder);
    qnode = new QNodeConnection(shell.qnodeUrl());
  }

  @AfterEach
  void stopEverything() throws Exception {
    shell.run(SERVICE, "dnode", "stop");
    shell.run(SERVICE, "qnode", "stop");
    shell.close();
  }

  @Test
  void theArticleWorksAsPrintedAndSurvivesARestart() throws Exception {
    String article = Files.readString(ReferenceFiles.get("sources/retail-coupons.txt"));
    List<String> selects = article.lines().filter(line -> line.startsWith("SELECT ")).toList();
    assertThat(selects).hasSize(2);
    shell
        .run("java", Shell.HOME.resolve("tablespaces/retail/MakeData.java").toString())
        .succeeded();
    Files.writeString(folder.resolve("article.pig"), pigStatements(article));
    Files.writeString(
        folder.resolve("retail_tablespace.json"),
        article.substring(article.indexOf("\n{\n"), article.indexOf("\n}\n") + 2));

    shell.splout("pig", "article.pig").succeeded();
    shell
        .splout(
            "generate",
            "-tf",
            "file:///" + folder + "/retail_tablespace.json",
            "-o",
            "out-retail-example")
        .succeeded();
    shell.run(SERVICE, "qnode", "start").succeeded();
    shell.run(SERVICE, "dnode", "start").succeeded();
    shell
        .splout(
            "deploy",
            "-root",
            "out-retail-example",
            "-ts",
            "retail_example",
            "-q",
            shell.qnodeUrl())
        .succeeded();

    checkEveryClient(selects.get(0), 0);
    checkEveryClient(selects.get(1), 1);
    for (String select : selects) {
      assertThat(
              query("0", "EXPLAIN QUERY PLAN " + select).get("result").findValuesAsText("detail"))
          .anyMatch(step -> step.startsWith("SEARCH"))
          .noneMatch(step -> step.startsWith("SCAN") || step.contains("AUTOMATIC"));
    }

    // The nodes' own folders must be enough, whichever way the roles are started.
    shell.run(SERVICE, "dnode", "stop").succeeded();
    shell.run(SERVICE, "qnode", "stop").succeeded();
    Files.move(folder.resolve("out-retail-example"), folder.resolve("gone"));
    shell.startSplout("serve").ready();
    checkEveryClient(selects.get(0), 0);
    Shell.Result coupons = shell.splout("query", "retail_example", selects.get(0), "--format=csv");
    assertThat(coupons.succeeded().lines().skip(1))
        .containsExactlyElementsOf(
            query("0", selects.get(0)).get("result").findValuesAsText("product"));
    assertThat(coupons.err().lines()).containsExactly("Shard 0, found from the SQL.");
    checkQueriesOverEveryClient();
    Files.move(folder.resolve("gone"), folder.resolve("out-retail-example"));
    endThePromotionsOfBread();
    checkEveryClient(selects.get(0), 0);
  }

  @Test
  @Tag("slow")
  void theDemoRunsTwiceWithTheSameCouponsAndNoLogs() throws Exception {
    Shell.Result first = shell.splout("demo", "--exit");
    List<String> products =
        Files.readAllLines(folder.resolve("data/demo/work/promotional_products.txt")).stream()
            .map(line -> line.split("\t")[2])
            .toList();
    assertThat(first.succeeded().lines().filter(line -> products.stream().anyMatch(line::contains)))
        .hasSize(5);
    assertThat(first.out()).contains("curl ", "found from the SQL").doesNotContain("key=");
    assertThat(first.err().lines()).hasSize(5).allMatch(line -> line.matches("\\d/5 .* s"));
    assertThat(shell.splout("demo", "--exit").succeeded()).isEqualTo(first.out());
  }

  /** Takes the steps of the example's README, and checks that only the products travel. */
  private void endThePromotionsOfBread() throws Exception {
    Path promotions = folder.resolve("promotional_products.txt");
    List<String> kept =
        Files.readAllLines(promotions).stream().filter(line -> !line.contains("Bread")).toList();
    Path next = Files.write(folder.resolve("new_promotions.txt"), kept);
    shell
        .splout(
            "update",
            "-tf",
            "retail_tablespace.json",
            "-o",
            "out-retail-example",
            "--replace",
            "promotional_products=new_promotions.txt")
        .succeeded();
    String deployed =
        shell.splout("deploy", "-root", "out-retail-example", "-ts", "retail_example").succeeded();

    String version = deployed.replaceFirst("(?s).* version (\\d+).*", "$1");
    assertThat(qnode.get("/api/deploy/" + version, DeployStatus.class).bytesSent())
        .isEqualTo(
            Files.size(folder.resolve("out-retail-example/retail_example/store/table-0.db")));
    assertThat(
            query("0", "SELECT product FROM promotional_products")
                .get("result")
                .findValuesAsText("product"))
        .containsExactlyInAnyOrderElementsOf(
            kept.stream().map(line -> line.split("\t")[2]).toList())
        .doesNotContain("Rye bread");
    Files.move(next, promotions, StandardCopyOption.REPLACE_EXISTING);
  }

  private void checkQueriesOverEveryClient() throws Exception {
    String sum = "SELECT sum(count) n FROM retail_top_categories";
    Shell.Result merged = shell.splout("query", "retail_example", sum, "--format=csv");
    assertThat(merged.succeeded().lines())
        .containsExactly("n", "" + Files.readAllLines(folder.resolve("tickets_sample.txt")).size());
    assertThat(merged.err().lines()).containsExactly("Merged from 2 shards.");

    Shell.Result refused = shell.splout("query", "retail_example", sum + " WHERE rowid = 1");
    assertThat(refused.exit()).isEqualTo(1);
    assertThat(refused.out()).isEmpty();
    assertThat(refused.err()).startsWith("Error: ").contains("key").hasLineCount(1);
  }

  private static String pigStatements(String article) throws Exception {
    Path jar;
    try (Stream<Path> files = Files.list(Shell.HOME.resolve("splout-hadoop/target"))) {
      jar =
          files.filter(file -> file.toString().endsWith(".jar")).sorted().findFirst().orElseThrow();
    }
    return article
        .lines()
        .filter(line -> line.matches("(\\w+ = |STORE |REGISTER ).*;"))
        .map(line -> line.startsWith("REGISTER") ? "REGISTER '" + jar + "';" : line)
        .collect(Collectors.joining("\n"));
  }

  /** Ties make several answers right, so it compares how often each coupon's kind was bought. */
  private void checkEveryClient(String select, int kindColumn) throws Exception {
    Map<String, Map<String, Integer>> purchases = new HashMap<>();
    for (String line : Files.readAllLines(folder.resolve("tickets_sample.txt"))) {
      String[] ticket = line.split("\t");
      purchases
          .computeIfAbsent(ticket[1], c -> new HashMap<>())
          .merge(ticket[2 + kindColumn], 1, Integer::sum);
    }
    Map<String, String> kinds = new HashMap<>();
    for (String line : Files.readAllLines(folder.resolve("promotional_products.txt"))) {
      String[] product = line.split("\t");
      assertThat(kinds.put(product[2], product[kindColumn])).as("products are distinct").isNull();
    }
    Set<Integer> shards = new HashSet<>();
    purchases.forEach(
        (client, counts) -> {
          List<Integer> best = new ArrayList<>();
          kinds.values().stream()
              .filter(counts::containsKey)
              .map(counts::get)
              .sorted(Comparator.reverseOrder())
              .limit(5)
              .forEach(best::add);
          String sql = select.replace("client_id = 0", "client_id = " + client);
          JsonNode answer = query(client, sql);
          assertThat(query(null, sql).get("result")).isEqualTo(answer.get("result"));
          List<String> coupons = answer.get("result").findValuesAsText("product");
          assertThat(coupons)
              .doesNotHaveDuplicates()
              .map(product -> counts.get(kinds.get(product)))
              .as("client " + client)
              .isEqualTo(best);
          shards.add(answer.get("shard").asInt());
        });
    assertThat(shards).containsExactlyInAnyOrder(0, 1);
  }

  private JsonNode query(String key, String sql) {
    JsonNode answer =
        qnode.get(
            "/api/query/retail_example?sql="
                + URLEncoder.encode(sql, UTF_8)
                + (key == null ? "" : "&key=" + key),
            JsonNode.class);
    assertThat(answer.get("error").textValue()).isNull();
    return answer;
  }
}
