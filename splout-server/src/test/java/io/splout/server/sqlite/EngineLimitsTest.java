package io.splout.server.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.splout.error.ErrorCode;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardRequest.Encoding;
import io.splout.server.sql.syntax.ReadOnlySql;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How much a query may take, and how queries share the threads. */
class EngineLimitsTest extends EngineFixture {
  private static final String COUNT_TO =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)"
          + " SELECT count(*) FROM n";

  @Test
  void anEndlessQueryStopsAtTheDeadlineAndIsNotRetried() {
    restart(Map.of("dnode.max.query.time", "100"));
    ShardReply reply = ask(ENDLESS);
    assertFailure(reply, ErrorCode.QUERY_TIMEOUT, "dnode.max.query.time");
    assertThat(((ShardReply.Failure) reply).worthRetrying()).isFalse();
  }

  @Test
  void aQueuedQueryKeepsItsOwnDeadline() {
    restart(Map.of("dnode.query.threads", "1"));
    List<Started> ahead = List.of(start(ENDLESS), start(ENDLESS));
    await().until(() -> engine.queuedQueries() == 1);
    Started queued = start(new ShardRequest(SHARD, ENDLESS, List.of(), Encoding.ARRAYS, 200));
    assertFailure(queued.await(), ErrorCode.QUERY_TIMEOUT, "deadline after waiting");
    assertThat(((ShardReply.Failure) queued.await()).message()).doesNotContain("index");
    assertThat(ahead).noneMatch(started -> started.reply().isDone());
  }

  @Test
  void oneCallersSlowQueriesDoNotKeepAnothersWaiting() {
    restart(Map.of("dnode.query.threads", "1"));
    List<Started> ahead = List.of(start(ENDLESS), start(ENDLESS));
    await().until(() -> engine.queuedQueries() == 1);
    ReadOnlySql slow = ReadOnlySql.of(COUNT_TO.formatted(500_000));
    Started other = start(new ShardRequest(SHARD, slow, List.of(), Encoding.ARRAYS, 60_000, "bob"));
    assertThat(rows(other.await())).isEqualTo("[[500000]]");
    assertThat(ahead.stream().filter(started -> !started.reply().isDone())).isNotEmpty();
  }

  @Test
  void aShapeThatFitsTheShortLaneIsNeverTakenForSlow() {
    QueryHistory history = new QueryHistory();
    IntStream.range(0, 1000).forEach(run -> history.record(7, 5_000_000));
    assertThat(history.isSlow(7)).isFalse();
    assertThat(history.isQuick(7)).isFalse();
    history.record(7, 500_000_000);
    assertThat(history.isSlow(7)).isTrue();
  }

  @Test
  void sizeLimitsNameTheirSettings() {
    restart(
        Map.of(
            "dnode.max.results.per.query", "3",
            "dnode.max.result.bytes", "2000",
            "dnode.max.value.bytes", "1500"));
    assertThat(rows(ask("SELECT i FROM number LIMIT 3"))).isEqualTo("[[1],[2],[3]]");
    assertFailure(
        ask("SELECT i FROM number LIMIT 4"),
        ErrorCode.QUERY_TOO_LARGE,
        "dnode.max.results.per.query");
    assertFailure(
        ask("SELECT zeroblob(900) FROM country"),
        ErrorCode.QUERY_TOO_LARGE,
        "dnode.max.result.bytes");
    for (String value : List.of("zeroblob(1501)", "group_concat(i)", "printf('%2000d', 1)")) {
      assertFailure(
          ask("SELECT " + value + " FROM number"),
          ErrorCode.QUERY_TOO_LARGE,
          "dnode.max.value.bytes");
    }
  }

  @Test
  void slowQueriesFillOnlyTheirOwnLane() {
    restart(Map.of("dnode.query.threads", "1", "dnode.max.queued.queries", "4"));
    List<Started> slow = Stream.generate(() -> start(ENDLESS)).limit(12).toList();
    await().until(() -> slow.stream().filter(started -> !started.reply().isDone()).count() <= 5);
    slow.stream()
        .filter(started -> started.reply().isDone())
        .forEach(it -> assertFailure(it.await(), ErrorCode.OVERLOADED, "dnode.max.queued.queries"));
    await().ignoreExceptions().untilAsserted(() -> rows(ask("SELECT count(*) FROM country")));

    List<Started> waiting = slow.stream().filter(started -> !started.reply().isDone()).toList();
    assertThat(waiting).isNotEmpty();
    waiting.forEach(started -> started.call().cancel());
    waiting.forEach(started -> assertFailure(started.await(), ErrorCode.CANCELLED, "cancelled"));
    assertThat(rows(ask(COUNT_TO.formatted(500_000)))).isEqualTo("[[500000]]");
  }

  @Test
  void aQuickShapeRunsOnTheCallerUntilItOverruns() {
    await().until(() -> IntStream.range(0, 200).anyMatch(i -> runsOnCaller(COUNT_TO.formatted(2))));
    Started endless = start(COUNT_TO.formatted(Long.MAX_VALUE));
    assertThat(endless.reply()).isNotDone();
    endless.call().cancel();
    assertFailure(endless.await(), ErrorCode.CANCELLED, "cancelled");
    assertThat(rows(ask(COUNT_TO.formatted(500_000)))).isEqualTo("[[500000]]");
  }

  @Test
  void aCancelThatRacesGivesOneReplyAndHitsNoOtherQuery() {
    int count = 3000;
    AtomicIntegerArray replies = new AtomicIntegerArray(count);
    String sql = "SELECT sum(i), replace('', 'a', 'b') FROM number WHERE rowid <= 100";
    ShardRequest request = new ShardRequest(SHARD, sql, List.of(), Encoding.ARRAYS, 60_000);
    IntStream.range(0, count)
        .parallel()
        .forEach(
            i -> {
              var call = engine.query(request, reply -> replies.incrementAndGet(i));
              Started other = start(request);
              call.cancel();
              assertThat(rows(other.await())).isEqualTo("[[5050,\"\"]]");
              call.cancel();
            });
    await().until(() -> IntStream.range(0, count).allMatch(i -> replies.get(i) == 1));
    await().until(engine.retire(SHARD)::isDone);
  }

  private boolean runsOnCaller(String sql) {
    CompletableFuture<Thread> thread = new CompletableFuture<>();
    engine.query(
        new ShardRequest(SHARD, sql, List.of(), Encoding.ARRAYS, 60_000),
        reply -> thread.complete(Thread.currentThread()));
    return thread.join().equals(Thread.currentThread());
  }
}
