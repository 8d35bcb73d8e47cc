package io.splout.server.http;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.util.BufferUtil;

/**
 * Hands each new connection to one of two protocols, by its first byte. Jetty's own detector would
 * hold a pooled buffer for each silent connection, and wake another thread to read that byte.
 */
final class FirstByteSwitch extends AbstractConnectionFactory {
  private final byte marker;
  private final ConnectionFactory marked;
  private final ConnectionFactory usual;

  FirstByteSwitch(byte marker, ConnectionFactory marked, ConnectionFactory usual) {
    super("first-byte");
    this.marker = marker;
    this.marked = marked;
    this.usual = usual;
  }

  @Override
  public Connection newConnection(Connector connector, EndPoint endPoint) {
    return configure(new Undecided(connector, endPoint), connector, endPoint);
  }

  private final class Undecided extends AbstractConnection.NonBlocking
      implements Connection.UpgradeFrom {
    private final Connector connector;
    private final ByteBuffer first = BufferUtil.allocate(1);

    Undecided(Connector connector, EndPoint endPoint) {
      super(endPoint, connector.getExecutor());
      this.connector = connector;
    }

    @Override
    public void onOpen() {
      super.onOpen();
      fillInterested();
    }

    @Override
    public void onFillable() {
      EndPoint endPoint = getEndPoint();
      try {
        int count = endPoint.fill(first);
        if (count > 0) {
          ConnectionFactory protocol = first.get(0) == marker ? marked : usual;
          endPoint.upgrade(protocol.newConnection(connector, endPoint));
        } else if (count == 0) {
          fillInterested();
        } else {
          endPoint.close();
        }
      } catch (IOException | RuntimeException e) {
        endPoint.close(e);
      }
    }

    @Override
    public ByteBuffer onUpgradeFrom() {
      return first;
    }
  }
}
