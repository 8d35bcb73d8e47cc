package io.splout.server.http;

import io.splout.error.ErrorCode;
import io.splout.json.Json;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;

/**
 * Writes a complete response, and gives every error the same JSON shape, whether Splout or Jetty
 * raised it.
 */
final class Responses {
  static final HttpField NO_SNIFFING = new PreEncodedHttpField("X-Content-Type-Options", "nosniff");
  static final HttpField JSON =
      new PreEncodedHttpField(HttpHeader.CONTENT_TYPE, "application/json;charset=UTF-8");

  static final HttpField CSV =
      new PreEncodedHttpField(HttpHeader.CONTENT_TYPE, "text/csv;charset=UTF-8");

  private record Problem(String code, String message) {}

  private Responses() {}

  static void send(
      Response response, Callback callback, int status, HttpField contentType, ByteBuffer body) {
    response.setStatus(status);
    response.getHeaders().put(contentType).add(NO_SNIFFING);
    if (status == HttpStatus.SERVICE_UNAVAILABLE_503
        || status == HttpStatus.TOO_MANY_REQUESTS_429) {
      response.getHeaders().put(HttpHeader.RETRY_AFTER, "1");
    }
    response.write(true, body, callback);
  }

  static void error(Response response, Callback callback, ErrorCode code, String message) {
    send(response, callback, code.httpStatus(), JSON, problem(code, message));
  }

  /** Handles an error that Jetty raised itself, and keeps the status that Jetty chose. */
  static boolean jettyError(Request request, Response response, Callback callback) {
    int status = response.getStatus();
    String reason =
        Objects.toString(
            request.getAttribute(ErrorHandler.ERROR_MESSAGE), HttpStatus.getMessage(status));
    ByteBuffer json =
        switch (status) {
          case 414, 431 ->
              problem(
                  ErrorCode.REQUEST_TOO_LARGE,
                  "The URL and headers are over %d KB. Send long SQL by POST."
                      .formatted(HttpServer.MAX_HEADER_BYTES >> 10));
          case 500 -> problem(ErrorCode.INTERNAL, "The server failed. Its log has the cause.");
          case 503 -> problem(ErrorCode.UNAVAILABLE, "The server is stopping. Try again.");
          default -> problem(ErrorCode.BAD_INPUT, "The HTTP request is not valid: " + reason);
        };
    send(response, callback, status, JSON, json);
    return true;
  }

  private static ByteBuffer problem(ErrorCode code, String message) {
    return ByteBuffer.wrap(Json.write(Map.of("error", new Problem(code.wireName(), message))));
  }
}
