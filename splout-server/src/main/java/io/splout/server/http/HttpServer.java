package io.splout.server.http;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.auth.BindAddress;
import io.splout.server.auth.Credentials;
import io.splout.server.auth.RequestGuard;
import io.splout.server.auth.Tls;
import io.splout.server.process.HeapBudget;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The HTTP server of a QNode or a DNode. Everything that the node serves goes through this one
 * port.
 */
public final class HttpServer implements AutoCloseable {
  static final int MAX_HEADER_BYTES = 64 << 10;
  private static final Logger LOG = LoggerFactory.getLogger(HttpServer.class);
  private static final int BLOCKING_THREADS = 8;
  private static final int BLOCKING_QUEUE = 256;

  private final String role;
  private final String advertisedHost;
  private final String scheme;
  private final Routes routes;
  private final RequestGuard guard;
  private final Server jetty;
  private final SslContextFactory.@Nullable Server tls;
  private final ServerConnector connector;
  private final ExecutorService blockingPool;
  private final List<Consumer<Duration>> drains = new CopyOnWriteArrayList<>();

  /**
   * Configures the server, without opening its port yet.
   *
   * @param role {@code qnode} or {@code dnode}, which appears in thread names and in the settings
   *     that errors name
   * @param port 0 for any free port
   */
  public HttpServer(
      String role, String host, int port, Settings settings, Routes routes, HeapBudget budget) {
    this.role = role.toLowerCase(Locale.ROOT);
    this.routes = routes;
    BindAddress.requireProtected(this.role, host, settings);
    advertisedHost = BindAddress.advertisedHost(this.role, host, settings);
    scheme = Tls.scheme(settings);
    guard = new RequestGuard(this.role, List.of(host, advertisedHost), settings);
    int selectors = Runtime.getRuntime().availableProcessors();
    QueuedThreadPool threads = new QueuedThreadPool(32 + 2 * selectors, 4);
    threads.setName(this.role + "-http");
    jetty = new Server(threads);

    tls = Tls.serverContext(settings).map(HttpServer::tlsFactory).orElse(null);
    HttpConfiguration http = new HttpConfiguration();
    http.setRequestHeaderSize(MAX_HEADER_BYTES);
    http.setSendServerVersion(false);
    // By default, Jetty caches each connection's headers. A proxy sends many customers' tokens over
    // one connection, and filling the cache with them costs more than it saves.
    http.setHeaderCacheSize(0);
    // Jetty also has a fixed cache of common headers, which must not change the case of a value.
    http.setHeaderCacheCaseSensitive(true);
    // Quick queries run on the selector threads, so there is one for each core.
    connector =
        new ServerConnector(jetty, 1, selectors, protocols(http, tls)) {
          @Override
          protected SocketChannelEndPoint newEndPoint(
              SocketChannel channel, ManagedSelector selector, SelectionKey key) {
            SocketChannelEndPoint endPoint =
                new InlineEndPoint(channel, selector, key, getScheduler());
            endPoint.setIdleTimeout(getIdleTimeout());
            return endPoint;
          }
        };
    connector.setHost(host);
    connector.setPort(port);
    connector.setAcceptQueueSize(1024);
    connector.setShutdownIdleTimeout(250);
    jetty.addConnector(connector);

    blockingPool = blockingPool(this.role + "-blocking");
    jetty.setHandler(
        new GracefulHandler(
            new Router(routes, guard, blockingPool, settings.get(Keys.MAX_BODY_BYTES), budget)));
    jetty.setErrorHandler(Responses::jettyError);
    jetty.setStopTimeout(settings.get(Keys.MAX_QUERY_MILLIS) + 1000L);
  }

  /** Opens the port, so that its number is known before the server starts to answer. */
  public void bind() {
    try {
      connector.open();
    } catch (IOException e) {
      throw new SploutException(
          ErrorCode.UNAVAILABLE,
          "Cannot listen on %s:%d (%s). Stop what uses that port, or change %s.port or %s.host."
              .formatted(
                  connector.getHost(),
                  connector.getPort(),
                  Objects.requireNonNullElse(e.getCause(), e),
                  role,
                  role),
          e);
    }
  }

  /** Opens the port, unless {@link #bind} has done so, and starts to answer requests. */
  public void start() {
    bind();
    try {
      jetty.start();
    } catch (Exception e) {
      throw new SploutException(ErrorCode.INTERNAL, "Cannot start the " + role + ": " + e, e);
    }
  }

  /** Returns the port in use. The server must be bound. */
  public int port() {
    return connector.getLocalPort();
  }

  /** Returns {@code host:port} as other machines reach it. The server must be bound. */
  public String name() {
    return HostPort.normalizeHost(advertisedHost) + ":" + port();
  }

  /** Returns the server's URL, which is its scheme and its {@link #name}. */
  public String url() {
    return scheme + "://" + name();
  }

  public Routes routes() {
    return routes;
  }

  /** Returns the credentials of users, which every protocol on the port shares. */
  public Credentials users() {
    return guard.users();
  }

  /** Returns the Jetty server, for a protocol that shares the port by upgrading a request. */
  public Server jetty() {
    return jetty;
  }

  /** Returns the port's TLS configuration, or null if it speaks in the clear. */
  public SslContextFactory.@Nullable Server tls() {
    return tls;
  }

  /**
   * Gives another protocol the connections that begin with this byte, which must be one that
   * neither HTTP nor TLS begins with. Call it before {@link #start}.
   */
  public void sharePort(byte firstByte, ConnectionFactory protocol) {
    ConnectionFactory usual = connector.getDefaultConnectionFactory();
    connector.addConnectionFactory(protocol);
    connector.addFirstConnectionFactory(new FirstByteSwitch(firstByte, protocol, usual));
  }

  /**
   * Registers a step that {@link #close} runs first, in which an upgraded protocol finishes its
   * work. The step is told how long it may take.
   */
  public void beforeClose(Consumer<Duration> drain) {
    drains.add(drain);
  }

  /** Refuses new requests, and gives those in flight as long as a query may take. */
  @Override
  public void close() {
    try {
      drains.forEach(drain -> drain.accept(Duration.ofMillis(jetty.getStopTimeout())));
      jetty.stop();
    } catch (Exception e) {
      LOG.warn("The {} stopped with requests still in flight", role, e);
    } finally {
      connector.close();
      blockingPool.shutdownNow();
    }
  }

  private static SslContextFactory.Server tlsFactory(SSLContext context) {
    SslContextFactory.Server tls = new SslContextFactory.Server();
    tls.setSslContext(context);
    return tls;
  }

  private static ConnectionFactory[] protocols(
      HttpConfiguration http, SslContextFactory.@Nullable Server tls) {
    if (tls == null) {
      return new ConnectionFactory[] {new HttpConnectionFactory(http)};
    }
    // RequestGuard checks the Host header. Jetty would refuse health checks sent by address.
    http.addCustomizer(new SecureRequestCustomizer(false));
    return AbstractConnectionFactory.getFactories(tls, new HttpConnectionFactory(http));
  }

  private static ExecutorService blockingPool(String name) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            BLOCKING_THREADS,
            BLOCKING_THREADS,
            1,
            TimeUnit.MINUTES,
            new ArrayBlockingQueue<>(BLOCKING_QUEUE),
            task -> new Thread(task, name));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
