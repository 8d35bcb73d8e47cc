package io.splout.server.rpc.websocket;

import io.splout.error.ErrorCode;
import io.splout.server.process.HeapBudget;
import io.splout.server.rpc.DNodeStatus;
import io.splout.server.rpc.KnownCatalog;
import io.splout.server.rpc.ShardReply;
import io.splout.server.rpc.ShardRequest;
import io.splout.server.rpc.ShardService;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The DNode's end of one connection from a QNode. It pauses its {@link Outbox} while it starts the
 * queries of a message, so that the replies which are ready at once leave in the same write as the
 * acknowledgement.
 */
public final class DNodeEnd extends RpcSocket {
  /** When more than this is waiting to be sent, a further result is replaced by a short refusal. */
  private static final long MAX_UNSENT_BYTES = 64 << 20;

  private final ShardService shards;
  private final HeapBudget budget;
  private final Map<Integer, ShardService.Call> running = new ConcurrentHashMap<>();
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private final Consumer<DNodeEnd> onEnd;
  private final Supplier<DNodeStatus> status;
  private @Nullable DNodeStatus lastSent;
  private volatile boolean draining;

  DNodeEnd(
      ShardService shards,
      Supplier<DNodeStatus> status,
      HeapBudget budget,
      Consumer<DNodeEnd> onEnd) {
    super(Long.MAX_VALUE, budget);
    this.shards = shards;
    this.status = status;
    this.budget = budget;
    this.onEnd = onEnd;
  }

  @Override
  void receive(List<Frame> frames) {
    outbox.hold(true);
    boolean statusIsDue = lastSent == null;
    for (Frame frame : frames) {
      if (frame instanceof Frame.Query query) {
        start(query.id(), query.request());
      } else if (frame instanceof Frame.Cancel cancel) {
        running.getOrDefault(cancel.id(), ShardService.Call.FINISHED).cancel();
      } else if (frame instanceof Frame.Pulse) {
        statusIsDue = true;
      }
    }
    if (statusIsDue) {
      sendStatus();
    }
    send(new Frame.Pulse());
    outbox.hold(false);
  }

  @Override
  void ended(String reason) {
    running.values().forEach(ShardService.Call::cancel);
    onEnd.accept(this);
    closed.complete(true);
  }

  /** Refuses new queries, and closes the connection once the running ones are answered. */
  CompletableFuture<Boolean> drain() {
    draining = true;
    closeIfDrained();
    return closed;
  }

  /** Sends the whole status only if it has changed, because it lists every tablespace. */
  private void sendStatus() {
    DNodeStatus now = status.get();
    KnownCatalog catalog = now.catalog();
    KnownCatalog before = lastSent == null ? null : lastSent.catalog();
    if (catalog != null
        && before != null
        && before.confirmedAt(catalog.confirmedNanos()).equals(catalog)) {
      send(new Frame.CatalogAge(System.nanoTime() - catalog.confirmedNanos()));
    } else {
      send(new Frame.Status(now));
    }
    lastSent = now;
  }

  private void start(int id, ShardRequest request) {
    // The entry is added first, because the reply that removes it may come before query() returns.
    running.put(id, ShardService.Call.FINISHED);
    if (draining) {
      reply(id, new ShardReply.Failure(ErrorCode.UNAVAILABLE, "The DNode is stopping."));
      return;
    }
    ShardService.Call call = shards.query(request, reply -> reply(id, reply));
    if (running.replace(id, call) != null && endReason() != null) {
      call.cancel();
    }
  }

  private void reply(int id, ShardReply reply) {
    if (endReason() == null) {
      boolean full =
          reply instanceof ShardReply.Rows rows
              && (outbox.queuedBytes() > MAX_UNSENT_BYTES
                  || !budget.hasRoomFor(rows.rows().remaining()));
      send(
          new Frame.Reply(
              id,
              full
                  ? new ShardReply.Failure(
                      ErrorCode.OVERLOADED,
                      "The DNode has too many results waiting to be sent. Try again shortly.")
                  : reply));
    }
    running.remove(id);
    closeIfDrained();
  }

  private void closeIfDrained() {
    if (draining && running.isEmpty()) {
      outbox.closeWhenEmpty();
    }
  }
}
