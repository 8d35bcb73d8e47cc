package io.splout.server.auth;

import static io.splout.server.auth.Jwts.claims;
import static io.splout.server.auth.Jwts.sign;
import static io.splout.server.auth.Visitor.ADMIN;
import static io.splout.server.auth.Visitor.bearer;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.splout.client.Query;
import io.splout.client.SploutClient;
import io.splout.json.Json;
import io.splout.server.Node;
import io.splout.server.NodeJs;
import io.splout.server.TestCluster;
import io.splout.server.qnode.postgres.RawClient;
import io.splout.settings.Settings;
import io.splout.testing.ReferenceFiles;
import io.splout.testing.SampleTablespace;
import io.splout.wire.DeployRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.eclipse.jetty.client.ContentResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Tests which routes and connections a customer's token opens, and for how long. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CustomerAccessTest {
  private static final String ROWS = "{'items': {'key': ['k07', 'k08']}}";
  private static final String KEYS = "?sql=SELECT+key+FROM+items+ORDER+BY+1";
  private static final String APP = "https://app.example";

  private final String token = sign(claims("shop", ROWS));
  private final Visitor visitor = new Visitor();
  private TestCluster cluster;
  private String url;
  private int port;

  @BeforeAll
  void serve(@TempDir Path folder) throws Exception {
    cluster = new TestCluster(folder);
    cluster.set("auth.admin.token", ADMIN).set("auth.jwt.secret", Jwts.SECRET);
    cluster.set("auth.public.tablespaces", "open").set("qnode.cors.origins", APP);
    Node node = cluster.start("node", Node.Role.QNODE, Node.Role.DNODE);
    url = node.qnodeUrl();
    port = RawClient.portOf(node);
    String source = SampleTablespace.write(folder.resolve("sample"), 2, "one");
    SploutClient.builder(url)
        .token(ADMIN)
        .build()
        .deploy(
            List.of(
                DeployRequest.of("shop", source, 1),
                DeployRequest.of("open", source, 1),
                DeployRequest.of("hidden", source, 1)),
            progress -> {});
  }

  @AfterAll
  void stop() {
    visitor.close();
    cluster.close();
  }

  @Test
  void everyOtherRouteGivesWhatItGivesWithoutAToken() throws Exception {
    JsonNode paths = Json.MAPPER.readTree(visitor.get(url + "/api/openapi.json").getContent());
    List<String> answered = new ArrayList<>();
    for (Map.Entry<String, JsonNode> route : paths.get("paths").properties()) {
      String path = route.getKey().replace("{tablespace}", "shop").replaceAll("\\{\\w+}", "1");
      for (Map.Entry<String, JsonNode> operation : route.getValue().properties()) {
        String method = operation.getKey().toUpperCase(Locale.ROOT);
        boolean isQuery = path.matches("/api/(sql|query)/shop");
        assertThat(operation.getValue().findValue("customerToken") != null).isEqualTo(isQuery);
        if (isQuery) {
          continue;
        }
        ContentResponse answer = visitor.send(method, url + path, "", bearer(token));
        if (answer.getStatus() != 403) {
          answered.add(path);
          assertThat(answer.getContentAsString())
              .isEqualTo(visitor.send(method, url + path, "").getContentAsString());
        }
      }
    }
    assertThat(answered)
        .containsExactlyInAnyOrder(
            "/api/role", "/api/tablespaces", "/api/openapi.json", "/health/live", "/health/ready");
    assertThat(ask("/api/tablespaces", token)).isEqualTo("[\"open\"]");
  }

  @Test
  void queriesReachItsOwnRowsAndThePublicTablespaces() throws Exception {
    assertThat(ask("/api/sql/shop" + KEYS, token)).contains("[[\"k07\"],[\"k08\"]]");
    assertThat(ask("/api/query/shop" + KEYS, token))
        .contains("[{\"key\":\"k07\"},{\"key\":\"k08\"}]");
    assertThat(ask("/api/sql/open" + KEYS, token)).contains("k99");
    assertThat(ask("/api/sql/open" + KEYS, sign(claims("open", ROWS))))
        .contains("[[\"k07\"],[\"k08\"]]");
    assertThat(ask("/api/sql/hidden" + KEYS, token))
        .contains("forbidden")
        .isEqualTo(ask("/api/sql/absent" + KEYS, token));
    for (String database : List.of("hidden", "absent")) {
      try (RawClient client = new RawClient(port)) {
        assertThat(logIn(client, database, token)).isEqualTo("E[42501] EOF");
      }
    }
  }

  @Test
  void aListedSitesPageReadsAnswersAndRefusals() throws Exception {
    String expired = sign(claims("shop", ROWS, Instant.EPOCH));
    for (String route : List.of("/api/sql/shop", "/api/query/shop")) {
      ContentResponse preflight =
          visitor.send(
              "OPTIONS", url + route, "", "Origin: " + APP, "Access-Control-Request-Method: POST");
      assertThat(preflight.getHeaders().get("Access-Control-Allow-Headers"))
          .contains("Authorization");
      ContentResponse answer = visitor.get(url + route + KEYS, "Origin: " + APP, bearer(token));
      ContentResponse refusal = visitor.get(url + route + KEYS, "Origin: " + APP, bearer(expired));
      assertThat(answer.getContentAsString()).contains("k07");
      assertThat(refusal.getStatus()).isEqualTo(401);
      assertThat(refusal.getContentAsString()).contains("expired at 1970");
      assertThat(List.of(preflight, answer, refusal))
          .allMatch(each -> APP.equals(each.getHeaders().get("Access-Control-Allow-Origin")));
      assertThat(
              visitor.status(
                  "GET", url + route + KEYS, "Origin: https://other.example", bearer(token)))
          .isEqualTo(403);
    }
  }

  @Test
  void aThousandUuidsFitBothProtocols() throws Exception {
    List<String> keys = new ArrayList<>(List.of("'k07'"));
    IntStream.range(1, 1000).forEach(i -> keys.add("'%036d'".formatted(i)));
    String large = sign(claims("shop", "{'items': {'key': %s}}".formatted(keys)));
    assertThat(large).hasSizeGreaterThan(50_000);
    assertThat(
            SploutClient.builder(url)
                .token(large)
                .build()
                .query(Query.of("shop", "SELECT key FROM items"))
                .rows())
        .map(row -> row.getString("key"))
        .containsExactly("k07");
    try (RawClient client = new RawClient(port)) {
      assertThat(logIn(client, "shop", large)).endsWith("Z[I]");
      assertThat(client.query("SELECT count(*) FROM items")).contains("D[1]");
    }
  }

  @Test
  void connectionsEndWithTheirToken() throws Exception {
    Instant end = Instant.now().plusSeconds(4);
    String brief = sign(claims("shop", ROWS, end));
    try (RawClient idle = new RawClient(port);
        RawClient cursor = new RawClient(port);
        RawClient busy = new RawClient(port);
        RawClient lasting = new RawClient(port);
        RawClient late = new RawClient(port)) {
      assertThat(
              logIn(
                  lasting,
                  "shop",
                  sign(claims("shop", ROWS, Instant.parse("9000-01-01T00:00:00Z")))))
          .endsWith("Z[I]");
      for (RawClient client : List.of(idle, cursor, busy)) {
        assertThat(logIn(client, "shop", brief)).endsWith("Z[I]");
      }
      assertThat(cursor.query("BEGIN; DECLARE c CURSOR FOR SELECT key FROM items; FETCH 1 FROM c"))
          .contains("D[k07]");
      assertThat(busy.query(RawClient.ENDLESS)).endsWith("E[28000] EOF");
      for (RawClient client : List.of(idle, cursor)) {
        assertThat(client.untilReady()).isEqualTo("E[28000] EOF");
        assertThat(client.errorField('S')).isEqualTo("FATAL");
        assertThat(client.errorField('M')).contains("its token expired");
      }
      assertThat(logIn(late, "shop", brief)).isEqualTo("E[28P01] EOF");
      assertThat(late.errorField('M')).contains("expired at");
      assertThat(lasting.query("SELECT count(*) FROM items")).contains("D[2]");
    }
  }

  @Test
  void theManualsBackendSignsAValidToken(@TempDir Path folder) throws Exception {
    String manual = Files.readString(ReferenceFiles.PROJECT.resolve("docs/security.md"));
    String code = manual.split("```js\n", 2)[1].split("```", 2)[0];
    Path script = Files.writeString(folder.resolve("a.mjs"), code + "console.log(tokenFor(42));");
    Path out = folder.resolve("out");
    ProcessBuilder node = new ProcessBuilder("node", script.toString());
    node.environment().put("SPLOUT_AUTH_JWT_SECRET", Jwts.SECRET);
    assertThat(NodeJs.start(node.redirectOutput(out.toFile())).waitFor()).isZero();
    Caller caller =
        Credentials.ofUsers(Settings.of(Map.of("auth.jwt.secret", Jwts.SECRET)))
            .holderOf(Files.readString(out).strip());
    assertThat(caller.name()).isEqualTo("customer:customer-42");
    assertThat(caller.grant().rows())
        .isEqualTo(Map.of("orders", Map.of("customer_id", List.of(42L)), "products", Map.of()));
  }

  private String ask(String path, String bearer) throws Exception {
    return visitor.get(url + path, bearer(bearer)).getContentAsString();
  }

  private static String logIn(RawClient client, String database, String password)
      throws IOException {
    assertThat(client.startup(database).next()).isEqualTo("R[3]");
    return client.send('p', password).untilReady();
  }
}
