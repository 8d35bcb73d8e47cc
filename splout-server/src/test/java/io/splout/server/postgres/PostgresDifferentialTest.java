package io.splout.server.postgres;

import static org.assertj.core.api.SoftAssertions.assertSoftly;

import io.splout.server.Node.Role;
import io.splout.server.TestCluster;
import io.splout.server.postgres.generator.Dataset;
import io.splout.server.postgres.generator.Grammar;
import io.splout.server.postgres.generator.Query;
import io.splout.server.postgres.generator.QueryGenerator;
import io.splout.testing.RealPostgres;
import io.splout.testing.TestQNode;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A query that PostgreSQL answers gets the same answer from a sharded Splout, or a refusal. Run
 * other queries on other data with {@code -Dseed=N}, and more with {@code -Dqueries=N}. A failure
 * shows the shortest faults and the most common refusals, and {@code -Dfaults=N} shows more. With
 * {@code -Drefusals=true}, a run that passes lists its refusals too.
 */
class PostgresDifferentialTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int QUERIES = Integer.getInteger("queries", 6_000);

  /** The settings of one connection to each server. */
  private record Session(String zone, boolean binary) {
    Connection open(String url) throws SQLException {
      Connection connection =
          DriverManager.getConnection(
              url + "&socketTimeout=60&prepareThreshold=" + (binary ? -1 : 0));
      try (Statement statement = connection.createStatement()) {
        statement.execute("SET TIME ZONE '" + zone + "'");
      }
      return connection;
    }

    @Override
    public String toString() {
      return zone + (binary ? ", binary" : ", text");
    }
  }

  private static final List<Session> SESSIONS =
      List.of(
          new Session("UTC", false),
          new Session("UTC", true),
          new Session("Europe/Madrid", false),
          new Session("America/New_York", false),
          new Session("America/New_York", true),
          new Session("Asia/Kolkata", false));

  @TempDir Path folder;
  private final Verdicts verdicts = new Verdicts();

  @Test
  @Timeout(value = 3, unit = TimeUnit.HOURS) // This leaves room for a run with many more queries.
  void aQueryGetsTheAnswerOfPostgresOrARefusal() throws Exception {
    Grammar grammar = Grammar.load();
    Dataset data = new Dataset(grammar, SEED);
    QueryGenerator generator = new QueryGenerator(grammar, SEED);
    try (RealPostgres postgres = RealPostgres.start();
        TestCluster cluster = new TestCluster(folder)) {
      try (Connection connection = postgres.connect()) {
        data.load(connection);
      }
      String qnode = cluster.start("node", Role.QNODE, Role.DNODE).qnodeUrl();
      new TestQNode(qnode).deploy(data.write(folder.resolve("built")));
      String url =
          "jdbc:postgresql://127.0.0.1:%d/%s?user=reader"
              .formatted(URI.create(qnode).getPort(), Dataset.TABLESPACE);
      for (Session session : SESSIONS) {
        compare(generator, session, postgres.url(), url);
      }
    }
    assertVerdicts(grammar);
  }

  private void compare(QueryGenerator generator, Session session, String postgresUrl, String url)
      throws SQLException {
    int remaining = QUERIES / SESSIONS.size();
    try (Connection postgres = session.open(postgresUrl)) {
      while (remaining > 0) {
        // A broken connection is a fault of one query. The others go on with a new connection.
        try (Connection splout = session.open(url)) {
          for (; remaining > 0 && !splout.isClosed(); remaining--) {
            Query query = generator.next();
            verdicts.judge(
                query, session.toString(), Answer.of(postgres, query), Answer.of(splout, query));
          }
        }
      }
    }
  }

  private void assertVerdicts(Grammar grammar) {
    String summary =
        "-Dseed=%d -Dqueries=%d: %d faults, %d refused, %d failed in PostgreSQL"
            .formatted(SEED, QUERIES, verdicts.faults(), verdicts.refused(), verdicts.invalid());
    System.out.println(summary);
    List<String> rare = verdicts.answeredFewerThan(5, grammar.constructs());
    assertSoftly(
        softly -> {
          softly
              .assertThat(verdicts.faults())
              .withFailMessage("%s. The shortest faults:%n%s", summary, verdicts.shortestFaults())
              .isZero();
          softly
              .assertThat(verdicts.refused())
              .withFailMessage("%s. Over 3%% were refused.", summary)
              .isLessThanOrEqualTo((QUERIES - verdicts.invalid()) * 3 / 100);
          softly.assertThat(rare).as("constructs answered under 5 times, seed %d", SEED).isEmpty();
          softly
              .assertThat(verdicts.invalid())
              .withFailMessage("Too many invalid queries:%n%s", verdicts.commonErrorsOfPostgres())
              .isLessThan(QUERIES / 10);
          if (!softly.errorsCollected().isEmpty() || Boolean.getBoolean("refusals")) {
            System.out.printf("The most common refusals:%n%s", verdicts.commonRefusals());
          }
        });
  }
}
