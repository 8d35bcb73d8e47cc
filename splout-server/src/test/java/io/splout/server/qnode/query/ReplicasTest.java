package io.splout.server.qnode.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.splout.error.ErrorCode;
import io.splout.key.PartitionMap;
import io.splout.server.auth.Caller;
import io.splout.server.http.Access;
import io.splout.server.http.Routes;
import io.splout.server.process.HeapBudget;
import io.splout.server.process.metrics.Metrics;
import io.splout.server.qnode.replica.DNodes;
import io.splout.server.qnode.replica.Hedger;
import io.splout.server.qnode.replica.Replicas;
import io.splout.server.qnode.replica.RoutingTable;
import io.splout.server.qnode.statistics.SlowQueryLog;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardService;
import io.splout.server.sql.bind.Dialect;
import io.splout.server.sql.bind.TablespaceSchema;
import io.splout.server.sql.syntax.Parameters;
import io.splout.server.sqlite.Merger;
import io.splout.server.sqlite.UsageLimiter;
import io.splout.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Spreading, failover and hedging, against DNodes that reply only when the test says so. */
class ReplicasTest implements DNodes {
  private record Asked(
      String dnode,
      ShardRequest request,
      Consumer<ShardReply> onReply,
      CompletableFuture<Boolean> cancelled) {
    void answer() {
      onReply.accept(new ShardReply.Rows(List.of(), UTF_8.encode(dnode)));
    }

    void fail(ErrorCode code) {
      onReply.accept(new ShardReply.Failure(code, dnode));
    }
  }

  private final List<Asked> asked = new CopyOnWriteArrayList<>();
  private final List<QueryResult> results = new CopyOnWriteArrayList<>();
  private final Set<String> silent = ConcurrentHashMap.newKeySet();
  private volatile RoutingTable table;
  private final HeapBudget budget = HeapBudget.quarterOfHeap();
  private Hedger hedger;
  private QueryService service;

  @Override
  public ShardService named(String name) {
    return (request, onReply) -> {
      CompletableFuture<ShardReply> once = new CompletableFuture<>();
      var unused = once.thenAccept(onReply);
      Asked call = new Asked(name, request, once::complete, new CompletableFuture<>());
      asked.add(call);
      return () -> {
        if (call.cancelled().complete(true)) {
          call.fail(ErrorCode.CANCELLED);
        }
      };
    };
  }

  @Override
  public boolean isResponsive(String name) {
    return !silent.contains(name);
  }

  private void start(int percent, String... holders) {
    Settings settings =
        Settings.of(Map.of("qnode.hedge.delay", "1", "qnode.hedge.percent", "" + percent));
    hedger = new Hedger(settings);
    Metrics metrics = new Metrics("qnode", new Routes(), Access.ADMIN);
    service =
        new QueryService(
            () -> table,
            new Replicas(this, hedger),
            new Merger(settings, null, budget, new UsageLimiter(settings)),
            metrics,
            new SlowQueryLog(Integer.MAX_VALUE, () -> Path.of("target", "slow-queries.log")),
            settings,
            budget);
    route(1, List.of(holders), List.of());
  }

  private void route(long version, List<String> holders, List<String> standbys) {
    PartitionMap map = PartitionMap.ofBounds(List.of());
    table =
        new RoutingTable(
            Map.of(
                "t",
                new RoutingTable.Route(
                    version,
                    List.of(),
                    new TablespaceSchema(List.of()),
                    map,
                    List.of(),
                    Map.of(0, holders),
                    Map.of(0, standbys))));
  }

  private ShardService.Call ask() {
    return service.query(
        new Caller(Caller.Rank.READER, Set.of()),
        "t",
        "SELECT 1",
        Dialect.SQLITE,
        new Arguments(Parameters.NONE, new Target.Unstated(), ShardRequest.Encoding.ARRAYS),
        results::add);
  }

  private void ask(int times) {
    IntStream.range(0, times).forEach(i -> ask());
  }

  private long askedOf(String dnode) {
    return asked.stream().filter(call -> call.dnode().equals(dnode)).count();
  }

