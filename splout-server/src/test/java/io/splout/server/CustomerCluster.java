package io.splout.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.client.QNodeConnection;
import io.splout.json.Json;
import io.splout.server.Node.Role;
import io.splout.server.auth.Jwts;
import io.splout.settings.Settings;
import io.splout.testing.TestQNode;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** A QNode and a DNode that take customers' tokens, with no limit on their rate. */
public final class CustomerCluster implements AutoCloseable {
  public static final String ADMIN_TOKEN = "the-token-of-the-operator-of-this-test";

  public final String url;
  public final TestQNode admin;
  private final TestCluster cluster;

  public CustomerCluster(Path folder) throws Exception {
    cluster =
        new TestCluster(folder)
            .set("auth.jwt.secret", Jwts.SECRET)
            .set("auth.customer.rate", Integer.MAX_VALUE)
            .set("auth.admin.token", ADMIN_TOKEN);
    url = cluster.start("node", Role.QNODE, Role.DNODE).qnodeUrl();
    admin =
        new TestQNode(
            QNodeConnection.of(url, ADMIN_TOKEN, Settings.of(Map.of()), Duration.ofMinutes(1)));
  }

  /** Signs a token that sees these tables and rows. */
  public static String token(String tablespace, Map<String, ?> rows) {
    String json = new String(Json.write(rows), UTF_8).replace("'", "\\u0027");
    return Jwts.sign(Jwts.claims(tablespace, json));
  }

  public String jdbcUrl(String tablespace, String token) {
    return "jdbc:postgresql://127.0.0.1:%d/%s?user=reader&socketTimeout=60&password=%s"
        .formatted(URI.create(url).getPort(), tablespace, token);
  }

  @Override
  public void close() {
    cluster.close();
  }
}
