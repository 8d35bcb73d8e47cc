package io.splout.server.command;

import static io.splout.server.Node.Role.DNODE;
import static io.splout.server.Node.Role.QNODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.cli.CommandRunner;
import io.splout.client.SploutClient;
import io.splout.error.ErrorCode;
import io.splout.json.Json;
import io.splout.server.Node;
import io.splout.server.TestCluster;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.DeployRequest;
import io.splout.wire.QueryStatistics;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The statistics of queries on a real node, as the API and {@code status --queries} give them. */
class QueryStatisticsTest {
  private static final List<QueryStatistics.Index> LABEL_INDEX =
      List.of(new QueryStatistics.Index("items", "label"));

  @TempDir Path folder;
  private TestCluster cluster;
  private Node node;
  private TestQNode qnode;

  @BeforeEach
  void serve() throws Exception {
    cluster = new TestCluster(folder).set("dnode.slow.query.abs.limit", 0);
    node = cluster.start("node", QNODE, DNODE);
    qnode = new TestQNode(node.qnodeUrl());
    qnode.deploy(
        DeployRequest.of("t", SampleTablespace.write(folder.resolve("t"), 2, "secret"), 1));
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void countsEachShapeWithoutItsValuesAndAdvisesAnIndex() {
    ask("SELECT key FROM items WHERE key IN ('k01')");
    ask("select key from items where key in ('k01', 'k02', 'k99') -- secret");
    ask("SELECT i.key, 2.5 FROM items i WHERE label = 'secret'");
    assertThatThrownBy(() -> ask("SELECT json('secret') FROM items WHERE key = 'k01'"))
        .hasMessageContaining("JSON");
    assertThatThrownBy(() -> ask("SELECT key FROM items WHERE key = secret"))
        .hasMessageContaining("no such column");
    assertThatThrownBy(() -> ask("SELECT 'O'secret secret'")).isNotNull();

    QueryStatistics statistics = statistics();
    assertThat(statistics.refused()).isEqualTo(2);
    assertThat(statistics.shapes()).hasSize(3);
    assertThat(statistics.shapes().toString()).doesNotContain("secret");
    assertThat(shape("SELECT key FROM items WHERE key IN (?)"))
        .extracting("calls", "rows", "errors", "routes", "scans", "indexes")
        .containsExactly(2L, 4L, 0L, Map.of("sql", 1L, "merged", 1L), List.of(), List.of());
    QueryStatistics.Shape scan = shape("SELECT i.key, ? FROM items i WHERE label = ?");
    assertThat(scan)
        .extracting("rows", "scans", "indexes")
        .containsExactly(100L, List.of("items"), LABEL_INDEX);
    assertThat(scan.p99Millis()).isPositive().isEqualTo(scan.totalMillis());
    assertThat(shape("SELECT json(?) FROM items WHERE key = ?"))
        .extracting("calls", "errors")
        .containsExactly(1L, 1L);
    assertThatThrownBy(() -> qnode.http().get("/api/tablespace/no/queries", JsonNode.class))
        .hasMessageContaining("No tablespace is named 'no'");
  }

  @Test
  void countsRowsInEveryEncoding() throws Exception {
    String sql =
        "SELECT key, '\"],[{\\' || char(10) AS \"a\nb\", x'5b' FROM items WHERE key < 'k03'";
    String query = "/t?sql=" + URLEncoder.encode(sql, StandardCharsets.UTF_8);
    for (String way : List.of("sql application/json", "sql text/csv", "query application/json")) {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(node.qnodeUrl() + "/api/" + way.split(" ")[0] + query))
              .header("Accept", way.split(" ")[1])
              .build();
      HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.discarding());
    }
    assertThat(statistics().slowQueries()).extracting("rows").containsExactly(3L, 3L, 3L);
  }

  @Test
  void showsAPostgresClientsOwnSql() throws Exception {
    String sql = "SELECT key::text, 1.5 FROM items WHERE label = $$secret$$";
    String url = node.qnodeUrl().replace("http:", "jdbc:postgresql:") + "/t?user=anyone";
    try (Connection postgres = DriverManager.getConnection(url);
        Statement statement = postgres.createStatement()) {
      statement.execute(sql);
      statement.execute(sql.replace("secret", "other"));
    }
    assertThat(shape("SELECT key::text, ? FROM items WHERE label = ?"))
        .extracting("protocol", "calls", "rows", "indexes")
        .containsExactly("postgres", 2L, 100L, LABEL_INDEX);
    assertThat(statistics().slowQueries()).extracting("sql").containsOnlyOnce(sql);
  }

  @Test
  void theCommandPrintsEachShapeAsText() throws Exception {
    assertThat(status("--queries")).contains("Queries of t on the QNode", "none has run");
    ask("SELECT count(*) AS [a" + (char) 27 + "b] FROM items WHERE label = 'secret'");
    assertThat(status("--queries", "t"))
        .containsPattern("1 +0 +merged +items +items: \"label\" +SELECT count")
        .doesNotContain("secret", "" + (char) 27);
    assertThat(Json.MAPPER.readTree(status("--queries", "--json")).at("/0/shapes/0/calls").asInt())
        .isEqualTo(1);
  }

  @Test
  void onlyTheAdminSeesACustomersQueriesAndTheIndexForTheirFilter() throws Exception {
    String secret = "s".repeat(32);
    String adminToken = "a".repeat(32);
    String url =
        cluster
            .set("auth.jwt.secret", secret)
            .set("auth.admin.token", adminToken)
            .start("secured", QNODE, DNODE)
            .qnodeUrl();
    SploutClient admin = SploutClient.builder(url).token(adminToken).build();
    admin.deploy(
        List.of(DeployRequest.of("t", SampleTablespace.write(folder.resolve("s"), 2, "x"), 1)),
        progress -> {});
    String token =
        sign(
            secret,
            """
    {"sub": "c-42", "exp": %d, "tablespace": "t", "rows": {"items": {"label": "x"}}}"""
                .formatted(Instant.now().getEpochSecond() + 600));
    SploutClient customer = SploutClient.builder(url).token(token).build();
    customer.post(
        "/api/sql/t",
        Map.of("sql", "SELECT i.key FROM items i WHERE length(i.key) = 3"),
        JsonNode.class);

    assertThatThrownBy(() -> customer.get("/api/tablespace/t/queries", JsonNode.class))
        .extracting("code")
        .isEqualTo(ErrorCode.FORBIDDEN);
    QueryStatistics statistics = admin.get("/api/tablespace/t/queries", QueryStatistics.class);
    assertThat(statistics.shapes())
        .singleElement()
        .extracting("sql", "customer", "rows", "indexes")
        .containsExactly(
            "SELECT i.key FROM items i WHERE length(i.key) = ?", true, 100L, LABEL_INDEX);
    assertThat(statistics.slowQueries().get(0).caller()).contains("c-42");
    assertThat(statistics.toString()).doesNotContain(token);
  }

  private static String sign(String secret, String claims) throws Exception {
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String signed =
        base64.encodeToString("{\"alg\":\"HS256\"}".getBytes(StandardCharsets.UTF_8))
            + "."
            + base64.encodeToString(claims.getBytes(StandardCharsets.UTF_8));
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(secret.getBytes(StandardCharsets.UTF_8), "HmacSHA256"));
    return signed
        + "."
        + base64.encodeToString(mac.doFinal(signed.getBytes(StandardCharsets.UTF_8)));
  }

  private String status(String... arguments) {
    List<String> all = new ArrayList<>(List.of("-q", node.qnodeUrl()));
    all.addAll(List.of(arguments));
    StringWriter text = new StringWriter();
    assertThat(
            CommandRunner.commandLine(new StatusCommand())
                .setOut(new PrintWriter(text))
                .execute(all.toArray(String[]::new)))
        .isZero();
    return text.toString();
  }

  private void ask(String sql) {
    qnode.http().post("/api/sql/t", Map.of("sql", sql), JsonNode.class);
  }

  private QueryStatistics statistics() {
    return qnode.http().get("/api/tablespace/t/queries", QueryStatistics.class);
  }

  private QueryStatistics.Shape shape(String sql) {
    List<QueryStatistics.Shape> shapes = statistics().shapes();
    assertThat(shapes).extracting("sql").containsOnlyOnce(sql);
    return shapes.stream().filter(shape -> shape.sql().equals(sql)).findFirst().orElseThrow();
  }
}
