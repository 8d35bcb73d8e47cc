package io.splout.server.qnode.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.splout.server.Node;
import io.splout.server.TestCluster;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.DeployRequest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests tokens as passwords, and TLS. */
class AccessTest {
  @TempDir Path folder;

  @Test
  void tokensReachWhatTheyReachOverHttp() throws Exception {
    try (TestCluster cluster = new TestCluster(folder)) {
      deploy(cluster, "shop", "open", "hidden");
      cluster.set("auth.admin.token", "boss").set("auth.read.tokens", "all, some:shop");
      int port = RawClient.portOf(restart(cluster.set("auth.public.tablespaces", "open")));

      try (RawClient anonymous = RawClient.open(port, "open")) {
        await().until(() -> anonymous.query("SELECT count(*) FROM items").contains("D[100]"));
      }
      assertThat(logIn(port, "hidden", "boss")).endsWith("Z[I]");
      assertThat(logIn(port, "hidden", "all")).endsWith("Z[I]");
      assertThat(logIn(port, "shop", "some")).endsWith("Z[I]");
      assertThat(logIn(port, "postgres", "some")).endsWith("Z[I]");
      assertThat(logIn(port, "absent", "all")).isEqualTo("E[3D000] EOF");
      for (String database : List.of("hidden", "absent")) {
        assertThat(logIn(port, database, "some")).isEqualTo("E[42501] EOF");
        assertThat(logIn(port, database, "wrong")).isEqualTo("E[28P01] EOF");
      }
      try (RawClient hasty = new RawClient(port)) {
        assertThat(hasty.startup("shop").query("SELECT 1")).isEqualTo("R[3] E[08P01] EOF");
      }
    }
  }

  @Test
  void nothingIsInTheClearOnceTlsIsSet() throws Exception {
    Path store = folder.resolve("node.p12");
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    String options = "-genkeypair -keyalg EC -dname CN=node -ext san=ip:127.0.0.1 -alias node";
    keytool.addAll(List.of(options.split(" ", -1)));
    keytool.addAll(List.of("-storepass", "changeit", "-keystore", store.toString()));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    Path certificate = folder.resolve("node.crt");
    KeyStore keys = KeyStore.getInstance(new File(store.toString()), "changeit".toCharArray());
    Files.write(certificate, keys.getCertificate("node").getEncoded());

    try (TestCluster cluster = new TestCluster(folder)) {
      cluster.set("tls.keystore", store).set("tls.keystore.password", "changeit");
      int port = RawClient.portOf(restart(cluster.set("auth.admin.token", "boss")));

      try (RawClient clear = new RawClient(port);
          RawClient stuffed = new RawClient(port)) {
        assertThat(clear.startup("postgres").untilReady()).isEqualTo("E[28000] EOF");
        assertThat(stuffed.packet(RawClient.SSL_REQUEST).startup("postgres").untilReady())
            .isEqualTo("E[08P01] EOF");
      }
      String url =
          "jdbc:postgresql://127.0.0.1:%d/postgres?sslmode=verify-full&sslrootcert=%s"
              .formatted(port, certificate);
      try (Connection jdbc = DriverManager.getConnection(url, "ann", "boss");
          PreparedStatement echo = jdbc.prepareStatement("SELECT ?");
          PreparedStatement endless = jdbc.prepareStatement(RawClient.ENDLESS)) {
        for (int length : List.of(1, 300_000, 20_000, 2)) {
          echo.setString(1, "é".repeat(length));
          ResultSet rows = echo.executeQuery();
          assertThat(rows.next()).isTrue();
          assertThat(rows.getString(1)).isEqualTo("é".repeat(length));
        }
        endless.setQueryTimeout(1);
        assertThatThrownBy(endless::executeQuery).hasMessageContaining("user request");
      }
    }
  }

  private void deploy(TestCluster cluster, String... names) throws Exception {
    String source = SampleTablespace.write(folder.resolve("sample"), 1, "one");
    try (Node node = restart(cluster)) {
      new TestQNode(node.qnodeUrl())
          .deploy(
              Stream.of(names)
                  .map(name -> DeployRequest.of(name, source, 1))
                  .toArray(DeployRequest[]::new));
    }
  }

  private static Node restart(TestCluster cluster) throws Exception {
    return cluster.start("node", Node.Role.QNODE, Node.Role.DNODE);
  }

  private static String logIn(int port, String database, String token) throws IOException {
    try (RawClient client = new RawClient(port)) {
      assertThat(client.startup(database).next()).isEqualTo("R[3]");
      return client.send('p', token).untilReady();
    }
  }
}
