package io.splout.server.rpc.websocket;

import io.splout.server.process.HeapBudget;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import org.eclipse.jetty.util.IteratingCallback;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.api.StatusCode;
import org.jspecify.annotations.Nullable;

/**
 * The queue of frames that one connection has yet to send. The thread that adds a frame also writes
 * it, unless a write is under way or the outbox is paused by {@link #hold}. Frames that collect
 * meanwhile leave together as one message. There is no writer thread and no timer, so a single
 * frame is sent without delay.
 */
final class Outbox {
  /** Frames are combined into one message up to this size. A larger frame is sent alone. */
  static final int BATCH_BYTES = 256 << 10;

  private final Queue<ByteBuffer> frames = new ArrayDeque<>();
  private final Writer writer = new Writer();
  private @Nullable Session session;
  private long credit;
  private boolean held;
  private boolean closing;
  private long queuedBytes;
  private long writingBytes;
  private final HeapBudget.Lease lease;

  /**
   * Makes an outbox that queues its frames until {@link #open} is called.
   *
   * @param credit how many messages may be sent before a {@link #grant} is needed
   */
  Outbox(long credit, HeapBudget budget) {
    this.credit = credit;
    lease = budget.lease();
  }

  void open(Session opened) {
    change(() -> session = opened);
  }

  void add(ByteBuffer frame) {
    change(
        () -> {
          frames.add(frame);
          queuedBytes += frame.remaining();
        });
  }

  /** Allows one more message to be sent. The peer grants this by acknowledging one. */
  void grant() {
    change(() -> credit++);
  }

  /** Pauses or resumes sending. Frames collect while it is paused. */
  void hold(boolean hold) {
    change(() -> held = hold);
  }

  void closeWhenEmpty() {
    change(() -> closing = true);
  }

  /** Drops the queued frames, because the connection has ended. */
  synchronized void discard() {
    frames.clear();
    queuedBytes = 0;
    lease.close();
  }

  synchronized long credit() {
    return credit;
  }

  synchronized long queuedBytes() {
    return queuedBytes;
  }

  private void change(Runnable change) {
    boolean ready;
    synchronized (this) {
      change.run();
      lease.record(queuedBytes + writingBytes);
      ready = isReady();
    }
    if (ready) {
      writer.iterate();
    }
  }

  private boolean isReady() {
    return session != null && !held && (frames.isEmpty() ? closing : credit > 0);
  }

  private ByteBuffer takeBatch() {
    int size = 0;
    int count = 0;
    for (ByteBuffer frame : frames) {
      if (count > 0 && size + frame.remaining() > BATCH_BYTES) {
        break;
      }
      size += frame.remaining();
      count++;
    }
    credit--;
    queuedBytes -= size;
    writingBytes = size;
    if (count == 1) {
      return frames.remove();
    }
    ByteBuffer batch = ByteBuffer.allocate(size);
    while (batch.hasRemaining()) {
      batch.put(frames.remove());
    }
    return batch.flip();
  }

  /** Runs one write at a time, in a loop rather than by recursion. */
  private final class Writer extends IteratingCallback {
    @Override
    protected Action process() {
      Session target;
      ByteBuffer batch;
      synchronized (Outbox.this) {
        writingBytes = 0;
        lease.record(queuedBytes);
        if (!isReady()) {
          return Action.IDLE;
        }
        target = Objects.requireNonNull(session);
        batch = frames.isEmpty() ? null : takeBatch();
      }
      if (batch == null) {
        target.close(StatusCode.SHUTDOWN, "the node is stopping", Callback.NOOP);
        return Action.SUCCEEDED;
      }
      target.sendBinary(
          batch,
          Callback.from(
              this::succeeded,
              failure -> {
                target.disconnect();
                failed(failure);
              }));
      return Action.SCHEDULED;
    }
  }
}
