package io.splout.cli;

import io.splout.client.QNodeConnection;
import io.splout.client.SploutClient;
import io.splout.client.Trust;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a command that talks to QNodes, as a picocli mixin. */
public final class QNodeOptions {
  @Option(
      names = {"-q", "--qnode"},
      paramLabel = "URL",
      split = ",",
      description =
          "The QNode, or several to fail over between. Default: from qnode.host and qnode.port.")
  private List<String> urls = new ArrayList<>();

  @Option(
      names = "--token",
      paramLabel = "TOKEN",
      description = "The access token. Default: SPLOUT_TOKEN, which other users cannot see.")
  private @Nullable String token;

  /** Whether {@code -q} was given. */
  public boolean given() {
    return !urls.isEmpty();
  }

  /** Returns the URLs given with {@code -q}, or else that of the QNode in the settings. */
  public List<String> urls(Settings settings) {
    return given() ? List.copyOf(urls) : List.of(QNodeConnection.urlOf(settings));
  }

  /** Returns a client whose timeouts are longer than the slowest query that the settings allow. */
  public SploutClient client(Settings settings) {
    return client(settings, token());
  }

  /** Returns such a client, which sends this token in place of the user's. */
  public SploutClient client(Settings settings, @Nullable String bearer) {
    Duration attempt = Duration.ofMillis(settings.get(Keys.MAX_QUERY_MILLIS)).plusSeconds(5);
    SploutClient.Builder client = SploutClient.builder(urls(settings));
    if (Trust.isConfigured(settings)) {
      client.sslContext(Trust.context(settings));
    }
    return client.token(bearer).attemptTimeout(attempt).timeout(attempt.plusMinutes(2)).build();
  }

  public @Nullable String token() {
    return token == null ? System.getenv("SPLOUT_TOKEN") : token;
  }
}
