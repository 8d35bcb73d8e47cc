package io.splout.server;

import static io.splout.server.Node.Role.DNODE;
import static io.splout.server.Node.Role.QNODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.json.Json;
import io.splout.server.process.HeapBudget;
import io.splout.server.qnode.QNode;
import io.splout.server.sqlite.UsageLimiter;
import io.splout.settings.Settings;
import io.splout.testing.ReferenceFiles;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.DNodeDetails;
import io.splout.wire.DeployRequest;
import io.splout.wire.QueryStatistics;
import io.splout.wire.SlowQuery;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ObservabilityTest {
  @TempDir Path folder;
  private TestCluster cluster;
  private Node node;
  private TestQNode qnode;

  @BeforeEach
  void serve() throws Exception {
    cluster =
        new TestCluster(folder)
            .set("dnode.slow.query.abs.limit", 0)
            .set("log.dir", folder.resolve("logs (100%)"));
    node = cluster.start("node", QNODE, DNODE);
    qnode = new TestQNode(node.qnodeUrl());
    qnode.deploy(DeployRequest.of("t", SampleTablespace.write(folder.resolve("t"), 2, "one"), 2));
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void metricsCountQueriesErrorsAndCopiesAndAreDocumented() throws Exception {
    qnode.lookUp("t", "k01");
    assertThatThrownBy(() -> qnode.lookUp("nope", "k01")).hasMessageContaining("nope");

    List<String> ofQNode = scrape(node.qnodeUrl());
    List<String> ofDNode = scrape("http://" + node.dnodeName());
    assertThat(ofQNode)
        .contains(
            "splout_qnode_query_seconds_bucket{tablespace=\"t\",le=\"+Inf\"} 1",
            "splout_qnode_query_seconds_bucket{tablespace=\"\",le=\"+Inf\"} 1",
            "splout_qnode_query_errors_total{code=\"unknown_tablespace\",tablespace=\"\"} 1.0",
            "splout_qnode_shards_underreplicated{tablespace=\"t\"} 2.0",
            "splout_qnode_shards_unavailable{tablespace=\"t\"} 0.0")
        .noneMatch(line -> line.contains("nope"));
    assertThat(ofDNode)
        .contains(
            "splout_dnode_query_seconds_count{tablespace=\"t\"} 1", "splout_dnode_shards 2.0");
    String manual = Files.readString(ReferenceFiles.PROJECT.resolve("docs/monitoring.md"));
    for (List<String> lines : List.of(ofQNode, ofDNode)) {
      lines.stream()
          .filter(line -> line.startsWith("# TYPE splout_") && !line.contains("_max "))
          .forEach(line -> assertThat(manual).contains("`" + line.split(" ")[2]));
    }
  }

  @Test
  void aDroppedTablespaceLosesItsLabel() throws Exception {
    qnode.lookUp("t", "k01");
    assertThat(scrape(node.qnodeUrl())).anyMatch(line -> line.contains("tablespace=\"t\""));
    qnode.http().post("/api/tablespace/t/drop", Map.of(), JsonNode.class);
    await()
        .untilAsserted(
            () ->
                assertThat(scrape(node.qnodeUrl()))
                    .noneMatch(line -> line.contains("tablespace=\"t\"")));
  }

  @Test
  void theAlertRulesNameOnlyMetricsAndCodesThatAreExported() throws Exception {
    qnode.lookUp("t", "k01");
    String exported =
        String.join("\n", scrape(node.qnodeUrl()))
            + "\n"
            + String.join("\n", scrape("http://" + node.dnodeName()));
    String rules = Files.readString(ReferenceFiles.PROJECT.resolve("conf/prometheus-alerts.yml"));
    assertThat(
            Pattern.compile("\\b(splout|jvm|process)_\\w+")
                .matcher(rules)
                .results()
                .map(MatchResult::group))
        .hasSizeGreaterThan(10)
        .allSatisfy(name -> assertThat(exported).containsPattern("(?m)^" + name + "[ {]"));
    assertThat(
            Pattern.compile("code=~?\"([^\"]+)\"")
                .matcher(rules)
                .results()
                .flatMap(codes -> Stream.of(codes.group(1).split("\\|"))))
        .isNotEmpty()
        .allSatisfy(code -> assertThat(exported).contains("code=\"" + code + "\""));
  }

  @Test
  void aSlowQueryAcrossShardsIsOneLineWithItsCallersOwnSql() throws Exception {
    String sql =
        "SELECT count(*) FROM items WHERE label <> ? AND key > 'k'\n-- 2026-01-01 ERROR forged"
            + (char) 0x2028
            + (char) 0x85
            + "{}";
    qnode.http().post("/api/sql/t", Map.of("sql", sql, "params", List.of("v")), JsonNode.class);

    Path log =
        folder.resolve(
            "logs (100%)/slow-queries-" + URI.create(node.qnodeUrl()).getPort() + ".log");
    assertThat(log.getParent().toFile().list()).containsExactly(log.getFileName().toString());
    String[] lines = Files.readString(log).split("\\R");
    assertThat(lines).hasSize(1);
    SlowQuery logged = Json.MAPPER.readValue(lines[0], SlowQuery.class);
    assertThat(logged)
        .extracting("sql", "params", "protocol", "route", "shards", "rows")
        .containsExactly(sql, List.of("v"), "http", "merged", List.of(0, 1), 1L);
    assertThat(logged.caller()).isNotEmpty();
    assertThat(qnode.http().get("/api/dnode/" + node.dnodeName(), DNodeDetails.class).slowQueries())
        .isEqualTo(2);
    assertThat(qnode.http().get("/api/tablespace/t/queries", QueryStatistics.class).slowQueries())
        .containsExactly(logged);
  }

  @Test
  void theOpenApiDocumentAndTheManualListExactlyTheRoutes() throws Exception {
    List<String> documented = new ArrayList<>();
    for (var path :
        qnode.http().get("/api/openapi.json", JsonNode.class).get("paths").properties()) {
      for (var operation : path.getValue().properties()) {
        String access =
            List.of("PUBLIC", "ADMIN", "", "READ", "QUERY")
                .get(operation.getValue().get("security").size());
        documented.add(
            operation.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey() + " " + access);
      }
    }
    try (QNode other =
        QNode.start(
            Settings.of(Map.of("qnode.port", "0")),
            node.zookeeper(),
            Map.of(),
            HeapBudget.quarterOfHeap(),
            new UsageLimiter(Settings.of(Map.of())),
            List::of)) {
      var routes =
          other.routes().all().stream().filter(route -> !route.template().contains("{*")).toList();
      assertThat(routes)
          .map(r -> r.method() + " " + r.template() + " " + r.access())
          .containsExactlyInAnyOrderElementsOf(documented);
      String manual = Files.readString(ReferenceFiles.PROJECT.resolve("docs/http-api.md"));
      routes.forEach(route -> assertThat(manual).contains("`" + route.template()));
    }
  }

  private static List<String> scrape(String url) throws Exception {
    try (InputStream text = URI.create(url + "/metrics").toURL().openStream()) {
      return new String(text.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
    }
  }
}
