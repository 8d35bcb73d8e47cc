package io.splout.server.http;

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
  public InlineEndPoint(
      SocketChannel channel, ManagedSelector selector, SelectionKey key, Scheduler scheduler) {
    super(channel, selector, key, scheduler);
  }

  @Override
  public void fillInterested(Callback callback) {
    super.fillInterested(
        getConnection() instanceof WebSocketConnection
            ? Callback.from(
                Invocable.InvocationType.NON_BLOCKING, callback::succeeded, callback::failed)
            : callback);
  }
}
