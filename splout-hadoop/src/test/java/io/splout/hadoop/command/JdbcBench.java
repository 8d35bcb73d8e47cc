package io.splout.hadoop.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.splout.json.Json;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;

/** Builds the tablespace {@code t} from a database. Its first table is {@code a}, keyed by k. */
record JdbcBench(Workbench bench, String url) {
  static final String VARIABLE = "TEST_DATABASE_PASSWORD";

  static String password() {
    return Objects.requireNonNull(System.getenv(VARIABLE), "The pom sets " + VARIABLE);
  }

  static void execute(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** {@code kind} is table or query. An empty schema is not declared. */
  Map<String, Object> table(String name, String kind, String source, String schema) {
    Map<String, Object> table = new HashMap<>(Map.of("name", name));
    table.put(
        "tableInputs",
        List.of(
            Map.of(
                "inputType", "JDBC", "jdbcUrl", url, kind, source, "passwordVariable", VARIABLE)));
    if (!schema.isEmpty()) {
      table.put("schema", schema);
    }
    return table;
  }

  /** Gives a descriptor in the spelling that {@link Workbench#describe} takes. */
  static String descriptor(int partitions, int maxBadRows, List<Map<String, Object>> tables) {
    tables.get(0).put("partitionFields", "k");
    return Json.MAPPER
        .valueToTree(
            Map.of(
                "name",
                "t",
                "nPartitions",
                partitions,
                "maxBadRows",
                maxBadRows,
                "partitionedTables",
                tables.subList(0, 1),
                "replicateAllTables",
                tables.subList(1, tables.size())))
        .toString()
        .replace("'", "\\u0027")
        .replace("@", "\\u0040");
  }

  String descriptor(String kind, String source, String schema) {
    return descriptor(1, 0, List.of(table("a", kind, source, schema)));
  }

  /** Builds one table, and gives its rows as SQL literals, so that their types show. */
  List<String> rows(String kind, String source, String schema) throws IOException, SQLException {
    bench.succeed(descriptor(kind, source, schema));
    List<String> columns =
        bench.query(0, "SELECT 'quote(\"' || name || '\")' FROM pragma_table_info('a')");
    return bench.query(0, "SELECT " + String.join(", ", columns) + " FROM a ORDER BY k");
  }

  String fail(String kind, String source) throws IOException {
    return bench.fail(descriptor(kind, source, ""));
  }

  /**
   * Builds the tables debits and credits, which have the columns k and n, while each transaction of
   * a writer moves 1 from a row of the first to a row of the second.
   */
  void checkSnapshot(Connection writer, int rows) throws Exception {
    AtomicBoolean built = new AtomicBoolean();
    writer.setAutoCommit(false);
    FutureTask<Integer> transfers =
        inBackground(
            () -> {
              int count = 0;
              while (!built.get()) {
                execute(
                    writer,
                    "UPDATE debits SET n = n - 1 WHERE k = " + (count * 7919L % rows + 1),
                    "UPDATE credits SET n = n + 1 WHERE k = 1");
                writer.commit();
                count++;
              }
              return count;
            });
    try {
      bench.succeed(
          descriptor(
              3,
              0,
              List.of(table("a", "table", "debits", ""), table("b", "table", "credits", ""))));
    } finally {
      built.set(true);
    }
    int written = transfers.get();
    List<String> debits = new ArrayList<>();
    for (int shard = 0; shard < 3; shard++) {
      List<String> part = bench.query(shard, "SELECT n FROM a");
      assertThat(part.size()).isGreaterThan(rows / 6);
      debits.addAll(part);
    }
    long credited = Long.parseLong(bench.query(0, "SELECT sum(n) FROM b").get(0));
    assertThat(debits.size()).isEqualTo(rows);
    assertThat(debits.stream().mapToLong(Long::parseLong).sum()).isEqualTo(-credited);
    assertThat(credited).isBetween(1L, written - 1L);
  }

  /** Interrupts a build while {@code running} counts its query, which then has to end. */
  void checkStop(String endlessQuery, Connection admin, String running) throws Exception {
    FutureTask<Workbench.Outcome> build =
        new FutureTask<>(() -> bench.generate(descriptor("query", endlessQuery, "")));
    Thread thread = new Thread(build);
    thread.start();
    awaitRow(admin, running, "1");
    thread.interrupt();
    awaitRow(admin, running, "0");
    assertThat(build.get().exit()).isNotZero();
    assertThat(bench.file("out").list()).isNullOrEmpty();
  }

  static void awaitRow(Connection connection, String sql, String row) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(Workbench.rows(connection, sql)).containsExactly(row));
  }

  static <T> FutureTask<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }
}
