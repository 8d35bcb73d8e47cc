package io.splout.server.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.splout.server.Node.Role;
import io.splout.server.TestCluster;
import io.splout.testing.TestQNode;
import io.splout.wire.DeployRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A query without a key gives what one unsharded SQLite gives, or a refusal. Run other queries on
 * other data with {@code -Dseed=N}, and more with {@code -Dqueries=N}.
 */
class DifferentialTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int QUERIES = Integer.getInteger("queries", 4_200);

  @TempDir Path folder;
  private final Random random = new Random(SEED);
  private final List<String> faults = new ArrayList<>();
  private final Map<Form, Integer> answeredWithRows = new EnumMap<>(Form.class);
  private int refused;
  private int valid;
  private int rejected;
  private int contradicted;
  private String url;

  @Test
  @Timeout(value = 3, unit = TimeUnit.HOURS) // This leaves room for a run with many more queries.
  void aQueryWithoutAKeyIsAnsweredAsByOneDatabaseOrRefused() throws Exception {
    try (TestCluster cluster = new TestCluster(folder)) {
      url = cluster.start("node", Role.QNODE, Role.DNODE).qnodeUrl();
      for (Dataset.Keys kind : Dataset.Keys.values()) {
        Dataset data = new Dataset(kind, random.nextLong());
        new TestQNode(url)
            .deploy(DeployRequest.of(data.name(), data.write(folder.resolve(data.name())), 1));
        Generator generator = new Generator(data, random.nextLong());
        List<Case> queries = new ArrayList<>(generator.eachStatement());
        Stream.generate(generator::next)
            .limit(QUERIES / Dataset.Keys.values().length)
            .forEach(queries::add);
        try (Connection unsharded = data.unsharded()) {
          for (Case query : queries) {
            check(data, query, Answer.of(unsharded, query.sql()))
                .ifPresent(
                    fault ->
                        faults.add(
                            "%s keys, %s: %s%n  %s%n  => %s%n"
                                .formatted(
                                    data.name(),
                                    query.forms(),
                                    query.sql().text(),
                                    query.sql().parameters(),
                                    fault)));
          }
        }
      }
    }
    System.out.printf(
        "Seed %d: %d of %d refused, %d errors, answered with rows: %s%n",
        SEED, refused, valid, rejected, answeredWithRows);
    faults.sort(Comparator.comparing(String::length));
    assertThat(faults.size())
        .withFailMessage(
            "%d faults with -Dseed=%d -Dqueries=%d. The shortest:%n%s",
            faults.size(),
            SEED,
            QUERIES,
            String.join(
                "", faults.subList(0, Math.min(faults.size(), Integer.getInteger("faults", 20)))))
        .isZero();
    for (Form form : Form.values()) {
      if (form.promise != Form.Promise.NEVER_WRONG) {
        assertThat(answeredWithRows.getOrDefault(form, 0))
            .as("%s, seed %d", form, SEED)
            .isGreaterThan(QUERIES / (form == Form.NO_ROWS ? 500 : 100));
      }
    }
    assertThat(refused).as("refusals of valid queries").isLessThanOrEqualTo(valid / 100);
    assertThat(contradicted).as("queries with a wrong key").isGreaterThan(QUERIES / 100);
    assertThat(rejected).as("queries that SQLite rejects").isBetween(100, 120 + QUERIES / 20);
  }

  /** Returns the fault, if there is one. */
  private Optional<String> check(Dataset data, Case query, Answer expected) throws IOException {
    Answer actual = ask(data, query, null);
    if (expected.error() != null) {
      rejected++;
      boolean failed = actual.failedWith("sql_error") || actual.failedWith("unroutable");
      return failed
          ? Optional.empty()
          : Optional.of("%.300s, not %s".formatted(actual, expected.error()));
    }
    valid++;
    if (actual.failedWith("unroutable") && (!query.mustBeAnswered() || sendsBadText(actual))) {
      refused++;
      return Optional.empty();
    }
    Optional<String> fault = compare(actual, expected, query);
    if (fault.isPresent()) {
      return fault;
    }
    if (!actual.rows().isEmpty()) {
      query.forms().forEach(form -> answeredWithRows.merge(form, 1, Integer::sum));
    }
    List<Integer> owners = query.keys().stream().map(data::shardOf).toList();
    if (!owners.isEmpty() && !owners.containsAll(actual.shards())) {
      return Optional.of("asked the shards " + actual.shards() + " for keys of " + owners);
    }
    if (query.forms().contains(Form.REPLICATED)
        && !query.forms().contains(Form.SUBQUERY_IN_CLAUSE)
        && actual.shards().size() != 1) {
      return Optional.of("asked the shards " + actual.shards() + " for replicated rows");
    }
    return owners.size() == 1 && random.nextInt(3) == 0
        ? checkWithKeys(data, query, expected)
        : Optional.empty();
  }

  /** A blob that is cast to text may not be UTF-8, and then a subquery cannot send it to shards. */
  private static boolean sendsBadText(Answer refusal) {
    return refusal.error().contains("A subquery gives text that is not UTF-8");
  }

  private Optional<String> checkWithKeys(Dataset data, Case query, Answer expected)
      throws IOException {
    List<Object> right = query.keys().get(0);
    List<Object> wrong =
        data.keys.stream()
            .filter(key -> data.shardOf(key) != data.shardOf(right))
            .findFirst()
            .orElseThrow();
    Answer contradiction = ask(data, query, wrong);
    contradicted++;
    if (!contradiction.failedWith("bad_key")) {
      return Optional.of("with the wrong key %s: %.200s".formatted(wrong, contradiction));
    }
    return compare(ask(data, query, right), expected, query).map(fault -> "with its key: " + fault);
  }

  private static Optional<String> compare(Answer actual, Answer expected, Case query) {
    return actual.error() == null
        ? actual.differenceFrom(expected, query)
        : Optional.of(actual.error());
  }

  private Answer ask(Dataset data, Case query, List<Object> key) throws IOException {
    return Answer.of(url + "/api/sql/" + data.name(), query.sql(), key, null);
  }
}
