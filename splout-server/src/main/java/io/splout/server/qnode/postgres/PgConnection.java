package io.splout.server.qnode.postgres;

import io.splout.error.SploutException;
import io.splout.server.auth.CustomerGrant;
import io.splout.server.qnode.postgres.session.Login;
import io.splout.server.qnode.postgres.session.Session;
import io.splout.server.qnode.postgres.wire.Inbox;
import io.splout.server.qnode.postgres.wire.Message;
import io.splout.server.qnode.postgres.wire.Outbox;
import io.splout.server.qnode.postgres.wire.Replies;
import io.splout.server.qnode.query.PgErrors;
import io.splout.server.sql.postgres.value.PgError;
import io.splout.server.sql.postgres.value.SqlState;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves one client's bytes, without ever blocking. Whatever happens to the connection, on any
 * thread, sets a flag and calls {@link #wake}. The first thread to do so works until nothing is
 * left to do, and the others return at once. So a quick query is read, run and answered on the
 * selector's thread, and all state that is not volatile belongs to the thread at work.
 */
final class PgConnection extends AbstractConnection.NonBlocking implements Connection.UpgradeTo {
  private static final Logger LOG = LoggerFactory.getLogger(PgConnection.class);
  private static final Duration TIME_TO_LOG_IN = Duration.ofSeconds(10);
  private static final Duration TIME_TO_HANG_UP = Duration.ofSeconds(2);

  /** A timer does not follow changes to the clock, so a token's end is checked this often. */
  private static final Duration LONGEST_TOKEN_TIMER = Duration.ofMinutes(1);

  /** While a query runs, this much is read ahead, in order to notice if the client hangs up. */
  private static final int READ_AHEAD_BYTES = 64 << 10;

  /** How many steps a connection may take before it lets its thread serve others. */
  private static final int STEPS_OF_A_TURN = 256;

  private static final int STEPS_OF_A_CHUNK = STEPS_OF_A_TURN / 4;

  private enum Phase {
    STARTING,
    /** The client is being told to start its TLS handshake. */
    UPGRADING,
    SERVING,
    /** The last bytes are being sent. */
    ENDING,
    /**
     * All is sent, and what arrives is dropped. To close with bytes unread would reset the
     * connection, and the client might lose the error that tells it why.
     */
    LINGERING,
    CLOSED
  }

  private final PgServer server;
  private final Connector connector;
  private final Inbox in;
  private final Outbox out;
  private final AtomicInteger wakes = new AtomicInteger();
  private final Callback afterWrite =
      Callback.from(InvocationType.NON_BLOCKING, this::written, this::abort);

  private volatile boolean readable;
  private volatile boolean writing;
  private volatile boolean cancelRequested;
  private volatile boolean tokenTimerFired;
  private volatile boolean closed;

  /** Whether the client has sent part of a message, and nothing but the rest is awaited. */
  private volatile boolean midMessage;

  private Phase phase = Phase.STARTING;
  private @Nullable Startup startup;
  private @Nullable Session session;
  private PgServer.@Nullable CancelKey key;
  private Scheduler.@Nullable Task deadline;

  /** When the client's token expires, or null if it never does. */
  private @Nullable Instant tokenEnd;

  private boolean awaitsReadable;
  private boolean mayHaveMore = true;

  /** Whether the outbox is being sent. Nothing is added to it meanwhile. */
  private boolean sending;

  private int stepsLeft;

  PgConnection(PgServer server, Connector connector, EndPoint endPoint) {
    super(endPoint, connector.getExecutor());
    this.server = server;
    this.connector = connector;
    in = new Inbox(server.budget);
    out = new Outbox(server.budget);
    startup = new Startup(server, in, out, endPoint instanceof SslConnection.SslEndPoint);
  }

  @Override
  public void onUpgradeTo(ByteBuffer first) {
    in.received(in.room().put(first).position());
  }

  @Override
  public void onOpen() {
    super.onOpen();
    closeAfter(TIME_TO_LOG_IN);
    if (!server.connectionOpened()) {
      close();
    }
    wake();
  }

  @Override
  public void onFillable() {
    readable = true;
    wake();
  }

  @Override
  public void onFillInterestedFailed(Throwable cause) {
    abort(cause);
  }

  /** A pool's connections may be idle for ever, but not one that has stalled holding a buffer. */
  @Override
  public boolean onIdleExpired(TimeoutException timeout) {
    if (writing || midMessage || server.isDraining()) {
      abort(timeout);
    }
    return false;
  }

  @Override
  public void onClose(@Nullable Throwable cause) {
    super.onClose(cause);
    closed = true;
    wake();
  }

  void cancel() {
    cancelRequested = true;
    wake();
  }

  void wake() {
    if (wakes.getAndIncrement() == 0) {
      takeTurn();
    }
  }

  private void takeTurn() {
    stepsLeft = STEPS_OF_A_TURN;
    int handled;
    do {
      handled = wakes.get();
      try {
        while (step()) {
          if (--stepsLeft <= 0) {
            // The count of wakes stays above zero, so no other thread starts work meanwhile.
            getExecutor().execute(this::takeTurn);
            return;
          }
        }
      } catch (IOException | RejectedExecutionException e) {
        release();
        abort(e);
      } catch (RuntimeException | OutOfMemoryError e) {
        LOG.warn("Closing a PostgreSQL connection that cannot go on", e);
        release();
        abort(e);
      }
    } while (wakes.addAndGet(-handled) != 0);
  }

  /** Does one piece of work, and tells whether there may be more. */
  private boolean step() throws IOException {
    if (closed || phase == Phase.CLOSED) {
      release();
      return false;
    } else if (writing) {
      return false;
    } else if (sending || out.isDue()) {
      send();
      return true;
    }
    try {
      return switch (phase) {
        case STARTING -> start() || sendRest() || receive();
        case SERVING -> serve(Objects.requireNonNull(session));
        case UPGRADING -> sendRest() || upgrade();
        case ENDING -> sendRest() || linger();
        case LINGERING, CLOSED -> {
          in.clear();
          yield receive();
        }
      };
    } catch (SploutException e) {
      new Replies(out).fatal(PgErrors.of(e));
      phase = Phase.ENDING;
      return true;
    }
  }

  private boolean start() {
    Startup.Outcome outcome = Objects.requireNonNull(startup).step();
    if (outcome instanceof Startup.Admitted client) {
      key = server.join(this, client.caller());
      Login login =
          new Login(client.caller(), client.database(), client.settings(), key.processId());
      session = new Session(login, server.queries, server.budget, out, this::wake);
      Replies replies = new Replies(out);
      replies.authenticationOk();
      replies.backendKeyData(key.processId(), key.secret());
      session.greet();
      startup = null;
      cancelDeadline();
      CustomerGrant grant = client.caller().grant();
      if (grant != null) {
        tokenEnd = grant.expires();
        wakeAt(tokenEnd);
      }
      phase = Phase.SERVING;
    } else if (outcome == Startup.Next.START_TLS) {
      phase = Phase.UPGRADING;
    } else if (outcome == Startup.Next.CLOSE) {
      phase = Phase.ENDING;
    }
    return outcome != Startup.Next.AWAIT_BYTES;
  }

  private boolean serve(Session serving) throws IOException {
    if (tokenEnd != null) {
      requireLiveToken(tokenEnd);
    }
    if (cancelRequested) {
      cancelRequested = false;
      serving.cancel();
      return true;
    } else if (serving.isWaiting()) {
      return in.size() < READ_AHEAD_BYTES && receive();
    } else if (serving.isBusy()) {
      serving.resume();
      return true;
    }
    boolean draining = server.isDraining();
    Message message =
        draining && serving.isReady()
            ? null
            : in.next(server.maxMessageBytes, " Send less, or raise qnode.max.body.bytes.");
    if (message == null && draining) {
      throw new PgError(
          SqlState.ADMIN_SHUTDOWN, "terminating connection because the QNode is shutting down");
    } else if (message == null) {
      setMidMessage(in.size() > 0);
      return sendRest() || receive();
    }
    setMidMessage(false);
    if (message.type() == 'X') {
      phase = Phase.ENDING;
    } else {
      serving.handle(message);
    }
    return true;
  }

  /** Ends the connection once its token has expired, whatever the session is doing. */
  private void requireLiveToken(Instant end) {
    if (!Instant.now().isBefore(end)) {
      throw new PgError(
          SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
          "terminating connection because its token expired at %s. Connect with a new one."
              .formatted(end));
    } else if (tokenTimerFired) {
      tokenTimerFired = false;
      wakeAt(end);
    }
  }

  private void wakeAt(Instant end) {
    Duration left = Duration.between(Instant.now(), end).plusMillis(1);
    Runnable fire =
        () -> {
          tokenTimerFired = true;
          wake();
        };
    deadline =
        connector
            .getScheduler()
            .schedule(fire, left.compareTo(LONGEST_TOKEN_TIMER) < 0 ? left : LONGEST_TOKEN_TIMER);
  }

  private void setMidMessage(boolean value) {
    if (midMessage != value) {
      midMessage = value;
    }
  }

  /** Reads once if bytes may be there, and otherwise asks to be told when they are. */
  private boolean receive() throws IOException {
    if (readable) {
      readable = false;
      awaitsReadable = false;
      mayHaveMore = true;
    }
    if (!mayHaveMore) {
      in.trim();
      if (!awaitsReadable) {
        awaitsReadable = true;
        fillInterested();
      }
      return false;
    }
    // Jetty takes the bytes between a buffer's position and its limit for data, and adds to them.
    ByteBuffer room = in.room().limit(0);
    int count = getEndPoint().fill(room);
    if (count < 0) {
      release();
      close();
      return false;
    }
    in.received(count);
    mayHaveMore = count == room.capacity();
    return true;
  }

  /** Starts to send what the outbox holds, and tells whether it held anything. */
  private boolean sendRest() {
    if (out.isEmpty()) {
      return false;
    }
    send();
    return true;
  }

  private void send() {
    ByteBuffer piece = out.take();
    sending = piece != null;
    if (piece != null) {
      stepsLeft -= out.isFull() ? STEPS_OF_A_CHUNK : 0;
      writing = true;
      getEndPoint().write(afterWrite, piece);
    }
  }

  private void written() {
    writing = false;
    wake();
  }

  /** A new connection of this class takes over, on the decrypted bytes. */
  private boolean upgrade() {
    release();
    getEndPoint()
        .upgrade(Objects.requireNonNull(server.tls).newConnection(connector, getEndPoint()));
    return false;
  }

  private boolean linger() {
    endSession();
    phase = Phase.LINGERING;
    closeAfter(TIME_TO_HANG_UP);
    getEndPoint().shutdownOutput();
    return true;
  }

  private void abort(Throwable cause) {
    getEndPoint().close(cause);
  }

  private void closeAfter(Duration time) {
    cancelDeadline();
    deadline = connector.getScheduler().schedule(this::close, time);
  }

  private void cancelDeadline() {
    if (deadline != null) {
      deadline.cancel();
      deadline = null;
    }
  }

  private void endSession() {
    if (session != null) {
      session.close();
      session = null;
    }
    if (key != null) {
      server.leave(key);
      key = null;
    }
  }

  private void release() {
    if (phase != Phase.CLOSED) {
      phase = Phase.CLOSED;
      cancelDeadline();
      endSession();
      in.close();
      out.close();
      server.connectionClosed();
    }
  }
}
