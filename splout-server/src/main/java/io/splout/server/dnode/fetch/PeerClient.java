package io.splout.server.dnode.fetch;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.splout.server.auth.Credentials;
import io.splout.server.auth.Tls;
import io.splout.server.rpc.ShardId;
import io.splout.settings.Settings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;

/** Downloads shard files from other DNodes over HTTP. */
public final class PeerClient {
  public static final String ROUTE = "/shards/{cluster}/{tablespace}/{version}/{file}";

  /** The response header with the checksum that the file had when the peer received it. */
  public static final String CHECKSUM_HEADER = "Splout-Sha256";

  private static final int TIMEOUT_MILLIS = 10_000;

  /** A peer is waited for less long when an upload can take its place. */
  private static final int TIMEOUT_BEFORE_UPLOAD_MILLIS = 4000;

  private final Cache<String, Boolean> silent =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(30)).build();

  private final String scheme;
  private final Optional<String> authorization;
  private final Optional<SSLSocketFactory> tls;

  PeerClient(Settings settings) {
    scheme = Tls.scheme(settings);
    authorization = Credentials.nodeAuthorization(settings);
    tls = Tls.clientContext(settings).map(SSLContext::getSocketFactory);
  }

  /** Returns whether the peer has lately given no answer. */
  boolean isSilent(String peer) {
    return silent.getIfPresent(peer) != null;
  }

  /** Remembers the peer as silent if the failure is the network's, and returns whether it is. */
  boolean noteIfSilent(String peer, IOException failure) {
    boolean isSilent =
        failure instanceof SocketTimeoutException
            || failure instanceof SocketException
            || failure.getCause() instanceof TimeoutException;
    if (isSilent) {
      silent.put(peer, true);
    }
    return isSilent;
  }

  InputStream open(String peer, FetchTask task, Consumer<String> onChecksum) throws IOException {
    ShardId id = task.id();
    int timeout = task.mayBeUploaded() ? TIMEOUT_BEFORE_UPLOAD_MILLIS : TIMEOUT_MILLIS;
    URI uri =
        URI.create(
            "%s://%s/shards/%s/%s/%s/%s"
                .formatted(
                    scheme, peer, task.clusterId(), id.tablespace(), id.version(), id.fileName()));
    // HttpURLConnection is used because its timeout also applies while the body is read, which is
    // not so for the JDK's newer HttpClient.
    HttpURLConnection http = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
    http.setConnectTimeout(timeout);
    http.setReadTimeout(timeout);
    http.setInstanceFollowRedirects(false);
    authorization.ifPresent(value -> http.setRequestProperty("Authorization", value));
    if (http instanceof HttpsURLConnection https) {
      tls.ifPresent(https::setSSLSocketFactory);
    }
    int status = http.getResponseCode();
    silent.invalidate(peer);
    String checksum = http.getHeaderField(CHECKSUM_HEADER);
    if (status != HttpURLConnection.HTTP_OK || checksum == null) {
      http.disconnect();
      throw status == HttpURLConnection.HTTP_NOT_FOUND
          ? new FileNotFoundException("it has no copy")
          : new IOException("it answered HTTP " + status);
    }
    onChecksum.accept(checksum);
    return http.getInputStream();
  }
}
