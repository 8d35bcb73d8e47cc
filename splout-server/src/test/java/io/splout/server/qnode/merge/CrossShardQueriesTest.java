package io.splout.server.qnode.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.splout.error.ErrorCode;
import io.splout.key.PartitionMap;
import io.splout.manifest.Manifest;
import io.splout.schema.Schema;
import io.splout.server.process.HeapBudget;
import io.splout.server.process.Resources;
import io.splout.server.qnode.replica.DNodes;
import io.splout.server.qnode.replica.Hedger;
import io.splout.server.qnode.replica.Replicas;
import io.splout.server.qnode.replica.RoutingTable;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardRequest.Encoding;
import io.splout.server.rpc.ShardService;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.plan.Fetch;
import io.splout.server.sql.plan.Plan;
import io.splout.server.sql.plan.Stages;
import io.splout.server.sql.plan.Step;
import io.splout.server.sql.syntax.ReadOnlySql;
import io.splout.server.sql.syntax.StageTable;
import io.splout.server.sqlite.Merger;
import io.splout.server.sqlite.ShardEngine;
import io.splout.server.sqlite.UsageLimiter;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans written by hand, on a real engine whose shards each hold the numbers 1 to 100. */
class CrossShardQueriesTest implements DNodes {
  private static final Manifest.Table NUMBER =
      new Manifest.Table(
          "number", Schema.parse("i:int").columns(), false, List.of("i"), true, List.of(), 0);
  private static final String ALL = "SELECT i FROM number";
  private static final String COUNT = "SELECT count(*) FROM parts";
  private static final String ENDLESS =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";

  /** The same rows as {@link #ALL}, which no shard is asked for until the test releases them. */
  private static final String HELD = ALL + " WHERE 'held' IS NOT NULL";

  private record Started(ShardService.Call call, CompletableFuture<ShardReply> reply) {
    ShardReply await() {
      return reply.orTimeout(70, TimeUnit.SECONDS).join();
    }
  }

  private record OnEveryShard(StageTable table, String sql) implements Fetch {
    @Override
    public List<Input> inputs() {
      return List.of();
    }

    @Override
    public List<Request> requests(
        List<Object> slots,
        List<List<List<Object>>> inputs,
        PartitionMap map,
        IntSupplier anyShard) {
      return List.of(new Request(map.shards(), ReadOnlySql.of(sql), List.of()));
    }
  }

  @TempDir Path folder;
  private final HeapBudget budget = HeapBudget.quarterOfHeap();
  private final Resources resources = new Resources();
  private final AtomicInteger partsInFlight = new AtomicInteger();
  private final AtomicInteger partsAnswered = new AtomicInteger();
  private List<String> initStatements = List.of();
  private String caller = "ann";
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private final List<Started> leftRunning = new ArrayList<>();
  private Settings settings;
  private ShardEngine engine;
  private RoutingTable.Route route;
  private CrossShardQueries queries;

  @Override
  public ShardService named(String name) {
    return (request, onReply) -> {
      // A merge asks the shards for its parts and for nothing else.
      assertThat(request.encoding()).isEqualTo(Encoding.PART);
      if (request.sql().equals(HELD) && !released.isDone()) {
        CompletableFuture<Void> asking = released.thenRun(() -> engine.query(request, onReply));
        return () -> asking.cancel(false);
      }
      partsInFlight.incrementAndGet();
      return engine.query(
          request,
          reply -> {
            onReply.accept(reply);
            partsAnswered.incrementAndGet();
            partsInFlight.decrementAndGet();
          });
    };
  }

  @Override
  public boolean isResponsive(String name) {
    return true;
  }

  private void serve(int shards, Map<String, String> chosen) throws SQLException {
    // Only the test of the deadline should meet it, however busy the machine is.
    Map<String, String> patient = new HashMap<>(Map.of("dnode.max.query.time", "60000"));
    patient.putAll(chosen);
    settings = Settings.of(patient);
    engine =
        resources.add(
            new ShardEngine(
                settings, folder, budget, new UsageLimiter(settings), (shard, why) -> {}));
    Path numbers =
        file(
            "numbers",
            "CREATE TABLE number AS WITH RECURSIVE n(i) AS"
                + " (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100) SELECT i FROM n");
    Map<Integer, List<String>> holders = new HashMap<>();
    for (int shard = 0; shard < shards; shard++) {
      engine.open(id(shard), numbers, initStatements);
      holders.put(shard, List.of("dnode"));
    }
    PartitionMap map = PartitionMap.ofBounds(Collections.nCopies(shards - 1, "k"));
    route =
        new RoutingTable.Route(
            1,
            List.of(),
            new TablespaceSchema(List.of(NUMBER)),
            map,
            initStatements,
            holders,
            Map.of());
    Replicas replicas = new Replicas(this, resources.add(new Hedger(settings)));
    queries =
        resources.add(
            new CrossShardQueries(
                replicas,
                resources.add(new Merger(settings, folder, budget, new UsageLimiter(settings))),
                settings,
                budget));
  }

