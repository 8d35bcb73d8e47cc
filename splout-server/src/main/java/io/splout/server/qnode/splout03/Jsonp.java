package io.splout.server.qnode.splout03;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.splout.error.SploutException;
import io.splout.server.http.Exchange;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;

/**
 * Wraps an answer in a call of the JavaScript function that the {@code callback} parameter names.
 * Only a plain name is accepted, so a caller cannot inject a script.
 */
record Jsonp(String function) {
  private static final int LONGEST_NAME = 128;
  private static final Pattern NAME = Pattern.compile("[A-Za-z_$][\\w$]*(\\.[A-Za-z_$][\\w$]*)*");

  /** Returns null if the request wants plain JSON. */
  static @Nullable Jsonp askedBy(Exchange exchange) {
    String name = exchange.parameter("callback");
    if (name == null) {
      return null;
    }
    if (name.length() > LONGEST_NAME || !NAME.matcher(name).matches()) {
      throw SploutException.badInput(
          "callback must be a JavaScript name of at most %d characters, such as show or app.show."
              .formatted(LONGEST_NAME));
    }
    return new Jsonp(name);
  }

  void send(Exchange exchange, int status, ByteBuffer json) {
    ByteBuffer script = ByteBuffer.allocate(function.length() + json.remaining() + 2);
    script.put(function.getBytes(UTF_8)).put((byte) '(').put(json).put((byte) ')');
    exchange.response().setStatus(status);
    exchange
        .response()
        .getHeaders()
        .put(HttpHeader.CONTENT_TYPE, "text/javascript;charset=UTF-8")
        .put("X-Content-Type-Options", "nosniff")
        // The answer must not be cached, or a page that the server would refuse could get it from
        // the cache.
        .put(HttpHeader.CACHE_CONTROL, "no-store");
    if (status == 503 || status == 429) {
      exchange.response().getHeaders().put(HttpHeader.RETRY_AFTER, "1");
    }
    exchange.response().write(true, script.flip(), exchange.callback());
  }
}
