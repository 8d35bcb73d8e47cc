package io.splout.server.rpc.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.splout.error.ErrorCode;
import io.splout.server.http.HttpServer;
import io.splout.server.http.Routes;
import io.splout.server.process.HeapBudget;
import io.splout.server.rpc.DNodeStatus;
import io.splout.server.rpc.KnownCatalog;
import io.splout.server.rpc.ShardId;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardService;
import io.splout.settings.Settings;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class RpcTest {
  private static final Settings SETTINGS = Settings.of(Map.of());

  private record Held(
      ShardRequest request, Consumer<ShardReply> onReply, AtomicBoolean cancelled) {}

  private final BlockingQueue<Held> held = new LinkedBlockingQueue<>();

  private final HeapBudget budget = HeapBudget.quarterOfHeap();
  private final RpcClient client = new RpcClient(SETTINGS, budget);
  private final AtomicReference<DNodeStatus> status =
      new AtomicReference<>(new DNodeStatus("é:1", "first", null));
  private HttpServer server = start(0);
  private final int port = server.port();
  private final ShardService dnode = client.dnode("127.0.0.1:" + port);

  /** Its shards echo the SQL at once, or leave the reply to the test if the SQL is "hold". */
  private HttpServer start(int onPort) {
    HttpServer started =
        new HttpServer("dnode", "127.0.0.1", onPort, SETTINGS, new Routes(), budget);
    RpcServer.addTo(
        started,
        (request, onReply) -> {
          if (!request.sql().equals("hold")) {
            onReply.accept(rows(request.sql()));
            return ShardService.Call.FINISHED;
          }
          Held call = new Held(request, onReply, new AtomicBoolean());
          held.add(call);
          return () -> call.cancelled().set(true);
        },
        status::get,
        budget);
    started.start();
    return started;
  }

  @AfterEach
  void stop() {
    client.close();
    server.close();
  }

  private static ShardReply rows(String text) {
    return new ShardReply.Rows(List.of("c", "☃"), UTF_8.encode(text));
  }

  private static ShardRequest request(String sql, int timeoutMillis) {
    return new ShardRequest(
        new ShardId("shop", 1L << 40, 3),
        sql,
        List.of(),
        ShardRequest.Encoding.ARRAYS,
        timeoutMillis);
  }

  private static CompletableFuture<ShardReply> ask(ShardService service, ShardRequest request) {
    CompletableFuture<ShardReply> reply = new CompletableFuture<>();
    service.query(request, reply::complete);
    return reply;
  }

  private CompletableFuture<ShardReply> ask(String sql) {
    return ask(dnode, request(sql, 60_000));
  }

  private static ErrorCode codeOf(CompletableFuture<ShardReply> reply) throws Exception {
    return ((ShardReply.Failure) reply.get(8, TimeUnit.SECONDS)).code();
  }

  @Test
  void carriesRequestsAndFailuresExactly() throws Exception {
    List<Object> values =
        Arrays.asList(null, 9007199254740993L, -0.5, "é☃\0".repeat(99), new byte[] {0, -1});
    ShardRequest sent =
        new ShardRequest(
            new ShardId("t".repeat(120), Long.MAX_VALUE, 7),
            "hold",
            values,
            ShardRequest.Encoding.OBJECTS,
            9000,
            "customer ☃",
            null);
    var reply = ask(dnode, sent);
    Held call = held.take();
    assertThat(call.request()).usingRecursiveComparison().isEqualTo(sent);
    ShardReply failure = new ShardReply.Failure(ErrorCode.SQL_ERROR, "no such table: ☃");
    call.onReply().accept(failure);
    assertThat(reply.get()).isEqualTo(failure);
  }

  @Test
  void heartbeatsBringTheDNodesStatusWithNoQuery() {
    String name = "127.0.0.1:" + port;
    client.keepConnectedTo(Set.of(name));
    await().until(() -> status.get().equals(client.status(name)));

    long now = System.nanoTime();
    long hourAgo = now - Duration.ofHours(1).toNanos();
    long minute = Duration.ofMinutes(1).toNanos();
    KnownCatalog catalog = new KnownCatalog("c", 7, Map.of("☃".repeat(200), 1L << 40), 0);
    // The second round changes only the time, which travels in a frame of its own.
    for (long confirmed : new long[] {hourAgo, now}) {
      status.set(status.get().withCatalog(catalog.confirmedAt(confirmed)));
      await()
          .untilAsserted(
              () -> {
                DNodeStatus told = client.status(name);
                KnownCatalog heard = told == null ? null : told.catalog();
                assertThat(heard).isNotNull();
                assertThat(heard.confirmedAt(0)).isEqualTo(catalog);
                assertThat(heard.confirmedNanos() - confirmed).isBetween(0L, minute);
              });
    }
  }

  @Test
  void concurrentCallsGetTheirOwnRepliesPastASlowOne() throws Exception {
    var slow = ask("hold");
    var replies = IntStream.range(0, 5000).parallel().mapToObj(i -> ask("é" + i)).toList();
    for (int i = 0; i < replies.size(); i++) {
      assertThat(replies.get(i).get()).isEqualTo(rows("é" + i));
    }
    String large = "0123456789".repeat(2_000_000);
    held.take().onReply().accept(rows(large));
    assertThat(slow.get()).isEqualTo(rows(large));
  }

  @Test
  void aBusyConnectionIsJoinedByAnother() throws Exception {
    var connector = server.jetty().getConnectors()[0];
    for (int i = 0; i < 100; i++) {
      assertThat(ask("hello").get()).isEqualTo(rows("hello"));
    }
    assertThat(connector.getConnectedEndPoints()).hasSize(1);
    IntStream.range(0, 8).forEach(i -> ask("hold"));
    await()
        .until(
            () ->
                rows("hello").equals(ask("hello").get())
                    && connector.getConnectedEndPoints().size() == 2);
    var replies = IntStream.range(0, 1000).mapToObj(i -> ask("é" + i)).toList();
    for (int i = 0; i < replies.size(); i++) {
      assertThat(replies.get(i).get()).isEqualTo(rows("é" + i));
    }
    client.keepConnectedTo(Set.of());
    held.forEach(call -> call.onReply().accept(rows("done")));
    await().until(() -> connector.getConnectedEndPoints().isEmpty());
  }

  @Test
  void aCancelOrADeadlineEndsTheCallAndReachesTheShard() throws Exception {
    CompletableFuture<ShardReply> reply = new CompletableFuture<>();
    ShardService.Call call = dnode.query(request("hold", 60_000), reply::complete);
    Held first = held.take();
    call.cancel();
    assertThat(codeOf(reply)).isEqualTo(ErrorCode.CANCELLED);
    await().untilTrue(first.cancelled());

    assertThat(codeOf(ask(dnode, request("hold", 1)))).isEqualTo(ErrorCode.UNAVAILABLE);
    await().untilTrue(held.take().cancelled());
  }

  @Test
  void aLostConnectionFailsItsCallsAndIsOpenedAgain() throws Exception {
    var reply = ask("hold");
    Held call = held.take();
    server.jetty().getConnectors()[0].getConnectedEndPoints().forEach(socket -> socket.close());
    assertThat(codeOf(reply)).isEqualTo(ErrorCode.UNAVAILABLE);
    await().untilTrue(call.cancelled());
    server.close();
    assertThat(codeOf(ask("down"))).isEqualTo(ErrorCode.UNAVAILABLE);
    server = start(port);
    assertThat(ask("up").get()).isEqualTo(rows("up"));
  }

  @Test
  void aLostDNodeIsAvoidedUntilItIsBackWithNoQueryToFindOut() throws Exception {
    String name = "127.0.0.1:" + port;
    ask("hello").get();
    server.close();
    await().until(() -> !client.isResponsive(name));
    server = start(port);
    await().until(() -> client.isResponsive(name));
  }

  @Test
  void aSlowDNodeIsResponsiveAndOneThatAcknowledgesNothingIsNot() throws Exception {
    ask("hold");
    held.take();
    try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String name = "127.0.0.1:" + mute.getLocalPort();
      CompletableFuture<ShardReply> stranded = ask(client.dnode(name), request("hello", 60_000));
      await().until(() -> !client.isResponsive(name));
      assertThat(stranded).isNotDone();
      assertThat(client.isResponsive("127.0.0.1:" + port)).isTrue();
    }
  }

  @Test
  void aStoppingDNodeAnswersWhatItBegan() throws Exception {
    var reply = ask("hold");
    Held call = held.take();
    CompletableFuture<Void> closing = CompletableFuture.runAsync(server::close);
    await()
        .until(
            () ->
                ask("new").get() instanceof ShardReply.Failure failure && failure.worthRetrying());
    call.onReply().accept(rows("done"));
    assertThat(reply.get()).isEqualTo(rows("done"));
    closing.get(8, TimeUnit.SECONDS);
  }

  @Test
  void aForgottenDNodeIsDisconnectedAfterItsLastReply() throws Exception {
    var reply = ask("hold");
    Held call = held.take();
    client.keepConnectedTo(Set.of());
    await().during(Duration.ofMillis(150)).until(() -> !reply.isDone());
    call.onReply().accept(rows("done"));
    assertThat(reply.get()).isEqualTo(rows("done"));
    await().until(() -> server.jetty().getConnectors()[0].getConnectedEndPoints().isEmpty());
  }

  @Test
  void callsToASilentDNodeAreBounded() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      ShardService frozen = client.dnode("127.0.0.1:" + silent.getLocalPort());
      var first = ask(frozen, request("1", 60_000));
      for (int i = 1; i < QNodeEnd.MAX_CALLS; i++) {
        ask(frozen, request("1", 60_000));
      }
      assertThat(codeOf(ask(frozen, request("1", 60_000)))).isEqualTo(ErrorCode.OVERLOADED);
      assertThat(codeOf(first)).isEqualTo(ErrorCode.UNAVAILABLE);
    }
  }

  @Test
  void refusesWebPages() {
    var socket =
        HttpClient.newHttpClient()
            .newWebSocketBuilder()
            .header("Origin", "http://example.test")
            .buildAsync(
                URI.create("ws://127.0.0.1:" + port + FrameCodec.PATH),
                new WebSocket.Listener() {});
    assertThatThrownBy(socket::join).rootCause().hasMessageContaining("403");
  }
}
