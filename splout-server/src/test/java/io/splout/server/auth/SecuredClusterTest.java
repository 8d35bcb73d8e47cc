package io.splout.server.auth;

import static io.splout.server.auth.Visitor.ADMIN;
import static io.splout.server.auth.Visitor.READER;
import static io.splout.server.auth.Visitor.SECRET;
import static io.splout.server.auth.Visitor.SHOPPER;
import static io.splout.server.auth.Visitor.bearer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import io.splout.json.Json;
import io.splout.server.Node;
import io.splout.server.TestCluster;
import io.splout.server.http.Access;
import io.splout.server.http.HttpServer;
import io.splout.server.http.Routes;
import io.splout.server.http.TestHttp;
import io.splout.server.process.HeapBudget;
import io.splout.server.process.Resources;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.websocket.RpcClient;
import io.splout.settings.Settings;
import io.splout.testing.SampleTablespace;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import org.eclipse.jetty.client.ContentResponse;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/**
 * Tests a QNode and a separate DNode that use tokens and the cluster secret, with TLS both from the
 * client and between the nodes.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SecuredClusterTest {
  private static final String QUERY = "?key=a&sql=SELECT+1+AS+n";

  private final Map<String, String> settings = new HashMap<>();
  private TestCluster cluster;
  private Node qnode;
  private Node dnode;
  private Visitor visitor;
  private String url;

  @BeforeAll
  void serve(@TempDir Path folder) throws Exception {
    String store = folder.resolve("node.p12").toString();
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(
        List.of(
            "-genkeypair -keyalg EC -dname CN=node -ext san=ip:127.0.0.1 -storepass changeit -keystore"
                .split(" ", -1)));
    keytool.add(store);
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    for (String key : List.of("tls.keystore", "tls.truststore")) {
      settings.put(key, store);
      settings.put(key + ".password", "changeit");
    }
    settings.put("auth.admin.token", ADMIN);
    settings.put("auth.read.tokens", READER + ", " + SHOPPER + ":shop|other");
    settings.put("auth.cluster.secret", SECRET);
    settings.put("auth.public.tablespaces", "open");
    cluster = new TestCluster(folder);
    settings.forEach(cluster::set);
    qnode = cluster.start("q", Node.Role.QNODE);
    dnode = cluster.set("zookeeper.connect", qnode.zookeeper()).start("d", Node.Role.DNODE);
    url = "https://" + qnode.qnodeUrl().split("://", 2)[1];
    SslContextFactory.Client tls = new SslContextFactory.Client();
    tls.setTrustStorePath(store);
    tls.setTrustStorePassword("changeit");
    visitor = new Visitor(tls);

    String source = SampleTablespace.write(folder.resolve("shop"), 1, "one");
    String deploy =
        new String(
            Json.write(
                List.of(
                    Map.of("tablespace", "shop", "data_uri", source, "replication", 1),
                    Map.of("tablespace", "open", "data_uri", source, "replication", 1))),
            UTF_8);
    await()
        .untilAsserted(
            () ->
                assertThat(visitor.get(url + "/api/dnodelist", bearer(ADMIN)).getContentAsString())
                    .contains(dnode.dnodeName()));
    ContentResponse started = visitor.send("POST", url + "/api/deploy", deploy, bearer(ADMIN));
    assertThat(started.getStatus()).as(started.getContentAsString()).isEqualTo(200);
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> visitor.status("GET", url + "/api/sql/open" + QUERY) == 200);
  }

  @AfterAll
  void stop() {
    visitor.close();
    cluster.close();
  }

  @Test
  void everyRouteRefusesThoseItIsNotMeantFor() throws Exception {
    assertThat(routesOf(qnode)).extracting(Routes.Declared::template).contains("/api/deploy");
    for (Routes.Declared route : routesOf(qnode)) {
      switch (route.access()) {
        case PUBLIC ->
            assertThat(route.template())
                .isIn("/health/live", "/health/ready", "/{*file}", "/api/openapi.json");
        case QUERY, READ -> {
          assertThat(
                  route.method().equals("GET") || route.template().matches("/api/(query|sql)/.*"))
              .as("%s only reads", route)
              .isTrue();
          if (route.template().contains("{tablespace}")) {
            assertStatus(url, route, 401, "Accept: */*");
            assertStatus(url, route, 403, bearer(SHOPPER));
          }
          assertStatus(url, route, 401, bearer(SECRET));
          assertStatus(url, route, 403, bearer(ADMIN), "Sec-Fetch-Site: cross-site");
        }
        case ADMIN -> {
          assertStatus(url, route, 401, "Accept: */*");
          assertStatus(url, route, 401, bearer(SECRET));
          assertStatus(url, route, 403, bearer(READER));
          assertStatus(url, route, 403, bearer(ADMIN), "Origin: https://other.example");
        }
        case CLUSTER -> assertStatus(url, route, 401, bearer(ADMIN));
      }
    }
    String dnodeUrl = "https://" + dnode.dnodeName();
    assertThat(routesOf(dnode)).extracting(Routes.Declared::access).contains(Access.CLUSTER);
    for (Routes.Declared route : routesOf(dnode)) {
      if (route.template().startsWith("/health/")) {
        assertStatus(dnodeUrl, route, 200, "Host: balancer.example");
      } else {
        assertStatus(dnodeUrl, route, 401, "Accept: */*");
        assertStatus(dnodeUrl, route, 401, bearer(ADMIN));
        assertStatus(dnodeUrl, route, 403, bearer(SECRET), "Origin: https://other.example");
      }
    }
  }

  @Test
  void tokensQueryTheirTablespaces() throws Exception {
    String shop = url + "/api/sql/shop" + QUERY;
    for (String token : List.of(ADMIN, READER, SHOPPER)) {
      assertThat(visitor.get(shop, bearer(token)).getContentAsString()).contains("[[1]]");
      assertThat(visitor.status("GET", shop, bearer(token.toUpperCase(Locale.ROOT))))
          .isEqualTo(401);
      assertThat(visitor.status("GET", url + "/api/sql/open" + QUERY, bearer(token)))
          .isEqualTo(200);
    }
    assertThat(visitor.status("GET", shop, bearer(READER), "Host: any.example")).isEqualTo(200);
    assertThat(visitor.status("GET", url + "/api/sql/open" + QUERY, "Host: any.example"))
        .isEqualTo(403);
    ContentResponse refusal = visitor.send("POST", url + "/api/query/shop", "{}");
    assertThat(refusal.getStatus()).isEqualTo(401);
    assertThat(refusal.getHeaders().get("WWW-Authenticate")).isEqualTo("Bearer");
    assertThat(refusal.getContentAsString()).contains("\"result\":null", "\"error\":\"This needs");
  }

  @Test
  void callbackMustBeAName() throws Exception {
    String query = url + "/api/query/open" + QUERY + "&callback=";
    ContentResponse script = visitor.get(query + "app.show_1");
    assertThat(script.getContentAsString())
        .startsWith("app.show_1({\"result\":[{\"n\":1}]")
        .endsWith("})");
    assertThat(script.getMediaType()).isEqualTo("text/javascript");
    assertThat(script.getHeaders().get("X-Content-Type-Options")).isEqualTo("nosniff");
    assertThat(visitor.get(url + "/api/query/open?callback=f").getContentAsString())
        .startsWith("f({\"result\":null");
    for (String bad : List.of("", "f(1)", "f%0A", "1f", "a..b", "%3Cb%3E", "f".repeat(129))) {
      ContentResponse answer = visitor.get(query + bad);
      assertThat(answer.getStatus()).as(bad).isEqualTo(400);
      assertThat(answer.getContentAsString()).startsWith("{").contains("JavaScript name");
    }
  }

  @Test
  void rpcNeedsTheSecretTrustAndTheRightName() {
    String name = dnode.dnodeName();
    assertThat(hopFailure(name, Map.of())).doesNotContain("cannot be reached");
    assertThat(hopFailure(name, Map.of("auth.cluster.secret", "another"))).contains("401");
    assertThat(hopFailure(name, Map.of("tls.truststore", "")))
        .containsPattern("cannot be reached.*(PKIX|trustAnchors)");
    assertThat(hopFailure(name, Map.of("tls.keystore", ""))).contains("cannot be reached");
    assertThat(hopFailure(name.replace("127.0.0.1", "localhost"), Map.of()))
        .containsPattern("cannot be reached.*localhost");
    assertThatThrownBy(() -> visitor.get(url.replace("https:", "http:") + "/health/live"))
        .isInstanceOf(ExecutionException.class);
  }

  @Test
  void verboseLogsHoldNoTokenAndNoValue() throws Exception {
    Queue<String> lines = new ConcurrentLinkedQueue<>();
    AppenderBase<ILoggingEvent> appender =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            lines.add(
                event.getFormattedMessage()
                    + ThrowableProxyUtil.asString(event.getThrowableProxy()));
          }
        };
    appender.start();
    LoggerContext logs = (LoggerContext) LoggerFactory.getILoggerFactory();
    Map<Logger, Level> levels = new HashMap<>();
    for (Logger logger : logs.getLoggerList()) {
      levels.put(logger, logger.getLevel());
      logger.setLevel(logger.getName().startsWith("io.splout") ? Level.DEBUG : Level.INFO);
    }
    logs.getLogger("ROOT").addAppender(appender);
    Routes routes = new Routes();
    routes.add(
        "GET",
        "/broken",
        Access.READ,
        e -> e.callback().failed(new IllegalStateException("broken")));
    try (HttpServer broken = TestHttp.start(routes, Map.of())) {
      cluster.start("second", Node.Role.QNODE).close();
      for (String sql :
          List.of("SELECT+'private'", "SELECT+private", "DROP+private", "private%C3%28")) {
        visitor.get(url + "/api/query/shop?key=private&sql=" + sql, bearer(READER));
        visitor.get(url + "/api/sql/shop?sql=" + sql, bearer("private"));
        visitor.send("POST", url + "/api/sql/shop", "{\"sql\":" + sql, bearer(ADMIN));
      }
      assertThat(visitor.status("GET", broken.url() + "/broken?sql=private")).isEqualTo(500);
    } finally {
      logs.getLogger("ROOT").detachAppender(appender);
      levels.forEach(Logger::setLevel);
    }
    assertThat(String.join("\n", lines))
        .contains("/broken failed")
        .doesNotContainPattern("(?<!/)private")
        .doesNotContain(ADMIN, READER, SECRET, "changeit");
  }

  private String hopFailure(String name, Map<String, String> overrides) {
    try (RpcClient rpc =
        new RpcClient(Settings.of(settings).with(overrides), HeapBudget.quarterOfHeap())) {
      CompletableFuture<ShardReply> reply = new CompletableFuture<>();
      rpc.dnode(name)
          .query(
              new ShardRequest(
                  new ShardId("none", 1, 0),
                  "SELECT 1",
                  List.of(),
                  ShardRequest.Encoding.ARRAYS,
                  5000),
              reply::complete);
      return ((ShardReply.Failure) reply.join()).message();
    }
  }

  private void assertStatus(String base, Routes.Declared route, int status, String... headers)
      throws Exception {
    String path = route.template().replaceAll("\\{[^}]*}", "1");
    assertThat(visitor.status(route.method(), base + path, headers))
        .as("%s with %s", route, List.of(headers))
        .isEqualTo(status);
  }

  /**
   * Finds the routes of a node's running servers. It uses reflection, because nothing but this test
   * needs to see them.
   */
  private static List<Routes.Declared> routesOf(Object part) throws Exception {
    if (part instanceof HttpServer server) {
      return server.routes().all();
    }
    List<Routes.Declared> routes = new ArrayList<>();
    for (Field field : part.getClass().getDeclaredFields()) {
      if (field.getType() == Resources.class) {
        field.setAccessible(true);
        Object parts = field.get(part);
        for (Field inner : parts.getClass().getDeclaredFields()) {
          inner.setAccessible(true);
          if (inner.get(parts) instanceof Collection<?> members) {
            for (Object member : members) {
              routes.addAll(routesOf(member));
            }
          }
        }
      }
    }
    return routes;
  }
}
