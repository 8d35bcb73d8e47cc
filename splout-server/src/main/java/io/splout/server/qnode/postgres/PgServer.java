package io.splout.server.qnode.postgres;

import io.splout.server.auth.Caller;
import io.splout.server.auth.Credentials;
import io.splout.server.http.HttpServer;
import io.splout.server.process.HeapBudget;
import io.splout.server.process.metrics.Metrics;
import io.splout.server.qnode.query.PgQueries;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/** Makes the connections of PostgreSQL's clients, and knows those that have logged in. */
public final class PgServer extends AbstractConnectionFactory {
  private static final String PROTOCOL = "postgresql";

  /** A client's first packet starts with its length, whose highest byte is zero. */
  private static final byte FIRST_BYTE = 0;

  /** The room that a Parse needs beside its SQL, for a name and the parameters' types. */
  private static final int PARSE_OVERHEAD = 1024;

  /** How many more connections may be logging in than may be logged in. */
  private static final int EXTRA_ARRIVALS = 100;

  /** The numbers that a client must give to cancel a session's query. */
  record CancelKey(int processId, int secret) {}

  private record Member(CancelKey key, PgConnection connection, Caller caller) {}

  final PgQueries queries;
  final Credentials credentials;
  final HeapBudget budget;
  final BooleanSupplier knowsTablespaces;
  final int maxMessageBytes;

  /** Null if the node has no keystore. */
  final @Nullable SslConnectionFactory tls;

  private final int maxSessions;
  private final int maxSessionsOfCustomer;
  private final SecureRandom random = new SecureRandom();
  private final Map<Integer, Member> sessions = new ConcurrentHashMap<>();
  private final AtomicInteger connections = new AtomicInteger();
  private final CountDownLatch drained = new CountDownLatch(1);
  private volatile boolean draining;

  private PgServer(
      PgQueries queries,
      BooleanSupplier knowsTablespaces,
      Credentials credentials,
      SslContextFactory.@Nullable Server keys,
      Settings settings,
      HeapBudget budget) {
    super(PROTOCOL);
    this.queries = queries;
    this.knowsTablespaces = knowsTablespaces;
    this.budget = budget;
    this.credentials = credentials;
    tls = keys == null ? null : new SslConnectionFactory(keys, PROTOCOL);
    maxSessions = settings.get(Keys.MAX_POSTGRES_CONNECTIONS);
    maxSessionsOfCustomer = settings.get(Keys.CUSTOMER_CONNECTIONS);
    long longestParse = (long) settings.get(Keys.MAX_SQL_BYTES) + PARSE_OVERHEAD;
    maxMessageBytes =
        (int) Math.min(1 << 29, Math.max(settings.get(Keys.MAX_BODY_BYTES), longestParse));
  }

  /**
   * Serves the protocol on the port of a server that has not started yet.
   *
   * @param knowsTablespaces tells whether the QNode has read the cluster's state
   */
  public static void addTo(
      HttpServer http,
      PgQueries queries,
      BooleanSupplier knowsTablespaces,
      Metrics metrics,
      Settings settings,
      HeapBudget budget) {
    PgServer server =
        new PgServer(queries, knowsTablespaces, http.users(), http.tls(), settings, budget);
    http.sharePort(FIRST_BYTE, server);
    http.beforeClose(server::drain);
    metrics.gauge(
        "postgres.connections", "PostgreSQL clients that are logged in", server.sessions::size);
  }

  @Override
  public Connection newConnection(Connector connector, EndPoint endPoint) {
    return configure(new PgConnection(this, connector, endPoint), connector, endPoint);
  }

  /**
   * Counts a new connection, and tells whether there is room for it. More fit than may log in, so
   * that a full server can still say that it is full, and still take requests to cancel.
   */
  boolean connectionOpened() {
    return connections.incrementAndGet() <= 2L * maxSessions + EXTRA_ARRIVALS;
  }

  void connectionClosed() {
    connections.decrementAndGet();
  }

  /** Gives a connection one of the places for sessions, or throws if none is free. */
  synchronized CancelKey join(PgConnection connection, Caller caller) {
    if (draining) {
      throw new PgError(SqlState.CANNOT_CONNECT_NOW, "the database system is shutting down");
    } else if (sessions.size() >= maxSessions) {
      throw new PgError(
          SqlState.TOO_MANY_CONNECTIONS,
          "sorry, too many clients already. Close some, or raise %s (%d)."
              .formatted(Keys.MAX_POSTGRES_CONNECTIONS.key(), maxSessions));
    } else if (caller.grant() != null && sessionsOf(caller) >= maxSessionsOfCustomer) {
      throw new PgError(
          SqlState.TOO_MANY_CONNECTIONS,
          "too many connections for this customer. Close some, or raise %s (%d)."
              .formatted(Keys.CUSTOMER_CONNECTIONS.key(), maxSessionsOfCustomer));
    }
    // The process id is random too, so a cancel that reaches another QNode finds no session.
    CancelKey key;
    do {
      key = new CancelKey(random.nextInt(1, Integer.MAX_VALUE), random.nextInt());
    } while (sessions.putIfAbsent(key.processId, new Member(key, connection, caller)) != null);
    return key;
  }

  private long sessionsOf(Caller customer) {
    return sessions.values().stream()
        .filter(member -> member.caller.name().equals(customer.name()))
        .count();
  }

  void leave(CancelKey key) {
    sessions.remove(key.processId);
    if (draining && sessions.isEmpty()) {
      drained.countDown();
    }
  }

  /** Does nothing if the key is wrong. The protocol never answers a request to cancel. */
  void cancel(CancelKey key) {
    Member member = sessions.get(key.processId);
    if (member != null && member.key.equals(key)) {
      member.connection.cancel();
    }
  }

  boolean isDraining() {
    return draining;
  }

  /** Ends each session once it has answered what it is working on. */
  private void drain(Duration timeout) {
    synchronized (this) {
      draining = true;
    }
    sessions.values().forEach(member -> member.connection.wake());
    try {
      if (!sessions.isEmpty() && !drained.await(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
        sessions.values().forEach(member -> member.connection.close());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
