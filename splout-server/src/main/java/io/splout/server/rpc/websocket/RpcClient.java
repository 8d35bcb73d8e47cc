package io.splout.server.rpc.websocket;

import io.splout.server.auth.Credentials;
import io.splout.server.auth.Tls;
import io.splout.server.http.InlineEndPoint;
import io.splout.server.process.HeapBudget;
import io.splout.server.rpc.DNodeStatus;
import io.splout.server.rpc.ShardService;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.WWWAuthenticationProtocolHandler;
import org.eclipse.jetty.client.transport.HttpClientTransportOverHTTP;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.eclipse.jetty.websocket.client.ClientUpgradeRequest;
import org.eclipse.jetty.websocket.client.WebSocketClient;
import org.jspecify.annotations.Nullable;

/**
 * A QNode's connections to the DNodes. Connections to the cluster's DNodes are kept open in the
 * background, and a query that finds none opens one. When a connection is lost, its queries fail at
 * once.
 *
 * <p>One thread reads a connection at each end, and the DNode runs quick queries on that thread. So
 * when a DNode's first connection is busy, further ones are opened, and more of its cores share the
 * work. Under a light load one is better, because more queries then share a write.
 */
public final class RpcClient implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(50);
  private static final long CONNECT_MILLIS = 3000;
  private static final int TICKS_BETWEEN_PROBES = 5;

  /** A connection counts as busy while this many queries wait on it. */
  private static final int BUSY_CALLS = 8;

  private static final int MOST_LINKS =
      Math.max(2, Math.min(16, Runtime.getRuntime().availableProcessors()));

  /**
   * One of the connections to a DNode. The first has the index 0, and carries the DNode's status.
   */
  private record Link(String name, int index) {}

  private final WebSocketClient client;
  private final ScheduledExecutorScheduler timer =
      new ScheduledExecutorScheduler("rpc-timer", true);
  private final Map<Link, QNodeEnd> connections = new ConcurrentHashMap<>();
  private final String scheme;
  private final Optional<String> authorization;
  private final HeapBudget budget;
  private final UnresponsiveDNodes unresponsive = new UnresponsiveDNodes();
  private volatile Predicate<String> wanted = name -> true;
  private volatile Set<String> kept = Set.of();
  private long ticks;
  private volatile boolean closed;

  public RpcClient(Settings settings, HeapBudget budget) {
    this.budget = budget;
    QueuedThreadPool threads =
        new QueuedThreadPool(32 + 2 * Runtime.getRuntime().availableProcessors(), 2);
    threads.setName("rpc");
    threads.setDaemon(true);
    scheme = Tls.scheme(settings).equals("https") ? "wss://" : "ws://";
    authorization = Credentials.nodeAuthorization(settings);
    SslContextFactory.Client tls = new SslContextFactory.Client();
    tls.setEndpointIdentificationAlgorithm("HTTPS");
    Tls.clientContext(settings).ifPresent(tls::setSslContext);
    ClientConnector connector =
        new ClientConnector() {
          @Override
          protected EndPoint newEndPoint(
              SelectableChannel channel, ManagedSelector selector, SelectionKey key) {
            return new InlineEndPoint((SocketChannel) channel, selector, key, getScheduler());
          }
        };
    connector.setSelectors(MOST_LINKS);
    HttpClient http = new HttpClient(new HttpClientTransportOverHTTP(connector));
    http.setSslContextFactory(tls);
    http.setExecutor(threads);
    http.setScheduler(timer);
    http.setFollowRedirects(false);
    http.setConnectTimeout(Math.min(CONNECT_MILLIS, settings.get(Keys.MAX_QUERY_MILLIS)));
    client = new WebSocketClient(http);
    client.setIdleTimeout(RpcSocket.LONGEST_SILENCE);
    // No limit is needed here, because the DNode limits the size of a result by its own setting.
    client.setMaxBinaryMessageSize(Integer.MAX_VALUE);
    client.setInputBufferSize(32 << 10);
    LifeCycle.start(client);
    // This handler would hide a DNode's 401 behind an error about the WWW-Authenticate header.
    http.getProtocolHandlers().remove(WWWAuthenticationProtocolHandler.NAME);
    timer.schedule(this::tick, TICK);
  }

  /** Returns the service of this DNode. No connection is opened until it is given a query. */
  public ShardService dnode(String hostAndPort) {
    return (request, onReply) -> leastBusy(hostAndPort).query(request, onReply);
  }

  /** Only a DNode that answers gets further connections, and each is used once it has answered. */
  private QNodeEnd leastBusy(String name) {
    QNodeEnd best = connectionTo(new Link(name, 0));
    boolean answers = best.status() != null && isResponsive(name);
    for (int index = 1; answers && index < MOST_LINKS && best.calls() >= BUSY_CALLS; index++) {
      QNodeEnd further = probe(new Link(name, index));
      answers = further.status() != null && further.endReason() == null;
      if (answers && further.calls() < best.calls()) {
        best = further;
      }
    }
    return best;
  }

  /**
   * Returns false once the DNode's connection fails or it acknowledges nothing for 300 ms, and true
   * again when anything arrives from it.
   */
  public boolean isResponsive(String hostAndPort) {
    return !unresponsive.contains(hostAndPort);
  }

  /** Returns why the DNode is not responsive, or null if it is. */
  public @Nullable String failure(String hostAndPort) {
    return unresponsive.reason(hostAndPort);
  }

  /** Returns what the node at this address says of itself, or null if it has not said it yet. */
  public @Nullable DNodeStatus status(String hostAndPort) {
    QNodeEnd connection = connections.get(new Link(hostAndPort, 0));
    return connection == null ? null : connection.status();
  }

  /**
   * Keeps a connection open to each of these DNodes. The connection to any other is closed once its
   * queries have ended.
   */
  public void keepConnectedTo(Set<String> names) {
    Set<String> before = kept;
    kept = names;
    wanted = names::contains;
    connections.forEach((link, connection) -> connection.retire(!names.contains(link.name)));
    names.stream().filter(name -> !before.contains(name)).forEach(this::probe);
  }

  @Override
  public void close() {
    closed = true;
    keepConnectedTo(Set.of());
    connections.values().forEach(connection -> connection.end("the QNode is stopping"));
    LifeCycle.stop(client);
  }

  private QNodeEnd connectionTo(Link link) {
    QNodeEnd known = connections.get(link);
    if (known != null && known.endReason() == null) {
      return known;
    }
    QNodeEnd fresh = new QNodeEnd(link.name, unresponsive, budget);
    QNodeEnd chosen =
        connections.merge(link, fresh, (old, unused) -> old.endReason() == null ? old : fresh);
    if (chosen.equals(fresh)) {
      connect(link.name, fresh);
    }
    return chosen;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The last stage only handles the failure.
  private void connect(String name, QNodeEnd connection) {
    if (closed) {
      connection.end("the QNode is stopping");
      return;
    }
    try {
      ClientUpgradeRequest upgrade =
          new ClientUpgradeRequest(URI.create(scheme + name + FrameCodec.PATH));
      authorization.ifPresent(value -> upgrade.setHeader("Authorization", value));
      upgrade.setTimeout(CONNECT_MILLIS, TimeUnit.MILLISECONDS);
      client
          .connect(connection, upgrade)
          .exceptionally(
              failure -> {
                connection.onWebSocketError(failure);
                return null;
              });
    } catch (IOException | RuntimeException e) {
      connection.onWebSocketError(e);
    }
  }

  private void probe(String name) {
    probe(new Link(name, 0));
  }

  /** Returns the link's connection. A new one is asked for a sign of life. */
  private QNodeEnd probe(Link link) {
    QNodeEnd connection = connections.get(link);
    if (connection == null) {
      connection = connectionTo(link);
      connection.send(new Frame.Pulse());
    }
    return connection;
  }

  private void tick() {
    try {
      connections.values().removeIf(connection -> connection.endReason() != null);
      connections.values().forEach(QNodeEnd::tick);
      if (++ticks % TICKS_BETWEEN_PROBES == 0) {
        unresponsive.names().removeIf(wanted.negate());
        unresponsive.names().forEach(this::probe);
        kept.forEach(this::probe);
      }
    } finally {
      if (!closed) {
        timer.schedule(this::tick, TICK);
      }
    }
  }
}
