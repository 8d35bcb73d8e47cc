package io.splout.server.qnode.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.splout.client.SploutClient;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.Node.Role;
import io.splout.server.TestCluster;
import io.splout.server.auth.Jwts;
import io.splout.server.qnode.postgres.RawClient;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What each protocol tells a customer who is at a limit. The database has no tables. */
class RateLimitedAnswersTest {
  private static final String SQL_PATH = "/api/sql/postgres?sql=SELECT+1";
  private static final String CLASSIC_PATH = "/api/query/postgres?sql=SELECT+1";

  @TempDir Path folder;
  private final HttpClient http = HttpClient.newHttpClient();
  private String url;

  @Test
  void oneCustomerCannotTakeAllConnections() throws Exception {
    try (TestCluster cluster = new TestCluster(folder)) {
      cluster.set("auth.jwt.secret", Jwts.SECRET).set("auth.admin.token", "boss");
      url =
          cluster
              .set("auth.customer.connections", 1)
              .start("node", Role.QNODE, Role.DNODE)
              .qnodeUrl();
      try (Connection first = connect("ann");
          Connection other = connect("bob")) {
        assertThatThrownBy(() -> connect("ann"))
            .hasMessageContaining("auth.customer.connections")
            .isInstanceOfSatisfying(
                SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("53300"));
        assertThat(first.isValid(5) && other.isValid(5)).isTrue();
      }
      await().ignoreExceptions().untilAsserted(() -> connect("ann").close());
    }
  }

  @Test
  void aCustomersQueriesAtOnceAreCountedOverBothProtocols() throws Exception {
    try (TestCluster cluster = new TestCluster(folder)) {
      cluster.set("auth.jwt.secret", Jwts.SECRET).set("auth.admin.token", "boss");
      cluster.set("auth.customer.concurrency", 1).set("dnode.max.query.time", 60_000);
      url = cluster.start("node", Role.QNODE, Role.DNODE).qnodeUrl();
      try (Connection first = connect("ann");
          Connection second = connect("ann");
          Statement one = first.createStatement();
          Statement other = second.createStatement()) {
        CompletableFuture<String> oneState = stateOfEndless(one);
        CompletableFuture<String> otherState = stateOfEndless(other);
        assertThat(CompletableFuture.anyOf(oneState, otherState).get(30, TimeUnit.SECONDS))
            .isEqualTo("53400");

        assertRefusedOverHttp("ann");
        // This customer passes the limits each time, and then learns that nothing is deployed.
        assertThat(get(SQL_PATH, "bob").statusCode()).isEqualTo(404);
        assertThat(get(SQL_PATH, "bob").statusCode()).isEqualTo(404);

        one.cancel();
        other.cancel();
        await().until(() -> oneState.isDone() && otherState.isDone());
        assertThat(one.execute("SELECT 1")).isTrue();
        assertThat(other.execute("SELECT 1")).isTrue();
      }
    }
  }

  private void assertRefusedOverHttp(String customer) throws Exception {
    for (String path : new String[] {SQL_PATH, CLASSIC_PATH}) {
      HttpResponse<String> answer = get(path, customer);
      assertThat(answer.statusCode()).as(path).isEqualTo(429);
      assertThat(answer.headers().firstValue("Retry-After")).as(path).hasValue("1");
      assertThat(answer.body()).contains("auth.customer.concurrency");
    }
    // A client that moved on to its second QNode would report both failures as unavailable.
    SploutClient client = SploutClient.builder(url, url + "/").token(tokenOf(customer)).build();
    assertThatThrownBy(() -> client.get(SQL_PATH, Object.class))
        .isInstanceOfSatisfying(
            SploutException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.RATE_LIMITED));
  }

  private static CompletableFuture<String> stateOfEndless(Statement statement) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return "answered: " + statement.execute(RawClient.ENDLESS);
          } catch (SQLException e) {
            return e.getSQLState();
          }
        },
        work -> new Thread(work).start());
  }

  private static String tokenOf(String customer) {
    return Jwts.sign(Jwts.claims("postgres", "{}, 'sub': '" + customer + "'"));
  }

  private Connection connect(String customer) throws SQLException {
    String address = "jdbc:postgresql://127.0.0.1:" + URI.create(url).getPort() + "/postgres";
    return DriverManager.getConnection(address, "reader", tokenOf(customer));
  }

  private HttpResponse<String> get(String path, String customer) throws Exception {
    return http.send(
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Authorization", "Bearer " + tokenOf(customer))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
