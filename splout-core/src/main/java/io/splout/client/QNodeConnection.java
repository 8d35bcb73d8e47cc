package io.splout.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.splout.error.ErrorCode;
import io.splout.error.NothingChangedException;
import io.splout.error.SploutException;
import io.splout.json.Json;
import io.splout.settings.Keys;
import io.splout.settings.Settings;
import io.splout.wire.ResponseHeaders;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * Sends HTTP requests to one QNode, and reads its JSON answers. Every failure is a {@link
 * SploutException}. Threads may share it.
 */
public final class QNodeConnection {
  static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(2);

  /** The server limits a value's size. Jackson's own limit is below the largest BLOB's base64. */
  private static final ObjectMapper ANSWERS =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private final String url;
  private final @Nullable String token;
  private final HttpClient http;
  private final Duration timeout;
  private final List<String> spares;
  private final Runnable onStale;

  /** Takes a URL such as {@code http://localhost:4412}, and waits two minutes for each answer. */
  public QNodeConnection(String url) {
    this(url, ANSWER_TIMEOUT);
  }

  public QNodeConnection(String url, Duration timeout) {
    this(url, null, http(List.of(url), null, CONNECT_TIMEOUT), timeout);
  }

  QNodeConnection(String url, @Nullable String token, HttpClient http, Duration timeout) {
    this.url = checkedUrl(url);
    this.token = token == null || token.isBlank() ? null : token.strip();
    this.http = http;
    this.timeout = timeout;
    this.spares = List.of();
    this.onStale = () -> {};
    // The JDK's own refusal of a header would quote the token.
    if (this.token != null && !this.token.matches("[ -~]+")) {
      throw SploutException.usage("A token must be one line of printable ASCII.");
    }
  }

  /**
   * Returns a connection that sends the token, and trusts the certificates that the settings name.
   * It owns threads, so keep it and reuse it.
   */
  public static QNodeConnection of(
      String url, @Nullable String token, Settings settings, Duration timeout) {
    SSLContext tls = Trust.isConfigured(settings) ? Trust.context(settings) : null;
    return new QNodeConnection(url, token, http(List.of(url), tls, CONNECT_TIMEOUT), timeout);
  }

