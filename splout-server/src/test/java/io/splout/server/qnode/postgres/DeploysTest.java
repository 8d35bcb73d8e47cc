package io.splout.server.qnode.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.key.KeyType;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.manifest.Sha256;
import io.splout.schema.Schema;
import io.splout.server.Node;
import io.splout.server.TestCluster;
import io.splout.testing.SampleTablespace;
import io.splout.testing.TestQNode;
import io.splout.wire.DeployRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests what a session sees when its tablespace changes under it. */
class DeploysTest {
  @TempDir Path folder;
  private TestCluster cluster;
  private Node node;
  private int port;
  private int deploys;

  @BeforeEach
  void serve() throws Exception {
    cluster = new TestCluster(folder);
    node = cluster.start("node", Node.Role.QNODE, Node.Role.DNODE);
    port = RawClient.portOf(node);
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void preparedStatementsOutliveDeploysUnlessTheirResultChanges() throws Exception {
    deploy("a:long", "a INTEGER", "1");
    try (RawClient client = RawClient.open(port, "shop");
        Connection jdbc =
            DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + port + "/shop?user=ann&prepareThreshold=1");
        PreparedStatement all = jdbc.prepareStatement("SELECT * FROM t")) {
      client.parse("a", "SELECT a FROM t").parse("all", "SELECT * FROM t").sync();
      assertThat(client.bind("", "all").execute("", 0).sync()).contains("D[1]");
      assertThat(all.executeQuery().getMetaData().getColumnCount()).isEqualTo(1);

      deploy("b:string, a:long", "b TEXT, a INTEGER", "'x', 2");
      assertThat(client.bind("", "a").execute("", 0).sync()).contains("D[2]");
      assertThat(client.bind("", "all").execute("", 0).sync()).endsWith("E[0A000] Z[I]");
      assertThat(client.errorField('R')).isEqualTo("RevalidateCachedQuery");
      assertThat(all.executeQuery().getMetaData().getColumnCount()).isEqualTo(2);

      deploy("a:double", "a REAL", "2.5");
      assertThat(client.bind("", "a").execute("", 0).sync()).endsWith("E[0A000] Z[I]");
      deploy("c:long", "c INTEGER", "3");
      assertThat(client.bind("", "a").execute("", 0).sync()).endsWith("E[42703] Z[I]");
    }
  }

  @Test
  void aRepeatableTransactionSeesOneVersion() throws Exception {
    deploy("a:long", "a INTEGER", "1");
    try (RawClient repeatable = RawClient.open(port, "shop");
        RawClient committed = RawClient.open(port, "shop")) {
      assertThat(repeatable.query("BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE t; TABLE t"))
          .endsWith("D[1] C[SELECT 1] Z[T]");
      assertThat(committed.query("BEGIN; DECLARE c CURSOR FOR TABLE t; TABLE t")).contains("D[1]");

      deploy("a:long", "a INTEGER", "2");
      assertThat(committed.query("TABLE t")).contains("D[2]");
      assertThat(committed.query("FETCH c")).contains("D[1]");
      assertThat(repeatable.query("SELECT 5")).contains("D[5]");
      assertThat(repeatable.query("TABLE t")).endsWith("E[40001] Z[E]").doesNotContain("D[");
      assertThat(repeatable.query("ROLLBACK AND CHAIN; TABLE t")).contains("D[2]");
    }
  }

  @Test
  void aValueThatDoesNotFitItsTypeIsAnError() throws Exception {
    deploy(
        "n:long, half:long, bad:string, nul:string",
        "n INTEGER, half INTEGER, bad TEXT, nul TEXT",
        "'seven', 0.5, CAST(x'61eda080' AS TEXT), CAST(x'610062' AS TEXT)");
    try (RawClient client = RawClient.open(port, "shop")) {
      for (String column : List.of("n", "half", "bad", "nul")) {
        assertThat(client.query("SELECT 1, " + column + " FROM t"))
            .matches("T\\S+ E\\[(22|42)...] Z\\[I]");
        assertThat(client.errorField('M')).contains('"' + column + '"');
      }
      // A cursor that has failed must not go on as if it had no such row.
      client.query("BEGIN; DECLARE c CURSOR FOR SELECT n FROM t; SAVEPOINT s; FETCH c");
      assertThat(client.query("ROLLBACK TO s; FETCH c")).endsWith("E[34000] Z[E]");
    }
  }

  @Test
  void shutdownEndsSessionsWithItsOwnCode() throws Exception {
    try (RawClient idle = RawClient.open(port, "postgres");
        RawClient busy = RawClient.open(port, "postgres")) {
      busy.query("SET statement_timeout = 500");
      busy.parse("", RawClient.ENDLESS).bind("", "").send('H').execute("", 0).send('S');
      assertThat(busy.next() + busy.next()).isEqualTo("12");
      node.close();
      assertThat(idle.untilReady()).isEqualTo("E[57P01] EOF");
      assertThat(busy.untilReady()).isEqualTo("E[57014] Z[I]");
      assertThat(busy.untilReady()).isEqualTo("E[57P01] EOF");
    }
  }

  /** Deploys a table {@code t} with one row. */
  private void deploy(String schema, String columns, String row) throws Exception {
    Path version = folder.resolve("version" + ++deploys);
    Path file = Files.createDirectories(version.resolve("store")).resolve("0.db");
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = sqlite.createStatement()) {
      statement.execute("CREATE TABLE t (" + columns + ")");
      statement.execute("INSERT INTO t VALUES (" + row + ")");
    }
    Manifest.Table table =
        new Manifest.Table(
            "t", Schema.parse(schema).columns(), true, List.of(), true, List.of(), 1);
    SampleTablespace.describe(
        version,
        "shop",
        PartitionMap.ofBounds(List.of()),
        List.of(KeyType.STRING),
        List.of(table),
        List.of(new Manifest.Shard(0, 1, Files.size(file), Sha256.of(Files.readAllBytes(file)))));
    new TestQNode(node.qnodeUrl())
        .deploy(DeployRequest.of("shop", "file:" + file.getParent(), 1).forced());
  }
}
