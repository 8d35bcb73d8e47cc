package io.splout.client;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import io.splout.wire.DeployRequest;
import io.splout.wire.DeployStarted;
import io.splout.wire.DeployStatus;
import io.splout.wire.Outcome;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Queries and deploys through whichever of a cluster's QNodes answers. Every failure is a {@link
 * SploutException}. Build one and share it between threads: it holds the open connections.
 */
public final class SploutClient {
  private final Failover qnodes;
  private final DeployWatch deploys;
  private final Duration deployPatience;

  private SploutClient(Failover qnodes, Duration deployPatience) {
    this.qnodes = qnodes;
    this.deployPatience = deployPatience;
    this.deploys = new DeployWatch(qnodes, deployPatience);
  }

  /** Takes URLs such as {@code http://localhost:4412}, in order of preference. */
  public static Builder builder(String... urls) {
    return builder(List.of(urls));
  }

  public static Builder builder(List<String> urls) {
    if (urls.isEmpty()) {
      throw SploutException.usage("Give at least one QNode's URL, such as http://localhost:4412.");
    }
    return new Builder(List.copyOf(urls));
  }

  public Result query(Query query) {
    return qnodes.read(qnode -> qnode.post(query.path(), query.body(), SqlAnswer.class)).result();
  }

  /**
   * Switches to all the tablespaces at once, and returns when a QNode answers from the new version.
   * A deploy that fails or is cancelled throws with the code {@code CONFLICT}. One that the
   * comparison with the live version refuses throws {@code DEPLOY_REFUSED}: see {@link
   * DeployRequest#forced}.
   */
  public DeployStatus deploy(List<DeployRequest> tablespaces, Consumer<DeployStatus> onProgress) {
    return awaitDeploy(startDeploy(tablespaces), onProgress);
  }

  /** Returns the new version's number, without waiting for its shards. */
  public long startDeploy(List<DeployRequest> tablespaces) {
    return post("/api/deploy", tablespaces, DeployStarted.class).version();
  }

  /**
   * Waits as {@link #deploy} does. {@code onProgress} gets the status at each poll while the deploy
   * runs.
   */
  public DeployStatus awaitDeploy(long version, Consumer<DeployStatus> onProgress) {
    return deploys.await(version, onProgress);
  }

  /**
   * Waits for a deploy whose requests set {@code upload}. Meanwhile it sends the shards that the
   * DNodes cannot get, and the result's message says why. If one cannot be sent, it cancels the
   * deploy and throws.
   */
  public DeployStatus awaitDeploy(
      long version, ShardFiles files, Consumer<DeployStatus> onProgress) {
    try (Uploader uploader = new Uploader(qnodes, version, files, deployPatience)) {
      DeployStatus ended =
          deploys.await(
              version,
              status -> {
                SploutException failure = uploader.failure();
                // A cancel that loses leaves the next poll to tell how the deploy ended.
                if (failure != null && cancelDeploy(version).succeeded()) {
                  throw new SploutException(
                      ErrorCode.CONFLICT,
                      "Deploy %d changed nothing. %s".formatted(version, failure.getMessage()),
                      failure);
                }
                uploader.follow(status);
                onProgress.accept(status);
              });
      return uploader.explain(ended);
    }
  }

  /** The outcome says whether the cancel won, or how the deploy had ended. */
  public Outcome cancelDeploy(long version) {
    return post("/api/canceldeployment?version=" + version, List.of(), Outcome.class);
  }

  /** Reads any path of the API, which begins with a slash and is already escaped. */
  public <T> T get(String path, Class<T> type) {
    return qnodes.read(qnode -> qnode.get(path, type));
  }

  /** Asks for a change. A request that may have arrived is never sent again. */
  public <T> T post(String path, Object body, Class<T> type) {
    return qnodes.change(qnode -> qnode.post(path, body, type));
  }

  /** A client's options. */
  public static final class Builder {
    private final List<String> urls;
    private @Nullable String token;
    private @Nullable SSLContext sslContext;
    private Duration timeout = Duration.ofSeconds(60);
    private Duration attemptTimeout = Duration.ofSeconds(20);
    private Duration connectTimeout = QNodeConnection.CONNECT_TIMEOUT;
    private Duration avoidFor = Duration.ofSeconds(10);
    private Duration deployPatience = Duration.ofMinutes(2);

    private Builder(List<String> urls) {
      this.urls = urls;
    }

    public Builder token(@Nullable String token) {
      this.token = token;
      return this;
    }

    /** Sets the certificates that HTTPS trusts, in place of the JVM's. See {@link Trust}. */
    public Builder sslContext(SSLContext sslContext) {
      this.sslContext = sslContext;
      return this;
    }

    /** The deadline of one request, over all the QNodes that it tries. */
    public Builder timeout(Duration timeout) {
      this.timeout = positive(timeout);
      return this;
    }

    /**
     * How long to wait for one QNode's answer while there is another to try. The client moves on
     * sooner from a QNode that is frozen.
     */
    public Builder attemptTimeout(Duration attemptTimeout) {
      this.attemptTimeout = positive(attemptTimeout);
      return this;
    }

    public Builder connectTimeout(Duration connectTimeout) {
      this.connectTimeout = positive(connectTimeout);
      return this;
    }

    /** How long a QNode that failed is tried last. */
    public Builder avoidFor(Duration avoidFor) {
      this.avoidFor = positive(avoidFor);
      return this;
    }

    /**
     * How long the wait for a deploy goes on while no QNode answers. An upload to a DNode that
     * cannot be reached is tried for this long too, but for 30 seconds at most.
     */
    public Builder deployPatience(Duration deployPatience) {
      this.deployPatience = positive(deployPatience);
      return this;
    }

    public SploutClient build() {
      HttpClient http = QNodeConnection.http(urls, sslContext, connectTimeout);
      List<QNodeConnection> connections =
          urls.stream().map(url -> new QNodeConnection(url, token, http, timeout)).toList();
      return new SploutClient(
          new Failover(connections, timeout, attemptTimeout, avoidFor), deployPatience);
    }

    private static Duration positive(Duration duration) {
      if (duration.toMillis() < 1) {
        throw SploutException.usage(
            "A client's time limit must be 1 ms or more, not " + duration + ".");
      }
      return duration;
    }
  }
}
