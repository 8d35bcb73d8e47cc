package io.splout.server.qnode.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.splout.error.ErrorCode;
import io.splout.key.KeyType;
import io.splout.key.PartitionMap;
import io.splout.server.http.Access;
import io.splout.server.http.HttpServer;
import io.splout.server.http.Routes;
import io.splout.server.http.TestHttp;
import io.splout.server.process.HeapBudget;
import io.splout.server.process.metrics.Metrics;
import io.splout.server.qnode.query.QueryService;
import io.splout.server.qnode.replica.DNodes;
import io.splout.server.qnode.replica.Hedger;
import io.splout.server.qnode.replica.Replicas;
import io.splout.server.qnode.replica.RoutingTable;
import io.splout.server.qnode.splout03.Splout03QueryRoutes;
import io.splout.server.qnode.statistics.SlowQueryLog;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardService;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sqlite.Merger;
import io.splout.server.sqlite.UsageLimiter;
import io.splout.settings.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class QueryRoutesTest implements DNodes {
  private static final PartitionMap MAP = PartitionMap.ofBounds(List.of("c13", "c27"));
  private static final RoutingTable TABLE =
      new RoutingTable(
          Map.of(
              "shop",
                  new RoutingTable.Route(
                      42,
                      List.of(),
                      new TablespaceSchema(List.of()),
                      MAP,
                      List.of(),
                      Map.of(0, List.of("a"), 1, List.of("a", "b"), 2, List.of("a", "down")),
                      Map.of()),
              "ids",
                  new RoutingTable.Route(
                      43,
                      List.of(KeyType.INTEGER),
                      new TablespaceSchema(List.of()),
                      PartitionMap.ofBounds(List.of("5", "9007199254740992")),
                      List.of(),
                      Map.of(1, List.of("a"), 2, List.of("a")),
                      Map.of())));

  private final List<String> asked = new CopyOnWriteArrayList<>();
  private volatile ShardRequest last;
  private final Hedger hedger = new Hedger(Settings.of(Map.of()));
  private final HeapBudget budget = HeapBudget.quarterOfHeap();
  private HttpServer server;

  /**
   * Replies to {@code SELECT 'text'} with the text as its rows, or with the error that it names.
   */
  @Override
  public ShardService named(String name) {
    return (request, onReply) -> {
      asked.add(name);
      last = request;
      String sql =
          name.equals("down")
              ? "UNAVAILABLE"
              : request.sql().replaceFirst("SELECT '?(.*?)'? AS .*", "$1");
      onReply.accept(
          sql.matches("[A-Z_]+")
              ? new ShardReply.Failure(ErrorCode.valueOf(sql), "Failed.")
              : new ShardReply.Rows(List.of("n"), UTF_8.encode(sql)));
      return ShardService.Call.FINISHED;
    };
  }

  @Override
  public boolean isResponsive(String name) {
    return true;
  }

  @BeforeAll
  void start() {
    Routes routes = new Routes();
    QueryService service =
        new QueryService(
            () -> TABLE,
            new Replicas(this, hedger),
            new Merger(
                Settings.of(Map.of()), null, budget, new UsageLimiter(Settings.of(Map.of()))),
            new Metrics("qnode", routes, Access.ADMIN),
            new SlowQueryLog(Integer.MAX_VALUE, () -> Path.of("target", "slow-queries.log")),
            Settings.of(Map.of()),
            budget);
    QueryRoutes.addTo(routes, service);
    Splout03QueryRoutes.addTo(routes, service);
    server = TestHttp.start(routes, Map.of());
  }

  @AfterAll
  void stop() {
    server.close();
    hedger.close();
  }

  private HttpResponse<String> get(String query) {
    return TestHttp.get(server, "/api/query/" + query);
  }

  private HttpResponse<String> post(String path, String body) {
    return TestHttp.post(server, "/api/" + path, body.replace('\'', '"').replace('`', '\''));
  }

  private static String plain(HttpResponse<String> answer) {
    return answer.statusCode()
        + " "
        + answer.body().replaceFirst("\"millis\":\\d+", "\"millis\":0").replace('"', '\'');
  }

  @Test
  void wrapsTheShardsBytesUntouched() {
    HttpResponse<String> classic = post("query/shop", "{'key':['c04'],'sql':'SELECT `[ 9e999 ]`'}");
    assertThat(plain(classic))
        .isEqualTo("200 {'result':[ 9e999 ],'shard':0,'millis':0,'error':null}");
    assertThat(classic.headers().firstValue("Splout-Version")).hasValue("42");
    assertThat(last.encoding()).isEqualTo(ShardRequest.Encoding.OBJECTS);
    assertThat(plain(post("sql/shop", "{'key':'c14','sql':'SELECT `[[1]]`'}")))
        .isEqualTo(
            "200 {'columns':['n'],'types':['text'],'rows':[[1]],'version':42,'shards':[1],'route':'key','millis':0}");
    assertThat(last.shard()).isEqualTo(new ShardId("shop", 42, 1));
    assertThat(last.encoding()).isEqualTo(ShardRequest.Encoding.ARRAYS);
  }

  @Test
  void findsTheShardOfAKeyOrPartition() {
    Map.of(
            "shop?key=c13",
            0,
            "shop?key=",
            0,
            "shop?key=c&key=30",
            2,
            "shop?partition=1",
            1,
            "ids?key=007",
            1)
        .forEach(
            (query, shard) ->
                assertThat(get(query + "&sql=SELECT+'1'").body())
                    .as(query)
                    .contains("\"shard\":" + shard));
    assertThat(get("shop?partition=random&sql=SELECT+'1'").body()).contains("\"error\":null");
    assertThat(plain(post("query/shop", "{'key':[null],'partition':'1','sql':'SELECT `1`'}")))
        .contains("'shard':1");
    assertThat(plain(post("query/shop", "{'key':[],'partition':2,'sql':'SELECT `1`'}")))
        .contains("'shard':2");
    assertThat(plain(post("query/ids", "{'key':9007199254740993.0,'sql':'SELECT `1`'}")))
        .contains("'shard':2");
  }

  @Test
  void aFailedClassicQueryIs200UnlessTheRequestWasRefused() {
    Map.of(
            "nope?key=a&sql=SELECT+'1'",
            "No tablespace",
            "shop?sql=1",
            "can only read",
            "shop?key=a",
            "no SQL",
            "shop?partition=9&sql=SELECT+'1'",
            "0 to 2",
            "shop?key=a&partition=1&sql=SELECT+'1'",
            "not both",
            "ids?key=x&sql=SELECT+'1'",
            "integer",
            "ids?key=1&sql=SELECT+'1'",
            "No live DNode",
            "shop?key=a&sql=SELECT+'SQL_ERROR'",
            "Failed.")
        .forEach(
            (query, message) ->
                assertThat(plain(get(query)))
                    .startsWith("200 {'result':null,'shard':null,'millis':null,'error':'")
                    .contains(message));
    HttpResponse<String> overloaded = get("shop?key=a&sql=SELECT+'OVERLOADED'");
    assertThat(overloaded.statusCode()).isEqualTo(503);
    assertThat(overloaded.headers().firstValue("Retry-After")).hasValue("1");
    assertThat(plain(post("query/shop", "{'key':'a','sql':'" + "☃".repeat(90_000) + "'}")))
        .startsWith("413")
        .contains("qnode.max.sql.bytes");
  }

  @Test
  void theSqlEndpointGivesTrueStatuses() {
    assertThat(TestHttp.problem(post("sql/nope", "{'sql':'SELECT `1`'}")))
        .startsWith("404 unknown_tablespace");
    assertThat(TestHttp.problem(post("sql/shop", "{'key':'a','sql':'SELECT `QUERY_TIMEOUT`'}")))
        .startsWith("422 query_timeout");
    for (String body :
        List.of(
            "",
            "{",
            "[]",
            "{'sql':{}}",
            "{'sql':'SELECT `1`'} 1",
            "[".repeat(5000),
            "{'sql':'SELECT `1`','key':[[1]]}",
            "{'sql':'SELECT `1`','key':1e99999999999}",
            "{'sql':'SELECT `1`','params':1}",
            "{'sql':'SELECT `1`','params':[9223372036854775808]}",
            "{'sql':'SELECT `1`','params':[{'base64':'!'}]}")) {
      assertThat(TestHttp.problem(post("sql/shop", body))).as(body).startsWith("400 bad_input");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'key':'a','sql':'\\ud83d'}",
        "{'key':'a\\ude00','sql':'SELECT `1`'}",
        "{'key':['a','\\ude00\\ud83d'],'sql':'SELECT `1`'}",
        "{'key':'a','sql':'SELECT `1`','params':['\\ud83dx']}",
        "{'key':'a','sql':'SELECT `1`','params':{'a':'\\ud83d'}}",
        "{'key':'a','sql':'SELECT `1`','params':{'\\ud83d':1}}"
      })
  void halfASurrogatePairInABodyIsRefused(String body) {
    asked.clear();
    assertThat(TestHttp.problem(post("sql/shop", body)))
        .startsWith("400 bad_input")
        .containsIgnoringCase("surrogate");
    assertThat(plain(post("query/shop", body)))
        .contains("'result':null")
        .containsIgnoringCase("surrogate");
    assertThat(asked).isEmpty();
  }

  /** Each char of a target is sent as one byte, since no HTTP client would send some of these. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "key=a&sql=SELECT+'1'&params=%5B%22%5Cud83d%22%5D",
        "key=a&sql=%ED%A0%BD",
        "key=%FF&sql=SELECT+'1'",
        "sql=SELECT+'1'&key=%C3",
        "sql=SELECT+'1'&key=%C3&x=1",
        "sql=SELECT+'1'&key=%C0%80",
        "sql=SELECT+'1'&key=%zz",
        "sql=SELECT+'1'&key=%ud83d",
        "sql=SELECT+'1'&key=é"
      })
  void textInAUrlThatIsNotUtf8IsRefused(String query) throws IOException {
    asked.clear();
    assertThat(rawGet("/api/sql/shop?" + query)).startsWith("HTTP/1.1 400").contains("bad_input");
    assertThat(rawGet("/api/query/shop?" + query)).contains("\"result\":null");
    assertThat(asked).isEmpty();
  }

  private String rawGet(String target) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      String request =
          "GET " + target + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Test
  void wholeCharactersPass() {
    post("sql/shop", "{'key':'a','sql':'VALUES (?, ?)','params':['\\ud83d\\ude00','😀']}");
    assertThat(last.values()).containsExactly("😀", "😀");
    get("shop?key=a&sql=SELECT+'%F0%9F%98%80%EF%BF%BD'");
    assertThat(last.sql().codePoints()).containsSequence(0x1F600, 0xFFFD);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          text/csv                                    | text/csv
          Text/CSV; charset=utf-8                     | text/csv
          */*, text/csv                               | text/csv
          application/json;q=0.5, text/csv            | text/csv
          application/json;q=0.1, text/csv;q=0.5, */* | text/csv
          text/csv, application/json                  | text/csv
          application/json, text/csv                  | application/json
          text/csv;q=0.5, */*                         | application/json
          text/csv;q=0                                | application/json
          text/html                                   | application/json
          */*                                         | application/json
          """)
  void theAcceptHeaderChoosesTheFormat(String accept, String type) {
    HttpResponse<String> answer =
        TestHttp.send(
            TestHttp.to(server, "/api/sql/shop?key=a&sql=SELECT+'1'").header("Accept", accept));
    assertThat(answer.headers().firstValue("Content-Type")).hasValue(type + ";charset=UTF-8");
    assertThat(answer.headers().allValues("Vary")).contains("Accept");
  }

  @Test
  void parametersKeepTheirTypes() {
    post(
        "sql/shop",
        "{'key':'a','sql':'VALUES (?, ?, ?, ?, ?, ?, ?)','params':[9007199254740993,7.0,9e999,true,'7',null,{'base64':'AP8='}]}");
    assertThat(last.values())
        .containsExactly(
            9007199254740993L, 7.0, Double.POSITIVE_INFINITY, 1L, "7", null, new byte[] {0, -1});
    TestHttp.get(
        server,
        "/api/sql/shop?key=a&sql=VALUES(:b,:a)&params="
            + URLEncoder.encode("{\":a\":1,\"b\":2}", UTF_8));
    assertThat(last.values()).containsExactly(2L, 1L);
  }

  @Test
  void spreadsOverReplicasAndRetriesOnlyWhatAnotherMayAnswer() {
    asked.clear();
    for (int i = 0; i < 40; i++) {
      get("shop?partition=1&sql=SELECT+'SQL_ERROR'");
    }
    assertThat(asked).hasSize(40).contains("a", "b");
    for (int i = 0; i < 40; i++) {
      assertThat(get("shop?partition=2&sql=SELECT+'1'").body()).contains("\"error\":null");
    }
    assertThat(asked).contains("down");
    asked.clear();
    get("shop?partition=1&sql=SELECT+'UNAVAILABLE'");
    assertThat(asked).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void gzipsLargeAnswersOnRequest() throws IOException {
    String rows = "1".repeat(30_000);
    var request =
        TestHttp.to(server, "/api/query/shop?key=a&sql=SELECT+'" + rows + "'")
            .header("Accept-Encoding", "br, gzip");
    byte[] packed = TestHttp.send(request, HttpResponse.BodyHandlers.ofByteArray()).join().body();
    assertThat(new GZIPInputStream(new ByteArrayInputStream(packed)))
        .asString(UTF_8)
        .startsWith("{\"result\":" + rows + ",");
  }
}
