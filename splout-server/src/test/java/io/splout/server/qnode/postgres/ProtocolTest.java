package io.splout.server.qnode.postgres;

import static io.splout.server.qnode.postgres.RawClient.ENDLESS;
import static io.splout.server.qnode.postgres.RawClient.VERSION_3_0;
import static io.splout.server.qnode.postgres.RawClient.fields;
import static io.splout.server.qnode.postgres.RawClient.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.splout.server.Node;
import io.splout.server.TestCluster;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.DeployRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the flows of messages, and a session's commands. The replies are PostgreSQL 15's own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ProtocolTest {
  private static final String FOUR_KEYS = "SELECT key FROM items WHERE key < 'k04' ORDER BY key";

  private TestCluster cluster;
  private int port;
  private RawClient client;

  @BeforeAll
  void serve(@TempDir Path folder) throws Exception {
    cluster = new TestCluster(folder);
    Node node = cluster.start("node", Node.Role.QNODE, Node.Role.DNODE);
    port = RawClient.portOf(node);
    String source = SampleTablespace.write(folder.resolve("shop"), 3, "één");
    new TestQNode(node.qnodeUrl()).deploy(DeployRequest.of("shop", source, 1));
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  @BeforeEach
  void connect() throws IOException {
    client = RawClient.open(port, "shop", "application_name", "first");
  }

  @AfterEach
  void disconnect() throws IOException {
    client.close();
  }

  @Test
  void startupDeclinesEncryptionAndNewerVersions() throws IOException {
    try (RawClient fresh = new RawClient(port)) {
      assertThat(fresh.packet(RawClient.GSS_REQUEST).readByte()).isEqualTo('N');
      assertThat(fresh.packet(RawClient.SSL_REQUEST).readByte()).isEqualTo('N');
      fresh.packet(VERSION_3_0 + 2, "user", "shop", "_pq_.new", "1", "");
      assertThat(fresh.untilReady())
          .startsWith("v[196608:_pq_.new] R[0]")
          .contains("S[DateStyle=ISO, MDY]", "S[server_version=15.", "S[integer_datetimes=on]")
          .endsWith("Z[I]");
      assertThat(fresh.send('X').next()).isEqualTo("EOF");
    }
  }

  @Test
  void startupAppliesSettingsOrRefuses() throws IOException {
    String options = "-c statement_timeout=2000 --application-name=a\\ b";
    try (RawClient fresh = RawClient.open(port, "shop", "options", options)) {
      assertThat(fresh.query("SHOW statement_timeout; SHOW application_name"))
          .contains("D[2s]", "D[a b]");
    }
    assertThat(refusal("absent")).endsWith("E[3D000] EOF");
    assertThat(refusal("shop", "nonsense", "1")).endsWith("E[42704] EOF");
  }

  @Test
  void whatCannotBeHonouredIsRefused() throws IOException {
    assertThat(refusal("shop", "client_encoding", "LATIN1")).isEqualTo("E[22023] EOF");
    script(
        """
        SET DateStyle = 'German' => E[22023] Z[I]
        SET extra_float_digits = 0 => E[22023] Z[I]
        SET search_path = other => E[22023] Z[I]
        SET standard_conforming_strings = off => E[22023] Z[I]
        SET ROLE bob => E[22023] Z[I]
        INSERT INTO items VALUES ('a', 'b') => E[25006] Z[I]
        CREATE TABLE t (a int) => E[25006] Z[I]
        PREPARE p AS DELETE FROM items => E[25006] Z[I]
        EXPLAIN SELECT 1 => E[0A000] Z[I]
        """);
    assertThat(client.errorField('M')).contains("EXPLAIN");
    assertThat(client.parse("", "SELECT $1", 2950).sync()).isEqualTo("E[0A000] Z[I]");
  }

  @Test
  void simpleQueries() throws IOException {
    script(
        """
        ; => I Z[I]
        SELECT * FROM items WHERE key = 'k42' => T[key:25,label:25] D[k42,één] C[SELECT 1] Z[I]
        SELECT count(*) FROM items => T[count:20] D[100] C[SELECT 1] Z[I]
        SELECT 1 a; SELECT NULL b => T[a:23] D[1] C[SELECT 1] T[b:25] D[NULL] C[SELECT 1] Z[I]
        SELECT '😀' a; SELECT * FROM absent; SELECT 2 => T[a:25] D[😀] C[SELECT 1] E[42P01@29] Z[I]
        SELECT 1; SELEC 2 => E[42601@11] Z[I]
        """);
    assertThat(client.query("SELECT 1 / (length(key) - 3) FROM items")).endsWith("E[22012] Z[I]");
    assertThat(client.query("SELECT $1::int")).startsWith("E[42P02");
    assertThat(client.query("SELECT 1 a" + " ".repeat(5000) + "WHERE true")).contains("D[1]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0",
        "-0.05",
        "12.5",
        "0.0001",
        "1e-05",
        "100000000000000",
        "1e+15",
        "0.30000000000000004",
        "-1234567.891"
      })
  void realsAreAsShortAsTheyCanBe(String real) throws IOException {
    assertThat(client.parse("", "SELECT $1::float8").bind("", "", real).execute("", 0).sync())
        .isEqualTo("1 2 D[" + real + "] C[SELECT 1] Z[I]");
  }

  @Test
  void extendedQueriesAreDescribedAndRunInEitherFormat() throws IOException {
    client.parse("s", "SELECT $2::int8 AS n, label FROM items WHERE key = $1").send('D', 'S', "s");
    assertThat(client.sync()).isEqualTo("1 t[25,20] T[n:20,label:25] Z[I]");
    client.bind("", "s", "k01", "-9223372036854775808").send('D', 'P', "").execute("", 0);
    assertThat(client.sync())
        .isEqualTo("2 T[n:20,label:25] D[-9223372036854775808,één] C[SELECT 1] Z[I]");
    byte[] binary = fields((short) 1, (short) 1);
    client.send('B', "", "s", binary, (short) 2, 3, 'k', '9', '9', 8, 0, 258, binary);
    assertThat(client.send('D', 'P', "").execute("", 0).sync())
        .isEqualTo("2 T[n:20b,label:25b] D[0000000000000102,één] C[SELECT 1] Z[I]");

    assertThat(client.bind("", "s", "k01").sync()).isEqualTo("E[08P01] Z[I]");
    assertThat(client.bind("", "s", "k01", "x").sync()).isEqualTo("E[22P02] Z[I]");
    assertThat(client.bind("", "s", "k\0", "1").sync()).isEqualTo("E[22021] Z[I]");
    assertThat(client.parse("s", "SELECT 1").sync()).isEqualTo("E[42P05] Z[I]");
    assertThat(client.parse("", "SELECT 1; SELECT 2").sync()).isEqualTo("E[42601] Z[I]");
    assertThat(client.send('C', 'S', "s").bind("", "s").sync()).isEqualTo("3 E[26000] Z[I]");
    assertThat(client.parse("", "").bind("", "").send('D', 'P', "").execute("", 0).sync())
        .isEqualTo("1 2 n I Z[I]");
    assertThat(client.parse("", "SELECT 1").send('H').next()).isEqualTo("1");
  }

  @Test
  void anErrorSkipsToSyncAndUndoesThePipeline() throws IOException {
    client.parse("", "SET application_name = 'second'").bind("", "").execute("", 0);
    client.parse("", "SELECT absent").bind("", "").execute("", 0).send('Q', "SELECT 1");
    assertThat(client.sync()).isEqualTo("1 2 C[SET] E[42703@8] Z[I]");
    assertThat(client.query("SHOW application_name")).contains("D[first]");
  }

  @Test
  void aLongPipelineIsAnsweredInOrder() throws IOException {
    client.parse("s", "SELECT key FROM items WHERE key = $1");
    StringBuilder expected = new StringBuilder("1");
    for (int i = 0; i < 1500; i++) {
      client.bind("", "s", SampleTablespace.key(i % 100)).execute("", 0);
      expected.append(" 2 D[").append(SampleTablespace.key(i % 100)).append("] C[SELECT 1]");
    }
    assertThat(client.sync()).isEqualTo(expected + " Z[I]");
  }

  @Test
  void messagesMayArriveByteByByte() throws IOException {
    for (byte one : message('Q', "SELECT 7 n")) {
      client.raw(new byte[] {one}).flush();
    }
    assertThat(client.untilReady()).isEqualTo("T[n:23] D[7] C[SELECT 1] Z[I]");
  }

  @Test
  void aSuspendedPortalLastsAsLongAsItsTransaction() throws IOException {
    client.query("BEGIN");
    assertThat(client.parse("", FOUR_KEYS).bind("p", "").execute("p", 1).sync())
        .isEqualTo("1 2 D[k00] s Z[T]");
    assertThat(client.query("FETCH p")).isEqualTo("T[key:25] D[k01] C[FETCH 1] Z[T]");
    assertThat(client.execute("p", 2).execute("p", 2).sync())
        .isEqualTo("D[k02] D[k03] s C[SELECT 0] Z[T]");
    client.query("COMMIT");
    assertThat(client.execute("p", 1).sync()).isEqualTo("E[34000] Z[I]");
  }

  @Test
  void transactionsUndoSettings() throws IOException {
    script(
        """
        COMMIT => N[25P01] C[COMMIT] Z[I]
        SAVEPOINT a => E[25P01] Z[I]
        BEGIN; SET application_name = b => C[BEGIN] C[SET] S[application_name=b] Z[T]
        SAVEPOINT a; SET LOCAL application_name = c => C[SAVEPOINT] C[SET] S[application_name=c] Z[T]
        ROLLBACK TO a => C[ROLLBACK] S[application_name=b] Z[T]
        RELEASE absent => E[3B001] Z[E]
        SELECT 1 => E[25P02] Z[E]
        ROLLBACK TO SAVEPOINT a; RELEASE a => C[ROLLBACK] C[RELEASE] Z[T]
        SET LOCAL application_name = d; COMMIT => C[SET] C[COMMIT] Z[I]
        BEGIN; SET nonsense = 1 => C[BEGIN] E[42704] Z[E]
        END => C[ROLLBACK] Z[I]
        SET application_name = e; SHOW nonsense => C[SET] E[42704] Z[I]
        RESET ALL => C[RESET] S[application_name=first] Z[I]
        START TRANSACTION ISOLATION LEVEL SERIALIZABLE, READ ONLY => C[START TRANSACTION] Z[T]
        COMMIT AND CHAIN => C[COMMIT] Z[T]
        SHOW TRANSACTION ISOLATION LEVEL => T[transaction_isolation:25] D[serializable] C[SHOW] Z[T]
        SELECT 1 n => T[n:23] D[1] C[SELECT 1] Z[T]
        SET TRANSACTION ISOLATION LEVEL READ COMMITTED => E[25001] Z[E]
        ABORT => C[ROLLBACK] Z[I]
        SHOW transaction_isolation => T[transaction_isolation:25] D[read committed] C[SHOW] Z[I]
        SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ => C[SET] Z[I]
        SHOW transaction_isolation => T[transaction_isolation:25] D[repeatable read] C[SHOW] Z[I]
        BEGIN; DISCARD ALL => C[BEGIN] E[25001] Z[E]
        ROLLBACK => C[ROLLBACK] Z[I]
        DISCARD ALL => C[DISCARD ALL] Z[I]
        SHOW transaction_isolation => T[transaction_isolation:25] D[read committed] C[SHOW] Z[I]
        """);
  }

  @Test
  void settingsChangeAnswers() throws IOException {
    script(
        """
        SET TIME ZONE 'Asia/Kolkata' => C[SET] S[TimeZone=Asia/Kolkata] Z[I]
        SELECT '2026-01-01 00:00Z'::timestamptz t => T[t:1184] D[2026-01-01 05:30:00+05:30] C[SELECT 1] Z[I]
        SET TIME ZONE -7 => C[SET] S[TimeZone=<-07>+07] Z[I]
        SELECT '2026-01-01 12:00Z'::timestamptz t => T[t:1184] D[2026-01-01 05:00:00-07] C[SELECT 1] Z[I]
        SET TIME ZONE INTERVAL '+05:30' HOUR TO MINUTE => C[SET] S[TimeZone=<+05:30>-05:30] Z[I]
        SET TIME ZONE 'Nowhere/Land' => E[22023] Z[I]
        SET server_version = 1 => E[55P02] Z[I]
        SET search_path TO "$user", public => C[SET] Z[I]
        SHOW search_path => T[search_path:25] D["$user", public] C[SHOW] Z[I]
        SELECT set_config('app.id', '7', false) => T[set_config:25] D[7] C[SELECT 1] Z[I]
        SELECT current_setting('app.id') id => T[id:25] D[7] C[SELECT 1] Z[I]
        CLOSE ALL; UNLISTEN *; RESET app.id => C[CLOSE CURSOR ALL] C[UNLISTEN] C[RESET] Z[I]
        SET statement_timeout = '0.2s' => C[SET] Z[I]
        """);
    assertThat(client.query(ENDLESS)).endsWith("E[57014] Z[I]");
    assertThat(client.errorField('M')).contains("statement timeout");
    client.parse("", "SELECT pg_catalog.set_config($1, $2, $3)").send('D', 'S', "");
    assertThat(client.bind("", "", "statement_timeout", "60000", "f").execute("", 0).sync())
        .isEqualTo("1 t[25,25,16] T[set_config:25] 2 D[1min] C[SELECT 1] Z[I]");
  }

  @Test
  void statementsArePreparedByName() throws IOException {
    script(
        """
        PREPARE p(text, bigint) AS SELECT key, $2 n FROM items WHERE key = $1 => C[PREPARE] Z[I]
        EXECUTE p('k' || '07', 1 + 2) => T[key:25,n:20] D[k07,3] C[SELECT 1] Z[I]
        DEALLOCATE p => C[DEALLOCATE] Z[I]
        EXECUTE p('a', 1) => E[26000] Z[I]
        DEALLOCATE PREPARE ALL => C[DEALLOCATE ALL] Z[I]
        """);
  }

  @Test
  void cursorsMoveBothWays() throws IOException {
    script(
        """
        DECLARE c CURSOR FOR %1$s => E[25P01] Z[I]
        BEGIN; DECLARE c SCROLL CURSOR WITH HOLD FOR %1$s => C[BEGIN] C[DECLARE CURSOR] Z[T]
        DECLARE d NO SCROLL CURSOR FOR %1$s => C[DECLARE CURSOR] Z[T]
        FETCH 2 FROM c => T[key:25] D[k00] D[k01] C[FETCH 2] Z[T]
        MOVE ALL IN d; COMMIT => C[MOVE 4] C[COMMIT] Z[I]
        FETCH d => E[34000] Z[I]
        FETCH 0 c => T[key:25] D[k01] C[FETCH 1] Z[I]
        FETCH FORWARD ALL c => T[key:25] D[k02] D[k03] C[FETCH 2] Z[I]
        FETCH NEXT c => T[key:25] C[FETCH 0] Z[I]
        FETCH BACKWARD 2 c => T[key:25] D[k03] D[k02] C[FETCH 2] Z[I]
        FETCH RELATIVE -2 c => T[key:25] D[k00] C[FETCH 1] Z[I]
        FETCH PRIOR c => T[key:25] C[FETCH 0] Z[I]
        FETCH LAST c => T[key:25] D[k03] C[FETCH 1] Z[I]
        MOVE BACKWARD ALL c => C[MOVE 3] Z[I]
        FETCH ABSOLUTE 9 c => T[key:25] C[FETCH 0] Z[I]
        FETCH ABSOLUTE -3 c => T[key:25] D[k01] C[FETCH 1] Z[I]
        CLOSE c => C[CLOSE CURSOR] Z[I]
        BEGIN; DECLARE e CURSOR WITH HOLD FOR %1$s; ROLLBACK; CLOSE e => C[BEGIN] C[DECLARE CURSOR] C[ROLLBACK] E[34000] Z[I]
        """
            .formatted(FOUR_KEYS));
  }

  @Test
  void onlyTheRightKeyCancels() throws Exception {
    client.cancel(0);
    assertThat(client.query("SELECT count(*) FROM items")).contains("D[100]");
    client.send('Q', "SET statement_timeout = 300; " + ENDLESS).flush();
    client.cancel(1);
    assertThat(client.untilReady()).endsWith("E[57014] Z[I]");
    assertThat(client.errorField('M')).contains("statement timeout");

    client.send('Q', ENDLESS).flush();
    await()
        .until(
            () -> {
              client.cancel(0);
              return client.socket.getInputStream().available() > 0;
            });
    assertThat(client.untilReady()).endsWith("E[57014] Z[I]");
    assertThat(client.errorField('M')).contains("user request");
  }

  @Test
  void pgjdbcTurnsToBinaryValuesAndFetchesInParts() throws SQLException {
    String sql = "SELECT key, ?::int8 + 1, ?::float8 FROM items WHERE key >= ? ORDER BY key";
    try (Connection jdbc =
            DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + port + "/shop?user=ann");
        PreparedStatement statement = jdbc.prepareStatement(sql)) {
      jdbc.setAutoCommit(false);
      statement.setFetchSize(3);
      for (int first = 85; first < 95; first++) {
        statement.setLong(1, first);
        statement.setDouble(2, first / 7.0);
        statement.setString(3, SampleTablespace.key(first));
        int next = first;
        for (ResultSet rows = statement.executeQuery(); rows.next(); next++) {
          assertThat(List.of(rows.getObject(1), rows.getObject(2), rows.getObject(3)))
              .isEqualTo(List.of(SampleTablespace.key(next), first + 1L, first / 7.0));
        }
        assertThat(next).isEqualTo(100);
        jdbc.commit();
      }
    }
  }

  private String refusal(String database, String... settings) throws IOException {
    try (RawClient fresh = new RawClient(port)) {
      return fresh.startup(database, settings).untilReady();
    }
  }

  /** Each line has a simple query, an arrow, and the transcript of its replies. */
  private void script(String lines) throws IOException {
    for (String line : lines.lines().toList()) {
      String[] parts = line.split(" => ", 2);
      String replies = client.query(parts[0]);
      assertThat(replies).as("%s (%s)", parts[0], client.errorField('M')).isEqualTo(parts[1]);
    }
  }
}
