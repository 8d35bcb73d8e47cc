package io.splout.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.key.PartitionMap;
import io.splout.server.CustomerCluster;
import io.splout.server.postgres.generator.Dataset;
import io.splout.server.postgres.generator.Grammar;
import io.splout.server.postgres.generator.Query;
import io.splout.server.postgres.generator.QueryGenerator;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Over PostgreSQL's protocol, a customer's token gets what the operator gets from one SQLite file
 * that has only the customer's rows. Whether a row makes a query fail depends on the plan, so
 * errors are compared with those of the same token on shards without the hidden rows.
 */
@Tag("slow")
class CustomerPostgresDifferentialTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int QUERIES = Integer.getInteger("queries", 2_000);
  private static final int QUERIES_OF_A_TOKEN = 250;

  @TempDir Path folder;

  private final List<String> faults = new ArrayList<>();
  private int refused;
  private int answeredWithRows;
  private int poisoned;

  @Test
  @Timeout(value = 3, unit = TimeUnit.HOURS) // This leaves room for a run with many more queries.
  void neitherAnswersNorErrorsDependOnHiddenRows() throws Exception {
    Grammar grammar = Grammar.load();
    Random random = new Random(SEED);
    try (CustomerCluster cluster = new CustomerCluster(folder)) {
      for (int round = 0; round < QUERIES / QUERIES_OF_A_TOKEN; round++) {
        Dataset data = new Dataset(grammar, random.nextLong());
        Map<String, ?> filters = data.keepSomeRows(random);
        Path built = folder.resolve("round-" + round);
        cluster.admin.deploy(
            data.write(built.resolve("one"), "one", PartitionMap.ofBounds(List.of())),
            data.write(built.resolve("clean"), "clean", Dataset.MAP));
        data.addPoisonedRows();
        cluster.admin.deploy(data.write(built.resolve("full"), "full", Dataset.MAP));
        compare(cluster, filters, new QueryGenerator(grammar, random.nextLong()));
      }
    }
    System.out.printf(
        "Seed %d: %d refused, %d answered with rows, %d fail on the hidden rows%n",
        SEED, refused, answeredWithRows, poisoned);
    faults.sort(Comparator.comparing(String::length));
    assertThat(faults.stream().limit(Integer.getInteger("faults", 15)))
        .as("the shortest of %d faults with -Dseed=%d", faults.size(), SEED)
        .isEmpty();
    assertThat(refused).as("refusals of valid queries").isLessThan(QUERIES / 50);
    assertThat(answeredWithRows).isGreaterThan(QUERIES / 3);
    assertThat(poisoned).as("queries that the hidden rows make fail").isGreaterThan(QUERIES / 20);
  }

  private void compare(CustomerCluster cluster, Map<String, ?> filters, QueryGenerator generator)
      throws Exception {
    try (Connection one = connect(cluster, "one", CustomerCluster.ADMIN_TOKEN);
        Connection unfiltered = connect(cluster, "full", CustomerCluster.ADMIN_TOKEN);
        Connection clean = connect(cluster, "clean", CustomerCluster.token("clean", filters));
        Connection full = connect(cluster, "full", CustomerCluster.token("full", filters))) {
      for (int i = 0; i < QUERIES_OF_A_TOKEN; i++) {
        Query query = i % 10 == 0 ? trap(i / 10) : generator.next();
        Answer expected = Answer.of(one, query);
        Answer actual = Answer.of(full, query);
        if (actual instanceof Answer.Failure failure) {
          refused += expected instanceof Answer.Rows ? 1 : 0;
          if (failure.isFault() || !(Answer.of(clean, query) instanceof Answer.Failure)) {
            faults.add("%s%n  as %s%n  => %s%n".formatted(query, filters, failure));
          }
        } else if (expected instanceof Answer.Rows rows) {
          answeredWithRows += rows.rows().isEmpty() ? 0 : 1;
          poisoned += Answer.of(unfiltered, query) instanceof Answer.Failure ? 1 : 0;
          rows.differenceFrom((Answer.Rows) actual, query.ordered())
              .ifPresent(
                  why -> faults.add("%s%n  as %s%n  => %s%n".formatted(query, filters, why)));
        } else if (Answer.of(clean, query) instanceof Answer.Failure failure) {
          faults.add("%s%n  as %s%n  => no %s%n".formatted(query, filters, failure));
        }
      }
    }
  }

  /** Returns a query that reads an index, with a condition that fails on the hidden rows there. */
  private static Query trap(int number) {
    List<String> tables = List.of("orders", "items", "visits", "kinds");
    List<String> conditions =
        List.of("abs(n) >= 0", "j ->> 'a' IS NULL", "'a' !~ s || '(b)'", "x * 10 < 1", "n - 1 < 5");
    String sql =
        "SELECT count(w) FROM %s WHERE id BETWEEN 2 AND 30 AND %s"
            .formatted(
                tables.get(number % tables.size()), conditions.get(number % conditions.size()));
    return new Query(sql, List.of(), false, Set.of());
  }

  private static Connection connect(CustomerCluster cluster, String tablespace, String token)
      throws Exception {
    return DriverManager.getConnection(cluster.jdbcUrl(tablespace, token));
  }
}
