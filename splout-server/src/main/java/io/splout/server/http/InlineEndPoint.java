package io.splout.server.http;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable;
import org.eclipse.jetty.util.thread.Scheduler;
import org.eclipse.jetty.websocket.core.WebSocketConnection;

/**
 * A socket whose WebSocket messages are handled on the thread that noticed them. Jetty assumes that
 * a WebSocket's listener may block, and so wakes another thread for every read. Ours never block.
 */
public final class InlineEndPoint extends SocketChannelEndPoint {
  /** A sender that never pauses must not keep the thread from its other sockets. */
  private static final int READS_IN_A_TURN = 8;

  private int readsLeft = READS_IN_A_TURN;

  public InlineEndPoint(
      SocketChannel channel, ManagedSelector selector, SelectionKey key, Scheduler scheduler) {
    super(channel, selector, key, scheduler);
  }

  /** Pretends that nothing has arrived once a turn is over. The selector then reports the rest. */
  @Override
  public int fill(ByteBuffer buffer) throws IOException {
    return getConnection() instanceof WebSocketConnection && readsLeft-- <= 0
        ? 0
        : super.fill(buffer);
  }

  @Override
  public void fillInterested(Callback callback) {
    readsLeft = READS_IN_A_TURN;
    super.fillInterested(
        getConnection() instanceof WebSocketConnection
            ? Callback.from(
                Invocable.InvocationType.NON_BLOCKING, callback::succeeded, callback::failed)
            : callback);
  }
}
