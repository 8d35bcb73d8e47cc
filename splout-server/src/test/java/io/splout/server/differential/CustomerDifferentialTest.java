package io.splout.server.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.server.CustomerCluster;
import io.splout.wire.DeployRequest;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Over HTTP, a customer's token gets what one SQLite with only its rows gives, or a refusal. The
 * hidden rows make many of the conditions fail. {@code -Dseed} and {@code -Dqueries} give other
 * filters and queries.
 */
@Tag("slow")
class CustomerDifferentialTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int QUERIES = Integer.getInteger("queries", 3_600);
  private static final int QUERIES_OF_A_TOKEN = 200;

  @TempDir Path folder;

  private final Random random = new Random(SEED);
  private final List<String> faults = new ArrayList<>();
  private int refused;
  private int answeredWithRows;

  @Test
  @Timeout(value = 3, unit = TimeUnit.HOURS) // This leaves room for a run with many more queries.
  void neitherAnswersNorErrorsDependOnHiddenRows() throws Exception {
    try (CustomerCluster cluster = new CustomerCluster(folder)) {
      for (int round = 0; round < QUERIES / QUERIES_OF_A_TOKEN; round++) {
        Dataset data = new Dataset(Dataset.Keys.values()[round % 3], random.nextLong());
        Map<String, ?> filters = data.hideRows();
        String store = data.write(folder.resolve("round-" + round));
        cluster.admin.deploy(DeployRequest.of(data.name(), store, 1));
        Generator generator = new Generator(data, random.nextLong());
        List<Case> queries = new ArrayList<>(round == 0 ? generator.eachStatement() : List.of());
        Stream.generate(generator::next).limit(QUERIES_OF_A_TOKEN).forEach(queries::add);
        String token = CustomerCluster.token(data.name(), filters);
        try (Connection allowedRows = data.unsharded()) {
          for (Case query : queries) {
            // A key must change nothing, whether it is the customer's or not.
            List<Object> key = random.nextInt(4) == 0 ? data.keys.get(random.nextInt(9)) : null;
            Answer actual =
                Answer.of(cluster.url + "/api/sql/" + data.name(), query.sql(), key, token);
            compare(actual, Answer.of(allowedRows, query.sql()), query)
                .ifPresent(
                    fault ->
                        faults.add(
                            "%s %s%n  as %s%n  => %s%n"
                                .formatted(
                                    query.sql().text(), query.sql().parameters(), filters, fault)));
          }
        }
      }
    }
    System.out.printf(
        "Seed %d: %d refused, %d answered with rows%n", SEED, refused, answeredWithRows);
    faults.sort(Comparator.comparing(String::length));
    assertThat(faults.stream().limit(Integer.getInteger("faults", 15)))
        .as("the shortest of %d faults with -Dseed=%d", faults.size(), SEED)
        .isEmpty();
    assertThat(refused).as("refusals of valid queries").isLessThan(QUERIES / 50);
    assertThat(answeredWithRows).isGreaterThan(QUERIES / 3);
  }

  private Optional<String> compare(Answer actual, Answer expected, Case query) {
    boolean isRefusal =
        actual.failedWith("unroutable")
            || actual.failedWith("forbidden")
            || (actual.failedWith("sql_error") && actual.error().contains("sees only the tables"));
    if (expected.error() != null) {
      return isRefusal || actual.failedWith("sql_error")
          ? Optional.empty()
          : Optional.of("%.300s, not %s".formatted(actual, expected.error()));
    }
    if (isRefusal) {
      refused++;
      return Optional.empty();
    }
    answeredWithRows += actual.rows().isEmpty() ? 0 : 1;
    return actual.error() == null
        ? actual.differenceFrom(expected, query)
        : Optional.of(actual.error());
  }
}
