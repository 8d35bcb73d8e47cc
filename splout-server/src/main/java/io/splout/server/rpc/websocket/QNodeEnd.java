package io.splout.server.rpc.websocket;

import io.splout.error.ErrorCode;
import io.splout.server.process.HeapBudget;
import io.splout.server.rpc.DNodeStatus;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardService;
import io.splout.settings.Keys;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The QNode's end of one connection to a DNode.
 *
 * <p>The DNode acknowledges each message as soon as it has started the queries in it, so a slow
 * query delays no acknowledgement. Only a few messages may be unacknowledged at a time. A single
 * query therefore leaves at once, while under load queries collect in the {@link Outbox} and share
 * a write.
 */
public final class QNodeEnd extends RpcSocket {
  static final int MAX_CALLS = 8192;
  private static final int UNACKNOWLEDGED_MESSAGES = 2;
  private static final long MAX_UNSENT_BYTES = 16 << 20;
  private static final long HEARTBEAT_NANOS = LONGEST_SILENCE.toNanos() / 10;

  /**
   * How long to wait after a query's deadline for the DNode's own timeout error, which says more.
   */
  private static final long GRACE_MILLIS = 250;

  /**
   * A DNode is unresponsive after this many ticks without an acknowledgement. Ticks are counted
   * instead of time, so that a pause of this process is not blamed on the DNode.
   */
  private static final int SILENT_TICKS = 6;

  private static final Logger LOG = LoggerFactory.getLogger(QNodeEnd.class);

  private record Waiting(Consumer<ShardReply> onReply, long deadlineNanos) {}

  private final String name;
  private final Map<Integer, Waiting> waiting = new ConcurrentHashMap<>();
  private final AtomicInteger lastId = new AtomicInteger();
  private long lastHeartbeatNanos = System.nanoTime();
  private volatile boolean retired;
  private final UnresponsiveDNodes unresponsive;
  private volatile boolean heardSinceTick;
  private int silentTicks;
  private volatile @Nullable DNodeStatus status;

  QNodeEnd(String name, UnresponsiveDNodes unresponsive, HeapBudget budget) {
    super(UNACKNOWLEDGED_MESSAGES, budget);
    this.name = name;
    this.unresponsive = unresponsive;
  }

  ShardService.Call query(ShardRequest request, Consumer<ShardReply> onReply) {
    if (waiting.size() >= MAX_CALLS || outbox.queuedBytes() > MAX_UNSENT_BYTES) {
      onReply.accept(
          failure(ErrorCode.OVERLOADED, "has too many queries waiting. Try again shortly"));
      return ShardService.Call.FINISHED;
    }
    int id = lastId.incrementAndGet();
    ByteBuffer frame = FrameCodec.encode(new Frame.Query(id, request));
    if (frame.remaining() > FrameCodec.MAX_QUERY_BYTES) {
      onReply.accept(
          failure(
              ErrorCode.REQUEST_TOO_LARGE,
              "takes no query over " + FrameCodec.MAX_QUERY_BYTES + " bytes"));
      return ShardService.Call.FINISHED;
    }
    long deadline =
        System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(request.timeoutMillis() + GRACE_MILLIS);
    waiting.put(id, new Waiting(onReply, deadline));
    // This check follows the put, so that either this thread or ended() fails the call.
    String reason = endReason();
    if (reason == null) {
      outbox.add(frame);
    } else {
      ended(reason);
    }
    return () -> abandon(id, ErrorCode.CANCELLED, "was told to cancel the query");
  }

  @Override
  void receive(List<Frame> frames) {
    heardSinceTick = true;
    unresponsive.heard(name);
    for (Frame frame : frames) {
      if (frame instanceof Frame.Pulse) {
        outbox.grant();
      } else if (frame instanceof Frame.Status told) {
        status = told.status();
      } else if (frame instanceof Frame.CatalogAge age) {
        confirmCatalog(System.nanoTime() - age.nanos());
      }
    }
    for (Frame frame : frames) {
      if (frame instanceof Frame.Reply reply) {
        finish(reply.id(), reply.reply());
      }
    }
  }

  @Override
  void ended(String reason) {
    if (!retired) {
      unresponsive.lost(name, reason);
    }
    ShardReply failure = failure(ErrorCode.UNAVAILABLE, "cannot be reached: " + reason);
    waiting.keySet().forEach(id -> finish(id, failure));
  }

  /** Returns how many queries are waiting for their replies. */
  int calls() {
    return waiting.size();
  }

  /** Returns what the DNode last said of itself, or null if it has not answered yet. */
  @Nullable DNodeStatus status() {
    return status;
  }

  private void confirmCatalog(long nanos) {
    DNodeStatus known = status;
    if (known != null && known.catalog() != null) {
      status = known.withCatalog(known.catalog().confirmedAt(nanos));
    }
  }

  /** Sets whether the connection should close as soon as no call is waiting. */
  void retire(boolean retire) {
    retired = retire;
  }

  /**
   * Fails overdue calls, sends heartbeats and notices a silent DNode. One thread calls it at short
   * intervals, which is cheaper than a timer for each call.
   */
  void tick() {
    listen();
    long now = System.nanoTime();
    waiting.forEach(
        (id, call) -> {
          if (now - call.deadlineNanos() > 0) {
            abandon(
                id,
                ErrorCode.UNAVAILABLE,
                "did not answer in time (" + Keys.MAX_QUERY_MILLIS.key() + ")");
          }
        });
    if (retired && waiting.isEmpty()) {
      end("it has left the cluster");
    } else if (now - lastHeartbeatNanos > HEARTBEAT_NANOS) {
      lastHeartbeatNanos = now;
      send(new Frame.Pulse());
    }
  }

  private void listen() {
    boolean owesAnswer = outbox.credit() < UNACKNOWLEDGED_MESSAGES || outbox.queuedBytes() > 0;
    if (heardSinceTick || !owesAnswer) {
      if (heardSinceTick) {
        // A message may have arrived just as the last tick marked the DNode as unresponsive.
        unresponsive.heard(name);
      }
      heardSinceTick = false;
      silentTicks = 0;
    } else if (++silentTicks >= SILENT_TICKS) {
      unresponsive.silent(name);
    }
  }

  private void abandon(int id, ErrorCode code, String what) {
    if (waiting.containsKey(id)) {
      finish(id, failure(code, what));
      send(new Frame.Cancel(id));
    }
  }

  private void finish(int id, ShardReply reply) {
    Waiting call = waiting.remove(id);
    if (call != null) {
      try {
        call.onReply().accept(reply);
      } catch (RuntimeException e) {
        LOG.error("A reply from {} could not be delivered", name, e);
      }
    }
  }

  private ShardReply failure(ErrorCode code, String what) {
    return new ShardReply.Failure(code, "The DNode " + name + " " + what + ".");
  }
}
