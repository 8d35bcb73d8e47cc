package io.splout.server.qnode;

import io.splout.client.QNodeConnection;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.qnode.admin.DNodeDetailsSource;
import io.splout.server.qnode.admin.UploadRelay;
import io.splout.server.qnode.admin.UploadRelay.Piece;
import io.splout.server.rpc.ShardId;
import io.splout.wire.DNodeDetails;
import io.splout.wire.DeployUpload.Receipt;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Makes a QNode's ordinary HTTP requests to DNodes, which ask for a status or relay an upload. Each
 * request carries the cluster secret. Queries do not travel this way. An upload may also be passed
 * to another QNode, with its client's token.
 */
final class DNodeHttpClient implements DNodeDetailsSource, UploadRelay {
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  /** This leaves the other QNode the time to wait for the DNode. */
  private static final Duration QNODE_TIMEOUT = TIMEOUT.multipliedBy(2);

  private final NodeConnections connections;

  DNodeHttpClient(NodeConnections connections) {
    this.connections = connections;
  }

  @Override
  public DNodeDetails details(String dnode) {
    try {
      return connections.toDNode(dnode, TIMEOUT).get("/status", DNodeDetails.class);
    } catch (SploutException e) {
      throw new SploutException(
          ErrorCode.UNAVAILABLE,
          "DNode " + dnode + " gives no status (" + e.code().wireName() + "). Check its log.",
          e);
    }
  }

  @Override
  public Receipt relayThrough(String qnode, @Nullable String token, String dnode, Piece piece) {
    ShardId shard = piece.file().shard();
    String path =
        "/api/deploy/%s/upload/%s/%s?dnode=%s&size=%s&offset=%s&direct=true"
            .formatted(
                shard.version(),
                shard.tablespace(),
                piece.file().name(),
                QNodeConnection.segment(dnode),
                piece.size(),
                piece.offset());
    return connections
        .toQNode(qnode, token, QNODE_TIMEOUT)
        .postBytes(path, piece.bytes().array(), Receipt.class);
  }

  @Override
  public Receipt relay(String dnode, Piece piece, boolean heldByPeer) {
    ShardId shard = piece.file().shard();
    String path =
        "/uploads/%s/%s/%s?size=%s&offset=%s&heldByPeer=%s"
            .formatted(
                shard.tablespace(),
                shard.version(),
                piece.file().name(),
                piece.size(),
                piece.offset(),
                heldByPeer);
    try {
      return connections
          .toDNode(dnode, TIMEOUT)
          .postBytes(path, piece.bytes().array(), Receipt.class);
    } catch (SploutException e) {
      throw new SploutException(
          e.code(),
          "DNode "
              + dnode
              + (e.code() == ErrorCode.UNAVAILABLE ? " gives no answer." : ": " + e.getMessage()),
          e);
    }
  }
}
