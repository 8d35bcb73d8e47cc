package io.splout.server.qnode;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.splout.client.QNodeConnection;
import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.server.auth.Tls;
import io.splout.server.qnode.admin.DNodeDirectory;
import io.splout.server.qnode.admin.UploadRelay;
import io.splout.server.qnode.admin.UploadRelay.Piece;
import io.splout.server.rpc.ShardId;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import io.splout.wire.DNodeDetails;
import io.splout.wire.DeployUpload.Receipt;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Makes a QNode's ordinary HTTP requests to DNodes, which ask for a status or relay an upload. Each
 * request carries the cluster secret. Queries do not travel this way. An upload may also be passed
 * to another QNode, with its client's token.
 */
final class DNodeHttpClient implements DNodeDirectory, UploadRelay {
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  /** This leaves the other QNode the time to wait for the DNode. */
  private static final Duration QNODE_TIMEOUT = TIMEOUT.multipliedBy(2);

  private record Login(String qnode, @Nullable String token) {}

  private final LoadingCache<String, QNodeConnection> connections;
  private final LoadingCache<Login, QNodeConnection> qnodes;

  DNodeHttpClient(Settings settings) {
    String scheme = Tls.scheme(settings) + "://";
    String secret = settings.get(Keys.CLUSTER_SECRET).orElse(null);
    connections =
        Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(1))
            .build(dnode -> QNodeConnection.of(scheme + dnode, secret, settings, TIMEOUT));
    qnodes =
        Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(1))
            .build(
                to -> QNodeConnection.of(scheme + to.qnode(), to.token(), settings, QNODE_TIMEOUT));
  }

  @Override
  public DNodeDetails details(String dnode) {
    try {
      return connections.get(dnode).get("/status", DNodeDetails.class);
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
    return qnodes
        .get(new Login(qnode, token))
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
      return connections.get(dnode).postBytes(path, piece.bytes().array(), Receipt.class);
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
