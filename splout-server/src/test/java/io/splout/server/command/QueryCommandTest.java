package io.splout.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.splout.cli.CommandRunner;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.http.Access;
import io.splout.server.http.HttpServer;
import io.splout.server.http.Routes;
import io.splout.server.http.TestHttp;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueryCommandTest {
  private static final String ANSWER =
      """
      {"columns":["n","n"],"rows":[[9007199254740993,"\\u001b[2J\\u009b"],[9e999,"=1,2"],[-1.49934052E7,null],[{"base64":"AP8="},""]],
      "route":"key","shards":[3]}""";

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private volatile String answer = ANSWER;
  private volatile String body;
  private HttpServer server;
  private int port;

  @BeforeEach
  void start() {
    Routes routes = new Routes();
    routes.add(
        "POST",
        "/api/sql/{tablespace}",
        Access.READ,
        exchange -> {
          if (!exchange.path("tablespace").equals("shop")) {
            throw new SploutException(
                ErrorCode.UNKNOWN_TABLESPACE, "No " + exchange.path("tablespace") + ".");
          }
          body = new String(exchange.body(), UTF_8);
          exchange.jsonBytes(200, UTF_8.encode(answer));
        });
    server = TestHttp.start(routes, Map.of());
    port = server.port();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private int run(String... arguments) {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.add("-Dqnode.port=" + port);
    return CommandRunner.commandLine(new QueryCommand())
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(all.toArray(String[]::new));
  }

  @Test
  void printsATable() {
    assertThat(run("shop", "SELECT 1", "--key", "a,b", "--key", "007")).isZero();
    assertThat(body).isEqualTo("{\"sql\":\"SELECT 1\",\"key\":[\"a,b\",\"007\"]}");
    assertThat(out.toString().lines().map(String::stripTrailing))
        .containsExactly(
            "n                 n",
            "----------------  ---------------",
            "9007199254740993  \\u001b[2J\\u009b",
            "           9e999  =1,2",
            "     -14993405.2  NULL",
            "base64:AP8=");
    assertThat(err.toString().lines()).containsExactly("Shard 3, chosen by the key.");
  }

  @Test
  void printsCsv() {
    assertThat(run("shop", "SELECT 1", "--format", "csv")).isZero();
    assertThat(out)
        .hasToString(
            "n,n\n9007199254740993,\\u001b[2J\\u009b\n9e999,\"'=1,2\"\n-14993405.2,\nAP8=,\"\"\n");
    assertThat(err.toString()).contains("Changed 2 values", "--format exact-csv");
  }

  @Test
  void csvKeepsLineEndsAndGuardsAFormulaAfterSpace() {
    answer =
        """
        {"columns":["@n"],"rows":[["a\\r\\nb\\tc\\n"],["a\\rb"],[" \\t+1"],["1+1"],["x\\u202ey"],[0.0],[1.0E-4]],
        "route":"key","shards":[3]}""";
    assertThat(run("shop", "SELECT 1", "--format", "csv")).isZero();
    assertThat(out)
        .hasToString("'@n\n\"a\r\nb\tc\n\"\na\\u000db\n' \t+1\n1+1\nx\\u202ey\n0.0\n0.0001\n");
    assertThat(err.toString()).contains("Changed 4 values");
  }

  @Test
  void printsExactCsv() {
    assertThat(run("shop", "SELECT 1", "--format", "exact-csv")).isZero();
    assertThat(out)
        .hasToString(
            "n,n\n9007199254740993,\u001b[2J\u009b\n9e999,\"=1,2\"\n-14993405.2,\nAP8=,\"\"\n");
    assertThat(err.toString().lines()).containsExactly("Shard 3, chosen by the key.");
  }

  @Test
  void aLoneNullIsNoBlankLine() {
    answer = "{\"columns\":[\"n\"],\"rows\":[[null],[-2.0]],\"route\":\"key\",\"shards\":[3]}";
    assertThat(run("shop", "SELECT 1", "--format", "csv")).isZero();
    assertThat(out).hasToString("n\n\"\"\n-2.0\n");
    assertThat(err.toString()).doesNotContain("Changed");
  }

  @Test
  void printsJson() {
    assertThat(run("shop", "SELECT 1", "--format", "json")).isZero();
    assertThat(out)
        .hasToString(
            """
        [
        {"n":9007199254740993,"n:1":"\\u001B[2J\\u009b"},
        {"n":9e999,"n:1":"=1,2"},
        {"n":-14993405.2,"n:1":null},
        {"n":{"base64":"AP8="},"n:1":""}
        ]
        """);
  }

  @Test
  void failsWithOneMessage() {
    assertThat(run("my shop", "SELECT 1")).isEqualTo(1);
    assertThat(run("shop", "SELECT 1", "-q", "localhost:" + port)).isEqualTo(2);
    assertThat(run("shop", "SELECT 1", "-q", "http://127.0.0.1:99999")).isEqualTo(2);
    server.close();
    assertThat(run("shop", "SELECT 1")).isEqualTo(1);
    assertThat(err.toString())
        .hasLineCount(4)
        .contains(
            "Error: No my shop.",
            "is not a QNode's URL",
            "No answer from a QNode at http://127.0.0.1:" + port);
    assertThat(out.toString()).isEmpty();
  }
}