  private Path file(String name, String sql) throws SQLException {
    Path file = folder.resolve(name + ".db");
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = sqlite.createStatement()) {
      statement.executeUpdate(sql);
    }
    return file;
  }

  private static ShardId id(int shard) {
    return new ShardId("t", 1, shard);
  }

  @AfterEach
  void leavesNothingBehind() {
    try (resources) {
      leftRunning.forEach(query -> query.call().cancel());
      soon(() -> partsInFlight.get() == 0 && budget.held() == 0);
    }
  }

  private static void soon(Callable<Boolean> condition) {
    await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(5)).until(condition);
  }

  private Started start(String sql, String part, List<String> types, String merge) {
    List<String> columns = IntStream.range(0, types.size()).mapToObj(i -> "c" + i).toList();
    Fetch fetch =
        new OnEveryShard(new StageTable("parts", columns, types, List.of(), "the test's"), part);
    Stages plan = new Stages(step(sql), List.of(NUMBER), List.of(fetch), step(merge));
    CompletableFuture<ShardReply> reply = new CompletableFuture<>();
    return new Started(
        queries.start(
            new CrossShardQueries.Request(
                caller, "t", new Plan.Merge(plan, List.of()), List.of(), Encoding.OBJECTS),
            route,
            System.nanoTime() + settings.get(Keys.MAX_QUERY_MILLIS) * 1_000_000L,
            (shards, ended) -> reply.complete(ended)),
        reply);
  }

  private static Step step(String sql) {
    return new Step(ReadOnlySql.of(sql), List.of());
  }

  private Started start(String part, String merge) {
    return start("SELECT 1 AS n", part, List.of(""), merge);
  }

  private static String rows(Started query) {
    ShardReply reply = query.await();
    assertThat(reply).isInstanceOf(ShardReply.Rows.class);
    return UTF_8.decode(((ShardReply.Rows) reply).rows()).toString().replace('"', '\'');
  }

  private static void assertFails(Started query, ErrorCode code, String words) {
    assertThat(query.await())
        .isInstanceOfSatisfying(
            ShardReply.Failure.class,
            failure -> {
              assertThat(failure.message()).contains(words);
              assertThat(failure.code()).isEqualTo(code);
            });
  }

  @Test
  void valuesArriveExactlyAndInTheShardsOrder() throws SQLException {
    List<String> values =
        List.of(
            "NULL",
            "-9223372036854775808",
            "9007199254740993",
            "0.1 + 0.2",
            "5e-324",
            "9e999",
            "2.0",
            "''",
            "x''",
            "x'00ff'",
            "'7'",
            "'é☃'",
            "CAST(x'ff00c328' AS TEXT)");
    serve(values.size(), Map.of());
    for (int shard = 0; shard < values.size(); shard++) {
      String sql = "CREATE TABLE v(v); INSERT INTO v VALUES (" + values.get(shard) + ")";
      engine.open(id(shard), file("v" + shard, sql), List.of());
    }
    for (int shard = 0; shard < values.size(); shard++) {
      String merge =
          "SELECT c0 IS %s AND typeof(c0) = typeof(%1$s) FROM parts WHERE rowid = %d"
              .formatted(values.get(shard), shard + 1);
      assertThat(rows(start("SELECT v FROM v", merge))).as(merge).isEqualTo("[{'n':1}]");
    }
  }

  @Test
  void namesAndErrorsAreThoseOfTheQueryAsWrittenWhichIsNeverRun() throws SQLException {
    serve(3, Map.of());
    assertThat(rows(start(ENDLESS, ALL, List.of(""), "SELECT sum(c0) FROM parts")))
        .isEqualTo("[{'count(*)':15150}]");
    assertFails(
        start("SELECT nope FROM number", ALL, List.of(""), COUNT),
        ErrorCode.SQL_ERROR,
        "no such column: nope");
  }

  @Test
  void aPlanOfTheWrongWidthNeverAnswers() throws SQLException {
    serve(2, Map.of());
    assertFails(start("SELECT 1, 2", ALL, List.of(""), COUNT), ErrorCode.INTERNAL, "log");
    assertFails(start(ALL, "SELECT 1, 2"), ErrorCode.INTERNAL, "log");
    assertFails(start("SELECT i, i FROM number", COUNT), ErrorCode.INTERNAL, "log");
  }

  @Test
  void theMergeHasTheDeclaredTypesAndTheInitStatements() throws SQLException {
    initStatements = List.of("PRAGMA case_sensitive_like = 1; PRAGMA synchronous = OFF");
    serve(2, Map.of());
    String merge = "SELECT count(*), 'a' LIKE 'A' FROM parts WHERE c0 = '7'";
    assertThat(rows(start("SELECT 1 a, 2 b", ALL, List.of("INTEGER"), merge)))
        .isEqualTo("[{'a':2,'b':0}]");
  }

  @Test
  void aMissingShardFailsTheQueryAndStopsTheOthers() throws SQLException {
    serve(4, Map.of());
    engine.retire(id(3)).join();
    assertFails(start(ALL, COUNT), ErrorCode.UNAVAILABLE, "shard 3");
    assertFails(start(ENDLESS, COUNT), ErrorCode.UNAVAILABLE, "shard 3");
  }

  @Test
  void theRowLimitBindsTheResultAndNotTheParts() throws SQLException {
    serve(3, Map.of("dnode.max.results.per.query", "50"));
    assertThat(rows(start(ALL, COUNT))).isEqualTo("[{'n':300}]");
    assertFails(
        start(ALL, "SELECT c0 FROM parts LIMIT 51"),
        ErrorCode.QUERY_TOO_LARGE,
        "dnode.max.results.per.query");
  }

  @Test
  void bytesAreBoundInAPartInAllPartsInTheResultAndInAValue() throws SQLException {
    serve(3, Map.of("dnode.max.result.bytes", "100000", "dnode.max.value.bytes", "5000"));
    String blobs = "SELECT zeroblob(%d) FROM number";
    assertThat(rows(start(blobs.formatted(300), COUNT))).isEqualTo("[{'n':300}]");
    for (int size : List.of(400, 2000)) {
      assertFails(start(blobs.formatted(size), COUNT), ErrorCode.QUERY_TOO_LARGE, "shards' rows");
    }
    assertFails(
        start(ALL, "SELECT zeroblob(400) FROM parts"), ErrorCode.QUERY_TOO_LARGE, "The result has");
    assertFails(
        start(ALL, "SELECT group_concat(hex(zeroblob(20))) FROM parts"),
        ErrorCode.QUERY_TOO_LARGE,
        "dnode.max.value.bytes");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theMergeStopsAtTheLimitOnTemporaryFiles() throws SQLException {
    serve(3, Map.of("dnode.max.temp.bytes", "10000000"));
    assertFails(
        start(ALL, "SELECT zeroblob(1000) FROM parts a, parts b, parts c ORDER BY random()"),
        ErrorCode.QUERY_TOO_LARGE,
        "dnode.max.temp.bytes");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theMergeStopsAtTheLimitOnMemoryAndTheNextOneRuns() throws SQLException {
    serve(3, Map.of("dnode.max.sqlite.memory.bytes", "32000000"));
    // A median keeps every value in memory: here, 8 bytes for each of 8 billion rows.
    String medians =
        "SELECT median(a.c0) + median(b.c0) + median(c.c0) + median(d.c0)"
            + " FROM parts a, parts b, parts c, parts d";
    assertFails(start(ALL, medians), ErrorCode.QUERY_TOO_LARGE, "dnode.max.sqlite.memory.bytes");
    assertThat(rows(start(ALL, COUNT))).isEqualTo("[{'n':300}]");
  }

  @Test
  void oneDeadlineHoldsInTheQueueThePartsAndTheMerge() throws SQLException {
    serve(3, Map.of("dnode.max.query.time", "200", "qnode.max.merges", "2"));
    for (Started query : List.of(start(ENDLESS, COUNT), start(ALL, ENDLESS), start(ALL, ENDLESS))) {
      assertFails(query, ErrorCode.QUERY_TIMEOUT, "dnode.max.query.time");
    }
  }

  @Test
  void aCancelEndsItInTheQueueThePartsOrTheMerge() throws SQLException {
    serve(3, Map.of("qnode.max.merges", "2"));
    Started merging = start(ALL, ENDLESS);
    soon(() -> partsAnswered.get() == 3);
    Started gathering = start(ENDLESS, COUNT);
    soon(() -> partsInFlight.get() == 3);
    Started waiting = start(ALL, ENDLESS);
    soon(() -> queries.queued() == 1);
    for (Started query : List.of(waiting, gathering, merging)) {
      assertThat(query.reply()).isNotDone();
      query.call().cancel();
      assertFails(query, ErrorCode.CANCELLED, "cancelled");
    }
  }

  @Test
  void pastTheConcurrencyLimitIsOverloadAndOtherQueriesGoOn() throws SQLException {
    serve(8, Map.of("qnode.max.merges", "1", "qnode.max.queued.merges", "1"));
    Started running = start(ENDLESS, COUNT);
    soon(() -> partsInFlight.get() == 8);
    Started queued = start(HELD, COUNT);
    soon(() -> queries.queued() == 1 && queries.running() == 1);
    Started refused = start(ENDLESS, COUNT);
    assertFails(refused, ErrorCode.OVERLOADED, "qnode.max.merges");
    Map.of(
            "number WHERE i = 7",
            1,
            "number a, number b, number c WHERE abs(a.i + b.i + c.i) < 9",
            56)
        .forEach(
            (from, count) -> {
              String sql = "SELECT count(*) FROM " + from;
              CompletableFuture<ShardReply> reply = new CompletableFuture<>();
              var request = new ShardRequest(id(0), sql, List.of(), Encoding.ARRAYS, 60_000);
              assertThat(rows(new Started(engine.query(request, reply::complete), reply)))
                  .isEqualTo("[[" + count + "]]");
            });
    assertThat(running.reply()).isNotDone();
    released.complete(null);
    running.call().cancel();
    assertThat(rows(queued)).isEqualTo("[{'n':800}]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ann ann ann ann ann ann", "bob bob bob bob bob bob", "b c d e f g"})
  void aShortQueryIsAnsweredWhileLongOnesFillEveryLane(String heavyCallers) throws SQLException {
    serve(3, Map.of("dnode.query.threads", "1"));
    assertThat(rows(start(ALL, COUNT))).isEqualTo("[{'n':300}]");
    for (String name : heavyCallers.split(" ", -1)) {
      caller = name;
      leftRunning.add(start(ENDLESS, COUNT));
    }
    soon(() -> queries.queued() > 0 && queries.running() + queries.queued() == 6);

    caller = "ann";
    assertThat(rows(start(ALL, COUNT))).isEqualTo("[{'n':300}]");
    assertThat(leftRunning).noneMatch(query -> query.reply().isDone());
  }

  @Test
  void longQueriesWaitForTheirCallersTurn() throws SQLException {
    serve(2, Map.of("qnode.max.merges", "1"));
    Started first = start(ALL, ENDLESS);
    caller = "bob";
    leftRunning.add(start(ALL, ENDLESS));
    List<String> finished = new CopyOnWriteArrayList<>();
    List<CompletableFuture<Void>> waiting = new ArrayList<>();
    for (String name : List.of("cy", "cy", "cy", "di")) {
      caller = name;
      waiting.add(start(HELD, COUNT).reply().thenRun(() -> finished.add(name)));
      soon(() -> queries.queued() == waiting.size() && queries.running() == 2);
    }
    released.complete(null);
    first.call().cancel();
    waiting.forEach(CompletableFuture::join);
    assertThat(finished).containsExactly("cy", "di", "cy", "cy");
    assertThat(leftRunning).noneMatch(query -> query.reply().isDone());
  }

  @Test
  void aQueryThatTimesOutSaysWhetherItWaitedAndWhere() throws SQLException {
    serve(3, Map.of("qnode.max.merges", "2", "dnode.query.threads", "1"));
    Settings patient = settings;
    Settings hasty = Settings.of(Map.of("dnode.max.query.time", "900"));
    settings = hasty;
    assertFails(start(ENDLESS, COUNT), ErrorCode.QUERY_TIMEOUT, "Add an index");
    soon(() -> queries.running() == 0 && partsInFlight.get() == 0);

    for (String node : List.of("DNode", "QNode")) {
      settings = patient;
      leftRunning.add(start(ENDLESS, COUNT));
      soon(() -> partsInFlight.get() > 0 && engine.queuedQueries() == partsInFlight.get() - 1);
      settings = hasty;
      Started late = start(ENDLESS + " WHERE i > 0", COUNT);
      assertFails(late, ErrorCode.QUERY_TIMEOUT, "waiting behind other queries on the " + node);
      assertThat(((ShardReply.Failure) late.await()).message()).doesNotContain("index");
      soon(() -> queries.running() == (node.equals("DNode") ? 1 : 2));
    }
  }

  @Test
  void aThousandShardsDoNotOverflowADNodesQueue() throws SQLException {
    serve(1000, Map.of("dnode.max.queued.queries", "16", "dnode.max.open.connections", "50"));
    List<Started> both = IntStream.range(0, 2).mapToObj(i -> start(ALL, COUNT)).toList();
    both.forEach(query -> assertThat(rows(query)).isEqualTo("[{'n':100000}]"));
  }
}