  private static void settles(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(10)).during(Duration.ofMillis(100)).until(condition);
  }

  private void assertAnswered(String dnode, long version) {
    assertThat(results).hasSize(1);
    QueryResult.Answer answer = (QueryResult.Answer) results.get(0);
    assertThat(UTF_8.decode(answer.rows()).toString()).isEqualTo(dnode);
    assertThat(answer.version()).isEqualTo(version);
  }

  @AfterEach
  void stop() {
    hedger.close();
  }

  @Test
  void readsSpreadEvenlyOverTheResponsive() {
    start(0, "a", "b", "c");
    silent.add("a");
    ask(3000);
    assertThat(askedOf("a")).isZero();
    assertThat(askedOf("b")).isBetween(1300L, 1700L);
    silent.clear();
    ask(100);
    assertThat(askedOf("a")).isPositive();
  }

  @Test
  void failoverGoesToHoldersThenStandbysThenTheSilentEachOnce() {
    start(0);
    route(1, List.of("silent", "holder"), List.of("standby"));
    silent.add("silent");
    ask();
    IntStream.range(0, 3).forEach(i -> asked.get(i).fail(ErrorCode.UNAVAILABLE));
    assertThat(asked).extracting(Asked::dnode).containsExactly("holder", "standby", "silent");
    assertThat(results).containsExactly(new QueryResult.Failed(ErrorCode.UNAVAILABLE, "holder"));
  }

  @ParameterizedTest
  @EnumSource(names = {"SQL_ERROR", "QUERY_TIMEOUT", "QUERY_TOO_LARGE"})
  void theQuerysOwnFaultIsNotRetried(ErrorCode code) {
    start(0, "a", "b");
    ask();
    asked.get(0).fail(code);
    assertThat(asked).hasSize(1);
    assertThat(results).containsExactly(new QueryResult.Failed(code, asked.get(0).dnode()));
  }

  @Test
  void aSlowQueryIsHedgedOnceAndTheLoserCancelled() {
    start(100, "a", "b", "c");
    ask();
    settles(() -> asked.size() == 2);
    asked.get(1).answer();
    assertThat(asked.get(0).cancelled()).isDone();
    assertAnswered(asked.get(1).dnode(), 1);
  }

  @Test
  void aRefusedHedgeLeavesTheFirstAttemptToAnswer() {
    start(100, "a", "b", "c");
    ask();
    await().until(() -> asked.size() == 2);
    asked.get(1).fail(ErrorCode.OVERLOADED);
    settles(() -> asked.size() == 2 && results.isEmpty());
    asked.get(0).answer();
    assertAnswered(asked.get(0).dnode(), 1);
  }

  @Test
  void hedgesAreAShareOfAllQueries() {
    start(10, "slow");
    route(1, List.of("slow"), List.of("spare"));
    ask(200);
    settles(
        () ->
            asked.stream()
                    .filter(call -> call.dnode().equals("spare") && !call.cancelled().isDone())
                    .map(
                        call -> {
                          call.fail(ErrorCode.OVERLOADED);
                          return call.cancelled().complete(true);
                        })
                    .toList()
                    .isEmpty()
                && askedOf("spare") >= 10);
    assertThat(askedOf("spare")).isLessThanOrEqualTo(30);
  }

  @Test
  void aFewLongQueriesAreNotAllDoubled() {
    start(10, "a", "b");
    ask(10);
    settles(() -> asked.size() == 13);
  }

  @Test
  void queriesOnASilentDNodeAreRescuedWithNoBudget() {
    start(0, "a", "b");
    ask(100);
    settles(() -> asked.size() == 100);
    silent.add("a");
    await().until(() -> askedOf("b") == 100);
    asked.stream().filter(call -> call.dnode().equals("b")).forEach(Asked::answer);
    assertThat(results).hasSize(100).allMatch(QueryResult.Answer.class::isInstance);
    await()
        .until(() -> asked.stream().allMatch(c -> c.dnode().equals("b") || c.cancelled().isDone()));
  }

  @Test
  void aStaleSnapshotStartsAgainOnTheNewOne() {
    start(0, "a");
    ask();
    route(2, List.of("b"), List.of());
    asked.get(0).fail(ErrorCode.UNAVAILABLE);
    assertThat(asked.get(1).request().shard().version()).isEqualTo(2);
    asked.get(1).answer();
    assertAnswered("b", 2);
  }

  @Test
  void aCancelReachesEveryAttemptAlsoAfterARestart() {
    start(100, "a");
    ShardService.Call call = ask();
    route(2, List.of("a", "b"), List.of());
    asked.get(0).fail(ErrorCode.UNAVAILABLE);
    await().until(() -> asked.size() == 3);
    call.cancel();
    await().until(() -> asked.get(1).cancelled().isDone() && asked.get(2).cancelled().isDone());
    assertThat(results)
        .containsExactly(new QueryResult.Failed(ErrorCode.CANCELLED, "The query was cancelled."));
  }
}
