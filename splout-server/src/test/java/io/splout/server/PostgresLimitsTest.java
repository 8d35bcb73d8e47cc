package io.splout.server;

import static io.splout.server.qnode.postgres.RawClient.fields;
import static io.splout.server.qnode.postgres.RawClient.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.splout.server.qnode.postgres.RawClient;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.DeployRequest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Tests that PostgreSQL clients which ask too much, or send nonsense, harm only themselves. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PostgresLimitsTest {
  private static final int MAX_CONNECTIONS = 8;
  private static final String THOUSANDS =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) SELECT %s FROM n";

  private final HttpClient http = HttpClient.newHttpClient();
  private TestCluster cluster;
  private Node node;
  private int port;

  @BeforeAll
  void serve(@TempDir Path folder) throws Exception {
    cluster = new TestCluster(folder).set("qnode.max.postgres.connections", MAX_CONNECTIONS);
    node =
        cluster
            .set("dnode.max.query.time", 120_000)
            .start("node", Node.Role.QNODE, Node.Role.DNODE);
    port = RawClient.portOf(node);
    String source = SampleTablespace.write(folder.resolve("shop"), 2, "one");
    new TestQNode(node.qnodeUrl()).deploy(DeployRequest.of("shop", source, 1));
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  @AfterEach
  void everythingIsGivenBack() {
    await().until(() -> metric("postgres_connections") == 0 && node.heapBudget().held() == 0);
  }

  @Test
  void connectionsAreCounted() throws Exception {
    List<RawClient> clients = new ArrayList<>();
    while (clients.size() < MAX_CONNECTIONS) {
      clients.add(RawClient.open(port, "shop"));
    }
    assertThat(metric("postgres_connections")).isEqualTo(MAX_CONNECTIONS);
    try (RawClient extra = new RawClient(port)) {
      assertThat(extra.startup("shop").untilReady()).isEqualTo("E[53300] EOF");
      assertThat(extra.errorField('M')).contains("qnode.max.postgres.connections");
    }
    for (RawClient client : clients) {
      client.close();
    }
  }

  @Test
  void aDeclaredLengthIsRefusedBeforeItsBytesArrive() throws IOException {
    try (RawClient stranger = new RawClient(port);
        RawClient client = RawClient.open(port, "shop")) {
      assertThat(stranger.raw(fields(10_001)).untilReady()).isEqualTo("E[54000] EOF");
      assertThat(client.raw(fields('Q', Integer.MAX_VALUE)).untilReady()).isEqualTo("E[54000] EOF");
    }
  }

  @Test
  void aSessionOutlivesItsRefusals() throws IOException {
    try (RawClient client = RawClient.open(port, "shop")) {
      assertThat(client.query("SELECT 1" + " ".repeat(300_000))).isEqualTo("E[54000] Z[I]");
      assertThat(client.query(THOUSANDS.formatted(50_001, "i"))).endsWith("E[54000] Z[I]");
      assertThat(client.query("SELECT " + "(".repeat(50_000) + "1" + ")".repeat(50_000)))
          .startsWith("E[54001");
      assertThat(client.query("BEGIN;" + "SAVEPOINT s;".repeat(10_001))).endsWith("E[54000] Z[E]");
      client.query("ROLLBACK");

      for (int i = 0; i <= 1000; i++) {
        client.parse("", "SELECT 1").bind("p" + i, "");
      }
      assertThat(client.sync()).isEqualTo("1 2 ".repeat(1000) + "1 E[54000] Z[I]");
      for (int i = 0; i <= 10_000; i++) {
        client.parse("s" + i, "");
      }
      assertThat(client.sync()).endsWith("1 E[54000] Z[I]");
      assertThat(node.heapBudget().held()).isGreaterThan(1 << 20);
      assertThat(client.query("DISCARD ALL")).isEqualTo("C[DISCARD ALL] Z[I]");
      await().until(() -> node.heapBudget().held() == 0);
    }
  }

  @Test
  void aSlowReaderHoldsItsResultAndOneChunk() throws Exception {
    // Each row is 3 KB from SQLite and twice that as hexadecimal text, so 60 MB are sent in all.
    String value = "'" + "x".repeat(3000) + "'::bytea";
    try (RawClient slow = RawClient.open(port, "shop");
        RawClient other = RawClient.open(port, "shop")) {
      assertThat(slow.send('Q', THOUSANDS.formatted(10_000, value)).next()).startsWith("T[");
      await()
          .untilAsserted(
              () -> assertThat(node.heapBudget().held()).isBetween(30_000_000L, 33L << 20));
      assertThat(other.query("SELECT count(*) FROM items")).contains("D[100]");
      String row = "D[\\x" + "78".repeat(3000) + "]";
      for (int i = 0; i < 10_000; i++) {
        assertThat(slow.next()).isEqualTo(row);
      }
      assertThat(slow.untilReady()).isEqualTo("C[SELECT 10000] Z[I]");
      assertThat(slow.send('Q', THOUSANDS.formatted(10_000, value)).next()).startsWith("T[");
    }
  }

  @Test
  void hangingUpCancelsTheQuery() throws Exception {
    String cancelled = "query_errors_total{code=\"cancelled\",tablespace=\"shop\"}";
    double before = metric(cancelled);
    try (RawClient client = RawClient.open(port, "shop")) {
      client.parse("", RawClient.ENDLESS).sync();
      assertThat(client.bind("", "").send('H').execute("", 0).next()).isEqualTo("2");
    }
    await().until(() -> metric(cancelled) == before + 1);
  }

  @Test
  @Tag("slow")
  void onlyConnectionsThatStallAreClosed() throws IOException {
    try (RawClient idle = RawClient.open(port, "shop");
        RawClient stranger = new RawClient(port);
        RawClient stalled = RawClient.open(port, "shop")) {
      stalled.socket.setSoTimeout(60_000);
      stalled.raw(fields('Q', 100)).flush();
      assertThat(stranger.raw(fields(100)).next()).isEqualTo("EOF");
      assertThat(stalled.next()).isEqualTo("EOF");
      assertThat(idle.query("SELECT 1")).contains("D[1]");
    }
  }

  @Test
  void damagedMessagesGetErrorsAndDisturbNoOneElse() throws Exception {
    Random random = new Random(20_270_101);
    List<byte[]> sound = soundMessages();
    int errors = 0;
    try (RawClient bystander = RawClient.open(port, "shop")) {
      bystander.parse("s", "SELECT label FROM items WHERE key = $1").sync();
      for (int round = 0; round < 1500; round++) {
        try (RawClient client = new RawClient(port)) {
          byte[] body = fields(RawClient.VERSION_3_0, "user", "shop", "options", "-c jit=on", "");
          client.packet((Object) (round % 10 == 0 ? damage(body, 0, random) : body));
          for (int i = random.nextInt(sound.size()), count = 0; count < 30; i++, count++) {
            byte[] next = sound.get(i % sound.size());
            // Damage to a length ends the connection, so it is kept rare.
            int from = random.nextInt(20) == 0 ? 0 : 5;
            client.raw(random.nextInt(4) == 0 ? damage(next, from, random) : next);
          }
          client.flush();
          client.socket.shutdownOutput();
          for (String reply = client.next(); !reply.equals("EOF"); reply = client.next()) {
            assertThat(reply).as("round %d", round).doesNotStartWith("E[XX");
            errors += reply.startsWith("E[") ? 1 : 0;
          }
        }
        assertThat(bystander.bind("", "s", "k07").execute("", 0).sync())
            .isEqualTo("2 D[one] C[SELECT 1] Z[I]");
      }
    }
    assertThat(errors).isGreaterThan(3000);
  }

  private static List<byte[]> soundMessages() {
    short none = 0;
    short one = 1;
    byte[] sync = message('S');
    return List.of(
        message('P', "s", "SELECT key, $1::int8 FROM items WHERE key = 'k01'", one, 20),
        message('D', 'S', "s"),
        message('B', "p", "s", one, one, one, 8, 0, 7, (short) 2, none, one),
        message('D', 'P', "p"),
        message('E', "p", 1),
        message('C', 'S', "s"),
        sync,
        message('Q', "BEGIN; SAVEPOINT a; SET LOCAL TIME ZONE -3.5; SHOW timezone; ROLLBACK TO a"),
        message('Q', "DECLARE c CURSOR FOR SELECT 1; FETCH ABSOLUTE -1 c; MOVE 2 IN c; CLOSE c"),
        message('Q', "ROLLBACK"),
        message('P', "", "SELECT set_config('a.b', $1, true)", one, 25),
        message('B', "", "", none, one, 2, 'h', 'i', none),
        message('E', "", 0),
        message('H'),
        sync,
        message('P', "", "SELECT $1, $2", (short) 2, 1184, 1007),
        message('B', "", "", one, one, (short) 2, 8, 1, 2, 28, 1, 0, 23, 1, 1, 4, 9, none),
        message('E', "", 0),
        sync,
        message('Q', "PREPARE q(int) AS SELECT $1; EXECUTE q(1); DEALLOCATE ALL"),
        message('F', 1, none, none, none));
  }

  private static byte[] damage(byte[] sound, int from, Random random) {
    byte[] bytes = sound.clone();
    for (int count = 1 + random.nextInt(3); count > 0 && from < bytes.length; count--) {
      int[] values = {0, 1, -1, 127, random.nextInt(), bytes[random.nextInt(bytes.length)]};
      bytes[random.nextInt(from, bytes.length)] = (byte) values[random.nextInt(values.length)];
    }
    return bytes;
  }

  /** A counter has no line until it first counts, which reads as zero here. */
  private double metric(String name) throws Exception {
    HttpRequest request = HttpRequest.newBuilder(URI.create(node.qnodeUrl() + "/metrics")).build();
    String prefix = "splout_qnode_" + name + " ";
    return http.send(request, HttpResponse.BodyHandlers.ofString())
        .body()
        .lines()
        .filter(line -> line.startsWith(prefix))
        .mapToDouble(line -> Double.parseDouble(line.substring(prefix.length())))
        .sum();
  }
}