  static HttpClient http(List<String> urls, @Nullable SSLContext tls, Duration connectTimeout) {
    HttpClient.Builder http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(connectTimeout)
            .executor(Executors.newCachedThreadPool(QNodeConnection::daemon));
    if (urls.stream().allMatch(url -> url.startsWith("http://"))) {
      // The client would otherwise load every cipher and certificate, which takes longer than the
      // rest of a command.
      SSLContext unusable = new SSLContext(null, null, "none") {};
      return http.sslContext(unusable).sslParameters(new SSLParameters()).build();
    }
    return (tls == null ? http : http.sslContext(tls)).build();
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "splout-client");
    thread.setDaemon(true);
    return thread;
  }

  private static String checkedUrl(String url) {
    if (url.matches("(?s).*[@?#].*")) {
      throw SploutException.usage(
          "A QNode's URL has no user, password or query. Give a token apart, as with --token.");
    }
    String base = url.strip().replaceFirst("/+$", "");
    try {
      if (HttpRequest.newBuilder(URI.create(base)).build().uri().getPort() > 0xffff) {
        throw new IllegalArgumentException("The port is out of range");
      }
    } catch (IllegalArgumentException e) {
      throw new SploutException(
          ErrorCode.USAGE, "'" + url + "' is not a QNode's URL, such as http://localhost:4412.", e);
    }
    return base;
  }

  public String url() {
    return url;
  }

  /**
   * Returns the same connection with another time limit on each request.
   *
   * @param spares the URLs of other QNodes. If this one is frozen and one of them is ready, a
   *     request fails early.
   * @param onStale runs when the QNode says that its answer may be out of date
   */
  QNodeConnection within(Duration limit, List<String> spares, Runnable onStale) {
    return new QNodeConnection(this, limit, spares, onStale);
  }

  private QNodeConnection(
      QNodeConnection original, Duration timeout, List<String> spares, Runnable onStale) {
    this.spares = spares;
    this.onStale = onStale;
    this.url = original.url;
    this.token = original.token;
    this.http = original.http;
    this.timeout = timeout;
  }

  /** The URL at which this machine reaches the QNode that the settings describe. */
  public static String urlOf(Settings settings) {
    String host = settings.get(Keys.QNODE_HOST);
    if (host.equals("0.0.0.0") || host.equals("::")) {
      host = "localhost";
    }
    boolean bareIpv6 = host.contains(":") && !host.startsWith("[");
    return (settings.get(Keys.TLS_KEYSTORE).isPresent() ? "https://" : "http://")
        + (bareIpv6 ? "[" + host + "]" : host)
        + ":"
        + settings.get(Keys.QNODE_PORT);
  }

  /** Escapes a name for use as one segment of a path. */
  public static String segment(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }

  /**
   * Reads a path, which begins with a slash and is already escaped. An answer of {@code null}
   * throws {@link ErrorCode#NOT_FOUND}.
   */
  public <T> T get(String path, Class<T> type) {
    return send(HttpRequest.newBuilder(URI.create(url + path)), type);
  }

  public <T> T post(String path, Object body, Class<T> type) {
    return send(
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(body))),
        type);
  }

  public <T> T postBytes(String path, byte[] body, Class<T> type) {
    return send(
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Content-Type", "application/octet-stream")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body)),
        type);
  }

  private <T> T send(HttpRequest.Builder request, Class<T> type) {
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    HttpResponse<byte[]> answer = exchange(request.build());
    if (answer.statusCode() / 100 != 2) {
      throw refusal(answer);
    }
    if (answer.headers().firstValue(ResponseHeaders.STALE).isPresent()) {
      onStale.run();
    }
    if (Arrays.equals(answer.body(), "null".getBytes(UTF_8))) {
      throw new SploutException(ErrorCode.NOT_FOUND, "There is nothing at " + answer.uri() + ".");
    }
    try {
      return ANSWERS.readValue(answer.body(), type);
    } catch (IOException e) {
      throw new NoAnswerException(foreign(answer), false, e);
    }
  }

  /** A request's own timeout ends with the headers. Waiting on the future covers the body too. */
  private HttpResponse<byte[]> exchange(HttpRequest request) {
    CompletableFuture<HttpResponse<byte[]>> answer = new CompletableFuture<>();
    // On two cores or fewer, sendAsync would start a thread for each answer.
    FutureTask<Boolean> sending = new FutureTask<>(() -> sendInto(answer, request));
    http.executor().orElseThrow().execute(sending);
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeout.toMillis());
    try {
      if (new FreezeWatch(http, answer, deadline).findsFrozen(url, spares)) {
        throw new NoAnswerException(
            "No answer from a QNode at %s, even to its health check.".formatted(url), false, null);
      }
      return answer.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw unreachable(Objects.requireNonNullElse(e.getCause(), e));
    } catch (TimeoutException e) {
      throw new NoAnswerException(
          "No answer from a QNode at %s within %d ms.".formatted(url, timeout.toMillis()),
          false,
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SploutException(
          ErrorCode.CANCELLED, "Interrupted while waiting for " + url + ".", e);
    } finally {
      // Interrupting a send closes its connection.
      sending.cancel(!answer.isDone());
    }
  }

  private boolean sendInto(CompletableFuture<HttpResponse<byte[]>> answer, HttpRequest request) {
    try {
      return answer.complete(http.send(request, HttpResponse.BodyHandlers.ofByteArray()));
    } catch (IOException | InterruptedException | RuntimeException e) {
      return answer.completeExceptionally(e);
    }
  }

  private NoAnswerException unreachable(Throwable cause) {
    String reason = Objects.requireNonNullElse(cause.getMessage(), "no connection could be made");
    String remedy =
        cause instanceof SSLException
            ? "Check that it serves https, and that tls.truststore holds its certificate."
            : "Check the URL, or start one with 'splout serve'.";
    return new NoAnswerException(
        "No answer from a QNode at %s (%s). %s".formatted(url, reason, remedy),
        cause instanceof ConnectException
            || cause instanceof HttpConnectTimeoutException
            || cause instanceof SSLHandshakeException,
        cause);
  }

  private String foreign(HttpResponse<byte[]> answer) {
    return "%s answered HTTP %d, and not as a QNode does. Check the URL."
        .formatted(url, answer.statusCode());
  }

  private SploutException refusal(HttpResponse<byte[]> answer) {
    JsonNode error;
    try {
      error = Json.MAPPER.readTree(answer.body()).path("error");
    } catch (IOException e) {
      return new NoAnswerException(foreign(answer), false, e);
    }
    if (!error.path("message").isTextual()) {
      return error.isTextual()
          ? new SploutException(codeOf(answer.statusCode()), error.asText())
          : new NoAnswerException(foreign(answer), false, null);
    }
    if (answer.headers().firstValue(ResponseHeaders.UNCHANGED).isPresent()) {
      return new NothingChangedException(error.path("message").asText());
    }
    ErrorCode code =
        Arrays.stream(ErrorCode.values())
            .filter(known -> known.wireName().equals(error.path("code").asText()))
            .findAny()
            .orElse(ErrorCode.INTERNAL);
    return new SploutException(code, error.path("message").asText());
  }

  /** Splout 0.3's shapes carry a message and no code. */
  private static ErrorCode codeOf(int status) {
    return Arrays.stream(ErrorCode.values())
        .filter(code -> code != ErrorCode.USAGE && code.httpStatus() == status)
        .findFirst()
        .orElse(ErrorCode.INTERNAL);
  }
}
