package io.splout.server.qnode;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.splout.client.QNodeConnection;
import io.splout.server.auth.Tls;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Keeps a QNode's HTTP connections to other nodes, and forgets each after a minute without use. */
final class NodeConnections {
  private record Key(String node, @Nullable String token, Duration timeout) {}

  private final @Nullable String clusterSecret;
  private final LoadingCache<Key, QNodeConnection> connections;

  NodeConnections(Settings settings) {
    String scheme = Tls.scheme(settings) + "://";
    clusterSecret = settings.get(Keys.CLUSTER_SECRET).orElse(null);
    connections =
        Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(1))
            .build(
                key ->
                    QNodeConnection.of(scheme + key.node(), key.token(), settings, key.timeout()));
  }

  /** Returns a connection whose requests carry the cluster secret. */
  QNodeConnection toDNode(String dnode, Duration timeout) {
    return connections.get(new Key(dnode, clusterSecret, timeout));
  }

  /** Returns a connection whose requests carry a client's token. */
  QNodeConnection toQNode(String qnode, @Nullable String token, Duration timeout) {
    return connections.get(new Key(qnode, token, timeout));
  }
}
